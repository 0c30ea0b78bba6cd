/** What a person does about parked work. None of it needs a runner. */
import { StepwellError } from "../base/error.ts";
import { branchTip } from "../git/branches.ts";
import { addNote } from "../plan/edit/notes.ts";
import type { Item } from "../plan/item/item.ts";
import { actorOf } from "../project/actor.ts";
import type { Caller } from "../project/caller.ts";
import { loadPlan } from "../store/plan/load.ts";
import { findJob } from "./machines/look_elsewhere.ts";
import { bringJob } from "./new_job.ts";
import { edit } from "./plan/writes.ts";
import { Runner, type RunnerOptions } from "./runner.ts";
import { requireSandbox } from "./settings/confinement.ts";
import { actorUnder, DECIDABLE, type Job } from "./state/job.ts";
import { decide, type Decision, reopen } from "./state/machine.ts";
import type { WorkFolder } from "./state/work_folder.ts";

/** The job, if a person can decide on it. `commit` is the one that they have looked at. */
export async function parkedJob(
  { id, commit }: { id: string; commit?: string },
  { caller, folder }: { caller: Caller; folder: WorkFolder },
): Promise<Job> {
  const job = await findJob(folder, caller, id);
  if (job.pushes) await caller.store.refresh({ maxAgeMs: 0 });
  const item = (await loadPlan(caller.planRoot)).items.get(id);
  if (!DECIDABLE.includes(job.stage)) throw notParked(job, item);
  if (!item?.open || item.status !== "review") {
    throw new StepwellError("NOT_PARKED", `${id} is no longer in review`, {
      hint: `Its work is kept on ${job.branch}. \`stepwell show ${id}\` shows where it stands.`,
    });
  }
  const tip = job.machine ? job.head : await branchTip(folder.repository.top, job.branch);
  if (commit && !tip?.startsWith(commit)) {
    throw new StepwellError(
      "STALE_REVIEW",
      `the work on ${id} has changed since ${commit.slice(0, 7)}`,
      {
        hint: `Nothing was decided. \`stepwell work diff ${id}\` shows it as it is now.`,
      },
    );
  }
  return job;
}

/** A caller that may not run the checks only records an approval, and the next run lands it. */
export async function settle(
  { id, updatedAt, isConfined, machine }: Job,
  decision: Decision,
  options: RunnerOptions,
): Promise<{ job: Job; faults: string[] }> {
  const { caller, folder } = options;
  const runsChecks = decision.type === "approved" && caller.mayRunCommands;
  if (isConfined && runsChecks) await requireSandbox(folder.repository);
  const { name: person } = await actorOf(caller);
  if (machine) await bringJob(folder, id);
  await using runner = new Runner(options);
  const job = await folder.acquire(id, (stored) => {
    if (stored?.updatedAt !== updatedAt || !DECIDABLE.includes(stored.stage)) return undefined;
    const decided = {
      ...decide(stored, decision),
      approvedBy: decision.type === "approved" ? person : undefined,
      runner: runner.id,
      actor: actorUnder(runner.id, stored),
      updatedAt: caller.now().toISOString(),
    };
    return decided.stage === "waiting" && caller.mayRunCommands ? reopen(decided) : decided;
  });
  if (!job) throw notParked(folder.requireJob(id));
  const [verb, text] = decision.type === "approved"
    ? ["approve", "Approved."]
    : ["reject", `Rejected: ${decision.reason}`];
  await edit(
    { run: runner, job: { ...job, actor: person } },
    { summary: `${verb} ${id}` },
    (revision) => void addNote(revision, revision.items.get(id), { text, author: person }),
  );
  if (job.stage !== "waiting") runner.start(job);
  await runner.finish();
  return { job: runner.jobs.get(id) ?? job, faults: runner.faults };
}

function notParked({ id, stage, onto, landing }: Job, item?: Item): StepwellError {
  return new StepwellError("NOT_PARKED", `${id} is not parked: its stage is ${stage}`, {
    hint: stage === "blocked"
      ? `\`stepwell answer ${id} "…" --apply\` lets an agent carry on with it.`
      : stage === "landed" && onto && landing && item?.status === "review"
      ? `Merging ${onto} accepts it. To refuse it, also run \`git revert ${
        landing.to.slice(0, 7)
      }\` and \`stepwell release ${id} -y\` right after the merge.`
      : "`stepwell work status` shows what awaits a decision.",
  });
}
