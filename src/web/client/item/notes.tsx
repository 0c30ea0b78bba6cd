import { Button, Paragraph } from "../ui/controls.tsx";
import { isSubmitKey } from "../ui/dialog.tsx";
import { formatMoment } from "../ui/format.ts";
import { useDraft } from "./drafts.ts";
import type { EditorProps } from "./text_editors.tsx";

export function Notes({ name, item, isEditable }: EditorProps) {
  const { draft, type, save, isSuspended } = useDraft(name, item, "note");
  if (!isEditable && item.notes.length === 0) return null;
  const hasText = Boolean(draft?.text.trim());
  return (
    <section class="stack" aria-label="Notes">
      <h3 class="section-head">Notes</h3>
      {item.notes.map(({ at, author, text }, index) => (
        <article key={index} class="note">
          {(author || at) && (
            <p class="row">
              <strong class="grow clip">{author}</strong>
              {at && <time class="muted" dateTime={at}>{formatMoment(at)}</time>}
            </p>
          )}
          <Paragraph class="as-typed" text={text} />
        </article>
      ))}
      {isEditable && (
        <textarea
          class="growing"
          aria-label="New note"
          data-focus="note"
          data-follows
          placeholder="Leave a note for whoever works on it next"
          rows={2}
          value={draft?.text ?? ""}
          onInput={(event) => type(event.currentTarget.value)}
          onKeyDown={(event) => isSubmitKey(event) && hasText && save()}
        />
      )}
      {isEditable && hasText && (
        <div class="row end">
          <Button look="primary" data-focus="note" onClick={() => save()}>
            {isSuspended ? "Reopen and add note" : "Add note"}
          </Button>
        </div>
      )}
    </section>
  );
}
