/** Copies files from the user's folder to another, so that none of them leads back. */
import { constants, copyFileSync, readlinkSync, symlinkSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { dirname, join, relative } from "pathe";
import { trackedPaths } from "../git/working_tree.ts";
import { realPath } from "../host/links.ts";
import { absolutePath, host, nativePath } from "../host/mod.ts";
import { parentOf } from "./files.ts";
import { IN_PACKAGES } from "./packages.ts";

/** Where installers write the project's full path: in launchers, and for an editable install. */
const NAMES_PROJECT =
  /\/(?:\.?bin|Scripts)\/[^/]+$|\.(?:pth|egg-link)$|\/(?:__editable__[^/]*|_[^/]*_editable_loader\.py|pyvenv\.cfg|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/;
const MAX_SCRIPT_BYTES = 1024 * 1024;
/** What tools have made of the user's source. */
const CACHE = /(?:^|\/)(?:node_modules\/\.(?:cache|tmp|vite[^/]*)|__pycache__)$/;

/** The tops of the user's worktree and of the other folder. */
interface Tops {
  from: string;
  to: string;
}

/** Gives the paths that it made, from the top, and a note for each pattern that matched nothing. */
export async function copyMatches(
  patterns: readonly string[],
  { prefix, ...tops }: Tops & { prefix: string },
): Promise<{ copied: string[]; notes: string[] }> {
  const result = { copied: [] as string[], notes: [] as string[] };
  if (patterns.length === 0) return result;
  const cwd = join(tops.from, prefix);
  // A file that the other tree has deleted must not come back from the user's folder.
  const tracked = new Set(await trackedPaths(tops.from));
  for (const pattern of patterns) {
    const matches = await findMatches(pattern, cwd);
    if (matches.length === 0) result.notes.push(`\`copy\` matches no file with ${pattern}`);
    for (const match of matches) {
      result.copied.push(...await copyPath(relative(tops.from, join(cwd, match)), tops, tracked));
    }
  }
  return result;
}

/** The files and folders that an entry of `copy` names, from `cwd`. */
export async function findMatches(pattern: string, cwd: string): Promise<string[]> {
  if (host.stat(join(cwd, pattern))) return [pattern];
  const { glob } = await import("tinyglobby");
  const ignore = ["**/.git", ...pattern.includes("node_modules") ? [] : ["**/node_modules"]];
  return await glob(pattern, {
    cwd,
    ignore,
    dot: true,
    onlyFiles: false,
    expandDirectories: false,
  });
}

/** Copies a file or a folder, by reflink where possible. It replaces nothing, and gives what it made. */
export async function copyPath(
  start: string,
  tops: Tops,
  skipped: ReadonlySet<string> = new Set(),
): Promise<string[]> {
  const made: string[] = [];
  /** Gives false if a file is in the way, or a link, which may lead anywhere. */
  const makeFolder = (path: string): boolean => {
    const info = host.linkStat(`${tops.to}/${path}`);
    if (info) return info.kind === "folder";
    host.makeFolder(`${tops.to}/${path}`);
    made.push(path);
    return true;
  };
  const makeFolders = (path: string): boolean =>
    !path || makeFolders(parentOf(path)) && makeFolder(path);
  const copy = async (path: string, kind: string | undefined): Promise<void> => {
    const [from, to] = [`${tops.from}/${path}`, `${tops.to}/${path}`];
    if (skipped.has(path) || CACHE.test(path)) return;
    if (kind === "folder") {
      if (!makeFolder(path)) return;
      // Copying in the background is several times slower, so others get their turn here.
      await setImmediate();
      for (const entry of host.readFolder(from)) await copy(`${path}/${entry.name}`, entry.kind);
    } else if ((kind === "file" || kind === "link") && !host.linkStat(to)) {
      // Through a link to a file such as `.env`, a run would write to the user's own.
      const staysLink = kind === "link" &&
        (IN_PACKAGES.test(path) || host.stat(from)?.kind !== "file");
      if (staysLink) copyLink(path, tops);
      else copyFileSync(from, to, constants.COPYFILE_FICLONE);
      if (!staysLink && IN_PACKAGES.test(path) && NAMES_PROJECT.test(path)) redirect(to, tops);
      made.push(path);
    }
  };
  if (makeFolders(parentOf(start))) await copy(start, host.stat(`${tops.from}/${start}`)?.kind);
  return made;
}

/** The same place in the other folder, if the path lies in the user's. */
export function counterpart(path: string, { from, to }: Tops): string | undefined {
  const inside = [path, realPath(path)].find((path) => `${path}/`.startsWith(`${from}/`));
  return inside && to + inside.slice(from.length);
}

function copyLink(path: string, tops: Tops): void {
  const [from, to] = [`${tops.from}/${path}`, `${tops.to}/${path}`];
  const target = absolutePath(readlinkSync(from), dirname(from));
  const moved = counterpart(target, tops);
  // Windows lets anyone link to a folder, but only as a junction, with a full path.
  if (host.isWindows && host.stat(from)?.kind === "folder") {
    symlinkSync(nativePath(moved ?? target), to, "junction");
  } else symlinkSync(moved ? relative(dirname(to), moved) || "." : target, to);
}

function redirect(file: string, { from, to }: Tops): void {
  if (host.stat(file)!.size > MAX_SCRIPT_BYTES) return;
  const text = new TextDecoder().decode(host.readFile(file));
  const [before, after] = [nativePath(from), nativePath(to)];
  if (!text.includes(before) || text.includes("\0")) return;
  // A neighbour's name may start with the project's.
  const [first, ...rest] = text.split(before);
  const pieces = rest.map((piece) => (/^[\w.-]/.test(piece) ? before : after) + piece);
  const { mode } = host.stat(file)!;
  host.remove(file);
  host.writeFile(file, first + pieces.join(""), { mode });
}
