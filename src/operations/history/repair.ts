import { StepwellError } from "../../base/error.ts";
import type { FinishedMerges } from "../../reconcile/unfinished_merges.ts";
import { findRepository } from "../../git/repository.ts";
import type { Plan } from "../../plan/plan.ts";
import { conflictMarkers } from "../../plan/validate/conflict_markers.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { changesView, type ChangeView } from "../changes.ts";
import { shownPath, shownRoot } from "../context.ts";
import { validateWithHistory } from "../merge_problems.ts";
import { type Context, defineOperation } from "../operation.ts";
import { commitFlags, proofParams, structured } from "../plan_params.ts";
import { plural, type Style } from "../style.ts";
import { renderWrite, writeFailure } from "../write_view.ts";
import { runWrite, waysPastProof, type WriteInput, type WriteResult } from "../writing.ts";
import { leanWriteParams, unlisted } from "./lean_params.ts";
import type { RepairOutcome } from "./repair_conflicts.ts";
import type { Repaired } from "./repair_planner.ts";

/** One thing that repair mends, or leaves alone. */
export interface RepairAction {
  /** The code that validation reports for it, or one that starts with `MERGE_`. */
  code: string;
  file: string;
  /** An ID, a step or a section's heading; empty if it is skipped. */
  target: string;
  /** What is done about it. */
  description?: string;
  /** Why it is skipped. */
  reason?: string;
}

/** The preview or the outcome of a repair. */
export type RepairResult = WriteResult<{
  root: string;
  dryRun: boolean;
  /** A preview fills `planned`, an apply `applied`. */
  fix: { planned: RepairAction[]; applied: RepairAction[]; skipped: RepairAction[] };
  /** A preview has them only if a `detail` is asked for. */
  changes: ChangeView[];
  /** `ok` if the files as they are now have no findings; `messages` lists those. */
  verification: { ok: boolean; messages: string[] };
}>;

export const operation = defineOperation({
  summary: "Settle merges; mend obvious findings.",
  details:
    "It settles a conflicted merge or rebase by item, and stages the files that it settles. " +
    "Otherwise it finishes what a merge left undone, archives ticked items, " +
    "renumbers duplicate IDs, adds missing index lines and " +
    'scope entries, and drops stale "No open items" lines, all in one change. It invents ' +
    "nothing: the rest is listed as skipped, with the reason. It exits with 1 if findings " +
    "remain after --apply. A ticked item with a Check needs a passing run, `--verify` or " +
    "`--unverified REASON`, as with archive.",
  examples: ["stepwell repair", "stepwell repair --apply"],
  effect: "destroy",
  params: {
    verify: unlisted(proofParams.verify),
    unverified: unlisted(proofParams.unverified),
    ...leanWriteParams,
    ...commitFlags,
    structured,
  },

  async run(input, context): Promise<RepairResult> {
    const seen = await loadPlan(context.planRoot);
    const { repaired, write } = await settledConflicts(seen, input, context) ??
      await mendedFindings(seen, input, context);
    const shown = (action: RepairAction) => ({ ...action, file: shownPath(context, action.file) });
    const actions = repaired.actions.map(shown);
    const fix = {
      planned: write.applied ? [] : actions,
      applied: write.applied ? actions : [],
      skipped: repaired.skipped.map((left) => shown({ ...left, target: "" })),
    };
    const result = { ...write, fix };
    const { findings } = await validateWithHistory(result.applied ? repaired.plan : seen, context);
    const messages = findings.map(({ code, message }) => `${code}: ${message}`)
      .concat(result.applied ? result.verification.messages : []);
    const verification = { ok: messages.length === 0, messages };
    const detail = input.detail ?? context.detail;
    if (result.applied) {
      const changes = changesView(repaired.changes, detail, context);
      return { root: shownRoot(context), dryRun: false, ...result, ...changes, verification };
    }
    // Callers of the first releases expect a preview without whole files.
    const isWanted = input.detail !== undefined || detail !== "diff" || context.showsEveryDiff;
    return { ...result, verification, ...!isWanted && { changes: [], notice: undefined } };
  },

  render: renderRepair,
  awaitsApply: ({ fix }) => fix.planned.length > 0,
  failure: (result) =>
    result.applied && !result.verification.ok
      ? {
        code: "INVALID_PLAN",
        message: "findings remain that repair cannot mend",
        hint: "`stepwell validate` gives a hint for each.",
      }
      : writeFailure(result),
});

