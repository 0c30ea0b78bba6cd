/**
 * Steps may write `artifacts` and the files behind a link, but nobody else may change those unseen.
 * So such a file counts as it was before the runs, for as long as it is as the last run left it.
 */
import type { Listing } from "../../git/working_tree.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readStored, storePath } from "../layout.ts";
import { differing } from "./listing.ts";

/** An id is absent where there is no file. */
interface Write {
  path: string;
  before?: string;
  after?: string;
}

export function readWrites(root: string): Write[] {
  return readStored<{ version: 1; writes: Write[] }>(storePath(root, "writes"))?.writes ?? [];
}

export function keepWrites(root: string, before: Listing, after: Listing): void {
  const writes = differing(before, after)
    .map((path): Write => ({ path, before: before.get(path), after: after.get(path) }));
  const path = storePath(root, "writes");
  if (writes.length > 0) replaceFile(path, JSON.stringify({ version: 1, writes }));
  else host.remove(path);
}

export function withoutWrites(root: string, files: Listing): Listing {
  const earlier = new Map(files);
  for (const { path, before, after } of readWrites(root)) {
    if (files.get(path) !== after) continue;
    if (before === undefined) earlier.delete(path);
    else earlier.set(path, before);
  }
  return earlier;
}
