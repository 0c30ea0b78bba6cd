/** @jsxRuntime automatic */
/** @jsxImportSource preact */
/** Editing an item's title and description, beside agents who may edit them too. */
import { signal } from "@preact/signals";
import { GitCompareArrows, Pencil } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { StepwellError } from "../../../base/error.ts";
import type { ItemView } from "../../../operations/item_view.ts";
import { hasCode } from "../state/api.ts";
import { type ItemName, keyOf } from "../state/data.ts";
import { editItem, type ItemChange, showFailure } from "../state/writes.ts";
import { lazy } from "../ui/controls.tsx";
import { isSubmitKey } from "../ui/dialog.tsx";
import { descriptionOf, withDescription } from "./description.ts";

interface Draft {
  text: string;
  /** What the item said when the typing began. */
  base: string;
  /** What it said instead when it was to be saved. */
  theirs?: string;
}

interface EditorProps {
  name: ItemName;
  item: ItemView;
  isOpen: boolean;
}

const PARTS = {
  title: {
    read: (item: ItemView) => item.title,
    input: (_: ItemView, title: string): ItemChange => ({ title }),
  },
  description: {
    read: (item: ItemView) => descriptionOf(item.text),
    input: (item: ItemView, text: string): ItemChange => ({
      text: withDescription(item.text, text),
    }),
  },
};

const Markdown = lazy(async () => (await import("./markdown.tsx")).Markdown);

/** They outlive the panel, so closing it or opening another item loses nothing. */
const drafts = signal<Record<string, Draft | undefined>>({});
const saving = new Set<string>();

addEventListener("beforeunload", (event) => {
  const isUnsaved = Object.values(drafts.value).some((draft) => draft?.text !== draft?.base);
  if (isUnsaved) event.preventDefault();
});

function draftOf({ name, item }: EditorProps, part: keyof typeof PARTS) {
  const key = `${keyOf(name)}/${part}`;
  const { read, input } = PARTS[part];
  const latest = () => drafts.peek()[key];
  const set = (draft?: Draft) => void (drafts.value = { ...drafts.peek(), [key]: draft });
  const save = async (base = latest()?.base) => {
    const text = latest()?.text;
    if (text === undefined || saving.has(key)) return;
    if (text === base) return set();
    saving.add(key);
    try {
      await editItem(name, (now) => {
        const theirs = read(now);
        if (theirs === base || theirs === text) return input(now, text);
        throw new StepwellError("CONFLICT", "it was changed meanwhile", {
          hint: "",
          data: { theirs },
        });
      }, `Saved the ${part} of ${name.id}`);
      const typed = latest()?.text ?? text;
      set(typed === text ? undefined : { text: typed, base: text });
    } catch (error) {
      if (hasCode(error, "CONFLICT")) set({ ...latest()!, theirs: error.data!.theirs as string });
      else showFailure(error);
    }
    saving.delete(key);
  };
  const current = read(item);
  const type = (text: string) => set({ base: current, ...latest(), text });
  return { draft: drafts.value[key], current, type, save, discard: () => set() };
}

export function TitleEditor(props: EditorProps) {
  const editor = draftOf(props, "title");
  const { draft, current, type, save, discard } = editor;
  return (
    <>
      <textarea
        class="title-input"
        aria-label="Title"
        rows={1}
        readOnly={!props.isOpen}
        value={draft?.text ?? current}
        onInput={(event) => type(event.currentTarget.value.replace(/[\r\n]+/g, " "))}
        onBlur={() => draft?.theirs === undefined && save()}
        onKeyDown={(event) => {
          if (event.key === "Escape") discard();
          if (event.key !== "Enter" || event.isComposing) return;
          event.preventDefault();
          save();
        }}
      />
      <Conflict {...editor} />
    </>
  );
}

export function DescriptionEditor(props: EditorProps) {
  const editor = draftOf(props, "description");
  const { draft, current, type, save, discard } = editor;
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus(), [draft === undefined]);
  return (
    <section class="stack">
      <div class="section-head">
        <h3 class="grow">Description</h3>
        {props.isOpen && !draft && (
          <button
            type="button"
            class="button ghost"
            onClick={() => type(current)}
          >
            <Pencil />Edit
          </button>
        )}
      </div>
      {!draft && (current ? <Markdown text={current} /> : <p class="muted">None yet.</p>)}
      {draft && (
        <textarea
          ref={field}
          class="source"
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
            {current === draft.base ? "Markdown" : "Changed meanwhile: saving shows both versions"}
          </span>
          <button type="button" class="button" onClick={discard}>Cancel</button>
          <button type="button" class="button primary" onClick={() => save()}>Save</button>
        </div>
      )}
      <Conflict {...editor} />
    </section>
  );
}

function bringIntoSight(element: HTMLElement | null): void {
  queueMicrotask(() => element?.scrollIntoView({ block: "nearest" }));
}

function Conflict({ draft, save, discard }: ReturnType<typeof draftOf>) {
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
        <button type="button" class="button" onClick={discard}>Keep the file’s</button>
        <button type="button" class="button primary" onClick={() => save(draft.theirs)}>
          Save mine
        </button>
      </div>
    </div>
  );
}
