/** The commit that the work on an item started from, against which its proof is made. */
import { join } from "pathe";
import { findRepository, headInFiles } from "../git/repository.ts";
import { headCommit } from "../git/run.ts";
import { host } from "../host/mod.ts";
import { replaceFile } from "../host/replace_file.ts";
import { readStored } from "../pipeline/layout.ts";
import type { Item } from "../plan/item/item.ts";
import { ensureLocalFolder, LOCAL_FOLDER } from "../store/local_folder.ts";
import type { Folders } from "../store/plan/location.ts";

interface Start {
  version: 1;
  /** The item's claim, which tells this start from an earlier one. */
  claimed?: string;
  /** Absent before the repository's first commit. */
  commit?: string;
  /** What the folder held beyond that commit, and is known to be no part of this item's work. */
  snapshot?: string;
}

/** No item has this name. It holds the folder as the last item was finished with it. */
const LAST_PROOF = "last";

/** Notes where the work on these items starts: at `commit`, or else at the one checked out. */
export async function recordStarts(
  codeRoot: string,
  items: readonly Item[],
  commit?: string,
): Promise<void> {
  if (items.length === 0 || !findRepository(codeRoot)) return;
  commit ??= await headOf(codeRoot);
  const last = readStored<Start & { id: string }>(pathOf(codeRoot, LAST_PROOF));
  for (const item of items) {
    // The tests of an item that is finished but not committed prove nothing about the next.
    const finished = last?.commit === commit && last?.id !== item.id ? last?.snapshot : undefined;
    const snapshot = commit && !finished
      ? undefined
      : await (await import("./moved_base.ts")).uncommittedStart(codeRoot, { commit, finished });
    store(codeRoot, item.id, { claimed: item.value("claimed"), commit, snapshot });
  }
}

export async function recordProof(codeRoot: string, id: string, snapshot: string): Promise<void> {
  const commit = await headOf(codeRoot);
  if (commit !== snapshot) store(codeRoot, LAST_PROOF, { id, commit, snapshot });
}

/** There is none outside git, or for an item that was never started before the first commit. */
export async function baseOf(item: Item, folders: Folders): Promise<string | undefined> {
  const { codeRoot } = folders;
  if (!findRepository(codeRoot)) return undefined;
  const start = startOf(item, codeRoot);
  if (start?.commit && !start.snapshot && start.commit === await headOf(codeRoot)) {
    return start.commit;
  }
  return await (await import("./moved_base.ts")).movedBase(start ?? {}, item.id, folders);
}

/** There is none if the item's present claim was not made in this folder. */
export function startOf(item: Item, codeRoot: string): Start | undefined {
  const stored = readStored<Start>(pathOf(codeRoot, item.id));
  return stored?.claimed === item.value("claimed") ? stored : undefined;
}

/** Starting git would make a claim take a third longer. */
async function headOf(codeRoot: string): Promise<string | undefined> {
  return headInFiles(findRepository(codeRoot)!) ?? await headCommit(codeRoot);
}

function store(
  codeRoot: string,
  name: string,
  start: Omit<Start, "version"> & { id?: string },
): void {
  host.makeFolder(join(ensureLocalFolder(codeRoot), "starts"));
  replaceFile(pathOf(codeRoot, name), JSON.stringify({ version: 1, ...start }));
}

function pathOf(codeRoot: string, name: string): string {
  return join(codeRoot, LOCAL_FOLDER, "starts", `${encodeURIComponent(name)}.json`);
}
