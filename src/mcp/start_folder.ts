import { isAbsolute, relative } from "pathe";
import { realPath } from "../host/links.ts";
import { absolutePath, host } from "../host/mod.ts";
import { pathOfUri } from "../host/typed_path.ts";
import { findProject } from "../store/plan/location.ts";

/**
 * Where to look for the project, given the client's roots: the first place that has a plan, or else
 * the first. The working folder comes before the roots if it lies in one of them.
 */
export function startFolder(rootUris: readonly string[], workingFolder: string): string {
  const roots = rootUris.flatMap(localFolder);
  const own = roots.find((root) => contains(root, workingFolder));
  const places = own ? [workingFolder, ...roots] : roots;
  return places.find((place) => findProject(place)) ?? own ?? roots[0] ?? workingFolder;
}

function localFolder(uri: string): string[] {
  try {
    return /^file:/i.test(uri) ? [absolutePath(pathOfUri(uri, host.isWindows))] : [];
  } catch {
    return [];
  }
}

function contains(outer: string, inner: string): boolean {
  try {
    const way = relative(realPath(outer), realPath(inner));
    return !isAbsolute(way) && way.split("/")[0] !== "..";
  } catch {
    // A root that cannot be opened does not hold the folder that the server runs in.
    return false;
  }
}
