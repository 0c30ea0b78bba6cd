import { leavePlan } from "../../team/leave.ts";
import { defineOperation } from "../operation.ts";
import { writeParams } from "../plan_params.ts";
import { type MoveResult, moveResult, renderMove } from "./move_result.ts";

export const operation = defineOperation({
  summary: "Bring a shared plan back into the code's tree, for the whole team.",
  details: "It sends what is waiting, and marks the plan's branch so that no clone writes to it " +
    "any more. The branch stays, with its history. You commit the files.",
  examples: ["stepwell team leave --apply"],
  effect: "destroy",
  sharing: "own",
  params: { dryRun: writeParams.dryRun },

  async run({ dryRun }, context): Promise<MoveResult> {
    return moveResult(await leavePlan(context.codeRoot, { apply: dryRun === false }), context);
  },

  render(result, style) {
    const branch = style.bold(result.branch);
    return renderMove(result, style, {
      applied: `The plan is back in the code's tree, and ${branch} is closed`,
      preview: `Close the branch ${branch} for everyone`,
    });
  },
});
