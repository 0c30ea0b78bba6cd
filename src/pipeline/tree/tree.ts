/**
 * Names the content of a working tree. Each file counts by its git blob id, so staging and
 * committing change nothing, and git's index spares us reading the files that are as committed.
 */
import { findRepository } from "../../git/repository.ts";
import { idsFromGit, type Listing, listWithGit } from "../../git/working_tree.ts";
import { isLink } from "../../host/links.ts";
import { absolutePath, errorCode, host, sha256 } from "../../host/mod.ts";
import { LOCAL_FOLDER } from "../../store/local_folder.ts";
import { PIPELINE_FILE } from "../layout.ts";
import { listWithoutGit, matcherFor, pathsWithoutId } from "./listing.ts";
import { isRecordOfWork } from "./plan_files.ts";

/** A larger file that git does not know counts by its size and times, unread. */
const MAX_READ_BYTES = 64 * 1024 * 1024;

interface Tree {
  top: string;
  usesGit: boolean;
  files: Listing;
}

/** `known` is what `askGit` gave, for a caller that had other work to do meanwhile. */
export async function treeFingerprint(
  root: string,
  artifacts: readonly string[],
  known: GitTree | undefined,
): Promise<string> {
  return await fingerprintOf(await listTree(root, artifacts, known));
}

interface GitTree {
  top: string;
  /** The project's path below `top`, with a slash at its end unless it is empty. */
  prefix: string;
  files: Listing;
}

/** The worktree that holds the project, if git has any file of the project. */
export async function askGit(root: string): Promise<GitTree | undefined> {
  const repository = findRepository(root);
  const files = repository && await listRepository(repository.top);
  if (!files) return undefined;
  const prefix = repository.prefix ? `${repository.prefix}/` : "";
  const isIgnored = prefix !== "" && ![...files.keys()].some((path) => path.startsWith(prefix));
  return isIgnored ? undefined : { top: repository.top, prefix, files };
}

/** The tree at the start of a run. */
export interface TreeWatch {
  fingerprint: string;
  /** The files that were written, added or deleted since, even if they are as they were. */
  changedFiles(): Promise<string[]>;
}

export async function watchTree(root: string, artifacts: readonly string[]): Promise<TreeWatch> {
  const signatures = ({ top, files }: Tree) =>
    new Map(Array.from(files.keys(), (path) => [path, signatureOf(`${top}/${path}`)]));
  const tree = await listTree(root, artifacts, await askGit(root));
  const before = signatures(tree);
  const fingerprint = await fingerprintOf(tree);
  return {
    fingerprint,
    async changedFiles() {
      const now = await listTree(root, artifacts, await askGit(root));
      const after = signatures(now);
      const paths = new Set([...before.keys(), ...after.keys()]);
      const changed = [...paths].filter((path) => before.get(path) !== after.get(path));
      // git's answer was a moment older than the first signatures.
      if (changed.length > 0 || !now.usesGit) return changed;
      if (await fingerprintOf(now) === fingerprint) return [];
      return [...paths].filter((path) => tree.files.get(path) !== now.files.get(path));
    },
  };
}

async function listTree(
  root: string,
  artifacts: readonly string[],
  known: GitTree | undefined,
): Promise<Tree> {
  const { top, prefix, files } = known ??
    { top: absolutePath(root), prefix: "", files: await listWithoutGit(root, artifacts) };
  const matcher = artifacts.length > 0 ? await matcherFor(artifacts) : undefined;
  files.forEach((_id, path) => {
    const inner = path.startsWith(prefix) && path.slice(prefix.length);
    if (inner && (isBookkeeping(inner) || matcher?.ignores(inner))) files.delete(path);
  });
  // It says what a step is, so it counts even if it is ignored.
  if (!files.has(prefix + PIPELINE_FILE)) files.set(prefix + PIPELINE_FILE, undefined);
  return { top, usesGit: !!known, files };
}

/** Includes the files of submodules and of other repositories inside. */
async function listRepository(top: string): Promise<Listing | undefined> {
  const files = await listWithGit(top);
  if (!files) return undefined;
  for (const path of pathsWithoutId(files)) {
    const folder = `${top}/${path}`;
    if (statOf(folder)?.kind !== "folder" || !statOf(`${folder}/.git`) || isLink(folder)) continue;
    const inner = await listRepository(folder) ?? await listWithoutGit(folder, []);
    inner.forEach((id, innerPath) => files.set(`${path}/${innerPath}`, id));
  }
  return files;
}

function isBookkeeping(path: string): boolean {
  // One test rules out nearly every file of a large tree.
  if (!/^\.|\.md$|-tmp$/.test(path)) return false;
  return isRecordOfWork(path) || path.startsWith(`${LOCAL_FOLDER}/`) ||
    path.endsWith(".stepwell-tmp");
}

/** Fills in the ids that the listing lacks, and takes out what is no file. */
async function fingerprintOf({ top, usesGit, files }: Tree): Promise<string> {
  const unread: string[] = [];
  const links = new Map<string, Set<string>>();
  for (const path of pathsWithoutId(files)) {
    const id = await idWithoutReading(`${top}/${path}`, links);
    if (id === "unread") unread.push(path);
    else if (id) files.set(path, id);
    else files.delete(path);
  }
  const pending = usesGit && unread.length > 0 ? idsFromGit(top, unread) : [];
  const paths = [...files.keys()].sort();
  const ids = await pending;
  for (const [position, path] of unread.entries()) {
    files.set(path, ids[position] ?? await fileId(`${top}/${path}`));
  }
  return await sha256(`${paths.join("\0")}\0\0${paths.map((path) => files.get(path)).join()}`);
}

/** Gives nothing for what is no file. */
async function idWithoutReading(
  path: string,
  links: Map<string, Set<string>>,
): Promise<string | undefined> {
  if (isLink(path, links)) {
    const { readlinkSync } = await import("node:fs");
    return blobId(new TextEncoder().encode(readlinkSync(path)));
  }
  const info = statOf(path);
  if (info?.kind !== "file") return undefined;
  return info.size > MAX_READ_BYTES ? info.signature : "unread";
}

async function fileId(path: string): Promise<string | undefined> {
  try {
    return await blobId(host.readFile(path));
  } catch (error) {
    if (!errorCode(error)) throw error;
    return signatureOf(path);
  }
}

async function blobId(bytes: Uint8Array): Promise<string> {
  const { createHash } = await import("node:crypto");
  return createHash("sha1").update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

function signatureOf(path: string): string | undefined {
  const info = statOf(path);
  return info?.kind === "file" ? info.signature : undefined;
}

/** A link that leads in a circle, or out of reach, is no file. */
function statOf(path: string): ReturnType<typeof host.stat> {
  try {
    return host.stat(path);
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}