async function settledConflicts(
  plan: Plan,
  input: WriteInput,
  context: Context,
): Promise<RepairOutcome | undefined> {
  const { planRoot } = context;
  const { workingSnapshot } = await import("../../reconcile/snapshots.ts");
  const texts = [...workingSnapshot(planRoot, plan).values()];
  // Git's markers can be of any size, and may stand inside a code fence.
  const mayHaveSome = texts.some((text) => /^\uFEFF?<{3,} /m.test(text));
  const outcome = mayHaveSome && findRepository(planRoot)
    ? await (await import("./repair_conflicts.ts")).repairConflicts(input, context)
    : undefined;
  const [marker] = conflictMarkers(plan);
  if (outcome || !marker) return outcome;
  const message = `git knows of no merge that left the conflict at ${marker.file}:${marker.line}`;
  throw new StepwellError("CONFLICT_MARKER", message, {
    hint: "Keep the text you want and delete the conflict markers; `stepwell validate` lists them.",
  });
}

async function mendedFindings(
  seen: Plan,
  input: WriteInput,
  context: Context,
): Promise<RepairOutcome> {
  const merges = await unfinishedMerges(seen, context);
  const unproven = await unprovenItems(merges.plan, input, context);
  const { repairAfterMerges } = await import("./repair_planner.ts");
  let repaired!: Repaired;
  const write = await runWrite({ ...input, verify: false }, context, (revision, siblings) => {
    repaired = repairAfterMerges(revision, { seen, merges, siblings, unproven });
    return { facts: {}, summary: summaryOf(repaired.actions), outcomes: [] };
  });
  return { repaired, write };
}

async function unfinishedMerges(
  plan: Plan,
  { planRoot, now }: Context,
): Promise<FinishedMerges> {
  if (!findRepository(planRoot)) return { plan, changes: [], actions: [], skipped: [] };
  return await (await import("../../reconcile/unfinished_merges.ts")).finishMerges(
    planRoot,
    plan,
    now(),
  );
}

/** By ID, why a ticked item may not be archived. With `verify` its checks run first. */
async function unprovenItems(
  plan: Plan,
  input: WriteInput,
  context: Context,
): Promise<Map<string, StepwellError>> {
  const reasons = new Map<string, StepwellError>();
  for (const item of plan.backlog.items.filter(({ open }) => !open)) {
    const { ProofGate } = await import("../../project/proof_gate.ts");
    try {
      await new ProofGate(context, { ...input, advice: waysPastProof(context) }).pass(item, plan);
    } catch (error) {
      if (!(error instanceof StepwellError)) throw error;
      reasons.set(item.id, error);
    }
  }
  return reasons;
}

function summaryOf(mended: readonly RepairAction[]): string {
  return mended.length === 1
    ? `repair: ${mended[0]!.description}`
    : `repair ${plural(mended.length, "problem")}`;
}

function renderRepair(result: RepairResult, style: Style): string {
  const { planned, applied, skipped } = result.fix;
  const mended = [...planned, ...applied];
  const left = skipped.map(({ code, reason }) => `${style.yellow(`skipped ${code}`)}: ${reason}`);
  if (mended.length === 0) {
    return left.length > 0
      ? [...left, "Nothing can be repaired."].join("\n")
      : "Nothing to repair.";
  }
  const lines = mended.map(({ code, description }) => `${style.cyan(code)}: ${description}`);
  if (!result.applied) return [...lines, ...left, "", renderWrite(result, style)].join("\n");
  const { ok, messages } = result.verification;
  const headline = `Repaired ${plural(mended.length, "problem")}` +
    (ok ? "" : `; ${plural(messages.length, "finding")} left`);
  const closing = renderWrite({ ...result, verification: { ok, messages: [headline] } }, style);
  return [...lines, ...left, closing].join("\n");
}
