import { sharePlan } from "../../team/share.ts";
import { defineOperation } from "../operation.ts";
import { optionalText } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { type MoveResult, moveResult, renderMove } from "./move_result.ts";

export const operation = defineOperation({
  summary: "Move the plan to one branch of the remote, which every clone then shares.",
  details:
    "It pushes the plan with its tags and views, takes those files out of the code's tree, " +
    "and writes .stepwell/config.json. You commit that. Other clones need no set-up.",
  examples: ["stepwell team init --apply", "stepwell team init --remote upstream --branch plan -y"],
  effect: "run",
  sharing: "own",
  params: {
    remote: optionalText("The remote that gets the plan; default: origin", "NAME"),
    branch: optionalText("The plan's branch; default: stepwell/plan", "NAME"),
    trunk: optionalText("Where code lands; default: the remote's default branch", "NAME"),
    dryRun: writeParams.dryRun,
  },

  async run({ dryRun, ...names }, context): Promise<MoveResult> {
    const move = await sharePlan(context.codeRoot, { ...names, apply: dryRun === false });
    return moveResult(move, context);
  },

  render(result, style) {
    const place = `the branch ${style.bold(result.branch)} of ${result.remote}`;
    return renderMove(result, style, {
      applied: `The plan is now on ${place}`,
      preview: `Push the plan to ${place}`,
    });
  },
});
