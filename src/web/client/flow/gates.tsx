/** Where the flow stands, and the moves that are a person's to make. */
import { useRef } from "preact/hooks";
import type { FlowView } from "../../../operations/flow/view.ts";
import { call, type WebInput } from "../state/api.ts";
import { refresh } from "../state/live.ts";
import { attempt } from "../state/notices.ts";
import { projectId } from "../state/route.ts";
import { offerUndo, undoWrites } from "../state/undo.ts";
import { Button } from "../ui/controls.tsx";
import { Checkbox, FormDialog, InputField, showDialog } from "../ui/dialog.tsx";
import { formatMoment } from "../ui/format.ts";
import { StatusIcon } from "../ui/marks.tsx";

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
  const project = projectId.value!;
  const latestSeq = useRef(seq);
  latestSeq.current = seq;
  const isApproving = useRef(false);
  const move = async <C extends Move>(command: C, input: WebInput<C>, message: string) => {
    const made = await call<Move>(command, input, { project });
    refresh();
    const writes = [made];
    offerUndo({
      project,
      message,
      warnings: made.warnings,
      takeBack: () => undoWrites(writes, project),
    });
  };
  // A decision made on an outdated page is refused once. By the next try, the page shows the news.
  let seen = seq;
  const decide = <C extends Move>(command: C, input: WebInput<C>, message: string) =>
    move(command, { ...input, expectSeq: seen }, message).finally(() => seen = latestSeq.current);
  const approve = (input: WebInput<"flow approve-plan">) =>
    decide("flow approve-plan", input, "Approved the plan");
  const approveOnce = async () => {
    if (isApproving.current) return;
    isApproving.current = true;
    await attempt(() => approve({}));
    isApproving.current = false;
  };
  const askForTotal = () =>
    showDialog(
      <FormDialog title="Approve the plan" action="Approve" onSubmit={approve}>
        <InputField
          label="How many milestones does it have? 0 leaves that open"
          name="total"
          type="number"
          min={0}
          required
        />
      </FormDialog>,
    );
  const block = () =>
    showDialog(
      <FormDialog
        title="Block the flow"
        action="Block"
        isDestructive
        draft={`${project}/flow-block`}
        onSubmit={(input) => move("flow block", input, "Blocked the flow")}
      >
        <InputField label="Why? The agents see this, and stop" name="message" required />
      </FormDialog>,
    );
  const unblock = () =>
    showDialog(
      <FormDialog
        title="Unblock the flow"
        action="Unblock"
        onSubmit={({ message, resetRounds }) =>
          decide("flow unblock", {
            message: message || undefined,
            resetRounds: resetRounds === "true",
          }, "Unblocked the flow")}
      >
        <InputField label="What was decided (optional)" name="message" />
        <Checkbox name="resetRounds" value="true">Count the rejections from zero again</Checkbox>
      </FormDialog>,
    );
  const approval = legal("approve-plan");
  return (
    <section class="box box-head row wrap" aria-label="State" onClickCapture={ignoreSecondClick}>
      <StatusIcon status={icon} />
      <div class="grow">
        <h2>{headline}</h2>
        <p class="muted">
          {status === "BLOCKED" && blockedReason ||
            [plan?.phase, updatedAt && `Last move: ${formatMoment(updatedAt)}`].filter(Boolean)
              .join(" · ")}
        </p>
      </div>
      {legal("block") && status !== "BLOCKED" && <Button onClick={block}>Block…</Button>}
      {legal("unblock") && <Button look="primary" onClick={unblock}>Unblock…</Button>}
      {approval && (
        <Button
          look="primary"
          onClick={() => approval.needs ? askForTotal() : approveOnce()}
        >
          Approve the plan
        </Button>
      )}
    </section>
  );
}

/** After the first click of a double one, another button may stand under the pointer. */
function ignoreSecondClick(event: MouseEvent): void {
  if (event.detail > 1) event.stopPropagation();
}
