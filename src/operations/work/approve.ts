import { defineOperation } from "../operation.ts";
import { decisionParams, type DecisionResult, faultOf, runDecision } from "./decision.ts";

const ACCEPTED = ["landed", "proposed", "waiting"];

export const operation = defineOperation({
  summary: "Land a parked item, once its checks pass on the present trunk.",
  details: "It needs no runner. If the work conflicts or fails a check, the item is ready again, " +
    "and the next agent is told why.",
  examples: ["stepwell work approve H2 --apply"],
  effect: "write",
  interruptible: true,
  positionals: ["id"],
  params: decisionParams,

  run: (input, context): Promise<DecisionResult> =>
    runDecision(input, { type: "approved" }, context),

  render({ applied, job: { id, title, stage, reason, branch, commit } }, style) {
    if (!applied) {
      return `${style.cyan(id)} ${title}\n${
        style.dim(`  ${stage}${reason ? `: ${reason}` : ""}`)
      }\n` +
        `Approving runs its checks and lands ${branch}. \`stepwell work diff ${id}\` shows it.`;
    }
    if (stage === "landed") return `${style.green("✓")} Landed ${id} as ${commit!.slice(0, 7)}`;
    if (stage === "proposed") return `${style.green("✓")} Approved ${id}; it is left on ${branch}`;
    return stage === "waiting"
      ? `${id} is approved, and the next \`stepwell work\` lands it.`
      : `${
        style.red("✗")
      } ${id} has not landed: ${reason}. Its work is kept for the next \`stepwell work\`.`;
  },

  failure(result: DecisionResult) {
    const { applied, job: { id, stage, reason } } = result;
    if (!applied || ACCEPTED.includes(stage)) return faultOf(result);
    const hint = "Its work is kept for the next `stepwell work`.";
    return { code: "NOT_LANDED", message: `${id} has not landed: ${reason}`, hint };
  },
});
