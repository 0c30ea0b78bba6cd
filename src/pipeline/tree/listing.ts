/** Which files a working tree has, and the git blob id of each where git already knows it. */
import type { Ignore } from "ignore";
import { errorCode, host } from "../../host/mod.ts";
import { readStoredText } from "../layout.ts";

/** By path below the tree's top. A file without an id has yet to be read, and may be gone. */
export type Listing = Map<string, string | undefined>;

/** Left out where there is no git to ask. */
const CACHE_FOLDERS = ["node_modules", "__pycache__", ".pytest_cache", ".venv", ".DS_Store"];

/** What git printed, or `undefined` if it failed or is not installed. It writes nothing. */
export async function git(
  cwd: string,
  args: string[],
  stdin?: string,
): Promise<string | undefined> {
  const options = ["--no-optional-locks", "-c", "core.fsmonitor=false"];
  try {
    const { code, stdout } = await host.run("git", [...options, ...args], { cwd, stdin });
    return code === 0 ? stdout : undefined;
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** The tracked files and the untracked ones that are not ignored. */
export async function listWithGit(top: string): Promise<Listing | undefined> {
  // The index is parsed while git still looks at the files.
  const [changed, listing] = await Promise.all([
    git(top, ["ls-files", "-z", "--modified", "--others", "--exclude-standard"]),
    git(top, ["ls-files", "-z", "--stage", "-v"]).then(parseIndex),
  ]);
  if (changed === undefined) return undefined;
  for (const path of changed.split("\0").slice(0, -1)) {
    listing?.set(path.replace(/\/$/, ""), undefined);
  }
  return listing;
}

function parseIndex(text: string | undefined): Listing | undefined {
  if (text === undefined) return undefined;
  const listing: Listing = new Map();
  for (let start = 0, end; (end = text.indexOf("\0", start)) >= 0; start = end + 1) {
    // `H 100644 ID 0<tab>PATH`. Another tag or mode is a file git does not look at, or a submodule.
    const tab = text.indexOf("\t", start);
    const isKnown = text[start] === "H" && text[start + 3] !== "6";
    listing.set(text.slice(tab + 1, end), isKnown ? text.slice(start + 9, tab - 2) : undefined);
  }
  return listing;
}

export function pathsWithoutId(listing: Listing): string[] {
  const paths: string[] = [];
  listing.forEach((id, path) => id === undefined && paths.push(path));
  return paths;
}

/** Every file below `top` that no `.gitignore` on its way names. */
export async function listWithoutGit(top: string, artifacts: readonly string[]): Promise<Listing> {
  const listing: Listing = new Map();
  const rules = [{ base: "", matcher: await matcherFor([...CACHE_FOLDERS, ".git", ...artifacts]) }];
  const visit = async (base: string, inherited: typeof rules) => {
    const entries = readableEntries(`${top}/${base}`);
    const own = entries.some(({ name, kind }) => name === ".gitignore" && kind === "file")
      ? [{ base, matcher: await matcherFor(readStoredText(`${top}/${base}.gitignore`) ?? "") }]
      : [];
    const active = [...own, ...inherited];
    for (const { name, kind } of entries) {
      const path = `${base}${name}${kind === "folder" ? "/" : ""}`;
      const verdicts = active.map((rule) => rule.matcher.test(path.slice(rule.base.length)));
      if (verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored) continue;
      if (kind === "folder") await visit(path, active);
      else listing.set(path, undefined);
    }
  };
  await visit("", rules);
  return listing;
}

export async function matcherFor(patterns: string | readonly string[]): Promise<Ignore> {
  const { default: ignore } = await import("ignore");
  return ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
}

/** Like git, it passes over a folder that it may not read. */
function readableEntries(folder: string): ReturnType<typeof host.readFolder> {
  try {
    return host.readFolder(folder);
  } catch (error) {
    if (errorCode(error) === "EACCES") return [];
    throw error;
  }
}
