import { nativePath } from "../../host/mod.ts";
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

export function moveResult({ plan, changes, applied }: Move, context: Context): MoveResult {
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

/** `words` say what has happened, or else what would. */
export function renderMove(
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
