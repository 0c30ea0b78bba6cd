/**
 * Names a working tree by all that git would record of it. Staging and committing thus change
 * nothing, and git's index spares us reading the files that are as committed.
 */
import { PYTHON_CACHE } from "../../git/python_cache.ts";
import { MODES } from "../../git/file_modes.ts";
import { findRepository, type Repository } from "../../git/repository.ts";
import { resolveCommit } from "../../git/run.ts";
import { type Listing, listWithGit } from "../../git/working_tree.ts";
import { isLink } from "../../host/links.ts";
import { absolutePath, sha256 } from "../../host/mod.ts";
import { caseNames } from "../definition/cases.ts";
import { CASES_FOLDER, PIPELINE_FILE } from "../layout.ts";
import { fillIds, statOf, type Tree } from "./file_ids.ts";
import { linkedFiles } from "./linked_files.ts";
import { differing, listWithoutGit, matcherFor } from "./listing.ts";
import { type Manifest, manifestText } from "./manifests.ts";
import { recordsOfWork } from "./plan_files.ts";
import { keepWrites, withoutWrites } from "./step_writes.ts";

/** `known` is what `askGit` gave, for a caller that had other work to do meanwhile. */
export async function readManifest(
  root: string,
  artifacts: readonly string[],
  known: Tree | undefined,
): Promise<Manifest> {
  const tree = await listTree(root, artifacts, known);
  return await manifestOf(tree, withoutWrites(root, await fillTree(tree)));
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
interface TreeWatch extends Manifest {
  /**
   * Ends the watch. Gives the files that were written, added or deleted since, even if they are as
   * they were, though those come last.
   */
  finish(): Promise<string[]>;
}

export async function watchTree(root: string, artifacts: readonly string[]): Promise<TreeWatch> {
  const tree = await listTree(root, artifacts, await askGit(root));
  const before = signaturesOf(tree.top, tree.files);
  const writable = withoutWrites(root, await fillTree(tree));
  return {
    ...await manifestOf(tree, writable),
    async finish() {
      const now = await listTree(root, artifacts, await askGit(root));
      const touched = differing(before, signaturesOf(now.top, now.files));
      keepWrites(root, writable, await fillTree(now));
      // Ids also show a change between git's answer and the first signatures.
      return [...new Set([...differing(tree.files, now.files), ...touched])];
    },
  };
}

/** A tree whose `files` lack the plan's and the artifacts. */
interface SortedTree extends Tree {
  artifacts: Listing;
  isArtifact(path: string): boolean;
}

async function listTree(
  root: string,
  artifacts: readonly string[],
  known: Tree | undefined,
): Promise<SortedTree> {
  const tree = known ?? {
    top: absolutePath(root),
    prefix: "",
    usesGit: false,
    files: await listWithoutGit(root, artifacts),
  };
  const { prefix, files } = tree;
  for (const path of recordsOfWork(files.keys(), tree)) files.delete(path);
  const matcher = artifacts.length > 0 ? await matcherFor(artifacts) : undefined;
  const isArtifact = (path: string) =>
    !!matcher && path.startsWith(prefix) && matcher.ignores(path.slice(prefix.length) || ".");
  const matched: Listing = new Map();
  files.forEach((id, path) => {
    // Python writes these whenever it runs, and a young project has no .gitignore yet.
    if (PYTHON_CACHE.test(path)) files.delete(path);
    else if (isArtifact(path) && files.delete(path)) matched.set(path, id);
  });
  // These say what a check is, so they count even if they are ignored.
  const cases = caseNames(root).map((name) => `${CASES_FOLDER}/${name}.json`);
  for (const path of [PIPELINE_FILE, ...cases]) files.set(prefix + path, files.get(prefix + path));
  return { ...tree, artifacts: matched, isArtifact };
}

/**
 * Fills in the tree's ids, and gives the files that count although a step may write them. A pattern
 * under `artifacts` takes none out for good, since it may match source as well.
 */
async function fillTree(tree: SortedTree): Promise<Listing> {
  const files = new Map([...tree.artifacts].filter(([path]) => !tree.files.has(path)));
  await Promise.all([fillIds(tree), fillIds({ ...tree, files })]);
  return new Map([...files, ...await linkedFiles(tree)]);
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

async function manifestOf({ files, prefix }: Tree, writable: Listing): Promise<Manifest> {
  const paths = [...files.keys(), ...[...writable.keys()].filter((path) => !files.has(path))]
    .sort();
  const text = manifestText(paths, paths.map((path) => files.get(path) ?? writable.get(path)!));
  return { text, fingerprint: await sha256(text), prefix };
}

function signaturesOf(top: string, files: Listing): Listing {
  return new Map(Array.from(files.keys(), (path) => {
    const info = statOf(`${top}/${path}`);
    return [path, info?.kind === "file" ? info.signature : undefined];
  }));
}
