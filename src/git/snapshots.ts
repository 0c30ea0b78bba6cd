/** Reads the plan as commits have it, and sets up the merge of two of them. */
import { join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import { EXTRA_FILES, isPlanFile, PLAN_PLACES } from "../plan/format/paths.ts";
import { PlanMerge, type Snapshot } from "../plan/merge/plan_merge.ts";
import type { Precedence } from "../plan/merge/renumbering.ts";
import type { Side } from "../plan/merge/three_way.ts";
import type { Plan } from "../plan/plan.ts";
import { isAncestor } from "./bare_commits.ts";
import { readTree } from "./blobs.ts";
import { likelySquashes } from "./merge_squashes.ts";
import { git, gitLines, gitOutput } from "./run.ts";

/** Two commits that are merged. In a rebase, theirs is the branch as it was before. */
export interface Parents extends Partial<Precedence> {
  ours: string;
  theirs: string;
}

export function isMergedFile(path: string): boolean {
  return isPlanFile(path) || EXTRA_FILES.includes(path);
}

/** Regular files only: a link's blob holds no plan. */
export function readSnapshot(root: string, commit: string): Promise<Snapshot> {
  return readTree(root, commit, isMergedFile, [...PLAN_PLACES, ...EXTRA_FILES]);
}

/** Empty if there is no such commit or tree, as before the first commit. */
export async function readIfThere(root: string, name: string): Promise<Snapshot> {
  const [tree] = await gitLines(root, "rev-parse", "--quiet", "--verify", `${name}^{tree}`);
  return tree ? await readSnapshot(root, tree) : new Map();
}

/** Git's name for a file with this text. */
export function blobName(root: string, text: string): Promise<string> {
  return gitOutput({ cwd: root, stdin: text }, "hash-object", "--stdin");
}

/** `name` is anything that git takes for a file's version, such as `HEAD:./BACKLOG.md`. */
export async function readBlob(root: string, name: string): Promise<string | undefined> {
  const { code, stdout } = await git(root, "cat-file", "blob", name);
  return code === 0 ? stdout : undefined;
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

export async function prepareMerge(root: string, parents: Parents): Promise<PlanMerge> {
  const [base, ours, theirs, keeper] = await Promise.all([
    commonAncestor(root, parents),
    readSnapshot(root, parents.ours),
    readSnapshot(root, parents.theirs),
    parents.keeper ?? firstToWrite(root, parents),
  ]);
  return new PlanMerge({ base, ours, theirs }, { ...parents, keeper });
}

/** Where each side has merged the other, there are two ancestors, and their merge stands in. */
async function commonAncestor(root: string, parents: Parents): Promise<Snapshot> {
  const bases = await gitLines(root, "merge-base", "--all", parents.ours, parents.theirs);
  const [ours, theirs] = bases.sort();
  if (!ours) return new Map();
  if (!theirs) return await lastSharedState(root, { ...parents, base: ours });
  const merge = await prepareMerge(root, { ours, theirs });
  return new Map(merge.paths.map((path) => [path, merge.file(path).text]));
}

/** The plan at the base, or at a later commit of one side that a squash has brought to the other. */
async function lastSharedState(
  root: string,
  commits: Parents & { base: string },
): Promise<Snapshot> {
  const [base, squashes] = await Promise.all([
    readSnapshot(root, commits.base),
    likelySquashes(root, commits, PLAN_PLACES),
  ]);
  for (const { original, copy } of squashes) {
    if (!await isAncestor(root, commits.base, original)) continue;
    const [ours, theirs] = await Promise.all([
      readSnapshot(root, copy),
      readSnapshot(root, original),
    ]);
    const merge = new PlanMerge({ base, ours, theirs }, { keeper: "ours" });
    if (merge.paths.every((path) => merge.file(path).text === (ours.get(path) ?? ""))) {
      return theirs;
    }
  }
  return base;
}

/** The side that changed the plan first. Both directions of a merge thus give the same IDs. */
async function firstToWrite(root: string, { ours, theirs }: Parents): Promise<Side> {
  const earliest = async (side: string, other: string) => {
    const log = await gitOutput(
      root,
      "rev-list",
      "--timestamp",
      side,
      `^${other}`,
      "--",
      ...PLAN_PLACES,
    );
    return Number.parseInt(log.split("\n").at(-1)!) || Infinity;
  };
  const [one, other] = await Promise.all([earliest(ours, theirs), earliest(theirs, ours)]);
  return (one === other ? ours < theirs : one < other) ? "ours" : "theirs";
}
