import { basename, dirname } from "pathe";
import { absolutePath, host, unlessMissing } from "./mod.ts";

/** Whether the path is itself a symbolic link. `known` spares listing a folder twice. */
export function isLink(path: string, known = new Map<string, Set<string>>()): boolean {
  const folder = dirname(path);
  if (!known.has(folder)) {
    const links = host.readFolder(folder).filter(({ kind }) => kind === "link");
    known.set(folder, new Set(links.map(({ name }) => name)));
  }
  return known.get(folder)!.has(basename(path));
}

/** The path with its links followed, as far as it exists. */
export function realPath(path: string): string {
  return absolutePath(unlessMissing(() => host.realPath(path), path));
}
