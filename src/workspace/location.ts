/**
 * Where a project's workspaces lie: in the user's cache. In the project or its `.git` they would
 * find its packages and settings by looking upwards, and its tools would find their files.
 */
import { chmodSync } from "node:fs";
import { homedir } from "node:os";
import { basename, isAbsolute, join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { findRepository, type Repository } from "../git/repository.ts";
import { whereSupported } from "../host/host.ts";
import { realPath } from "../host/links.ts";
import { absolutePath, host, nativePath, sha256 } from "../host/mod.ts";
import { replaceFile } from "../host/replace_file.ts";
import { readText } from "../host/text_file.ts";
import { readRecord, removeAll } from "./files.ts";

/** Names the git folder of the repository that a project's workspaces belong to. */
const OWNER_FILE = "repository";

export const LOAN_FILE = "loan.json";

/** Marks a workspace that is lent to people or agents, and whose files lie elsewhere. */
export interface LoanRecord {
  top: string;
  /** Absent while it is free. */
  holder?: string;
}

export interface Location {
  repository: Repository;
  /** Shared by all of the user's projects. */
  cache: string;
  /** This project's folder in it. Each workspace is a sub-folder, named by its slot. */
  folder: string;
}

/** Makes the folders if need be. All worktrees of a repository get the same ones. */
export async function locate(codeRoot: string): Promise<Location> {
  const repository = repositoryOf(codeRoot);
  const owner = realPath(repository.commonFolder);
  const cache = cacheOutside([repository.top, owner]);
  const name = basename(owner.replace(/\/\.git$/, "")).replace(/[^\w-]/g, "-").slice(0, 30);
  const hash = await sha256(`${owner}\0${repository.prefix}`);
  const folder = join(cache, `${name}-${hash.slice(0, 8)}`);
  if (!host.stat(join(folder, OWNER_FILE))) {
    host.makeFolder(folder);
    // It will hold the user's source, decrypted files and copies of secrets.
    whereSupported(() => chmodSync(folder, 0o700));
    replaceFile(join(folder, OWNER_FILE), owner);
    removeOrphans(cache);
  }
  return { repository, cache, folder };
}

export function repositoryOf(codeRoot: string): Repository {
  const repository = findRepository(codeRoot);
  if (repository) return repository;
  throw new StepwellError("NOT_A_GIT_REPO", `${nativePath(codeRoot)} is in no git repository`, {
    hint: "Make one with `git init`, and commit the project.",
  });
}

/** The slots that have a workspace, in order. */
export function workspaceSlots({ folder }: Pick<Location, "folder">): number[] {
  return host.readFolder(folder).map(({ name }) => Number(name)).filter(Number.isInteger)
    .sort((one, other) => one - other);
}

export function loanIn(workspace: string): LoanRecord | undefined {
  return readRecord(join(workspace, LOAN_FILE));
}

/** Removes the workspaces whose repository is gone. */
export function removeOrphans(cache: string): void {
  for (const { name } of host.readFolder(cache)) {
    const owner = /-[0-9a-f]{8}$/.test(name) && readText(join(cache, name, OWNER_FILE));
    if (!owner || host.stat(owner)) continue;
    const folder = join(cache, name);
    for (const slot of workspaceSlots({ folder })) {
      const loan = loanIn(join(folder, String(slot)));
      if (loan && !loan.holder) removeAll(loan.top);
    }
    removeAll(folder);
  }
}

function cacheOutside(folders: readonly string[]): string {
  const given = host.env(host.isWindows ? "LOCALAPPDATA" : "XDG_CACHE_HOME");
  const caches = given && isAbsolute(given) ? given : join(homedir(), ".cache");
  const cache = absolutePath(
    host.env("STEPWELL_WORKSPACES") || join(caches, "stepwell/workspaces"),
  );
  if (folders.some((folder) => `${realPath(cache)}/`.startsWith(`${folder}/`))) {
    const message = `the workspaces would lie inside the repository, in ${nativePath(cache)}`;
    throw new StepwellError("NESTED_WORKTREE", message, {
      hint: "Name a folder outside it in STEPWELL_WORKSPACES.",
    });
  }
  host.makeFolder(cache);
  return realPath(cache);
}
