import { plural } from "../../base/words.ts";
import type { Mend, Repairs } from "../../plan/validate/codes.ts";
import { validateWithHistory } from "../../project/validate_history.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { changesView, type ChangeView } from "../changes.ts";
import { shownPath, shownRoot } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { commitFlags, leanWriteParams, proofParams, structured, unlisted } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { runFilesWrite } from "../write_files.ts";
import { renderWrite, writeFailure } from "../write_view.ts";
import { runWrite, waysPastProof, type WriteResult } from "../writing.ts";

/** The preview or the outcome of a repair. */
type RepairResult = WriteResult<{
  root: string;
  dryRun: boolean;
  /** A preview fills `planned`, an apply `applied`. What is skipped has an empty `target`. */
  fix: { planned: Mend[]; applied: Mend[]; skipped: Repairs["skipped"] };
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
    const { conflictsPlanner, findingsPlanner } = await import("../../project/repair.ts");
    const settling = await conflictsPlanner(seen, input, context);
    const proof = { ...input, advice: waysPastProof(context) };
    const { repaired, ...write } = settling
      ? await runFilesWrite(input, context, settling)
      : await runWrite(
        { ...input, verify: false },
        context,
        await findingsPlanner(seen, proof, context),
      );
    const shown = <T extends { file: string }>(action: T) => ({
      ...action,
      file: shownPath(context, action.file),
    });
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
    // `fix` says what would change, so a program gets the diffs only if it asks.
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
