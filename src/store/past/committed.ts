/** The changes to items that git's history holds. */
import { join } from "pathe";
import { applyHunks } from "../../base/hunks.ts";
import { askForBlobs } from "../../git/blobs.ts";
import { findCommits } from "../../git/history.ts";
import { type LogRange, type PatchCommit, readPatches } from "../../git/log.ts";
import type { Repository } from "../../git/repository.ts";
import { readText } from "../../host/text_file.ts";
import { happeningsBetween } from "../../plan/activity/events.ts";
import { excerptOf } from "../../plan/activity/excerpt.ts";
import type { Change } from "../../plan/activity/timeline.ts";
import { ARCHIVE_FOLDER, BACKLOG } from "../../plan/format/paths.ts";
import { PlanFile } from "../../plan/plan.ts";
import type { Span } from "../plan/store.ts";

/**
 * One change for each commit, oldest first. Each version of a file is made from the one before and
 * the commit's patch, because git would take far longer to print them all.
 */
export async function committedChanges(
  root: string,
  { repository, range }: { repository: Repository; range: LogRange },
): Promise<(Change & { isFirst: boolean })[]> {
  const commits = await itemPatches(root, range);
  const versions = await firstVersions(root, commits);
  const lastUses = new Map(
    commits.flatMap((commit) => commit.files.map(({ before }) => [before, commit] as const)),
  );
  const shallow = readText(join(repository.commonFolder, "shallow")) ?? "";
  return commits.map((commit) => {
    const { sha, at, committedAt, author, parents, files } = commit;
    const [before, after]: [PlanFile[], PlanFile[]] = [[], []];
    for (const file of files) {
      const lines = file.before ? versions.get(file.before)! : [];
      if (file.after && lastUses.has(file.after)) {
        versions.set(file.after, applyHunks(lines, file.hunks));
      }
      // What a merge brings in is told by the commits that made it.
      if (parents.length > 1) continue;
      const excerpt = excerptOf(lines, file.hunks);
      before.push(new PlanFile(file.path, excerpt.before));
      after.push(new PlanFile(file.path, excerpt.after));
    }
    for (const { before } of files) if (lastUses.get(before) === commit) versions.delete(before!);
    const happenings = happeningsBetween(before, after);
    return {
      at,
      committedAt,
      actor: author,
      commit: sha,
      happenings,
      isFirst: parents.length === 0,
      isBeginning: shallow.includes(sha),
    };
  });
}

/** The time of the oldest of these commits, if `count` may have cut off older ones. */
export function cutAt(
  commits: readonly { at: string }[],
  { count = Infinity }: Span,
): string | undefined {
  return commits.length >= count ? commits[0]!.at : undefined;
}

/** The lines of the blobs that the commits change, and that none of them has made. */
async function firstVersions(
  root: string,
  commits: readonly PatchCommit[],
): Promise<Map<string, string[]>> {
  const known = new Set<string | undefined>([undefined]);
  const ids: string[] = [];
  for (const { before, after } of commits.flatMap(({ files }) => files)) {
    if (!known.has(before)) ids.push(before!);
    known.add(before).add(after);
  }
  const texts = await askForBlobs(root, ids);
  return new Map(ids.map((id, index) => [id, (texts?.[index] ?? "").split("\n")]));
}

const ITEM_FILES = [BACKLOG, `:(glob)${ARCHIVE_FOLDER}/BACKLOG_ARCHIVE*.md`];

/** Parents come before their children. */
function itemPatches(root: string, range: LogRange): Promise<PatchCommit[]> {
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
