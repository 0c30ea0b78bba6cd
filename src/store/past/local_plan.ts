/** The past of a plan that travels with the code. */
import { join } from "pathe";
import { askForBlobs } from "../../git/blobs.ts";
import { findRepository } from "../../git/repository.ts";
import { formerFolder, readFilesAt } from "../../git/since.ts";
import { host } from "../../host/mod.ts";
import { happeningsBetween } from "../../plan/activity/events.ts";
import { type Change, timelineOf } from "../../plan/activity/timeline.ts";
import { ARCHIVE_FOLDER, BACKLOG, holdsItems, isPlanFile } from "../../plan/format/paths.ts";
import { findItem, Plan, PlanFile } from "../../plan/plan.ts";
import { historyEntries, pastChanges, recordedChange } from "../journal/history.ts";
import { planPaths } from "../plan/location.ts";
import type { SiblingPlan } from "../plan/siblings.ts";
import type { Activity, EarlierPlan, Span } from "../plan/store.ts";
import { committedChanges, cutAt, lastItemCommit } from "./committed.ts";

/** A plan in its folder, and whom to name where nothing says who acted. */
interface Place extends SiblingPlan {
  user: string;
}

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

/** The plan as the checked-out commit has it, as far as it holds items. */
async function committedPlan(root: string, plan: Plan): Promise<Plan | undefined> {
  const paths = [...plan.files.keys()].filter(holdsItems);
  const texts = await askForBlobs(root, paths.map((path) => `HEAD:./${path}`));
  return texts && new Plan(paths.map((path, index) => [path, texts[index] ?? ""]), plan);
}

/** All that differs from the last commit, dated by the files. Without git, that is everything. */
function workingChange({ root, plan, user }: Place, committed: Plan | undefined): Change {
  const files = [...plan.files.values()].filter(({ path, text }) =>
    holdsItems(path) && committed?.file(path).text !== text
  );
  const saved = files.map(({ path }) => host.stat(join(root, path))?.modifiedMs ?? 0);
  const before = committed ? files.map(({ path }) => committed.file(path)) : [];
  return {
    at: new Date(Math.max(0, ...saved)).toISOString(),
    actor: user,
    happenings: happeningsBetween(before, files),
    isBeginning: !committed,
  };
}

/** The journal's writes that still stand, oldest first, and whether an item is as they left it. */
function journalWrites(
  { root, plan, user }: Place,
  since: Date | undefined,
): { writes: Change[]; isCurrent(id: string): boolean } {
  const writes: Change[] = [];
  const lastTexts = new Map<string, string | undefined>();
  // One write's old text is mostly the new text of the write before it, and is read once.
  const recent = new Map(plan.files);
  const fileOf = (path: string, text = "") => {
    if (recent.get(path)?.text !== text) recent.set(path, new PlanFile(path, text));
    return recent.get(path)!;
  };
  for (const { record, undoneBy } of pastChanges(root)) {
    if (!record || record.undoes || undoneBy !== undefined) continue;
    if (since && new Date(record.at) < since) break;
    const changes = record.files.filter(({ path }) => isPlanFile(path) && holdsItems(path))
      .map(recordedChange);
    const after = changes.map(({ path, after }) => fileOf(path, after));
    const before = changes.map(({ path, before }) => fileOf(path, before));
    const happenings = happeningsBetween(before, after);
    for (const { id } of happenings) {
      if (lastTexts.has(id)) continue;
      const item = after.map(({ backlog }) => backlog.byId.get(id)).find(Boolean);
      lastTexts.set(id, item?.written);
    }
    writes.push({ at: record.at, actor: record.actor ?? user, happenings });
  }
  return {
    writes: writes.reverse(),
    isCurrent: (id) => findItem(plan, id)?.written === lastTexts.get(id),
  };
}
