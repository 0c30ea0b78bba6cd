import { dirname, join } from "pathe";
import { absolutePath, host } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";

const QUICK_READ_BYTES = 1024 * 1024;

/** What git is in the middle of while its folder has this entry. */
const UNFINISHED = {
  MERGE_HEAD: "merge",
  CHERRY_PICK_HEAD: "cherry-pick",
  REVERT_HEAD: "revert",
  "rebase-merge": "rebase",
  "rebase-apply": "rebase",
  BISECT_LOG: "bisection",
};

/** A git repository, found by reading its files: starting git would cost more than a command. */
export interface Repository {
  /** The top folder of the worktree that holds the project. */
  top: string;
  /** The git folder that all worktrees share. */
  commonFolder: string;
  /** The project's path below `top`; empty if it is `top`. */
  prefix: string;
}

export function findRepository(root: string): Repository | undefined {
  const realRoot = absolutePath(host.realPath(root));
  for (let top = realRoot;; top = dirname(top)) {
    const gitFolder = gitFolderOf(top);
    if (gitFolder) {
      const common = readText(join(gitFolder, "commondir"))?.trim();
      const commonFolder = common ? absolutePath(common, gitFolder) : gitFolder;
      // What stepwell keeps there is in no worktree.
      if (realRoot.startsWith(`${commonFolder}/stepwell/`)) return undefined;
      return { top, commonFolder, prefix: realRoot.slice(top.length).replace(/^\//, "") };
    }
    if (dirname(top) === top) return undefined;
  }
}

/** Where the same project lies in each other worktree of the repository. */
export function siblingRoots({ top, commonFolder, prefix }: Repository): string[] {
  const linked = linkedWorktrees(commonFolder).map(({ top }) => top);
  if (linked.length === 0) return [];
  return [...mainWorktree(commonFolder), ...linked]
    .filter((other) => host.stat(other) && absolutePath(host.realPath(other)) !== top)
    .map((other) => join(other, prefix));
}

/** The worktrees beside the main one that git has an entry for, whether or not they still exist. */
export function linkedWorktrees(commonFolder: string): { top: string; gitFolder: string }[] {
  return host.readFolder(join(commonFolder, "worktrees")).flatMap(({ name }) => {
    const gitFolder = join(commonFolder, "worktrees", name);
    const link = readText(join(gitFolder, "gitdir"))?.trim();
    return link ? { top: dirname(absolutePath(link, gitFolder)), gitFolder } : [];
  });
}

/** The folder for what the worktrees of one project share. It may not exist yet. */
export function sharedFolder({ commonFolder, prefix }: Repository): string {
  return join(commonFolder, "stepwell", encodeURIComponent(`/${prefix}`));
}

/** Whether the repository has this ref. Only git can tell from a reftable, or among very many. */
export function hasRef({ commonFolder }: Repository, ref: string): boolean | undefined {
  if (host.stat(join(commonFolder, ref))) return true;
  if (host.stat(join(commonFolder, "reftable"))) return undefined;
  const packed = join(commonFolder, "packed-refs");
  const size = host.stat(packed)?.size;
  if (size === undefined) return false;
  if (size > QUICK_READ_BYTES) return undefined;
  return new TextDecoder().decode(host.readFile(packed)).includes(` ${ref}\n`);
}

/** The commit that is checked out. It gives nothing where only git can tell, as for a packed ref. */
export function headInFiles({ top, commonFolder }: Repository): string | undefined {
  const head = readText(join(gitFolderOf(top)!, "HEAD"))?.trim() ?? "";
  const ref = /^ref: (refs\/heads\/.+)/.exec(head)?.[1];
  const id = ref ? readText(join(commonFolder, ref))?.trim() : head;
  return /^[\da-f]{40,64}$/.test(id ?? "") ? id : undefined;
}

/** What git has begun in the worktree with this git folder, and has yet to finish. */
export function unfinishedIn(gitFolder: string): string | undefined {
  return Object.entries(UNFINISHED).find(([name]) => host.stat(join(gitFolder, name)))?.[1];
}

/** A submodule's git folder lies apart from its files, and its config says where they are. */
function mainWorktree(commonFolder: string): string[] {
  if (commonFolder.endsWith("/.git")) return [dirname(commonFolder)];
  const path = /^\s*worktree = (.+)/m.exec(readText(join(commonFolder, "config")) ?? "")?.[1];
  return path ? [absolutePath(path.trim(), commonFolder)] : [];
}

export function gitFolderOf(folder: string): string | undefined {
  const path = join(folder, ".git");
  const kind = host.stat(path)?.kind;
  if (kind !== "file") return kind === "folder" ? path : undefined;
  const target = /^gitdir: (.+)/.exec(readText(path) ?? "")?.[1];
  return target && absolutePath(target.trim(), folder);
}
