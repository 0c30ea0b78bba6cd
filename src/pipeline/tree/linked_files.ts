/** A step reads through a link, so what lies behind one that leaves the tree counts too. */
import { basename, relative } from "pathe";
import { MODES } from "../../git/file_modes.ts";
import type { Listing } from "../../git/working_tree.ts";
import type { FileInfo } from "../../host/host.ts";
import { realPath } from "../../host/links.ts";
import { fileId, modeOf, statOf, type Tree } from "./file_ids.ts";
import { CACHE_FOLDERS, listWithoutGit } from "./listing.ts";
import { recordsOfWork } from "./plan_files.ts";

/** A link may lead to a whole data set. Past these, a file counts by its size and times, unread. */
const MAX_READ = { bytes: 256 * 1024, files: 10_000 };

type LinkingTree = Tree & { isArtifact(path: string): boolean };

/** The files behind the tree's links, named as a step would name them. The tree has its ids. */
export async function linkedFiles(tree: LinkingTree): Promise<Listing> {
  const linked: Listing = new Map();
  const links: string[] = [];
  tree.files.forEach((id, path) => id?.startsWith(MODES.link) && links.push(path));
  const visited = new Set<string>();
  for (const link of links.sort()) {
    for (const [path, id] of await filesBehind(link, tree, visited)) {
      linked.set(path === link ? `${link} (its target)` : path, id);
    }
  }
  return linked;
}

async function filesBehind(
  link: string,
  tree: LinkingTree,
  visited: Set<string>,
): Promise<Listing> {
  const { top, files, isArtifact } = tree;
  const realTop = realPath(top);
  const found: { path: string; real: string; info: FileInfo }[] = [];
  const queue = [link];
  for (const path of queue) {
    const info = statOf(`${top}/${path}`);
    if (!info || CACHE_FOLDERS.includes(basename(path))) continue;
    const real = relative(realTop, realPath(`${top}/${path}`));
    if (files.has(real) || isArtifact(path) || isArtifact(real) || visited.has(real)) continue;
    visited.add(real);
    if (info.kind === "file") found.push({ path, real, info });
    if (info.kind !== "folder" || isFolderOf(files, real)) continue;
    const inner = await listWithoutGit(`${top}/${path}`, []);
    for (const name of [...inner.keys()].sort()) queue.push(`${path}/${name}`);
  }
  const listing: Listing = new Map();
  if (found.length === 0) return listing;
  const records = new Set(recordsOfWork(found.flatMap(({ path, real }) => [path, real]), tree));
  for (const { path, real, info } of found) {
    if (records.has(path) || records.has(real)) continue;
    const isRead = info.size <= MAX_READ.bytes && listing.size < MAX_READ.files;
    const id = isRead && await fileId(`${top}/${path}`);
    listing.set(path, id ? `${modeOf(info)} ${id}` : info.signature);
  }
  return listing;
}

function isFolderOf(files: Listing, folder: string): boolean {
  return /^\.?$/.test(folder) || [...files.keys()].some((path) => path.startsWith(`${folder}/`));
}
