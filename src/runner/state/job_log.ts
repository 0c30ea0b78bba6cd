/** What was said and done about one item. When the file is full, it replaces the one before it. */
import { appendFileSync } from "node:fs";
import { dirname } from "pathe";
import { host, unlessMissing } from "../../host/mod.ts";

const LOG_FILE_BYTES = 1024 * 1024;

export function appendToLog(path: string, text: string): void {
  try {
    const size = host.stat(path)?.size;
    if (size === undefined) host.makeFolder(dirname(path));
    else if (size >= LOG_FILE_BYTES) host.rename(path, `${path}.1`);
    appendFileSync(path, text.slice(-LOG_FILE_BYTES / 4));
  } catch {
    // As on a full disk. No work is worth losing for the sake of its log.
  }
}

/** Gives a function that yields all of the log at first, and then what has been added. */
export function logReader(path: string): () => string {
  let seen: { earlier?: string; length: number } = { length: 0 };
  return () => {
    const earlier = host.stat(`${path}.1`)?.signature;
    const text = textOf(path);
    const added = (earlier === seen.earlier ? text : textOf(`${path}.1`) + text).slice(seen.length);
    seen = { earlier, length: text.length };
    return added;
  };
}

function textOf(path: string): string {
  return new TextDecoder().decode(unlessMissing(() => host.readFile(path), new Uint8Array()));
}
