/** git's lock on an index, taken so that it can be told for ours after a crash. */
import { linkSync } from "node:fs";
import { delay, errorCode, host, unlessMissing } from "../host/mod.ts";

const POLL_MS = 25;

/** Gives false if another git holds it for more than a second. `draft` is a path of our own nearby. */
export async function takeLock(
  path: string,
  { draft, text }: { draft: string; text: string },
): Promise<boolean> {
  try {
    host.writeFile(draft, text, { flush: true });
    return await comesTrue(() => create(path, { draft, text }), 1000);
  } finally {
    host.remove(draft);
  }
}

export function holdsLock(path: string, text: string): boolean {
  return new TextDecoder().decode(unlessMissing(() => host.readFile(path), undefined)) === text;
}

/** A git that outlived a killed runner may still be at work. Its locks show that. */
export async function outwaitLocks(paths: readonly string[]): Promise<void> {
  await comesTrue(() => !paths.some((path) => host.stat(path)), 10_000);
}

/** A link appears with its text in one step. An empty lock would pass for another git's. */
function create(path: string, { draft, text }: { draft: string; text: string }): boolean {
  try {
    try {
      linkSync(draft, path);
    } catch (error) {
      if (errorCode(error) === "EEXIST") return false;
      // Some file systems have no links.
      host.writeFile(path, text, { exclusive: true });
    }
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw error;
  }
}

async function comesTrue(holds: () => boolean, limitMs: number): Promise<boolean> {
  for (let waitedMs = 0; !holds(); waitedMs += POLL_MS) {
    if (waitedMs >= limitMs) return false;
    await delay(POLL_MS);
  }
  return true;
}
