/** Plans a repair: of the conflicts that git has left, or else of what validation finds. */
import { StepwellError } from "../base/error.ts";
import { plural } from "../base/words.ts";
import { markSettled } from "../git/merging.ts";
import { findRepository } from "../git/repository.ts";
import { combined } from "../markdown/rebase.ts";
import { revise, type Revision } from "../plan/edit/revision.ts";
import type { Grounds } from "../plan/item/ending.ts";
import type { Repaired } from "../plan/merge/finish_merge.ts";
import type { Plan } from "../plan/plan.ts";
import type { RepairOptions } from "../plan/repair/remedies.ts";
import { newFault, repairPlan } from "../plan/repair/repair.ts";
import { conflictMarkers } from "../plan/validate/damage.ts";
import { commitPlan } from "../reconcile/commit_plan.ts";
import { workingSnapshot } from "../reconcile/snapshots.ts";
import {
  findStoppedMerge,
  type Settled,
  settleStopped,
  type StoppedInGit,
} from "../reconcile/stopped_merge.ts";
import { type FinishedMerges, finishMerges } from "../reconcile/unfinished_merges.ts";
import { readPlan } from "../store/plan/load.ts";
import type { Siblings } from "../store/plan/siblings.ts";
import type { Caller } from "./caller.ts";
import { ProofGate, type ProofRequest } from "./proof_gate.ts";
import type { Planner } from "./write.ts";
import type { Aftermath, FilesPlanner } from "./write_files.ts";

const SETTLING = "repair: settle a merge";

interface CommitRequest {
  commit?: boolean;
  commitMessage?: string;
}

interface RepairGround extends RepairOptions {
  /** The plan from which `merges` was worked out. */
  seen: Plan;
  merges: FinishedMerges;
  siblings: Siblings;
}

/** Gives nothing if the plan has no conflicts. */
export async function conflictsPlanner(
  seen: Plan,
  request: CommitRequest,
  { planRoot, now }: Caller,
): Promise<FilesPlanner<{ repaired: Repaired }> | undefined> {
  const files = workingSnapshot(planRoot, seen);
  // Git's markers can be of any size, and may stand inside a code fence.
  const mayHaveSome = [...files.values()].some((text) => /^\uFEFF?<{3,} /m.test(text));
  const stopped = mayHaveSome && findRepository(planRoot) && await findStoppedMerge(planRoot);
  const settled = stopped && settleStopped(files, stopped, now());
  // What looked like markers may be text that an item quotes.
  if (!settled || settled.changes.length + settled.skipped.length === 0) {
    refuseMarkers(seen);
    return undefined;
  }
  return {
    root: "planRoot",
    plan() {
      const repaired = settleStopped(workingSnapshot(planRoot, readPlan(planRoot)), stopped, now());
      return {
        changes: repaired.changes,
        facts: { repaired },
        summary: SETTLING,
        outcomes: [],
        afterwards: () => tellGit(planRoot, { ...repaired, ...stopped }, request),
      };
    },
  };
}

/** Reads git's history and asks for the ticked items' proofs, all before the lock is taken. */
export async function findingsPlanner(
  seen: Plan,
  request: ProofRequest,
  caller: Caller,
): Promise<Planner<{ repaired: Repaired }>> {
  const merges = await finishMerges(caller.planRoot, seen, caller.now());
  const unproven = await unprovenItems(merges.plan, request, caller);
  return (revision, siblings) => {
    const repaired = repairAfterMerges(revision, { seen, merges, siblings, unproven });
    return { facts: { repaired }, summary: summaryOf(repaired.actions), outcomes: [] };
  };
}

function refuseMarkers(plan: Plan): void {
  const [marker] = conflictMarkers(plan);
  if (!marker) return;
  const message = `git knows of no merge that left the conflict at ${marker.file}:${marker.line}`;
  throw new StepwellError("CONFLICT_MARKER", message, {
    hint: "Keep the text you want and delete the conflict markers; `stepwell validate` lists them.",
  });
}

