/**
 * Writes a commit's files into a folder that is no worktree of its repository.
 *
 * Git runs in the repository itself, with an index that lies apart. So filters find their keys and
 * objects, a partial clone fetches what it lacks, and nothing done in the folder can mislead git.
 */
import { copyFileSync, utimesSync } from "node:fs";
import { dirname } from "pathe";
import { host, unlessMissing } from "../host/mod.ts";
import { shellWord } from "../process/shell_word.ts";
import { git, gitOutput, gitPaths, type GitPlace, listedPaths, succeeded } from "./run.ts";

export interface Checkout {
  /** Of the repository that has the commit. */
  gitFolder: string;
  commit: string;
  folder: string;
  /** Remembers what was written, so that the next checkout writes only what differs. */
  index: string;
}

/** For a command on an index of our own: it runs no hook, and writes nothing beside the user's. */
export const ON_OWN_INDEX = overriding(
  "core.hooksPath=/dev/null",
  "core.fsmonitor=false",
  "core.splitIndex=false",
  "core.safecrlf=false",
);

/** The user's settings might leave files out, or trust a file that has changed. */
const EXACTLY = ON_OWN_INDEX.concat(overriding(
  "core.sparseCheckout=false",
  "index.sparse=false",
  "core.ignoreStat=false",
  "core.trustCtime=true",
  "core.checkStat=default",
));

/** Who commits, and how a file becomes a blob. Remotes are left out, so that no test can push. */
const LENT_SETTINGS = "^(user\\.|filter\\.|core\\.(autocrlf|eol|filemode|symlinks|ignorecase)$)";
const SHA_256_SETTINGS = ["core.repositoryformatversion\n1", "extensions.objectformat\nsha256"];

/** It restores changed files, and leaves those that no checkout wrote. */
export async function checkOut(checkout: Checkout): Promise<void> {
  host.makeFolder(checkout.folder);
  host.makeFolder(dirname(checkout.index));
  host.remove(`${checkout.index}.lock`);
  const options = ["--reset", "-u", "--no-recurse-submodules"];
  await gitOutput(placeOf(checkout), ...EXACTLY, "read-tree", ...options, checkout.commit);
}

/** The files that were changed or deleted since they were checked out. */
export async function changedSince(checkout: Checkout): Promise<string[]> {
  return await gitPaths(placeOf(checkout), ...EXACTLY, "ls-files", "-z", "--modified");
}

/** The files that differ from the commit's, and new ones that are not ignored. The index is a passing one. */
export async function differingFiles(checkout: Checkout): Promise<string[]> {
  const place = placeOf(checkout);
  try {
    await gitOutput(place, ...EXACTLY, "read-tree", "--no-recurse-submodules", checkout.commit);
    const kinds = ["--modified", "--others", "--exclude-standard"];
    return await gitPaths(place, ...EXACTLY, "ls-files", "-z", ...kinds);
  } finally {
    host.remove(checkout.index);
  }
}

/** Whether anything was staged, stashed or committed in the repository that a folder was lent. */
export function hasOwnObjects(folder: string): boolean {
  return host.readFolder(`${folder}/.git/objects`).some(({ name }) => name !== "info");
}

/**
 * Gives the checked-out folder a new `.git`, for programs that call git there. It borrows the
 * repository's objects and has copies of its refs, so whatever they do stays in the folder.
 */
export async function lendRepository(checkout: Checkout): Promise<void> {
  const { gitFolder, commit, folder, index } = checkout;
  const ask = (...args: string[]) => git(placeOf(checkout), ...args);
  const borrowed = ["shallow", "info/exclude", "info/attributes"];
  const paths = ["objects", ...borrowed].flatMap((name) => ["--git-path", name]);
  const kinds = ["refs/heads", "refs/remotes", "refs/tags"];
  const [places, refs, settings] = await Promise.all([
    ask("rev-parse", "--path-format=absolute", ...paths).then(succeeded),
    ask("for-each-ref", "--format=%(objectname) %(refname)", ...kinds),
    ask("config", "-z", "--get-regexp", LENT_SETTINGS).then(listedPaths),
  ]);
  const [objects, ...sources] = places.stdout.split("\n");
  const own = `${folder}/.git`;
  // A filter's keys and objects lie in the repository. Git LFS would also put its hooks there.
  const inRepository = `export GIT_DIR=${shellWord(gitFolder)} GIT_WORK_TREE="$PWD" ` +
    `GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'"; `;
  const config = [
    ...commit.length === 64 ? SHA_256_SETTINGS : [],
    `core.hooksPath\n${own}/hooks`,
    ...settings.map((setting) =>
      setting.replace(
        /^filter\..*\.(?:clean|smudge|process)\n(?=.)/,
        (key) => key + inRepository,
      )
    ),
  ];
  for (const name of ["objects/info", "refs", "info", "hooks"]) host.makeFolder(`${own}/${name}`);
  host.writeFile(`${own}/HEAD`, `${commit}\n`);
  host.writeFile(`${own}/config`, config.map(configEntry).join(""));
  host.writeFile(`${own}/packed-refs`, refs.stdout);
  host.writeFile(`${own}/objects/info/alternates`, `${objects}\n`);
  borrowed.forEach((name, at) =>
    unlessMissing(() => copyFileSync(sources[at]!, `${own}/${name}`), undefined)
  );
  copyIndexIfAny(index, `${own}/index`);
}

/** The copy keeps its time, by which git tells which files it must read to see a change. */
export function copyIndex(from: string, to: string): void {
  const info = host.stat(from);
  copyFileSync(from, to);
  if (info) utimesSync(to, new Date(info.modifiedMs), new Date(info.modifiedMs));
}

/** A repository in which nothing was ever staged has no index. */
export function copyIndexIfAny(from: string, to: string): void {
  if (host.stat(from)) copyIndex(from, to);
}

function overriding(...settings: string[]): string[] {
  return settings.flatMap((setting) => ["-c", setting]);
}

function placeOf({ gitFolder, folder, index }: Checkout): GitPlace {
  return { cwd: folder, env: { GIT_DIR: gitFolder, GIT_WORK_TREE: folder, GIT_INDEX_FILE: index } };
}

/** From a setting as `git config -z` prints it, to the lines of a config file. */
function configEntry(setting: string): string {
  const [, section, part, name, value = "true"] = /^(\w+)(?:\.(.*))?\.([\w-]+)(?:\n([^]*))?$/
    .exec(setting)!;
  const quoted = (text: string) => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  return `[${section}${part ? ` ${quoted(part)}` : ""}]\n\t${name} = ${quoted(value)}\n`;
}
