import { StepwellError } from "../../base/error.ts";
import { nativePath } from "../../host/mod.ts";
import { type SharedPlan, sharedPlanOf } from "../../store/sharing.ts";
import type { Move } from "../../team/move.ts";
import { shownCodePath } from "../context.ts";
import type { Context } from "../operation.ts";
import type { Style } from "../style.ts";

/** What `team init` or `team leave` did, or would do. */
export interface MoveResult {
  applied: boolean;
  dryRun: boolean;
  remote: string;
  branch: string;
  /** The local copy. */
  folder: string;
  /** The files in the code's tree. Nothing is staged or committed. */
  written: string[];
  removed: string[];
}

export function requireShared({ codeRoot }: Context): SharedPlan {
  const shared = sharedPlanOf(codeRoot);
  if (shared) return shared;
  throw new StepwellError("PLAN_NOT_SHARED", "this project's plan is not shared", {
    hint: "It travels with the code. `stepwell team init` moves it to a branch of the remote.",
  });
}

export function moveResult(
  { plan, changes }: Move,
  applied: boolean,
  context: Context,
): MoveResult {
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
  };
}

export function movedFiles({ applied, written, removed }: MoveResult, style: Style): string[] {
  const [write, remove] = applied ? ["wrote  ", "removed"] : ["write ", "remove"];
  return [
    ...removed.map((file) => `  ${style.red(remove)}  ${style.path(file)}`),
    ...written.map((file) => `  ${style.green(write)}  ${style.path(file)}`),
  ];
}
