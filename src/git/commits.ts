/** Makes and compares commits without touching any worktree or index. */
import type { RunOptions } from "../host/host.ts";
import { storeBlob } from "./blobs.ts";
import type { Person } from "./history.ts";
import { git, gitAnswer, gitOutput, type GitPlace, listedPaths, succeeded } from "./run.ts";

/** The mode of an entry that names a commit of another repository. */
export const SUBMODULE = "160000";

/** `git fast-import` builds on a ref, but writes none that is reset in the end. */
const NO_REF = "refs/stepwell/unwritten";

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

/** A file from the top that comes, changes, or without `after` goes. A text is stored as given. */
export interface TreeEdit {
  path: string;
  after?: Entry | { mode?: string; text: string };
}

export interface StoredFile {
  path: string;
  after: Entry;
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

export async function changesBetween(
  top: GitPlace,
  from: string,
  to: string,
): Promise<PathChange[]> {
  const options = ["-r", "-z", "--ignore-submodules=none"];
  const fields = listedPaths(succeeded(await git(top, "diff-tree", ...options, from, to)));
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

/** Stores texts, by their paths from the top, as plain files. */
export function storeTexts(cwd: string, texts: ReadonlyMap<string, string>): Promise<StoredFile[]> {
  return Promise.all(Array.from(texts, async ([path, text]) => (
    { path, after: { mode: "100644", blob: await storeBlob(cwd, text) } }
  )));
}

/** Puts files into the index of `place`. */
export async function stageFiles(place: RunOptions, files: readonly StoredFile[]): Promise<void> {
  const lines = files.map(({ path, after }) => `${after.mode} ${after.blob}\t${path}\0`);
  await gitOutput({ ...place, stdin: lines.join("") }, "update-index", "-z", "--index-info");
}

/** The tree with these edits. It reads only the folders that they touch, and so needs no index. */
export async function treeWith(
  cwd: string,
  tree: string,
  edits: readonly TreeEdit[],
): Promise<string> {
  const stdin = [
    `commit ${NO_REF}\ncommitter <> 0 +0000\ndata 0\nM 040000 ${tree} ""\n`,
    // A file may take the place of a folder, or the reverse.
    ...edits.filter(({ after }) => !after).map(importLine),
    ...edits.filter(({ after }) => after).map(importLine),
    `ls ""\n\nreset ${NO_REF}\n`,
  ].join("");
  return /^040000 tree (\w+)/.exec(await fastImport(cwd, stdin))![1]!;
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
  const ident = ({ name, email, date }: Person) =>
    `${name.replace(/[<>\0\s]+/g, " ").trim()} <${email}> ${date}`;
  const script = commits.flatMap(({ message, author, files }, index) => [
    `commit ${ref}\nmark :${index + 1}\n`,
    `author ${ident({ ...user, ...author })}\ncommitter ${ident(user)}\n`,
    data(`${message.replaceAll("\0", "")}\n`),
    index === 0 && parent ? `from ${parent}\n` : "",
    ...files.map(({ path, after: text }) =>
      importLine({ path, after: text === undefined ? undefined : { text } })
    ),
  ]);
  return await fastImport(top, `${script.join("")}\nget-mark :${commits.length}\n`);
}

/** A path as git reads it from a line of its input. */
export function quotedPath(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

function importLine({ path, after }: TreeEdit): string {
  if (!after) return `D ${quotedPath(path)}\n`;
  const start = `M ${after.mode ?? "100644"}`;
  return "blob" in after
    ? `${start} ${after.blob} ${quotedPath(path)}\n`
    : `${start} inline ${quotedPath(path)}\n${data(after.text)}`;
}

function data(text: string): string {
  return `data ${new TextEncoder().encode(text).length}\n${text}\n`;
}

function fastImport(cwd: string, script: string): Promise<string> {
  const settings = ["-c", "pack.compression=0", "-c", "core.ignoreCase=false"];
  const place = { cwd, stdin: `${script}done\n` };
  return gitOutput(place, ...settings, "fast-import", "--quiet", "--force", "--done");
}
