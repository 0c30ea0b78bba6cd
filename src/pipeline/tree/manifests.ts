/** Keeps the file lists of the trees that runs were made on, to name what has changed since. */
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readStoredText, storePath } from "../layout.ts";
import { differing } from "./listing.ts";

/** A list is large, and only a recent one is of interest. */
const KEPT = 20;

/** Every file of a tree with its mode and id. */
export interface Manifest {
  text: string;
  /** The hash of `text`. */
  fingerprint: string;
  /** What the paths of the project's own files start with. */
  prefix: string;
}

export function manifestText(paths: readonly string[], ids: readonly string[]): string {
  return `${paths.join("\0")}\0\0${ids.join()}`;
}

export function keepManifest(root: string, { text, fingerprint }: Manifest): void {
  host.makeFolder(storePath(root, "trees"));
  replaceFile(storePath(root, "trees", fingerprint), text);
  const stored = host.readFolder(storePath(root, "trees"))
    .map(({ name }) => storePath(root, "trees", name))
    .map((path) => ({ path, time: host.stat(path)?.modifiedMs ?? 0 }));
  for (const { path } of stored.sort((a, b) => b.time - a.time).slice(KEPT)) host.remove(path);
}

/** The files that differ between an earlier tree and this one; none if that tree is forgotten. */
export function changedSince(root: string, fingerprint: string, present: Manifest): string[] {
  const text = fingerprint && readStoredText(storePath(root, "trees", fingerprint));
  return text ? differing(entriesOf(text), entriesOf(present.text)).sort() : [];
}

export function entriesOf(text: string): Map<string, string | undefined> {
  const [paths = "", idList = ""] = text.split("\0\0");
  const ids = idList.split(",");
  return new Map(paths.split("\0").map((path, position) => [path, ids[position]]));
}
