import { StepwellError } from "../../base/error.ts";
import type { FinishedMerges } from "../../git/merge_history.ts";
import { findRepository } from "../../git/repository.ts";
import type { FileChange } from "../../markdown/edit.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Problem } from "../../plan/validate/codes.ts";
import { validate } from "../../plan/validate/validate.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { changesView, type ChangeView } from "../changes.ts";
import { shownPath, shownRoot } from "../context.ts";
import { type Context, defineOperation } from "../operation.ts";
import { commitFlags, proofParams, structured } from "../plan_params.ts";
import { plural, type Style } from "../style.ts";
import { renderWrite, writeFailure } from "../write_view.ts";
import { runWrite, waysPastProof, type WriteInput, type WriteResult } from "../writing.ts";
import { leanWriteParams, unlisted } from "./lean_params.ts";
import { repairAfterMerges } from "./repair_planner.ts";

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
  summary: "Mend findings with an obvious remedy.",
  details: "It finishes what a git merge left undone, archives ticked items, " +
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
    const merges = await unfinishedMerges(seen, context);
    const unproven = await unprovenItems(merges.plan, input, context);
    const isApply = input.dryRun === false;
    const shown = (action: RepairAction) => ({ ...action, file: shownPath(context, action.file) });
    let outcome!: { changes: FileChange[]; findings: Problem[] };

    const result = await runWrite({ ...input, verify: false }, context, (revision, siblings) => {
      const { value, changes, plan } = repairAfterMerges(revision, {
        seen,
        merges,
        siblings,
        unproven,
      });
      outcome = { changes, findings: validate(isApply ? plan : revision.plan).findings };
      const actions = [...merges.actions, ...value.mended].map(shown);
      const fix = {
        planned: isApply ? [] : actions,
        applied: isApply ? actions : [],
        skipped: [...merges.skipped, ...value.skipped].map((left) =>
          shown({ ...left, target: "" })
        ),
      };
      return { facts: { fix }, summary: summaryOf(actions), outcomes: [] };
    });

    const messages = outcome.findings.map(({ code, message }) => `${code}: ${message}`)
      .concat(result.applied ? result.verification.messages : []);
    const verification = { ok: messages.length === 0, messages };
    const detail = input.detail ?? context.detail;
    if (result.applied) {
      const changes = changesView(outcome.changes, detail, context);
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

async function unfinishedMerges(plan: Plan, { codeRoot, now }: Context): Promise<FinishedMerges> {
  if (!findRepository(codeRoot)) return { plan, changes: [], actions: [], skipped: [] };
  return await (await import("../../git/merge_history.ts")).finishMerges(codeRoot, plan, now());
}

/** By ID, why a ticked item may not be archived. With `verify` its checks run first. */
async function unprovenItems(
  plan: Plan,
  input: WriteInput,
  context: Context,
): Promise<Map<string, StepwellError>> {
  const reasons = new Map<string, StepwellError>();
  for (const item of plan.backlog.items.filter(({ open }) => !open)) {
    const { citeChecks, runChecks } = await import("../../project/proof_gate.ts");
    try {
      if (input.verify) await runChecks([item], context);
      await citeChecks(
        { items: [item], plan },
        { ...input, advice: waysPastProof(context) },
        context,
      );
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
