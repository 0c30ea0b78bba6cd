/**
 * Changes several files so that a kill at any point leaves all of the change or none.
 *
 * 1. The journal is written under a draft name, and each new text beside its file.
 * 2. The journal gets its real name. From here on the change counts as made.
 * 3. Each staged text is renamed over its file.
 * 4. The journal moves into the history, where it serves `undo`.
 */
import { basename, dirname, join, relative } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { jsonPieces } from "../../host/memory.ts";
import { explainError } from "../../host/explain_error.ts";
import { absolutePath, host, nativePath, unlessMissing } from "../../host/mod.ts";
import { holdsText, refuseOversized } from "../../host/text_file.ts";
import { changeBetween, editsGive, type FileChange } from "../../markdown/edit.ts";
import { JOURNAL, LOCAL_FOLDER } from "../local_folder.ts";
import {
  HISTORY_FOLDER,
  historyEntries,
  historyPath,
  type JournalFile,
  type JournalRecord,
  trimHistory,
} from "./history.ts";
import { ownWriter } from "./writer.ts";

export const STAGED_SUFFIX = ".stepwell-tmp";
const DRAFT_PREFIX = "draft-";
const OWNER_MAY_WRITE = 0o200;

export type RecordFacts = Pick<
  JournalRecord,
  "summary" | "actor" | "writer" | "undoes" | "transient"
>;

interface CommitOptions extends RecordFacts, Pick<JournalRecord, "leftovers"> {
  /** The files that an interrupted run of the same change has already put in place. */
  placed?: readonly JournalFile[];
  /** Throws if the caller has lost the lock. */
  confirmLock(): void;
}

/** By path, the signature of each file when it was last seen to hold the expected text. */
type Signatures = ReadonlyMap<string, string | undefined>;

/** Makes the changes, and gives their entry in the history. The caller holds the lock. */
export function commitChanges(
  root: string,
  changes: readonly FileChange[],
  { placed = [], confirmLock, ...facts }: CommitOptions,
): number {
  const realRoot = absolutePath(host.realPath(root));
  const nonce = Math.random().toString(36).slice(2, 10);
  const modes = changes.map(({ path }) => writableMode(absolutePath(path, root)));
  const files = changes.map((change) => journalFile(realRoot, change, nonce));
  refuseSharedTargets(files);
  const record: JournalRecord = {
    version: 1,
    entry: (historyEntries(root).at(-1) ?? 0) + 1,
    at: new Date().toISOString(),
    writer: ownWriter(),
    ...facts,
    files: [...placed, ...files],
  };
  const draft = join(root, LOCAL_FOLDER, DRAFT_PREFIX + nonce);
  const staged = files.map((file) => absolutePath(file.staged, root));
  let signatures: Signatures;
  try {
    host.makeFolder(join(root, HISTORY_FOLDER));
    // The journal holds the old texts, so it is as private as the most private of its files.
    const mode = modes.reduce<number>((all, one) => all & (one ?? all), 0o644) | 0o600;
    host.writeFile(draft, jsonPieces(record), { flush: true, mode });
    changes.forEach((change, index) => stage(change, staged[index]!, modes[index]));
    // Recovery tells by a staged file that it is not yet in place, so its name must be durable.
    if (needsOrder(record)) new Set(staged.map(dirname)).forEach((path) => host.flushFolder(path));
    signatures = signaturesOf(root, files);
    for (const change of changes) refuseIfEdited(root, change);
    confirmLock();
    host.rename(draft, join(root, JOURNAL));
  } catch (error) {
    // The draft goes last: while it stays, the next write clears up.
    ignoreFailure(() => [...staged, draft].forEach((path) => host.remove(path)));
    throw error;
  }
  finishRecord(root, record, signatures);
  return record.entry;
}

/** Steps 3 and 4, for the files in `signatures`. It can be repeated after an interruption. */
export function finishRecord(root: string, record: JournalRecord, signatures: Signatures): void {
  try {
    if (needsOrder(record)) host.flushFolder(join(root, LOCAL_FOLDER));
    const folders = new Set<string>();
    for (const file of record.files) {
      const staged = absolutePath(file.staged, root);
      if (signatures.has(file.path)) putInPlace(root, file, signatures.get(file.path));
      folders.add(dirname(staged));
    }
    for (const path of record.leftovers ?? []) host.remove(absolutePath(path, root));
    for (const folder of folders) unlessMissing(() => host.flushFolder(folder), undefined);
    if (record.transient) host.remove(join(root, JOURNAL));
    else host.rename(join(root, JOURNAL), historyPath(root, record.entry));
  } catch (error) {
    if (error instanceof StepwellError) throw error;
    const message = `"${record.summary}" is recorded but not yet finished: ` +
      explainError(error).message;
    throw new StepwellError("WRITE_UNFINISHED", message, {
      hint: "Do not repeat it. Remove the cause, and the next stepwell command finishes it.",
    });
  }
  ignoreFailure(() => trimHistory(root));
}

