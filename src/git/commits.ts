/** Makes and compares commits without touching any worktree or index. */
import { host } from "../host/mod.ts";
import { storeBlob } from "./blobs.ts";
import type { Person } from "./history.ts";
import { git, gitAnswer, gitOutput, type GitPlace, listedPaths, succeeded } from "./run.ts";

/** The mode of an entry that names a commit of another repository. */
export const SUBMODULE = "160000";

const KEPT_LISTINGS = 4;
/** By commit, with the one that was used last at the end. */
const listings = new Map<string, readonly string[]>();

/** How a path differs between two trees. A side without the file has no blob. */
export interface PathChange {
  path: string;
  before?: Entry;
  after?: Entry;
}

interface Entry {
  mode: string;
  blob: string;
}

interface CommitFacts {
  parents: readonly string[];
  message: string;
  /** Signs it if the user's commits are signed. */
  isFinal?: boolean;
}

export interface NewCommit {
  message: string;
  /** By default the clone's user, now. */
  author?: Partial<Person>;
  /** The files that differ from the parent's. One without a text is deleted. */
  files: readonly { path: string; after: string | undefined }[];
}

export async function commitTree(cwd: string, tree: string, facts: CommitFacts): Promise<string> {
  const signs = facts.isFinal &&
    (await git(cwd, "config", "--type=bool", "commit.gpgSign")).stdout.trim() === "true";
  const parents = [...new Set(facts.parents)].flatMap((parent) => ["-p", parent]);
  const place = { cwd, stdin: `${facts.message}\n` };
  return await gitOutput(place, "commit-tree", ...signs ? ["-S"] : [], ...parents, tree);
}

export async function changesBetween(top: string, from: string, to: string): Promise<PathChange[]> {
  const fields = listedPaths(succeeded(await git(top, "diff-tree", "-r", "-z", from, to)));
  const entry = (mode: string, blob: string) => Number(mode) ? { mode, blob } : undefined;
  return Array.from({ length: fields.length / 2 }, (_, index) => {
    const [oldMode, newMode, oldBlob, newBlob] = fields[2 * index]!.slice(1).split(" ");
    const path = fields[2 * index + 1]!;
    return { path, before: entry(oldMode!, oldBlob!), after: entry(newMode!, newBlob!) };
  });
}

/** The files in which a line that matches the pattern comes or goes between two commits. */
export async function filesChangingLines(
  cwd: string,
  { from, to, pattern, paths = [] }: {
    from: string;
    to: string;
    pattern: string;
    paths?: string[];
  },
): Promise<string[]> {
  const options = ["-r", "-z", "--name-only", `-G${pattern}`];
  return listedPaths(await git(cwd, "diff-tree", ...options, from, to, "--", ...paths));
}

/** Whether any file of the commit has this line, or this part of one. */
export async function holdsText(top: string, commit: string, text: string): Promise<boolean> {
  return (await git({ cwd: top, stdin: `${text}\n` }, "grep", "-qF", "-f", "-", commit)).code === 0;
}

/** The files to which the step from one commit to the other adds a conflict marker. */
export async function filesWithNewMarkers(
  top: string,
  from: string,
  to: string,
): Promise<string[]> {
  const marker = "^(<{7}|>{7}) ";
  const touched = await filesChangingLines(top, { from, to, pattern: marker });
  if (touched.length === 0) return [];
  const found = await git(top, "--literal-pathspecs", "grep", "-lzE", marker, to, "--", ...touched);
  return listedPaths(found).map((name) => name.slice(to.length + 1));
}

/** Puts texts into the index of `place`, by their paths from the top. */
export async function stageTexts(
  place: { cwd: string; env: Record<string, string> },
  texts: ReadonlyMap<string, string>,
): Promise<void> {
  const lines = await Promise.all(
    Array.from(
      texts,
      async ([path, text]) => `100644 ${await storeBlob(place.cwd, text)}\t${path}\0`,
    ),
  );
  await gitOutput({ ...place, stdin: lines.join("") }, "update-index", "-z", "--index-info");
}

