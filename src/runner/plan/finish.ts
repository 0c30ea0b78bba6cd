/**
 * Archives a landing item. The same edit is made to up to three plans: the trunk's, the staged one
 * and the working one. So whatever else the person has changed in theirs stays uncommitted.
 */
import { join } from "pathe";
import { workOf } from "../../landing/recognise.ts";
import { readSnapshot } from "../../reconcile/snapshots.ts";
import { finishItems, type FinishRequest } from "../../plan/edit/finish_item.ts";
import { revise, type Revision } from "../../plan/edit/revision.ts";
import { type Item, type Section, textsOf } from "../../plan/item/item.ts";
import { planOf } from "../../plan/merge/plan_merge.ts";
import type { Plan } from "../../plan/plan.ts";
import { recordReleases } from "../../project/claims.ts";
import type { Job } from "../state/job.ts";
import type { Task } from "../task/task.ts";
import { edit } from "./writes.ts";

/** `commit` is the trunk's, which only a plan apart from the code can name. */
type Finishing = Pick<FinishRequest, "force" | "landing"> & { commit?: string };

/** The plan's files that archiving changes in this tree, by their paths from the top. */
export async function archivedIn(
  tree: string,
  { run, job }: Task,
  { working, at }: { working: Plan; at: Date },
): Promise<Map<string, string>> {
  const plan = planOf(await readSnapshot(run.caller.codeRoot, tree), working);
  const { changes } = revise(plan, { now: at, citations: citationsOf(job) }, (revision) => {
    for (const id of [...job.addedItems, job.id]) {
      adopt(revision, working.items.get(id), id === job.id);
    }
    // The working plan has had the say on what must be finished first.
    if (revision.items.all(job.id).length > 0) finish(revision, job, { force: true });
  });
  return new Map(
    changes.map(({ path, after }) => [join(run.folder.repository.prefix, path), after!]),
  );
}

/** Throws what `done` would, such as for a criterion that was added meanwhile. */
export function requireFinishable(job: Job, working: Plan, at: Date): void {
  revise(working, { now: at }, (revision) => finish(revision, job, { force: job.isApproved }));
}

/** The code has landed, so nothing may refuse this. */
export async function archiveInWorkingPlan(task: Task): Promise<void> {
  const { trunk, pushes, landing } = task.job;
  const { from, to, at } = landing!;
  if (!task.isPlanShared) return await finishInWorkingPlan(task, { at: new Date(at) });
  // For a team, an item is done only once its code is on the remote's trunk.
  const work = pushes ? undefined : await workOf(task.run.folder.repository.top, to, from);
  await finishInWorkingPlan(task, work ? { landing: { ...work, branch: trunk } } : { commit: to });
}

/** In a shared plan, lets `team sync` archive the item once its branch is merged. */
export async function awaitMerge(task: Task): Promise<void> {
  const { branch, base, head } = task.job;
  const work = task.isPlanShared && await workOf(task.run.folder.repository.top, head!, base!);
  if (work) await finishInWorkingPlan(task, { landing: { ...work, branch } });
}

async function finishInWorkingPlan(
  { job, run }: Task,
  { at, ...facts }: Finishing & { at?: Date },
): Promise<void> {
  const request = { summary: `done ${job.id}`, citations: citationsOf(job) };
  const caller = at ? { ...run.caller, now: () => at } : run.caller;
  const finished = await edit({ job, run: { caller } }, request, (revision) => {
    const item = revision.plan.items.get(job.id);
    if (item) finish(revision, job, { ...facts, force: true });
    return item;
  });
  if (finished) await recordReleases(caller.planRoot, [finished]);
}

/** Where an item from another version of the plan belongs. */
export function sectionFor({ plan, items }: Revision, { section, priority }: Item): Section {
  return plan.backlog.sections.find(({ label }) => label === section?.label) ??
    items.ensureSection(priority === "unknown" ? "🟡" : priority);
}

function finish(revision: Revision, job: Job, { commit, ...facts }: Finishing): void {
  const note = [
    commit && `landed in ${commit.slice(0, 7)}`,
    job.isApproved && "approved by a person",
  ];
  finishItems(revision, {
    ...facts,
    ids: [job.id],
    by: job.actor,
    note: note.filter(Boolean).join("; "),
  });
  revision.items.requestStamp();
}

/** Brings an item in as the working plan has it. Only the landing one replaces an older text. */
function adopt(revision: Revision, item: Item | undefined, replaces: boolean): void {
  if (!item) return;
  const [older] = revision.items.all(item.id);
  if (older && replaces) revision.items.rewrite(older, textsOf(item));
  if (!revision.plan.knows(item.id)) revision.items.put(sectionFor(revision, item), textsOf(item));
}

function citationsOf({ id, proof }: Job): Map<string, string> {
  return new Map(proof?.citation ? [[id, proof.citation]] : []);
}
