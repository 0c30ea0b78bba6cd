/** Reads the files that are merged as a plan, from a commit or from the disk. */
import { join } from "pathe";
import { readTree } from "../git/blobs.ts";
import { resolveObject } from "../git/run.ts";
import { readText } from "../host/text_file.ts";
import { EXTRA_FILES, isMergedFile, PLAN_PLACES } from "../plan/format/paths.ts";
import type { Snapshot } from "../plan/merge/plan_merge.ts";
import type { Plan } from "../plan/plan.ts";

/** Regular files only: a link's blob holds no plan. */
export function readSnapshot(root: string, commit: string): Promise<Snapshot> {
  return readTree(root, commit, isMergedFile, [...PLAN_PLACES, ...EXTRA_FILES]);
}

/** Empty if there is no such commit or tree, as before the first commit. */
export async function readIfThere(root: string, name: string): Promise<Snapshot> {
  const tree = await resolveObject(root, `${name}^{tree}`);
  return tree ? await readSnapshot(root, tree) : new Map();
}

/** The plan's files, with the views and the tags as they are on disk. */
export function workingSnapshot(root: string, plan: Plan): Map<string, string> {
  const files = new Map(Array.from(plan.files, ([path, { text }]) => [path, text]));
  for (const path of EXTRA_FILES) {
    const text = readText(join(root, path));
    if (text !== undefined) files.set(path, text);
  }
  return files;
}
