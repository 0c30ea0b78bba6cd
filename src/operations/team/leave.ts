import { leavePlan } from "../../team/leave.ts";
import { defineOperation } from "../operation.ts";
import { writeParams } from "../plan_params.ts";
import { movedFiles, type MoveResult, moveResult, requireShared } from "./common.ts";

export const operation = defineOperation({
  summary: "Bring a shared plan back into the code's tree, for the whole team.",
  details: "It sends what is waiting, and marks the plan's branch so that no clone writes to it " +
    "any more. The branch stays, with its history. You commit the files.",
  examples: ["stepwell team leave --apply"],
  effect: "destroy",
  sharing: "own",
  params: { dryRun: writeParams.dryRun },

  async run({ dryRun }, context): Promise<MoveResult> {
    const apply = dryRun === false;
    const move = await leavePlan(context.codeRoot, requireShared(context), { apply });
    return moveResult(move, apply, context);
  },

  render(result, style) {
    const branch = style.bold(result.branch);
    if (!result.applied) {
      return [`Close the branch ${branch} for everyone, and`, ...movedFiles(result, style)].join(
        "\n",
      );
    }
    return [
      `${style.green("✓")} The plan is back in the code's tree, and ${branch} is closed`,
      ...movedFiles(result, style),
      "",
      "Next: commit these changes and get them onto the trunk.",
    ].join("\n");
  },
});
