/** The panel's title and description. */
import { GitCompareArrows, Pencil, TriangleAlert } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ItemView } from "../../../plan/query/item_view.ts";
import type { ItemName, PlacedItem } from "../state/data.ts";
import { Button, lazy } from "../ui/controls.tsx";
import { isSubmitKey } from "../ui/dialog.tsx";
import { mergedText, proseOf } from "./description.ts";
import {
  aboutOf,
  type Draft,
  type DraftEditor,
  draftsOf,
  isAbout,
  isChanged,
  useDraft,
} from "./drafts.ts";

export interface EditorProps {
  name: PlacedItem;
  item: ItemView;
  isEditable: boolean;
}

const Markdown = lazy(async () => (await import("./markdown.tsx")).Markdown);

export function TitleEditor(props: EditorProps) {
  const editor = useDraft(props.name, props.item, "title");
  const { draft, current, type, save, discard } = editor;
  return (
    <>
      <textarea
        class="title-input"
        data-follows
        aria-label="Title"
        rows={1}
        readOnly={!props.isEditable}
        value={draft?.text ?? current}
        onInput={(event) => type(event.currentTarget.value.replace(/[\r\n]+/g, " "))}
        onBlur={() => draft?.theirs === undefined && !editor.isSuspended && save()}
        onKeyDown={(event) => {
          if (event.key === "Escape") discard();
          if (event.key !== "Enter") return;
          event.preventDefault();
          if (!editor.isSuspended) save();
        }}
      />
      <Conflict {...editor} />
    </>
  );
}

export function DescriptionEditor(props: EditorProps) {
  const editor = useDraft(props.name, props.item, "description");
  const prose = proseOf(props.item.text);
  const { draft, current, type, save, discard } = editor;
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), [draft === undefined]);
  return (
    <section class="stack">
      <div class="section-head">
        <h3 class="grow">Description</h3>
        {props.isEditable && !draft && (
          <Button
            look="ghost"
            data-focus="description"
            onClick={() => type(current)}
          >
            <Pencil />Edit
          </Button>
        )}
      </div>
      {!draft && (prose ? <Markdown text={prose} /> : <p class="muted">None yet.</p>)}
      {draft && (
        <textarea
          ref={field}
          class="source"
          data-focus="description"
          aria-label="Description"
          rows={8}
          value={draft.text}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={(event) => {
            if (isSubmitKey(event)) save();
            if (event.key === "Escape" && draft.text === draft.base) discard();
          }}
        />
      )}
      {draft && draft.theirs === undefined && (
        <div class="row">
          <span class="grow muted">
            {outlookOf(draft, current)}
          </span>
          <Button onClick={discard}>Cancel</Button>
          <Button look="primary" onClick={() => save()}>
            {editor.isSuspended ? "Reopen to save" : "Save"}
          </Button>
        </div>
      )}
      <Conflict {...editor} />
    </section>
  );
}

function outlookOf({ base, text }: Draft, theirs: string): string {
  if (theirs === base) return "Markdown";
  const clashes = mergedText({ base, mine: text, theirs }) === undefined;
  return `Changed meanwhile: saving ${clashes ? "shows both versions" : "keeps both changes"}`;
}

function bringIntoSight(element: HTMLElement | null): void {
  queueMicrotask(() => element?.scrollIntoView({ block: "nearest" }));
}

function Conflict({ draft, save, discard }: DraftEditor) {
  if (draft?.theirs === undefined) return null;
  const version = (label: string, text: string, other: string) => {
    const shared = new Set(other.split("\n"));
    return (
      <figure>
        <figcaption>{label}</figcaption>
        <pre class="patch">
          {text.split("\n").map((line, at) => <div key={at} class={shared.has(line) ? "" : "changed"}>{line || " "}</div>)}
        </pre>
      </figure>
    );
  };
  return (
    <div ref={bringIntoSight} class="conflict stack" role="alert">
      <p class="row">
        <GitCompareArrows class="warn" />This was changed while you were typing. Nothing is saved
        yet.
      </p>
      {version("In the file now", draft.theirs, draft.text)}
      {version("Yours", draft.text, draft.theirs)}
      <div class="row end">
        <Button onClick={discard}>Keep the file’s</Button>
        <Button look="primary" onClick={() => save(draft.theirs)}>
          Save mine
        </Button>
      </div>
    </div>
  );
}

/** What was typed for an item that no longer has this ID. It is never saved unasked. */
export function StrayDrafts({ name, item }: { name: ItemName; item: ItemView | undefined }) {
  const list = draftsOf(name);
  const isOwn = (draft: Draft) => item !== undefined && isAbout(draft, item);
  const strays = list.value.filter((draft) => isChanged(draft) && !isOwn(draft));
  const replace = (draft: Draft, next?: Draft) =>
    list.value = list.peek().flatMap((other) => other === draft ? next ?? [] : other);
  const canMove = ({ part }: Draft) =>
    item && !list.value.some((other) => other.part === part && isOwn(other));
  return (
    <>
      {strays.map((draft, at) => (
        <div key={at} class="conflict stack" role="alert">
          <p class="row top">
            <TriangleAlert class="warn" />
            You typed this {draft.part} for “{draft.about.titles[0]}”, and {name.id}{" "}
            {item ? "has another title now" : "is gone"}. It is not saved.
          </p>
          {/* It takes the focus from the editor that has gone, so that no letter becomes a shortcut. */}
          <textarea
            class="source"
            data-focus={draft.part}
            aria-label={`Unsaved ${draft.part}`}
            rows={4}
            value={draft.text}
            onInput={({ currentTarget }) => replace(draft, { ...draft, text: currentTarget.value })}
          />
          <div class="row end">
            <Button onClick={() => replace(draft)}>Discard</Button>
            {canMove(draft) && (
              <Button
                onClick={() => replace(draft, { ...draft, about: aboutOf(item!) })}
              >
                Use it here
              </Button>
            )}
          </div>
        </div>
      ))}
    </>
  );
}
