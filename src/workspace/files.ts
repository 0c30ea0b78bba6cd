/**
 * Tells what lies in a workspace beside its tree, and clears away what an earlier run left. It
 * reads no file, since installed packages can fill gigabytes.
 */
import { chmodSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { groupBy } from "../base/groups.ts";
import { host, type LinkInfo } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";

/** Git and Deno count in whole seconds, and some file systems in twos. */
const CLOCK_STEP_MS = 3000;
const PATHS_PER_TURN = 500;

/** The paths of a tree, from its top. */
export interface Layout {
  /** Each entry starts with the mode that git has for the file. */
  files: ReadonlyMap<string, string>;
  folders: ReadonlySet<string>;
}

/** The signature of all that was installed, by its path from the top. Folders precede their files. */
export type Inventory = ReadonlyMap<string, string>;

export function layoutOf(entries: ReadonlyMap<string, string>): Layout {
  const folders = new Set<string>();
  for (const [path, entry] of entries) {
    let folder = entry.startsWith("160000") ? path : parentOf(path);
    for (; folder && !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  }
  return { files: entries, folders };
}

/** Empty for what lies at the top. */
export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** All that is no part of the tree. Python's bytecode comes and goes, and is left out. */
export function takeInventory(top: string, { files, folders }: Layout): Map<string, string> {
  const inventory = new Map<string, string>();
  const visit = (prefix: string) => {
    for (const { name, kind } of host.readFolder(`${top}/${prefix}`)) {
      const path = prefix + name;
      const isOwnGit = name === ".git" && !inventory.has(parentOf(path));
      if (isOwnGit || name === "__pycache__") continue;
      if (!files.has(path) && !folders.has(path)) {
        inventory.set(path, signatureOf(host.linkStat(`${top}/${path}`)));
      }
      if (kind === "folder") visit(`${path}/`);
    }
  };
  visit("");
  return inventory;
}

export function signatureOf(info: LinkInfo | undefined): string {
  if (!info || info.kind === "folder") return String(info?.mode);
  // pnpm and uv link one file into many folders, and each new link moves its time of change.
  return `${info.mode} ${info.size} ${info.modifiedMs} ${info.names > 1 ? 0 : info.changedMs}`;
}

/** The inode of each folder, by its path from the top. It is 0 for one that was still to be made. */
export type Inodes = Map<string, number>;

/** What may stay in a workspace. */
interface Contents {
  layout: Layout;
  kept: Inventory;
  /** When the last checkout ended. */
  readyMs: number;
  /** The folders that it left, if git knows all its files and the same ones are to be kept. */
  leftFolders?: Inodes;
}

/** Clears the tree's folders of all else and gives them. It leaves it to git to restore the files. */
export function sweepTree(top: string, { layout, kept, readyMs, leftFolders }: Contents): Inodes {
  const { files, folders } = layout;
  const inodes = new Map(Array.from(folders, (path) => [path, 0]));
  const inner = groupBy([...new Set([...leftFolders?.keys() ?? [], ...folders])], parentOf);
  const folderMode = host.linkStat(parentOf(top))!.mode;
  const hasOtherMode = (path: string) => {
    const usual = folderMode & (files.get(path)!.startsWith("100755") ? 0o777 : 0o666);
    return ((host.linkStat(`${top}/${path}`)?.mode ?? 0) & 0o7777) !== usual;
  };
  const sweep = (folder: string, prefix: string) => {
    const info = host.linkStat(folder);
    if (info?.kind !== "folder") return removeAll(folder);
    if (info.mode !== folderMode) chmodSync(folder, folderMode);
    const own = prefix.slice(0, -1);
    if (own) inodes.set(own, info.inode);
    // Nothing has come into an untouched folder. But one that moved with its parent looks so too.
    const entries = !isRecent(info, readyMs) && leftFolders?.get(own) === info.inode
      ? inner.get(own)?.map((path) => ({ path, kind: "folder" })) ?? []
      : host.readFolder(folder).map(({ name, kind }) => ({ path: prefix + name, kind }));
    for (const { path, kind } of entries) {
      if (folders.has(path)) sweep(`${top}/${path}`, `${path}/`);
      else if (kind === "folder" || !files.has(path)) {
        // A name that is not UTF-8 cannot be spelt here, so it goes with its folder.
        if (!kept.has(path)) removeAll(path.includes("\uFFFD") ? folder : `${top}/${path}`);
      } else if (kind === "file" && isRecent(info, readyMs) && hasOtherMode(path)) {
        // Git misses a `chmod` only in the second in which it wrote the file, and so its folder.
        removeAll(`${top}/${path}`);
      }
    }
  };
  sweep(top, "");
  return inodes;
}

/**
 * Clears the kept folders of all else. Gives false, and stops, at a kept path that has been changed.
 * It touches no path of the tree, so git can check that out meanwhile.
 */
export async function sweepKept(
  top: string,
  { layout, kept, readyMs }: Contents,
): Promise<boolean> {
  let count = 0;
  for (const [path, signature] of kept) {
    if (count++ % PATHS_PER_TURN === 0) await setImmediate();
    const info = host.linkStat(`${top}/${path}`);
    if (signatureOf(info) !== signature) return false;
    if (info?.kind !== "folder" || !isRecent(info, readyMs) || layout.folders.has(path)) continue;
    for (const { name } of host.readFolder(`${top}/${path}`)) {
      if (name !== "__pycache__" && !kept.has(`${path}/${name}`)) {
        removeAll(`${top}/${path}/${name}`);
      }
    }
  }
  return true;
}

function isRecent({ changedMs }: LinkInfo, readyMs: number): boolean {
  return changedMs > readyMs - CLOCK_STEP_MS;
}

/** Also takes folders that may not be written to, as Go's module cache has them. */
export function removeAll(path: string): void {
  try {
    host.remove(path);
  } catch {
    unlock(path);
    host.remove(path);
  }
}

/** Gives nothing for a file that is missing, or that a power cut has left half written. */
export function readRecord<T>(path: string): T | undefined {
  try {
    return JSON.parse(readText(path) ?? "");
  } catch {
    return undefined;
  }
}

function unlock(path: string): void {
  if (host.linkStat(path)?.kind !== "folder") return;
  chmodSync(path, 0o700);
  for (const { name } of host.readFolder(path)) unlock(`${path}/${name}`);
}
