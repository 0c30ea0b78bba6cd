/** Recognises a branch's work on the trunk, after a merge, a rebase or a squash. */
import { sha256 } from "../host/mod.ts";
import type { Landing } from "../plan/item/landing.ts";
import { commonCommit, isAncestor } from "./bare_commits.ts";
import { git, gitLines, gitOutput, resolveCommit, succeeded } from "./run.ts";

export type Work = Omit<Landing, "branch">;

/** A commit of the trunk's own line, with the blobs that it replaces, by path. */
interface Step {
  commit: string;
  parents: string[];
  blobs: Map<string, { before: string; after: string }>;
}

const PLAIN = ["-c", "core.quotePath=true"];
const PATHS_DIGITS = 4;

/** What `commit` has that the trunk lacks, or `undefined` if that is nothing. */
export async function workOf(
  top: string,
  commit: string,
  trunk: string,
): Promise<Work | undefined> {
  const base = await commonCommit(top, commit, trunk);
  if (!base || base === commit) return undefined;
  const [count, change] = await Promise.all([
    gitOutput(top, "rev-list", "--count", `${base}..${commit}`),
    changeOf(top, base, commit),
  ]);
  return change ? { commit, base, count: Number(count), change } : undefined;
}

/** The trunk's commit that brought the work. `isExact` unless more of its branch came with it. */
export async function findWork(
  top: string,
  work: Work,
  trunk: string,
): Promise<{ commit: string; isExact: boolean } | undefined> {
  const own = await resolveCommit(top, work.commit);
  if (own && await isAncestor(top, own, trunk)) {
    const { commit, parents } = await bringer(top, own, trunk);
    const isExact = commit === own || parents.includes(own) ||
      await changeOf(top, parents[0]!, commit) === work.change;
    return { commit, isExact };
  }
  const steps = await stepsAfter(top, work.base, trunk);
  for (const [end, { commit }] of steps.entries()) {
    // A squash is one commit, and a rebase at most as many as the branch had.
    const blobs: Step["blobs"] = new Map();
    for (const step of steps.slice(Math.max(0, end + 1 - work.count), end + 1).reverse()) {
      step.blobs.forEach((blob, path) =>
        blobs.set(path, { ...blob, after: blobs.get(path)?.after ?? blob.after })
      );
      const paths = [...blobs].filter(([, { before, after }]) => before !== after).map(([path]) =>
        path
      );
      if (!work.change.startsWith(pathsDigest(paths)) || !step.parents[0]) continue;
      if (await changeOf(top, step.parents[0], commit) === work.change) {
        return { commit, isExact: true };
      }
    }
  }
  return own ? await byContent(top, { ...work, commit: own }, steps) : undefined;
}

/** Work that landed in parts, as a branch on top of another does, once every file is as it left it. */
async function byContent(
  top: string,
  { base, commit }: Work,
  steps: readonly Step[],
): ReturnType<typeof findWork> {
  const lines = await gitLines(top, ...PLAIN, "diff-tree", "-r", "--no-renames", base, commit);
  const wanted = new Map(
    lines.flatMap((line) => entryOf(line) ?? []).map(({ path, after }) => [path, after]),
  );
  const missing = new Set(wanted.keys());
  for (const step of wanted.size > 0 ? steps : []) {
    for (const [path, { after }] of step.blobs) {
      if (wanted.get(path) === after) missing.delete(path);
      else if (wanted.has(path)) missing.add(path);
    }
    if (missing.size > 0) continue;
    return {
      commit: step.commit,
      isExact: [...step.blobs.keys()].every((path) => wanted.has(path)),
    };
  }
  return undefined;
}

/** The first commit of the trunk's own line that has this one. */
async function bringer(top: string, commit: string, trunk: string): Promise<Omit<Step, "blobs">> {
  const [line, descendants] = await Promise.all([
    gitLines(top, "rev-list", "--first-parent", "--parents", `${commit}..${trunk}`),
    gitLines(top, "rev-list", "--ancestry-path", `${commit}..${trunk}`).then((ids) => new Set(ids)),
  ]);
  const [first = commit, ...parents] =
    line.map((ids) => ids.split(" ")).findLast(([id]) => descendants.has(id!)) ?? [];
  return parents[0] === commit ? { commit, parents: [] } : { commit: first, parents };
}

/** Oldest first. There are none in a clone that lacks the base. */
async function stepsAfter(top: string, base: string, trunk: string): Promise<Step[]> {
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
async function changeOf(top: string, from: string, to: string): Promise<string | undefined> {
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

function entryOf(text: string): { path: string; before: string; after: string } | undefined {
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

/** The files with changes that are not committed, from the top of the worktree. */
export async function uncommitted(top: string): Promise<{ path: string; isTracked: boolean }[]> {
  const options = ["--porcelain", "-z", "--no-renames", "--untracked-files=all"];
  const status = succeeded(await git(top, "--no-optional-locks", "status", ...options));
  return status.stdout.split("\0").filter(Boolean).map((line) => ({
    path: line.slice(3),
    isTracked: line[0] !== "?",
  }));
}
