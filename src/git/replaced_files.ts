/** Keeps the files that a checkout is about to replace, so that putting them back needs no space. */
import { Buffer } from "node:buffer";
import { linkSync, lstatSync, readlinkSync, rmdirSync, type Stats } from "node:fs";
import { dirname, join } from "pathe";
import { errorCode, host, unlessMissing } from "../host/mod.ts";
import { type PathChange, SUBMODULE } from "./commits.ts";
import { git } from "./run.ts";

export class ReplacedFiles {
  /** `folder` is a path of our own in the git folder. */
  constructor(private readonly top: string, private readonly folder: string) {}

  /** Git writes a new file in place of the old one, so a second link to that keeps it whole. */
  keep(changes: readonly PathChange[]): void {
    this.forget();
    host.makeFolder(this.folder);
    changes.forEach(({ path, before }, at) => {
      if (!before || !entryAt(this.top, path)?.isFile()) return;
      try {
        linkSync(join(this.top, path), join(this.folder, String(at)));
      } catch (error) {
        // Where there are no links, git can still restore the file from its commit.
        if (errorCode(error) === "ENOSPC" || errorCode(error) === "EDQUOT") throw error;
      }
    });
  }

  /** Removes what the checkout wrote, whole or in part, and puts back what it can. Edits stay. */
  async putBack(changes: readonly PathChange[]): Promise<void> {
    for (const [at, change] of changes.entries()) {
      if (!await this.#isWritten(change, entryAt(this.folder, String(at)))) continue;
      host.remove(join(this.top, change.path));
      removeEmptyFolders(this.top, dirname(change.path));
    }
    changes.forEach(({ path }, at) => {
      const kept = join(this.folder, String(at));
      if (!host.stat(kept) || entryAt(this.top, path)) return;
      host.makeFolder(dirname(join(this.top, path)));
      host.rename(kept, join(this.top, path));
    });
  }

  forget(): void {
    host.remove(this.folder);
  }

  async #isWritten({ path, after }: PathChange, old: Stats | undefined): Promise<boolean> {
    const info = entryAt(this.top, path);
    if (!after || after.mode === SUBMODULE || !info || info.isDirectory()) return false;
    if (info.ino === old?.ino) return false;
    const file = join(this.top, path);
    if (info.isSymbolicLink()) {
      return (await git(this.top, "cat-file", "blob", after.blob)).stdout === readlinkSync(file);
    }
    const whole = await git(this.top, "cat-file", "--filters", `--path=${path}`, after.blob);
    // A write may have stopped in the middle of a character.
    const written = String(Buffer.from(host.readFile(file))).replace(/^\uFEFF|\uFFFD$/g, "");
    return whole.stdout.replace(/^\uFEFF/, "").startsWith(written);
  }
}

/** What lies at the path, unless a link or a file is in place of one of its folders. */
export function entryAt(top: string, path: string): Stats | undefined {
  const isReached = dirname(path) === "." || entryAt(top, dirname(path))?.isDirectory();
  return isReached ? unlessMissing(() => lstatSync(join(top, path)), undefined) : undefined;
}

/** The files, ignored or not, that git would overwrite or delete though the changes do not name them. */
export function filesInTheWay(top: string, changes: readonly PathChange[]): string[] {
  const known = new Set(changes.flatMap(({ path, before }) => before ? path : []));
  const within = (path: string): string[] =>
    entryAt(top, path)?.isDirectory()
      ? host.readFolder(join(top, path)).flatMap(({ name }) => within(`${path}/${name}`))
      : [path];
  const occupants = (path: string): string[] => {
    if (entryAt(top, path)) return within(path);
    const folder = dirname(path);
    return folder === "." || entryAt(top, folder)?.isDirectory() ? [] : occupants(folder);
  };
  const written = changes.filter(({ before, after }) =>
    after && !(after.mode === SUBMODULE && before?.mode === SUBMODULE)
  );
  return [...new Set(written.flatMap(({ path }) => occupants(path)))].filter((path) =>
    !known.has(path)
  );
}

function removeEmptyFolders(top: string, folder: string): void {
  if (folder === "." || host.readFolder(join(top, folder)).length > 0) return;
  rmdirSync(join(top, folder));
  removeEmptyFolders(top, dirname(folder));
}
