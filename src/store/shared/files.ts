/** The files of a shared plan: on its branch, and in a folder. */
import { join } from "pathe";
import { jsonIn } from "../../base/json.ts";
import { host, sha256 } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { CONFLICTS_FOLDER, EXTRA_FILES, isMergedFile } from "../../plan/format/paths.ts";
import type { Snapshot } from "../../plan/merge/plan_merge.ts";
import { readTexts } from "../plan/load.ts";
import { planPaths } from "../plan/location.ts";
import { BRANCH_FILE } from "../sharing.ts";

export interface BranchFacts {
  version: 1;
  /** The project's path in the repository. */
  project: string;
  /** The code's commit when the plan left it. */
  from?: string;
  /** Of the plan's files at that moment, which may not have been committed. */
  digest?: string;
  /** Set once the plan has gone back to the code. */
  hasLeft?: boolean;
}

export function isConflictFile(path: string): boolean {
  return /^conflicts\/\w[\w.-]*\.md$/.test(path);
}

export function isSharedFile(path: string): boolean {
  if (/[\\\p{Cc}]/u.test(path)) return false;
  return isMergedFile(path) || path === BRANCH_FILE || isConflictFile(path);
}

/** The plan with its tags and views, as a folder of the code may have it. */
export function readPlanFiles(root: string): Map<string, string> {
  return readTexts(root, [...planPaths(root), ...EXTRA_FILES]);
}

export function readCopy(folder: string): Map<string, string> {
  const conflicts = host.readFolder(join(folder, CONFLICTS_FOLDER))
    .map(({ name }) => `${CONFLICTS_FOLDER}/${name}`).filter(isConflictFile);
  return new Map([...readPlanFiles(folder), ...readTexts(folder, [BRANCH_FILE, ...conflicts])]);
}

export function branchFacts(text = ""): BranchFacts | undefined {
  const facts = jsonIn<BranchFacts>(text);
  // It comes from the remote and is handed to git, so it must be a commit's ID and nothing else.
  return facts && { ...facts, from: /^[\da-f]+$/.exec(String(facts.from))?.[0] };
}

export function readBranchFacts(folder: string): BranchFacts | undefined {
  return branchFacts(readText(join(folder, BRANCH_FILE)));
}

export function withChanges(
  files: Snapshot,
  changes: readonly Pick<FileChange, "path" | "after">[],
): Map<string, string> {
  const changed = new Map(files);
  for (const { path, after } of changes) {
    if (after === undefined) changed.delete(path);
    else changed.set(path, after);
  }
  return changed;
}

export function digestOf(files: Snapshot): Promise<string> {
  return sha256([...files.keys()].sort().map((path) => `${path}\0${files.get(path)}\0`).join(""));
}
