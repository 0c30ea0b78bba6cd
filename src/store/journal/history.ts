/** The records of past transactions, one file each, which serve `undo`. */
import { join } from "pathe";
import { jsonIn } from "../../base/json.ts";
import { host, unlessMissing } from "../../host/mod.ts";
import { applyEdits, type Edit, type FileChange } from "../../markdown/edit.ts";
import { LOCAL_FOLDER } from "../local_folder.ts";

export const HISTORY_FOLDER = `${LOCAL_FOLDER}/history`;
const HISTORY_LIMITS = { entries: 100, bytes: 32 * 1024 * 1024 };

/** One transaction, as the journal and the history hold it. */
export interface JournalRecord {
  version: 1;
  /** Counts up within one working folder. */
  entry: number;
  at: string;
  summary: string;
  /** Who made it. Absent for the user whom git's settings name. */
  actor?: string;
  /** Whose plain `undo` takes it back. Absent for the person at this folder. */
  writer?: string;
  /** The entries that this one takes back. */
  undoes?: number[];
  /** Set on a record that takes back an interrupted one, and so stays out of the history. */
  transient?: boolean;
  /** The staged files of the interrupted record that this one replaces. */
  leftovers?: string[];
  files: JournalFile[];
}

export interface JournalFile {
  path: string;
  /** `null` if the file did not exist. */
  before: string | null;
  /** `null` if the file is deleted. */
  edits: Edit[] | null;
  /** Where the new text waits until it is renamed into place, relative to the root. */
  staged: string;
}

/** The record at `path`, or `undefined` if it is missing, cut off or of another version. */
export function readRecord(path: string): JournalRecord | undefined {
  const bytes = unlessMissing(() => host.readFile(path), undefined);
  const record = jsonIn<JournalRecord>(new TextDecoder().decode(bytes));
  return record?.version === 1 && Array.isArray(record.files) ? record : undefined;
}

/** What the record did to one of its files. */
export function recordedChange({ path, before, edits }: JournalFile): FileChange {
  return {
    path,
    description: "",
    before: before ?? undefined,
    after: edits ? applyEdits(before ?? "", edits) : undefined,
    edits: edits ?? [{ start: 0, end: before?.length ?? 0, text: "" }],
  };
}

export interface PastChange {
  entry: number;
  /** Absent if its file is damaged. */
  record: JournalRecord | undefined;
  /** The later entry that has taken it back, and that stands itself. */
  undoneBy: number | undefined;
}

/** The kept changes, newest first. Each is read when its turn comes. */
export function* pastChanges(root: string): Generator<PastChange> {
  const undoers = new Map<number, number>();
  for (const entry of historyEntries(root).reverse()) {
    const record = readRecord(historyPath(root, entry));
    const undoneBy = undoers.get(entry);
    if (undoneBy === undefined) {
      for (const other of record?.undoes ?? []) undoers.set(other, entry);
    }
    yield { entry, record, undoneBy };
  }
}

/** The numbers of the kept entries, oldest first. */
export function historyEntries(root: string): number[] {
  return host.readFolder(join(root, HISTORY_FOLDER))
    .filter(({ name }) => /^\d+\.json$/.test(name))
    .map(({ name }) => Number.parseInt(name))
    .sort((a, b) => a - b);
}

export function historyPath(root: string, entry: number): string {
  return `${root}/${HISTORY_FOLDER}/${entry}.json`;
}

/** Drops the oldest entries past the limits. The newest stays, whatever its size. */
export function trimHistory(root: string): void {
  let bytes = 0;
  historyEntries(root).reverse().forEach((entry, age) => {
    const path = historyPath(root, entry);
    bytes += host.stat(path)?.size ?? 0;
    const isPastLimit = age >= HISTORY_LIMITS.entries || bytes > HISTORY_LIMITS.bytes;
    if (age > 0 && isPastLimit) host.remove(path);
  });
}
