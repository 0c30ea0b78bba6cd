/** Files' texts in git's store. Many are read with one process. */
import { StepwellError } from "../base/error.ts";
import type { RunResult } from "../host/host.ts";
import { git, gitOutput, gitPaths, gitQuery, succeeded } from "./run.ts";

/**
 * Sizes count bytes, so the answers are told apart by asking in between for a name that no file
 * holds, and that git refuses without a search.
 */
const NOTHING = `${Math.random()}?${Math.random()}?`;

/** The texts of blobs, named as in `HEAD:./BACKLOG.md`, with `undefined` for each that is missing. */
export async function readBlobs(
  cwd: string,
  names: readonly string[],
  { followLinks = false } = {},
): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const options = followLinks ? ["--follow-symlinks"] : [];
  const place = { cwd, stdin: requestFor(names) };
  return textsIn(succeeded(await git(place, "cat-file", "--batch", ...options)));
}

/** `readBlobs` for a place where there may be no git or no repository, and so no answer. */
export async function askForBlobs(
  cwd: string,
  names: readonly string[],
): Promise<(string | undefined)[] | undefined> {
  if (names.length === 0) return [];
  const result = await gitQuery({ cwd, stdin: requestFor(names) }, "cat-file", "--batch");
  return result?.code === 0 ? textsIn(result) : undefined;
}

/** The texts of the commit's regular files that are `wanted`, by their path below `cwd`. */
export async function readTree(
  cwd: string,
  commit: string,
  wanted: (path: string) => boolean,
  places: readonly string[] = [],
): Promise<Map<string, string>> {
  const listing = await gitPaths(cwd, "ls-tree", "-r", "-z", commit, "--", ...places);
  const files = listing.flatMap((entry) => {
    const [, blob, path = ""] = /^100\d+ blob (\w+)\t(.*)$/s.exec(entry) ?? [];
    return blob && wanted(path) ? { blob, path } : [];
  });
  const texts = await readBlobs(cwd, files.map(({ blob }) => blob));
  return new Map(files.map(({ path, blob }, index) => {
    const text = texts[index];
    if (text !== undefined) return [path, text];
    throw new StepwellError("GIT_FAILED", `git has lost the object ${blob} of ${path}`, {
      hint: "Fetch it again, or look for the damage with `git fsck`.",
    });
  }));
}

/** How many bytes each blob has. */
export async function blobSizes(cwd: string, ids: readonly string[]): Promise<number[]> {
  if (ids.length === 0) return [];
  const place = { cwd, stdin: `${ids.join("\n")}\n` };
  return (await gitOutput(place, "cat-file", "--batch-check=%(objectsize)")).split("\n").map(
    Number,
  );
}

/** The ID that a blob with this text has. Nothing is stored. */
export function blobId(cwd: string, text: string): Promise<string> {
  return gitOutput({ cwd, stdin: text }, "hash-object", "--stdin");
}

export function storeBlob(cwd: string, text: string): Promise<string> {
  return gitOutput({ cwd, stdin: text }, "hash-object", "-w", "--stdin");
}

function requestFor(names: readonly string[]): string {
  return names.map((name) => `${name}\n${NOTHING}\n`).join("");
}

function textsIn({ stdout }: RunResult): (string | undefined)[] {
  return stdout.split(`${NOTHING} missing\n`).slice(0, -1).map((answer) => {
    const header = /^\w+ blob \d+\n/.exec(answer)?.[0];
    return header && answer.slice(header.length, -1);
  });
}