/** Notes the files' signatures. Their texts are compared afterwards, so no edit slips between. */
export function signaturesOf(root: string, files: readonly JournalFile[]): Signatures {
  return new Map(files.map(({ path }) => [path, host.stat(absolutePath(path, root))?.signature]));
}

/** The journals of writes that were killed before they counted. */
export function abandonedDrafts(root: string): string[] {
  return host.readFolder(join(root, LOCAL_FOLDER))
    .filter(({ name }) => name.startsWith(DRAFT_PREFIX))
    .map(({ name }) => join(root, LOCAL_FOLDER, name));
}

/** Where a path's bytes live: a symbolic link stays, and what it points to is replaced. */
export function targetOf(root: string, path: string): string {
  const full = absolutePath(path, root);
  return unlessMissing(
    () => absolutePath(host.realPath(full)),
    undefined,
  ) ?? (dirname(full) === full ? full : join(targetOf(root, dirname(full)), basename(full)));
}

/** Whether a power cut could leave half of it. One file is replaced whole or not at all. */
function needsOrder(record: JournalRecord): boolean {
  return record.files.length > 1 || record.leftovers !== undefined;
}

function journalFile(realRoot: string, change: FileChange, nonce: string): JournalFile {
  const { path, before, after } = change;
  const target = targetOf(realRoot, path);
  // Beside the file, because a rename cannot cross file systems.
  const staged = join(dirname(target), `.${basename(target)}.${nonce}${STAGED_SUFFIX}`);
  // Undo and recovery know the new text by its edits alone.
  const { edits } = after !== undefined && editsGive(before ?? "", change.edits, after)
    ? change
    : changeBetween(change);
  return {
    path,
    before: before ?? null,
    edits: after === undefined ? null : edits,
    staged: staged.startsWith(`${realRoot}/`) ? relative(realRoot, staged) : staged,
  };
}

/** The file's mode, if it exists. A rename would replace even a read-only file, so this refuses. */
function writableMode(path: string): number | undefined {
  const mode = host.stat(path)?.mode;
  if (mode === undefined || mode & OWNER_MAY_WRITE) return mode;
  throw new StepwellError("READ_ONLY", `cannot change ${nativePath(path)}: it is read-only`, {
    hint: "Nothing was written. Make the file writable, then run the command again.",
  });
}

function refuseSharedTargets(files: readonly JournalFile[]): void {
  const paths = new Map<string, string>();
  for (const { path, staged } of files) {
    const other = paths.get(staged);
    paths.set(staged, path);
    if (other === undefined) continue;
    throw new StepwellError("SAME_FILE", `cannot change ${other} and ${path}: they are one file`, {
      hint: "Nothing was written. If one is a link to the other, give it a file of its own.",
    });
  }
}

function stage({ path, after = "" }: FileChange, staged: string, mode: number | undefined): void {
  const bytes = new TextEncoder().encode(after);
  refuseOversized(`${path}, with this change,`, bytes.length);
  if (mode === undefined) host.makeFolder(dirname(staged));
  host.writeFile(staged, bytes, { mode, flush: true });
}

function refuseIfEdited(root: string, change: FileChange): void {
  const path = absolutePath(change.path, root);
  if (holdsText(path, change.before)) return;
  throw new StepwellError("STALE_PLAN", `stale plan: ${nativePath(path)} was edited meanwhile`, {
    hint: "Nothing was written. Run the command again.",
  });
}

function putInPlace(root: string, file: JournalFile, signature: string | undefined): void {
  const staged = absolutePath(file.staged, root);
  const target = targetOf(root, file.path);
  // Flushing takes long enough for an editor to save the file.
  if (host.stat(target)?.signature !== signature) {
    const message = `${nativePath(target)} was edited while it was being written`;
    throw new StepwellError("WRITE_UNFINISHED", message, {
      hint: "That edit is kept. `stepwell history` fits the change around it, or else takes the " +
        "change back; repeat the change only if it is not listed there.",
    });
  }
  if (file.edits) host.rename(staged, target);
  else [target, staged].forEach((path) => host.remove(path));
}

/** For tidying that a later write repeats, and whose failure must not hide the outcome. */
function ignoreFailure(tidy: () => void): void {
  try {
    tidy();
  } catch {
    // Left for the next write.
  }
}
