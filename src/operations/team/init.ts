import { sharePlan } from "../../team/share.ts";
import { defineOperation } from "../operation.ts";
import { optional, text } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { movedFiles, type MoveResult, moveResult } from "./common.ts";

export const operation = defineOperation({
  summary: "Move the plan to one branch of the remote, which every clone then shares.",
  details:
    "It pushes the plan with its tags and views, takes those files out of the code's tree, " +
    "and writes .stepwell/config.json. You commit that. Other clones need no set-up.",
  examples: ["stepwell team init --apply", "stepwell team init --remote upstream --branch plan -y"],
  effect: "run",
  sharing: "own",
  params: {
    remote: optional(
      text("The remote that gets the plan; default: origin", { placeholder: "NAME" }),
    ),
    branch: optional(text("The plan's branch; default: stepwell/plan", { placeholder: "NAME" })),
    trunk: optional(
      text("Where code lands; default: the remote's default branch", { placeholder: "NAME" }),
    ),
    dryRun: writeParams.dryRun,
  },

  async run({ dryRun, remote, branch, trunk }, context): Promise<MoveResult> {
    const apply = dryRun === false;
    return moveResult(
      await sharePlan(context.codeRoot, { remote, branch, trunk, apply }),
      apply,
      context,
    );
  },

  render(result, style) {
    const place = `the branch ${style.bold(result.branch)} of ${result.remote}`;
    if (!result.applied) {
      return [`Push the plan to ${place}, and`, ...movedFiles(result, style)].join("\n");
    }
    return [
      `${style.green("✓")} The plan is now on ${place}`,
      ...movedFiles(result, style),
      "",
      "Next: commit these changes and get them onto the trunk.",
    ].join("\n");
  },
});
