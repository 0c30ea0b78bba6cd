/** Reads the plan as commits have it, and sets up the merge of two of them. */
import { host } from "../host/mod.ts";
import {
  ARCHIVE_FOLDER,
  BACKLOG,
  EXTRA_FILES,
  isPlanFile,
  PROGRESS,
} from "../plan/format/paths.ts";
import { PlanMerge, type Snapshot } from "../plan/merge/plan_merge.ts";
import type { Precedence } from "../plan/merge/renumbering.ts";
import type { Side } from "../plan/merge/three_way.ts";
import { git, gitLines, gitOutput, listedPaths, succeeded } from "./run.ts";

/** Pathspecs that cover the plan's files. */
export const PLAN_PLACES = [BACKLOG, PROGRESS, ARCHIVE_FOLDER];

/** Two commits that are merged. In a rebase, theirs is the branch as it was before. */
export interface Parents extends Partial<Precedence> {
  ours: string;
  theirs: string;
}

export function isMergedFile(path: string): boolean {
  return isPlanFile(path) || EXTRA_FILES.includes(path);
}

export async function readSnapshot(root: string, commit: string): Promise<Snapshot> {
  const listing = await git(
    root,
    "ls-tree",
    "-r",
    "-z",
    commit,
    "--",
    ...PLAN_PLACES,
    ...EXTRA_FILES,
  );
  const files = listedPaths(succeeded(listing)).flatMap((entry) => {
    // Regular files only: a link's blob holds no plan.
    const [, blob = "", path = ""] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return isMergedFile(path) ? { blob, path } : [];
  });
  const header = crypto.randomUUID();
  const stdin = files.map(({ blob }) => `${blob}\n`).join("");
  const batch = await host.run("git", ["cat-file", `--batch=${header}`], { cwd: root, stdin });
  const texts = succeeded(batch).stdout.split(`${header}\n`);
  return new Map(files.map(({ path }, index) => [path, texts[index + 1]!.slice(0, -1)]));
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

export function mergeBases(root: string, { ours, theirs }: Parents): Promise<string[]> {
  return gitLines(root, "merge-base", "--all", ours, theirs);
}

/** Where each side has merged the other, there are two ancestors, and their merge stands in. */
async function commonAncestor(root: string, parents: Parents): Promise<Snapshot> {
  const [ours, theirs] = (await mergeBases(root, parents)).sort();
  if (!ours || !theirs) return ours ? await readSnapshot(root, ours) : new Map();
  const merge = await prepareMerge(root, { ours, theirs });
  return new Map(merge.paths.map((path) => [path, merge.file(path).text]));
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
