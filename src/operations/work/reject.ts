import { usageError } from "../../base/error.ts";
import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";
import { decisionParams, type DecisionResult, faultOf, runDecision } from "./decision.ts";

const { id, ...rest } = decisionParams;

export const operation = defineOperation({
  summary: "Send a parked item back to the agents, with your reason.",
  details:
    "The item is ready again. The next agent starts from the kept work, with fresh attempts.",
  examples: ['stepwell work reject H2 "Use the existing mailer" --apply'],
  effect: "write",
  positionals: ["id", "reason"],
  params: {
    id,
    reason: text("What the agent should do differently", { placeholder: "REASON" }),
    ...rest,
  },

  run(input, context): Promise<DecisionResult> {
    const reason = input.reason.trim();
    if (!reason) throw usageError("missing reason", "Say what the agent should do differently.");
    return runDecision(input, { type: "rejected", reason }, context);
  },

  render: ({ applied, job: { id, title }, faults }, style) =>
    faults[0]
      ? `${style.red("error:")} ${faults[0]}`
      : applied
      ? `${style.green("✓")} Sent ${id} back. The next agent gets your reason.`
      : `${
        style.cyan(id)
      } ${title}\nRejecting makes it ready again, and gives the next agent your reason.`,
  failure: faultOf,
});
