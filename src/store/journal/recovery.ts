import { dirname, join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { isPlanFile } from "../../plan/format/paths.ts";
import { reapplyChange, reversed } from "../../plan/undo/reapply_change.ts";
import { JOURNAL, LOCAL_FOLDER } from "../local_folder.ts";
import { type JournalFile, type JournalRecord, readRecord, recordedChange } from "./history.ts";
import {
  abandonedDrafts,
  commitChanges,
  finishRecord,
  signaturesOf,
  STAGED_SUFFIX,
  targetOf,
} from "./journal.ts";

/** Settles what a killed writer left behind. The caller holds the lock. */
export function recover(root: string, confirmLock: () => void): void {
  for (const draft of abandonedDrafts(root)) {
    discard(root, readRecord(draft)?.files.map(({ staged }) => staged) ?? []);
    host.remove(draft);
  }
  if (!host.stat(join(root, JOURNAL))) return;
  const record = readRecord(join(root, JOURNAL));
  if (!record || !isWellFormed(record)) throw setAside(root, "its journal is unreadable");

  const pending = record.files.filter(({ staged }) => host.stat(absolutePath(staged, root)));
  const placed = record.files.filter((file) => !pending.includes(file));
  const signatures = signaturesOf(root, pending);
  // A file without its staged text should have the change, but git can take either away.
  const isWhole = !placed.some((file) => holds(root, file, "before"));
  if (isWhole && pending.every((file) => isReady(root, file))) {
    return finishRecord(root, record, signatures);
  }

  // A file was edited by hand since. Work around that edit: forward if possible, else back.
  const { summary, actor, writer, undoes, transient } = record;
  const leftovers = [...record.leftovers ?? [], ...pending.map(({ staged }) => staged)];
  const facts = { summary, actor, writer, undoes, transient, leftovers, confirmLock };
  const forward = isWhole && carriedOver(root, pending.map(recordedChange));
  if (forward) return void commitChanges(root, forward, { ...facts, placed });
  const back = !transient && carriedOver(root, placed.map(recordedChange).map(reversed));
  if (back) return void commitChanges(root, back, { ...facts, transient: true });

  const files = record.files.map(({ path }) => path).join(" and ");
  const failure = setAside(
    root,
    `the lines that "${summary}" changes in ${files} have been edited`,
  );
  discard(root, leftovers);
  throw failure;
}

/** Whether the staged text can go in place as it is. */
function isReady(root: string, file: JournalFile): boolean {
  const target = targetOf(root, file.path);
  const staged = targetOf(root, file.staged);
  const mode = host.stat(target)?.mode;
  return dirname(staged) === dirname(target) &&
    (mode === undefined || mode === host.stat(staged)?.mode) &&
    (holds(root, file, "before") || holds(root, file, "after"));
}

function holds(root: string, file: JournalFile, version: "before" | "after"): boolean {
  return readText(absolutePath(file.path, root)) === recordedChange(file)[version];
}

/** The changes as they apply to what the files hold now, if all of them do. */
function carriedOver(root: string, changes: readonly FileChange[]): FileChange[] | undefined {
  const carried: FileChange[] = [];
  for (const recorded of changes) {
    if (!isInProject(root, recorded.path)) return undefined;
    const { change } = reapplyChange(recorded, readText(absolutePath(recorded.path, root)));
    if (!change) return undefined;
    if (change.before !== change.after) carried.push(change);
  }
  return carried;
}

/** A journal can come with a clone, and even a reading command recovers, so it is not trusted. */
function isInProject(root: string, path: string): boolean {
  const top = `${targetOf(root, ".")}/`;
  const target = targetOf(root, path);
  return isPlanFile(path) ||
    (target.startsWith(top) && !/(?:^|\/)\.git(?:\/|$)/i.test(target.slice(top.length)));
}

function isWellFormed({ entry, files, leftovers = [] }: JournalRecord): boolean {
  return Number.isInteger(entry) && files.every((file) => typeof file?.path === "string") &&
    files.map(({ staged }) => staged).concat(leftovers).every(isStagedName);
}

function isStagedName(path: unknown): boolean {
  return typeof path === "string" && path.endsWith(STAGED_SUFFIX);
}

function discard(root: string, staged: readonly string[]): void {
  for (const path of staged.filter(isStagedName)) host.remove(absolutePath(path, root));
}

function setAside(root: string, reason: string): StepwellError {
  const kept = join(root, LOCAL_FOLDER, `interrupted-${Date.now()}.json`);
  host.rename(join(root, JOURNAL), kept);
  const message = `an interrupted write can be neither finished nor taken back: ${reason}`;
  return new StepwellError("RECOVERY_CONFLICT", message, {
    hint: `Your files stand as they are, and the write is kept in ${nativePath(kept)}. ` +
      "Run `stepwell validate` to see what is missing.",
  });
}
