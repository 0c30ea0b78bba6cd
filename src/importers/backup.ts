/** stepwell's own backup: the texts of the plan's files and of the committed extras. */
import { join } from "pathe";
import { quote } from "../base/error.ts";
import { isObject } from "../base/json.ts";
import { host } from "../host/mod.ts";
import { isPlanFile, PLAN_FILES } from "../plan/format/paths.ts";
import { LOCAL_FOLDER } from "../store/local_folder.ts";
import type { Folders } from "../store/plan/location.ts";
import { brokenSource } from "./model/source.ts";
import { asRecord } from "./tools/entry.ts";

export const BACKUP_FORMAT = "stepwell-backup";
const EXTRAS_FOLDER = ".stepwell";
/** A name that some file system would take for another, or for more than a name. */
const UNSAFE_NAME = /^$|^\.git$|[. ]$|[\\:\p{Cc}\p{Cf}\p{Cs}]|~\d/iu;

export interface Backup {
  format: typeof BACKUP_FORMAT;
  version: 1;
  exportedAt: string;
  /** Each file's whole text, by its path from the root. */
  files: Record<string, string>;
}

export function isBackup(json: unknown): boolean {
  return isObject(json) && json.format === BACKUP_FORMAT;
}

export function backupText(files: Backup["files"], now: Date): string {
  const backup: Backup = {
    format: BACKUP_FORMAT,
    version: 1,
    exportedAt: now.toISOString(),
    files,
  };
  // JSON may hold these control characters raw, but printing would replace them.
  const escape = (character: string) => `\\u00${character.charCodeAt(0).toString(16)}`;
  return `${JSON.stringify(backup, undefined, 2).replace(/[\x7f-\x9f]/g, escape)}\n`;
}

export function readBackup(name: string, json: unknown): Backup {
  const broken = (problem: string, hint?: string) => brokenSource(name, problem, hint);
  if (!isBackup(json)) throw broken("it is no backup made by `stepwell export`");
  const { version, files } = asRecord(name, json);
  if (version !== 1) {
    throw broken(
      `it is a backup of version ${quote(version)}, and this stepwell reads version 1`,
      "Update stepwell.",
    );
  }
  const texts = asRecord(`${name}, files`, files);
  for (const [path, text] of Object.entries(texts)) {
    if (!belongsInBackup(path)) {
      throw broken(`it names ${quote(path)}, which is no file of a plan`);
    }
    if (typeof text !== "string" || !text.isWellFormed()) {
      throw broken(`what it holds for ${path} is not text`);
    }
    const folder = foldersOf(path).find((folder) => Object.hasOwn(texts, folder));
    if (folder) throw broken(`it has ${folder} both as a file and as a folder`);
  }
  const missing = PLAN_FILES.filter((path) => !Object.hasOwn(texts, path));
  if (missing.length > 0) throw broken(`it lacks ${missing.join(", ")}`);
  return json as Backup;
}

/** Whether a backup may hold, and so write, this path. */
export function belongsInBackup(path: string): boolean {
  if (path.split("/").some((name) => UNSAFE_NAME.test(name))) return false;
  const isLocal = `${path.toLowerCase()}/`.startsWith(`${LOCAL_FOLDER}/`);
  return isPlanFile(path) || (path.startsWith(`${EXTRAS_FOLDER}/`) && !isLocal);
}

export function projectExtras(folders: Folders): { root: string; path: string; isFile: boolean }[] {
  return (["planRoot", "codeRoot"] as const).flatMap((home) =>
    extrasOf(folders[home]).filter(({ path }) => folders.store.homeOf(path) === home)
      .map((extra) => ({ ...extra, root: folders[home] }))
  );
}

/** The files and links in `.stepwell`, without what is local to this working folder. */
function extrasOf(
  root: string,
  folder = EXTRAS_FOLDER,
): { path: string; isFile: boolean }[] {
  return host.readFolder(join(root, folder))
    .sort((a, b) => a.name < b.name ? -1 : 1)
    .flatMap(({ name, kind }) => {
      const path = `${folder}/${name}`;
      if (path === LOCAL_FOLDER || name.endsWith(".stepwell-tmp")) return [];
      return kind === "folder" ? extrasOf(root, path) : { path, isFile: kind === "file" };
    });
}

/** `a` and `a/b` for `a/b/c`. */
export function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index));
}
