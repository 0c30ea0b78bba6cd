/** Which files a working tree has, where there is no git to ask. */
import type { Ignore } from "ignore";
import type { Listing } from "../../git/working_tree.ts";
import { errorCode, host } from "../../host/mod.ts";
import { readStoredText } from "../layout.ts";

/** Left out where there is no git to ask. */
export const CACHE_FOLDERS = ["node_modules", "__pycache__", ".pytest_cache", ".venv", ".DS_Store"];

/** What `read` gives, or nothing if the file system refuses. */
export function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}

/** The paths that only one listing has, or that have another id in each. */
export function differing(one: Listing, other: Listing): string[] {
  const paths = new Set([...one.keys(), ...other.keys()]);
  return [...paths].filter((path) => one.get(path) !== other.get(path));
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
