/** @jsxRuntime automatic */
/** @jsxImportSource preact */
/** Where the flow stands, and the moves that are a person's to make. */
import type { FlowView } from "../../../operations/flow/view.ts";
import { call, type WebInput } from "../state/api.ts";
import { refresh } from "../state/live.ts";
import { projectId } from "../state/route.ts";
import { offerUndo } from "../state/writes.ts";
import { Field, FormDialog, showDialog } from "../ui/dialog.tsx";
import { formatMoment } from "../ui/format.ts";
import { StatusIcon } from "../ui/marks.tsx";
import { attempt } from "../ui/menu.tsx";

type Move = "flow approve-plan" | "flow block" | "flow unblock";

const HEADLINES = {
  PLANNING: ["todo", "The PM is planning"],
  AWAITING_PLAN_APPROVAL: ["review", "The plan waits for your approval"],
  RUNNING: ["doing", "Running"],
  BLOCKED: ["blocked", "Blocked until you lift it"],
  DONE: ["done", "Every milestone is done"],
} as const;

export function Gates({ flow }: { flow: FlowView }) {
  const { status = "Unknown state", blockedReason, updatedAt, plan, moves, seq } = flow;
  const [icon, headline] = HEADLINES[status as keyof typeof HEADLINES] ?? ["todo", status];
  const legal = (verb: string) => moves.find((move) => move.verb === verb);
  // With the number of the last move, a decision made on an outdated page is refused.
  const move = async <C extends Move>(command: C, input: WebInput<C>, message: string) => {
    const project = projectId.peek();
    const { entry, warnings } = await call<Move>(command, {
      ...input,
      expectSeq: seq,
    });
    refresh();
    offerUndo(message, () => call("undo", { entry, dryRun: false }, project), warnings);
  };
  const approve = (input: WebInput<"flow approve-plan">) =>
    move("flow approve-plan", input, "Approved the plan");
  const askForTotal = () =>
    showDialog(
      <FormDialog title="Approve the plan" action="Approve" onSubmit={approve}>
        <Field label="How many milestones does it have? 0 leaves that open">
          <input name="total" type="number" min={0} required />
        </Field>
      </FormDialog>,
    );
  const block = () =>
    showDialog(
      <FormDialog
        title="Block the flow"
        action="Block"
        isDestructive
        onSubmit={(input) => move("flow block", input, "Blocked the flow")}
      >
        <Field label="Why? The agents see this, and stop">
          <input name="message" required autocomplete="off" />
        </Field>
      </FormDialog>,
    );
  const unblock = () =>
    showDialog(
      <FormDialog
        title="Unblock the flow"
        action="Unblock"
        onSubmit={({ message, resetRounds }) =>
          move(
            "flow unblock",
            { message: message || undefined, resetRounds: resetRounds === "true" },
            "Unblocked the flow",
          )}
      >
        <Field label="What was decided (optional)">
          <input name="message" autocomplete="off" />
        </Field>
        <label class="row">
          <input type="checkbox" name="resetRounds" value="true" />Count the rejections from zero
          again
        </label>
      </FormDialog>,
    );
  const approval = legal("approve-plan");
  return (
    <section class="box box-head row wrap" aria-label="State">
      <StatusIcon status={icon} />
      <div class="grow">
        <h2>{headline}</h2>
        <p class="muted">
          {status === "BLOCKED" && blockedReason ||
            [plan?.phase, updatedAt && `Last move: ${formatMoment(updatedAt)}`].filter(Boolean)
              .join(" · ")}
        </p>
      </div>
      {legal("block") && status !== "BLOCKED" && (
        <button type="button" class="button" onClick={block}>Block…</button>
      )}
      {legal("unblock") && (
        <button type="button" class="button primary" onClick={unblock}>Unblock…</button>
      )}
      {approval && (
        <button
          type="button"
          class="button primary"
          onClick={() => approval.needs ? askForTotal() : attempt(() => approve({}))}
        >
          Approve the plan
        </button>
      )}
    </section>
  );
}
