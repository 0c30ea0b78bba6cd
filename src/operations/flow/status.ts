import { loadFlow } from "../../flow/load.ts";
import { defineFlowCommand, locate } from "./flow_command.ts";
import { fieldLine, type FlowView, flowView } from "./view.ts";

const LINE = "status={process_status} turn={turn} step={step} " +
  "m={current_milestone}/{total_milestones} round={review_round}/{max_review_rounds} " +
  "seq={seq} updated_at={updated_at}";

export const operation = defineFlowCommand("status", {
  summary: "Show where the flow stands: turn, step, milestone and rounds.",
  examples: ["stepwell flow status", "stepwell flow status --json"],
  effect: "read",
  params: {},

  run: async (input, context): Promise<FlowView> =>
    flowView(await loadFlow(locate(input, context)), context),

  render: (view) =>
    fieldLine(LINE, view) + (view.blockedReason ? `\nblocked_reason: ${view.blockedReason}` : ""),
});