/** The tree with these files replaced. `scratch` is a path for a passing index. */
export async function treeWith(
  tree: string,
  texts: ReadonlyMap<string, string>,
  { top, scratch }: { top: string; scratch: string },
): Promise<string> {
  const place = { cwd: top, env: { GIT_INDEX_FILE: scratch } } satisfies GitPlace;
  try {
    await gitOutput(place, "read-tree", tree);
    await stageTexts(place, texts);
    return await gitOutput(place, "write-tree");
  } finally {
    host.remove(scratch);
  }
}

/** Hands any number of paths to a command that takes pathspecs. */
export function literalPaths(paths: readonly string[]): { stdin: string; args: string[] } {
  return {
    stdin: paths.map((path) => `:(top,literal)${path}\0`).join(""),
    args: ["--pathspec-from-file=-", "--pathspec-file-nul"],
  };
}

export async function treeOf(cwd: string, commit: string): Promise<string> {
  return await gitOutput(cwd, "rev-parse", `${commit}^{tree}`);
}

/** `MODE TYPE ID<tab>PATH` for each file of the commit. A proof asks for the same few many times. */
export async function entriesIn(place: GitPlace, commit: string): Promise<readonly string[]> {
  const entries = listings.get(commit) ??
    listedPaths(succeeded(await git(place, "ls-tree", "-rz", "--full-tree", commit)));
  listings.delete(commit);
  // Only an ID always names the same files.
  if (/^[\da-f]{40,64}$/.test(commit)) listings.set(commit, entries);
  for (const old of [...listings.keys()].slice(0, -KEPT_LISTINGS)) listings.delete(old);
  return entries;
}

/** The commit's files from the repository's top, or only its symbolic links and submodules. */
export async function pathsIn(
  cwd: string,
  commit: string,
  { only }: { only?: "links" } = {},
): Promise<string[]> {
  const entries = await entriesIn(cwd, commit);
  return entries.filter((entry) => !only || !entry.startsWith("100"))
    .map((entry) => entry.slice(entry.indexOf("\t") + 1));
}

/** A file as a commit has it, or a stage of the index such as `:1`. `path` starts at `cwd`. */
export function textAt(cwd: string, commit: string, path: string): Promise<string | undefined> {
  return gitAnswer(cwd, "cat-file", "blob", `${commit}:./${path}`);
}

/** The patch between two commits, whatever the user's settings for diffs. */
export async function patchBetween(cwd: string, from: string, to: string): Promise<string> {
  return succeeded(await git(cwd, "diff-tree", "-p", "-M", from, to)).stdout;
}

/** Makes the commits one on top of the other, and gives the last. `ref` keeps them from git's gc. */
export async function makeCommits(
  top: string,
  commits: readonly NewCommit[],
  { parent, ref, user }: { parent: string | undefined; ref: string; user: Person },
): Promise<string> {
  const data = (text: string) => `data ${new TextEncoder().encode(text).length}\n${text}\n`;
  const ident = ({ name, email, date }: Person) =>
    `${name.replace(/[<>\0\s]+/g, " ").trim()} <${email}> ${date}`;
  const script = commits.flatMap(({ message, author, files }, index) => [
    `commit ${ref}\nmark :${index + 1}\n`,
    `author ${ident({ ...user, ...author })}\ncommitter ${ident(user)}\n`,
    data(`${message.replaceAll("\0", "")}\n`),
    index === 0 && parent ? `from ${parent}\n` : "",
    ...files.map(({ path, after }) => {
      const name = JSON.stringify(path);
      return after === undefined ? `D ${name}\n` : `M 100644 inline ${name}\n${data(after)}`;
    }),
  ]);
  const stdin = `${script.join("")}\nget-mark :${commits.length}\ndone\n`;
  const quickly = ["-c", "pack.compression=0"];
  return await gitOutput(
    { cwd: top, stdin },
    ...quickly,
    "fast-import",
    "--quiet",
    "--force",
    "--done",
  );
}