/** Stages the files that are settled, and commits them if that was asked for. */
async function tellGit(
  root: string,
  { changes, cleanPaths, skipped, unmerged, conclusion }: Settled & StoppedInGit,
  { commit, commitMessage }: CommitRequest,
): Promise<Aftermath> {
  const paths = changes.map(({ path }) => path);
  if (conclusion || unmerged.length > 0) {
    await markSettled(root, cleanPaths.filter((path) => [...paths, ...unmerged].includes(path)));
  }
  if (skipped.length > 0) return {};
  const message = commitMessage?.trim() || `docs(backlog): ${SETTLING}`;
  return {
    warnings: conclusion ? [`The plan's files are staged. Conclude with \`${conclusion}\`.`] : [],
    commit: commit ? await commitPlan(root, { message, paths }) : undefined,
  };
}

/** By ID, why a ticked item may not be archived. With `verify` its checks run first. */
async function unprovenItems(
  plan: Plan,
  request: ProofRequest,
  caller: Caller,
): Promise<Map<string, StepwellError>> {
  const reasons = new Map<string, StepwellError>();
  for (const item of plan.backlog.items.filter(({ open }) => !open)) {
    try {
      await new ProofGate(caller, request).pass(item, plan);
    } catch (error) {
      if (!(error instanceof StepwellError)) throw error;
      reasons.set(item.id, error);
    }
  }
  return reasons;
}

function summaryOf(mended: Repaired["actions"]): string {
  return mended.length === 1
    ? `repair: ${mended[0]!.description}`
    : `repair ${plural(mended.length, "problem")}`;
}

/**
 * Repairs the plan as it is once its merges are finished, since only git knows which of two H4 a
 * reference meant. The edits of both go into `revision`, and so do the new IDs and finished items.
 * If they would leave a new fault, there are none.
 */
function repairAfterMerges(revision: Revision, ground: RepairGround): Repaired {
  const { seen, merges, siblings } = ground;
  const hasMerges = merges.changes.length > 0;
  if (hasMerges) requireUnchanged(seen, revision.plan);
  const options = {
    now: revision.now,
    reservedIds: () => siblings.reservedIds(),
  };
  const attempt = (grounds?: ReadonlyMap<string, Grounds>) =>
    revise(
      hasMerges ? merges.plan : revision.plan,
      { ...options, grounds },
      (inner) => repairPlan(inner, { ...ground, splitItems: merges.splitItems }),
    );
  let revised = attempt();
  const skipped = [...merges.skipped, ...revised.value.skipped];
  const fault = newFault(revision.plan, revised.plan);
  if (fault) {
    const reason = `the repair would make the plan worse: ${fault.message}. ` +
      "Mend by hand what `stepwell validate` reports.";
    const refusal = { code: fault.code, file: fault.file, reason };
    return { actions: [], skipped: [refusal], changes: [], plan: revision.plan };
  }
  const grounds = new Map(revised.finished.map((item) => [item.id, revision.finish(item)]));
  if (grounds.size > 0) revised = attempt(grounds);

  const changes = combined([...merges.changes, ...revised.changes]);
  changes.forEach((change) => revision.include(change));
  revised.newIds.forEach((id) => revision.ids.take(id));
  revised.warnings.forEach((warning) => revision.warnings.push(warning));
  const actions = [...merges.actions, ...revised.value.actions];
  return { actions, skipped, changes, plan: revised.plan };
}

function requireUnchanged(seen: Plan, present: Plan): void {
  const isSame = seen.files.size === present.files.size &&
    [...seen.files].every(([path, { text }]) => present.files.get(path)?.text === text);
  if (isSame) return;
  throw new StepwellError("STALE_PLAN", "stale plan: it was changed while git was being read", {
    hint: "Nothing was written. Run the command again.",
  });
}
