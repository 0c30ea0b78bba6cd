/** After a squash, git merges from too early a base, and so undoes what the branch did since. */
import { mergeByLine } from "../plan/merge/output.ts";
import { type Snapshot, textsIn } from "../plan/merge/plan_merge.ts";
import { withLineEndsOf } from "../plan/merge/settle_files.ts";
import { mapThree, winner } from "../plan/merge/three_way.ts";
import { PlanFile } from "../plan/plan.ts";
import { gitLines } from "./run.ts";
import { type Parents, PLAN_PLACES, prepareMerge, readSnapshot } from "./snapshots.ts";

/**
 * The files as merged from the commit that was squashed. Gives nothing if there was no squash, if
 * they conflict, or if anybody has edited what git made of them.
 */
export async function redoneAfterSquash(
  root: string,
  parents: Parents & { result?: string },
  present: Snapshot,
): Promise<Snapshot | undefined> {
  const since = ["rev-list", "-1", `${parents.result ?? "HEAD"}..HEAD`, "--", ...PLAN_PLACES];
  if ((await gitLines(root, ...since)).length > 0) return undefined;
  const [ancestor, second] = await gitLines(
    root,
    "merge-base",
    "--all",
    parents.ours,
    parents.theirs,
  );
  if (!ancestor || second) return undefined;
  const [merge, base] = await Promise.all([
    prepareMerge(root, parents),
    readSnapshot(root, ancestor),
  ]);
  const byGit = { ...merge.snapshots, base };
  if (merge.paths.every((path) => base.get(path) === merge.snapshots.base.get(path))) {
    return undefined;
  }
  const redone = new Map(present);
  for (const path of merge.paths) {
    const { text, conflicts } = merge.file(path);
    const here = present.get(path) ?? "";
    if (conflicts > 0) return undefined;
    if (isSame(here, text)) continue;
    const texts = textsIn(byGit, path);
    const side = winner(texts);
    const left = side
      ? texts[side]
      : mergeByLine(mapThree(texts, (text) => new PlanFile(path, text))).text;
    if (!isSame(here, left) || text === "") return undefined;
    redone.set(path, withLineEndsOf(here, text));
  }
  return redone;
}

function isSame(one: string, other: string): boolean {
  return one.replaceAll("\r", "") === other.replaceAll("\r", "");
}
