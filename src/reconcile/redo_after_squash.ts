/** After a squash, git merges from too early a base, and so undoes what the branch did since. */
import { commonCommits } from "../git/history.ts";
import { mergeByLine } from "../plan/merge/output.ts";
import { PlanMerge, type Snapshot, textsIn } from "../plan/merge/plan_merge.ts";
import { withLineEndsOf } from "../plan/merge/settle_files.ts";
import { updater } from "../plan/merge/stale_file.ts";
import { mapThree, winner } from "../plan/merge/three_way.ts";
import { PlanFile } from "../plan/plan.ts";
import type { Parents } from "./prepare_merge.ts";
import { readSnapshot } from "./snapshots.ts";

/**
 * Gives the files in which a later plan would differ, had git merged from the commit that was
 * squashed. There are none if someone has edited the same things since.
 */
export type Redo = (files: Snapshot) => Map<string, string>;

/** Gives nothing if there was no squash, or if the sides conflict even so. */
export async function redoAfterSquash(
  root: string,
  { ours, theirs }: Parents,
  merge: PlanMerge,
): Promise<Redo | undefined> {
  const [ancestor, second] = await commonCommits(root, ours, theirs);
  if (!ancestor || second) return undefined;
  const base = await readSnapshot(root, ancestor);
  const { paths, snapshots } = merge;
  if (paths.every((path) => base.get(path) === snapshots.base.get(path))) return undefined;
  if (paths.some((path) => merge.file(path).conflicts > 0)) return undefined;
  const updates = paths.flatMap((path) => {
    const [before, after] = [leftByGit(path, { ...snapshots, base }), merge.file(path).text];
    if (before === undefined || before === after || after === "") return [];
    return { path, update: updater(path, { before, after }, merge.origin) };
  });
  return (files) => {
    const redone = new Map<string, string>();
    for (const { path, update } of updates) {
      const here = files.get(path) ?? "";
      const text = update(here);
      if (text === undefined) return new Map();
      if (withLineEndsOf(here, text) !== here) redone.set(path, withLineEndsOf(here, text));
    }
    return redone;
  };
}

/** Where the lines conflict, whoever settled them is taken to have merged by item. */
function leftByGit(path: string, versions: PlanMerge["snapshots"]): string | undefined {
  const texts = textsIn(versions, path);
  const side = winner(texts);
  if (side) return texts[side];
  const byLine = mergeByLine(mapThree(texts, (text) => new PlanFile(path, text)));
  const { text, conflicts } = byLine.conflicts === 0
    ? byLine
    : new PlanMerge(versions, { keeper: "ours" }).file(path);
  return conflicts === 0 ? text : undefined;
}
