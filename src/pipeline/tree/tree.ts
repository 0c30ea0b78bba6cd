/**
 * Names a working tree by all that git would record of it. Staging and committing thus change
 * nothing, and git's index spares us reading the files that are as committed.
 */
import { MODES } from "../../git/file_modes.ts";
import { findRepository, type Repository } from "../../git/repository.ts";
import { resolveCommit } from "../../git/run.ts";
import { type Listing, listWithGit } from "../../git/working_tree.ts";
import { isLink } from "../../host/links.ts";
import { absolutePath, sha256 } from "../../host/mod.ts";
import { caseNames } from "../definition/cases.ts";
import { CASES_FOLDER, PIPELINE_FILE } from "../layout.ts";
import { fillIds, statOf, type Tree } from "./file_ids.ts";
import { listWithoutGit, matcherFor } from "./listing.ts";
import { type Manifest, manifestText } from "./manifests.ts";
import { recordsOfWork } from "./plan_files.ts";

/** `known` is what `askGit` gave, for a caller that had other work to do meanwhile. */
export async function readManifest(
  root: string,
  artifacts: readonly string[],
  known: Tree | undefined,
): Promise<Manifest> {
  return await manifestOf(await listTree(root, artifacts, known));
}

/** The worktree that holds the project, if git has any file of the project. */
export async function askGit(root: string): Promise<Tree | undefined> {
  const repository = findRepository(root);
  const files = repository && await listRepository(repository);
  if (!files) return undefined;
  const prefix = repository.prefix ? `${repository.prefix}/` : "";
  const isIgnored = prefix !== "" && ![...files.keys()].some((path) => path.startsWith(prefix));
  return isIgnored ? undefined : { top: repository.top, prefix, usesGit: true, files };
}

/** The tree at the start of a run. */
export interface TreeWatch extends Manifest {
  /** The files that were written, added or deleted since, even if they are as they were. */
  changedFiles(): Promise<string[]>;
}

export async function watchTree(root: string, artifacts: readonly string[]): Promise<TreeWatch> {
  const tree = await listTree(root, artifacts, await askGit(root));
  const before = signaturesOf(tree);
  const manifest = await manifestOf(tree);
  return {
    ...manifest,
    async changedFiles() {
      const now = await listTree(root, artifacts, await askGit(root));
      const after = signaturesOf(now);
      const paths = new Set([...before.keys(), ...after.keys()]);
      const changed = [...paths].filter((path) => before.get(path) !== after.get(path));
      // git's answer was a moment older than the first signatures.
      if (changed.length > 0 || !now.usesGit) return changed;
      await fillIds(now);
      return [...paths].filter((path) => tree.files.get(path) !== now.files.get(path));
    },
  };
}

async function listTree(
  root: string,
  artifacts: readonly string[],
  known: Tree | undefined,
): Promise<Tree> {
  const tree = known ?? {
    top: absolutePath(root),
    prefix: "",
    usesGit: false,
    files: await listWithoutGit(root, artifacts),
  };
  const { prefix, files } = tree;
  for (const path of recordsOfWork(files.keys(), tree)) files.delete(path);
  // Python writes these whenever it runs, and a young project has no .gitignore yet.
  files.forEach((_, path) => path.includes("__pycache__/") && files.delete(path));
  if (artifacts.length > 0) {
    const matcher = await matcherFor(artifacts);
    for (const path of files.keys()) {
      if (path.startsWith(prefix) && matcher.ignores(path.slice(prefix.length))) files.delete(path);
    }
  }
  // These say what a check is, so they count even if they are ignored.
  const cases = caseNames(root).map((name) => `${CASES_FOLDER}/${name}.json`);
  for (const path of [PIPELINE_FILE, ...cases]) files.set(prefix + path, files.get(prefix + path));
  return tree;
}

/** Includes submodules and other repositories inside, but no worktree of the same repository. */
async function listRepository({ top, commonFolder }: Repository): Promise<Listing | undefined> {
  const files = await listWithGit(top);
  if (!files) return undefined;
  const folders: string[] = [];
  files.forEach((id, path) => (!id || id.startsWith(MODES.submodule)) && folders.push(path));
  for (const path of folders) {
    const folder = `${top}/${path}`;
    if (statOf(folder)?.kind !== "folder" || !statOf(`${folder}/.git`) || isLink(folder)) continue;
    const inner = findRepository(folder)!;
    files.delete(path);
    if (inner.top === folder && inner.commonFolder === commonFolder) continue;
    const isRepository = inner.top === folder;
    const listing = isRepository && await listRepository(inner) || await listWithoutGit(folder, []);
    listing.forEach((id, innerPath) => files.set(`${path}/${innerPath}`, id));
    const commit = isRepository && await resolveCommit(folder, "HEAD");
    if (commit) files.set(path, `${MODES.submodule} ${commit}`);
  }
  return files;
}

async function manifestOf(tree: Tree): Promise<Manifest> {
  await fillIds(tree);
  const paths = [...tree.files.keys()].sort();
  const text = manifestText(paths, paths.map((path) => tree.files.get(path)!));
  return { text, fingerprint: await sha256(text), prefix: tree.prefix };
}

function signaturesOf({ top, files }: Tree): Map<string, string | undefined> {
  return new Map(Array.from(files.keys(), (path) => {
    const info = statOf(`${top}/${path}`);
    return [path, info?.kind === "file" ? info.signature : undefined];
  }));
}
