/** The past of a plan that travels with the code. */
import { lastItemCommit } from "../../reconcile/plan_log.ts";
import { findRepository } from "../../git/repository.ts";
import { formerFolder, readFilesAt } from "../../git/since.ts";
import { timelineOf } from "../../plan/activity/timeline.ts";
import { ARCHIVE_FOLDER, BACKLOG, isPlanFile } from "../../plan/format/paths.ts";
import { historyEntries } from "../journal/history.ts";
import { planPaths } from "../plan/load.ts";
import type { SiblingPlan } from "../plan/siblings.ts";
import type { Activity, EarlierPlan, Span } from "../plan/store.ts";
import { committedChanges, cutAt } from "./committed.ts";
import { committedPlan, journalWrites, workingChange } from "./uncommitted.ts";

/** Its commits, but for those that `after` has too, and then what is not committed. */
export async function folderHistory(
  { root, plan }: SiblingPlan,
  { span, user, after }: { span: Span; user: Promise<string>; after?: string },
): Promise<Activity> {
  const repository = findRepository(root);
  const range = { ...span, revisions: after ? ["HEAD", `^${after}`] : ["HEAD"] };
  // A write from before the span may be committed within it, or not yet, and must not pass for new.
  const needsJournal = span.since && historyEntries(root).length > 0;
  const [commits, committed, journalStart] = repository
    ? await Promise.all([
      committedChanges(root, { repository, range }),
      committedPlan(root, plan),
      needsJournal ? lastItemCommit(root, span.since!) : undefined,
    ])
    : [[], undefined, span.since];
  const place = { root, plan, user: await user };
  const changes = [...commits, workingChange(place, committed)];
  return {
    events: timelineOf(changes, journalWrites(place, journalStart)),
    cutAt: cutAt(commits, span),
  };
}

export async function planAt(root: string, commit: string): Promise<EarlierPlan> {
  const places = { files: planPaths(root), folders: [ARCHIVE_FOLDER], wanted: isPlanFile };
  const files = await readFilesAt(root, commit, places);
  const prefix = files.has(BACKLOG) ? undefined : await formerFolder(root, commit, BACKLOG);
  return prefix === undefined
    ? { files }
    : { files: await readFilesAt(root, commit, { ...places, prefix }), formerFolder: prefix };
}
