/** What a person can decide about an agent's work. */
import { useState } from "preact/hooks";
import type { JobView } from "../../../operations/work/job_view.ts";
import { call, run } from "../state/api.ts";
import { mayRunCommands } from "../state/data.ts";
import { refresh } from "../state/live.ts";
import { notify } from "../state/notices.ts";
import { write } from "../state/writes.ts";
import { Button } from "../ui/controls.tsx";
import { Field, FormDialog, showDialog } from "../ui/dialog.tsx";
import { counted } from "../ui/format.ts";
import { commentsOn, keyOfPlace, placeText, reviewText } from "./comments.ts";

/** A decision is tied to the commit that is shown, so that nobody decides on work they have not seen. */
export interface Work {
  id: string;
  project: string;
  commit: string | undefined;
}

export function Decisions({ work, look }: { work: Work; look?: string }) {
  const { id, project, commit } = work;
  const [isBusy, setBusy] = useState(false);
  const comments = commentsOn(work).value.length;
  const approve = async () => {
    const input = { id, commit, dryRun: false };
    const lands = mayRunCommands.peek();
    setBusy(true);
    try {
      const { faults } = await (lands
        ? run("work approve", input, { project })
        : call("work approve", input, { project }));
      const next = lands ? "It is checked once more, and lands" : "The next run lands it";
      notify({ message: `Approved ${id}. ${next}`, warnings: faults });
      commentsOn(work).value = [];
    } finally {
      setBusy(false);
      refresh();
    }
  };
  return (
    <>
      <Button disabled={isBusy} onClick={() => askToSendBack(work)}>
        {comments > 0 ? `Send back with ${counted(comments, "comment")}…` : "Send back…"}
      </Button>
      <Button look={`approve ${look ?? ""}`} disabled={isBusy} onClick={approve}>Approve</Button>
    </>
  );
}

export function askToSendBack(work: Work): void {
  const { id, project, commit } = work;
  const send = async (reason: string) => {
    const input = { id, reason, commit, dryRun: false };
    const { faults } = await call("work reject", input, { project });
    refresh();
    notify({ message: `Sent ${id} back`, warnings: faults });
  };
  showDialog(<Remarks work={work} title={`Send ${id} back`} action="Send back" send={send} />);
}

/** Work that has landed cannot go back, so what is wrong with it becomes an item. */
export function askForFollowUp(work: Work, { title, checks }: JobView): void {
  const send = (remarks: string) =>
    write("add", {
      title: `Follow up on ${work.id}: ${title}`,
      priority: "high",
      text: `A review of ${work.commit?.slice(0, 7)} asks for this:\n\n${
        remarks.replace(/^/gm, "> ")
      }`,
      check: checks.map(({ step }) => step),
    }, { project: work.project });
  showDialog(
    <Remarks work={work} title={`Follow up on ${work.id}`} action="Add item" send={send} />,
  );
}

function Remarks(
  { work, send, ...words }: {
    work: Work;
    title: string;
    action: string;
    send(text: string): Promise<unknown>;
  },
) {
  const comments = commentsOn(work);
  const submit = async ({ reason = "" }: Record<string, string>) => {
    await send(reviewText(reason, comments.value));
    comments.value = [];
  };
  return (
    <FormDialog
      {...words}
      draft={`${work.project}/send-back/${work.id}/${work.commit}`}
      onSubmit={submit}
    >
      <Field label="What should the agent do differently?">
        <textarea name="reason" rows={5} required={comments.value.length === 0} />
      </Field>
      {comments.value.map((comment) => (
        <div key={keyOfPlace(comment)} class="row top">
          <p class="grow as-typed">
            <code>{placeText(comment)}</code> {comment.text}
          </p>
          <Button
            look="ghost"
            onClick={() => comments.value = comments.value.filter((other) => other !== comment)}
          >
            Drop
          </Button>
        </div>
      ))}
    </FormDialog>
  );
}
