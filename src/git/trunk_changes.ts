/** What the trunk's commits change, named so that the same change can be found again. */
import { sha256 } from "../host/mod.ts";
import type { Landing } from "../plan/item/landing.ts";
import { git, gitLines, succeeded } from "./run.ts";

export type Change = Pick<Landing, "change" | "count">;

/** A commit of the trunk's own line, with the blobs that it replaces, by path. */
export interface Step {
  commit: string;
  parents: string[];
  blobs: Map<string, { before: string; after: string }>;
}

export const PLAIN = ["-c", "core.quotePath=true"];
const PATHS_DIGITS = 4;

/** The stretches of the trunk that change the same files, by where they end. */
export function* likelyStretches(
  { change, count }: Change,
  steps: readonly Step[],
): Generator<{ from: string; to: string }> {
  for (const [end, { commit }] of steps.entries()) {
    // A squash is one commit, and a rebase at most as many as the branch had.
    const blobs: Step["blobs"] = new Map();
    for (const step of steps.slice(Math.max(0, end + 1 - count), end + 1).reverse()) {
      step.blobs.forEach((blob, path) =>
        blobs.set(path, { ...blob, after: blobs.get(path)?.after ?? blob.after })
      );
      const paths = [...blobs].filter(([, { before, after }]) => before !== after).map(([path]) =>
        path
      );
      const [from] = step.parents;
      if (from && change.startsWith(pathsDigest(paths))) yield { from, to: commit };
    }
  }
}

/** Oldest first. There are none in a clone that lacks the base. */
export async function stepsAfter(top: string, base: string, trunk: string): Promise<Step[]> {
  const line = await gitLines(
    top,
    "rev-list",
    "--first-parent",
    "--parents",
    "--reverse",
    `${base}..${trunk}`,
    "--",
  );
  const steps = new Map(line.map((ids) => {
    const [commit = "", ...parents] = ids.split(" ");
    return [commit, { commit, parents, blobs: new Map() } as Step];
  }));
  const stdin = Array.from(
    steps.values(),
    ({ commit, parents }) => `${commit} ${parents[0] ?? ""}\n`,
  ).join("");
  let step: Step | undefined;
  for (
    const text of await gitLines(
      { cwd: top, stdin },
      ...PLAIN,
      "diff-tree",
      "--stdin",
      "-r",
      "--no-renames",
    )
  ) {
    const entry = entryOf(text);
    if (entry) step?.blobs.set(entry.path, entry);
    else step = steps.get(text.split(" ")[0]!);
  }
  return [...steps.values()];
}

/** Names the changed files and lines, but not their places, which move with others' changes. */
export async function changeOf(top: string, from: string, to: string): Promise<string | undefined> {
  const options = ["-r", "--raw", "--patch", "--unified=0", "--no-renames", "--full-index"];
  const { stdout } = succeeded(await git(top, ...PLAIN, "diff-tree", ...options, from, to));
  const [raw = "", ...patches] = stdout.split(/^diff --git /m);
  const paths = raw.split("\n").flatMap((text) => entryOf(text)?.path ?? []);
  if (paths.length === 0) return undefined;
  const parts = patches.map((patch) => {
    const telling = /^Binary files /m.test(patch) ? /^index / : /^(?:[+-]|\w+ (?:file )?mode )/;
    return patch.split("\n").filter((line) => telling.test(line)).sort().join("\n");
  });
  return pathsDigest(paths) + (await sha256(parts.join("\0"))).slice(0, 12);
}

export function entryOf(text: string): { path: string; before: string; after: string } | undefined {
  const [, oldMode, newMode, oldBlob, newBlob, path] =
    /^:(\d+) (\d+) (\w+) (\w+) \w+\t(.*)/.exec(text) ?? [];
  return path
    ? { path, before: `${oldMode} ${oldBlob}`, after: `${newMode} ${newBlob}` }
    : undefined;
}

/** Rules out nearly every stretch of the trunk without a diff. */
function pathsDigest(paths: readonly string[]): string {
  const text = paths.toSorted().join("\n");
  let hash = 0;
  for (let index = 0; index < text.length; index++) {
    hash = (hash * 257 + text.charCodeAt(index)) % 65_521;
  }
  return hash.toString(16).padStart(PATHS_DIGITS, "0");
}
