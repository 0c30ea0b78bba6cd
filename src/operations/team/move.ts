/** `team init` and `team leave`, which move the plan out of the code's tree and back. */
import { nativePath } from "../../host/mod.ts";
import { leavePlan } from "../../team/leave.ts";
import type { Move } from "../../team/move.ts";
import { sharePlan } from "../../team/share.ts";
import { shownCodePath } from "../context.ts";
import { type Context, defineOperation } from "../operation.ts";
import { optionalText } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import type { Style } from "../style.ts";

/** What `team init` or `team leave` did, or would do. */
interface MoveResult {
  applied: boolean;
  dryRun: boolean;
  remote: string;
  branch: string;
  /** The local copy. */
  folder: string;
  /** The files in the code's tree. Nothing is staged or committed. */
  written: string[];
  removed: string[];
  /** Set if another clone has closed the branch already. */
  follows?: boolean;
}

export const init = defineOperation({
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

export const leave = defineOperation({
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
      preview: result.follows
        ? "Add this clone's unsent changes to the plan in the code's tree"
        : `Close the branch ${branch} for everyone`,
    });
  },
});

function moveResult({ plan, changes, applied, follows }: Move, context: Context): MoveResult {
  const paths = (isRemoved: boolean) =>
    changes.filter(({ after }) => (after === undefined) === isRemoved)
      .map(({ path }) => shownCodePath(context, path));
  const { remote, branch, folder } = plan;
  return {
    applied,
    dryRun: !applied,
    remote,
    branch,
    folder: nativePath(folder),
    written: paths(false),
    removed: paths(true),
    ...follows && { follows },
  };
}

/** `words` say what has happened, or else what would. */
function renderMove(
  { applied, written, removed }: MoveResult,
  style: Style,
  words: { applied: string; preview: string },
): string {
  const [write, remove] = applied ? ["wrote  ", "removed"] : ["write ", "remove"];
  return [
    applied ? `${style.green("✓")} ${words.applied}` : `${words.preview}, and`,
    ...removed.map((file) => `  ${style.red(remove)}  ${style.path(file)}`),
    ...written.map((file) => `  ${style.green(write)}  ${style.path(file)}`),
    ...applied ? ["", "Next: commit these changes and get them onto the trunk."] : [],
  ].join("\n");
}
