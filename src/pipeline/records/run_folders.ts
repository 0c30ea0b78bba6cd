/** Runs and variance reports lie in folders named `TIME-ID`, so that listing them reads none. */
import { quote, StepwellError } from "../../base/error.ts";
import { host } from "../../host/mod.ts";
import { storePath } from "../layout.ts";

/** `adopted` has runs from worktrees that are gone. They prove nothing here, and are never `latest`. */
export type ShelfName = "runs" | "adopted" | "variance";

export interface RunFolder {
  id: string;
  timeMs: number;
  folder: string;
}

/** An id starts with a letter, so that YAML and shells never take it for a number. */
export const ID_PATTERN = /\b[a-f][0-9a-f]{7}\b/g;

const WORDS = {
  runs: { noun: "run", code: "UNKNOWN_RUN", list: "list", make: "run" },
  variance: { noun: "report", code: "UNKNOWN_REPORT", list: "list-variance", make: "variance" },
};

/** Newest first. */
export function runFolders(root: string, shelf: ShelfName): RunFolder[] {
  const folder = storePath(root, shelf);
  return host.readFolder(folder).flatMap(({ name }) => {
    const [, time, id] = /^(\d+)-([0-9a-f]{8})$/.exec(name) ?? [];
    return id ? { id, timeMs: Number(time), folder: `${folder}/${name}` } : [];
  }).sort((a, b) => b.timeMs - a.timeMs || (a.id < b.id ? 1 : -1));
}

/** Names a new entry, which sorts after all others even if the clock was set back. */
export function nextEntry(root: string, shelf: ShelfName): RunFolder {
  const entries = runFolders(root, shelf);
  const timeMs = Math.max(Date.now(), (entries[0]?.timeMs ?? 0) + 1);
  while (true) {
    const id = crypto.randomUUID().slice(0, 8);
    if (id < "a" || entries.some((entry) => entry.id === id)) continue;
    return { id, timeMs, folder: storePath(root, shelf, `${timeMs}-${id}`) };
  }
}

/** Finds an entry by its id, a unique prefix of that, `latest` or `previous`, and reads it. */
export function findOnShelf<T>(
  root: string,
  { shelf, name, read }: { shelf: ShelfName; name: string; read(entry: RunFolder): T | undefined },
): T {
  const { noun, code, list, make } = WORDS[shelf === "variance" ? shelf : "runs"];
  const age = ["latest", "previous"].indexOf(name);
  const found: T[] = [];
  const adopted = shelf === "runs" && age < 0 ? runFolders(root, "adopted") : [];
  for (const entry of [...runFolders(root, shelf), ...adopted]) {
    if (age < 0 && !entry.id.startsWith(name.toLowerCase() || "-")) continue;
    const record = read(entry);
    if (record !== undefined && found.push(record) === age + 1) return record;
  }
  if (age >= 0) {
    const message = `there is ${found.length > 0 ? "only one" : "no"} ${noun} so far`;
    throw new StepwellError(code, message, {
      hint: `Make one with \`stepwell pipeline ${make}\`.`,
    });
  }
  if (found.length === 1) return found[0]!;
  const problem = found.length > 1 ? `${found.length} ${noun}s start with` : `there is no ${noun}`;
  throw new StepwellError(code, `${problem} ${quote(name)}`, {
    hint: `Give an id from \`stepwell pipeline ${list}\`, or latest or previous.`,
  });
}
