/** The box in which a person answers an agent's question, or has a blocked item tried again. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { ShownNeed } from "../../protocol.ts";
import { keepText, keptText } from "../state/kept.ts";
import { attempt } from "../state/notices.ts";
import { write } from "../state/writes.ts";
import { Button } from "../ui/controls.tsx";
import { isSubmitKey } from "../ui/dialog.tsx";

interface AnswerProps {
  need: ShownNeed;
  project: string;
  /** They stand beside its button. */
  children?: ComponentChildren;
}

export function takesAnswer({ kind }: ShownNeed): boolean {
  return kind === "question" || kind === "blocked";
}

export function Answer({ need, project, children }: AnswerProps) {
  const id = need.id!;
  const draft = `${project}/answer/${id}`;
  const [text, setText] = useState(keptText<string>(draft) ?? "");
  const isRetry = need.kind === "blocked" && text.trim() === "";
  const answer = async () => {
    if (!isRetry && text.trim() === "") return;
    const message = isRetry ? `${id} is ready for another try` : `Answered ${id}`;
    await write("answer", { id, text: isRetry ? "Try again." : text }, { project, message });
    keepText(draft);
  };
  return (
    <>
      <textarea
        aria-label={`Your answer to ${id}`}
        placeholder={need.kind === "question" ? "Your answer" : "What has changed, if anything?"}
        rows={2}
        value={text}
        onInput={({ currentTarget: { value } }) => {
          setText(value);
          keepText(draft, value || undefined);
        }}
        onKeyDown={(event) => isSubmitKey(event) && attempt(answer)}
      />
      <div class="row end">
        {children}
        <Button look="primary" disabled={!isRetry && text.trim() === ""} onClick={answer}>
          {isRetry ? "Retry" : "Answer"}
        </Button>
      </div>
    </>
  );
}
