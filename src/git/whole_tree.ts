/** Lists all the files of a commit, and finds the repositories that have its submodules. */
import { StepwellError } from "../base/error.ts";
import { host, sha256 } from "../host/mod.ts";
import { SUBMODULE } from "./commits.ts";
import { type Entries, entriesIn } from "./listing.ts";
import { gitFolderOf, type Repository } from "./repository.ts";
import { complaintOf, git, gitOutput, type GitPlace, listedPaths } from "./run.ts";

const FETCH_TIMEOUT_MS = 10 * 60 * 1000;

export interface WholeTree {
  /** The commit itself, then its submodules, each before its own. */
  parts: Part[];
  entries: Entries;
}

export interface Part {
  /** Empty for the top. Any other ends with a slash. */
  prefix: string;
  commit: string;
  gitFolder: string;
}

interface Fetching {
  /** A submodule's commit that the user lacks is fetched into a repository below this folder. */
  downloads: string;
  /** Whether the commit's author must not choose what is fetched with the user's logins. */
  isUntrusted?: boolean;
}

export async function readWholeTree(
  { top }: Repository,
  name: string,
  fetching: Fetching,
): Promise<WholeTree> {
  const read = async (part: Part): Promise<WholeTree> => {
    const entries = await entriesIn(inside(part.gitFolder), part.commit);
    const links: string[] = [];
    entries.forEach((entry, path) => entry.startsWith(SUBMODULE) && links.push(path));
    if (links.length === 0) return { parts: [part], entries };
    const tree = { parts: [part], entries: new Map(entries) };
    for (const path of links.sort()) {
      const [prefix, commit] = [`${part.prefix}${path}/`, entries.get(path)!.split(" ")[1]!];
      const gitFolder = await findSubmodule(part, { path, commit, top, ...fetching });
      if (!gitFolder) continue;
      const inner = await read({ prefix, commit, gitFolder });
      for (const [name, entry] of inner.entries) tree.entries.set(`${path}/${name}`, entry);
      tree.parts.push(...inner.parts);
    }
    return tree;
  };
  const commit = await gitOutput(top, "rev-parse", "--verify", `${name}^{commit}`);
  return await read({ prefix: "", commit, gitFolder: gitFolderOf(top)! });
}

/** Gives nothing for one that is not at hand, and that the project says not to fetch. */
async function findSubmodule(
  parent: Part,
  { path, commit, top, downloads, isUntrusted }:
    & Fetching
    & Record<"path" | "commit" | "top", string>,
): Promise<string | undefined> {
  const place = inside(parent.gitFolder);
  const [declared, own, common] = await Promise.all([
    settingsIn(place, "--blob", `${parent.commit}:.gitmodules`),
    settingsIn(place),
    gitOutput(place, "rev-parse", "--path-format=absolute", "--git-common-dir"),
  ]);
  const [key] = [...declared].find(([key, value]) => key.endsWith(".path") && value === path) ?? [];
  const name = key?.slice("submodule.".length, -".path".length) ?? path;
  const setting = (field: string) =>
    own.get(`submodule.${name}.${field}`) ?? declared.get(`submodule.${name}.${field}`);
  const worktrees = host.readFolder(`${common}/worktrees`).map(({ name }) => `worktrees/${name}/`);
  const download = `${downloads}/${(await sha256(parent.prefix + path)).slice(0, 12)}`;
  const candidates = [
    gitFolderOf(`${top}/${parent.prefix}${path}`),
    ...["", ...worktrees].map((worktree) => `${common}/${worktree}modules/${name}`),
    download,
  ];
  for (const folder of candidates) if (folder && await has(folder, commit)) return folder;
  if (setting("update") === "none") return undefined;

  const url = setting("url");
  const known = isUntrusted && !parent.prefix &&
    [...own.values(), ...(await settingsIn(place, "--blob", "HEAD:.gitmodules")).values()];
  const failure = url === undefined
    ? ".gitmodules gives no address for it"
    : known && !known.includes(url)
    ? "its address is none that your own checkout has"
    : await fetchInto(download, commit, resolveUrl(url, own.get("remote.origin.url") ?? top));
  if (await has(download, commit)) return download;
  const message = `cannot check out the submodule ${parent.prefix}${path}: ` +
    `its commit ${commit.slice(0, 12)} is not in your clone, and ${failure}`;
  throw new StepwellError("SUBMODULE_MISSING", message, {
    hint: "Push that commit from where it was made, or point the submodule at one that exists.",
  });
}

/** Gives why the commit is missing, in case it still is. */
async function fetchInto(gitFolder: string, commit: string, url: string): Promise<string> {
  const format = `--object-format=${commit.length === 64 ? "sha256" : "sha1"}`;
  host.makeFolder(gitFolder);
  const place = { cwd: gitFolder, env: { GIT_DIR: gitFolder } };
  await git(place, "init", "--quiet", "--bare", "--template=", format);
  await git(place, "config", "core.hooksPath", "/dev/null");
  // Relative addresses of its own submodules start from here.
  await git(place, "config", "remote.origin.url", url);
  // As in `git submodule`, an address that a commit names gets only the safe protocols.
  const env = { ...place.env, GIT_PROTOCOL_FROM_USER: "0", GIT_TERMINAL_PROMPT: "0" };
  const fetch = (refspec: string) =>
    git({ cwd: gitFolder, env, timeoutMs: FETCH_TIMEOUT_MS }, "fetch", "-q", "--", url, refspec);
  let result = await fetch(`${commit}:refs/kept/${commit}`);
  // Not every server hands out a commit by its ID.
  if (result.code !== 0 && !result.timedOut) result = await fetch("+refs/heads/*:refs/heads/*");
  if (result.code === 0) return "its remote lacks it too";
  return `fetching it failed (${complaintOf(result).split("\n")[0] || "no answer"})`;
}

function resolveUrl(url: string, base: string): string {
  const [, step, rest] = /^(\.\.?)\/(.*)$/.exec(url) ?? [];
  if (rest === undefined) return url;
  const folder = step === "." ? base.replace(/\/?$/, "/") : base.replace(/[^/:]+\/?$/, "");
  return /^\.\.?\//.test(rest) ? resolveUrl(rest, folder) : folder + rest;
}

async function has(gitFolder: string, commit: string): Promise<boolean> {
  return !!host.stat(gitFolder) &&
    (await git(inside(gitFolder), "cat-file", "-e", `${commit}^{commit}`)).code === 0;
}

async function settingsIn(place: GitPlace, ...source: string[]): Promise<Map<string, string>> {
  const settings = listedPaths(await git(place, "config", "-z", "--list", ...source));
  return new Map(settings.map((setting) => setting.split("\n", 2) as [string, string]));
}

/** A submodule's repository names its folder, and git fails if that is gone and none is given. */
function inside(gitFolder: string): GitPlace {
  return { cwd: gitFolder, env: { GIT_DIR: gitFolder, GIT_WORK_TREE: gitFolder } };
}
