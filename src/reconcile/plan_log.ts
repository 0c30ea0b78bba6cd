/** The commits that change the plan's items. */
import { findCommits } from "../git/history.ts";
import { type LogRange, type PatchCommit, readPatches } from "../git/log.ts";
import { ARCHIVE_FOLDER, BACKLOG } from "../plan/format/paths.ts";

const ITEM_FILES = [BACKLOG, `:(glob)${ARCHIVE_FOLDER}/BACKLOG_ARCHIVE*.md`];

/** Parents come before their children. */
export function itemPatches(root: string, range: LogRange): Promise<PatchCommit[]> {
  return readPatches(root, { ...range, paths: ITEM_FILES });
}

/** When the last of them before this time was written. */
export async function lastItemCommit(root: string, until: Date): Promise<Date | undefined> {
  const [last] = await findCommits(root, {
    revisions: ["HEAD"],
    paths: ITEM_FILES,
    until,
    count: 1,
  });
  return last && new Date(Number.parseInt(last.author.date) * 1000);
}
