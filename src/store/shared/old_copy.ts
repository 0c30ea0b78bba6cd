/** The plan's files on a branch that was cut before `team init`. No command uses them any more. */
import { readTree } from "../../git/blobs.ts";
import { commonCommit } from "../../git/history.ts";
import { currentBranch } from "../../git/run.ts";
import { isMergedFile } from "../../plan/format/paths.ts";
import type { Snapshot } from "../../plan/merge/plan_merge.ts";
import { readSnapshot } from "../../reconcile/snapshots.ts";
import type { SharedPlan } from "../sharing.ts";
import { digestOf, readBranchFacts, readPlanFiles } from "./files.ts";
import type { LocalCopy } from "./local_copy.ts";
import { newsOfMerge } from "./pull.ts";
import { readState } from "./state.ts";
import { commitWhenShared, knownTrunkTips } from "./trunk.ts";

interface OldEdits {
  /** The files that differ. */
  paths: string[];
  /** The commit whose files the branch must go back to, so that it merges without a conflict. */
  fork: string | undefined;
  base: Snapshot;
  files: Snapshot;
}

/** What the branch has changed in its old copy that the shared plan has not been given. */
export async function oldEdits(codeRoot: string, plan: SharedPlan): Promise<OldEdits | undefined> {
  const files = withPlainLineEnds(readPlanFiles(codeRoot));
  if (files.size === 0) return undefined;
  const { top } = plan.repository;
  const facts = readBranchFacts(plan.folder);
  if (await digestOf(files) === facts?.digest) return undefined;
  const from = await commitWhenShared(plan);
  const [trunk = "HEAD"] = from ? [from] : await knownTrunkTips(plan);
  const fork = await commonCommit(top, "HEAD", trunk);
  const original = withPlainLineEnds(fork ? await readSnapshot(codeRoot, fork) : new Map());
  const taken = readState(plan).taken?.[await branchKey(codeRoot)];
  const base = taken ? await readTree(top, taken, isMergedFile) : original;
  // A merge with the trunk takes away the files that the branch has not changed.
  const differing = (from: Snapshot) =>
    [...files.keys()].filter((path) => files.get(path) !== from.get(path));
  const paths = differing(original).length > 0 ? differing(base) : [];
  return paths.length > 0 ? { paths, fork, base, files: new Map([...base, ...files]) } : undefined;
}

/** Merges them into the local copy, as an unsent commit. */
export async function takeIn(codeRoot: string, edits: OldEdits, copy: LocalCopy): Promise<void> {
  const { mergeCopies } = await import("../../reconcile/replay.ts");
  const theirs = await copy.commitHandEdits();
  const merge = await mergeCopies({ base: edits.base, ours: edits.files, theirs });
  const key = await branchKey(codeRoot);
  // Later edits on that branch are measured from here, so that none is taken twice.
  const taken = await copy.keepAs(`taken/${key}`, edits.files);
  const commit = await copy.commitFiles(`take in the edits of ${key}`, [theirs, merge.files]);
  await copy.moveTo(commit, [theirs, merge.files], {
    ...newsOfMerge(copy, merge),
    taken: { ...copy.state.taken, [key]: taken },
  });
}

/** Git may have converted them on the way out. */
export function withPlainLineEnds(files: Snapshot): Map<string, string> {
  return new Map(Array.from(files, ([path, text]) => [path, text.replaceAll("\r\n", "\n")]));
}

async function branchKey(codeRoot: string): Promise<string> {
  const branch = await currentBranch(codeRoot);
  return typeof branch === "string" ? branch : "HEAD";
}
