/** Validation that also asks git. The everyday commands do without it, to stay quick. */
import { StepwellError } from "../base/error.ts";
import { findRepository } from "../git/repository.ts";
import { errorCode } from "../host/mod.ts";
import type { Plan } from "../plan/plan.ts";
import type { Problem } from "../plan/validate/codes.ts";
import type { Validation } from "../plan/validate/validate.ts";
import { riskyJoins } from "../reconcile/recent_merges.ts";
import type { Folders } from "../store/plan/location.ts";
import { validateProject } from "./validate.ts";

export async function validateWithHistory(plan: Plan, folders: Folders): Promise<Validation> {
  const [misapplied, validation] = await Promise.all([
    mergeProblems(plan, folders),
    validateProject(plan, folders),
  ]);
  const { findings } = validation;
  // The history is no guide to a plan that has markers, and a reminder says the same already.
  const isKnown = findings.some(({ code }) =>
    ["CONFLICT_MARKER", "MERGE_UNFINISHED"].includes(code)
  );
  return isKnown ? validation : { ...validation, findings: [...findings, ...misapplied] };
}

/** What a merge or a cherry-pick has made wrong. Where git cannot tell, there is nothing. */
async function mergeProblems(plan: Plan, { planRoot: root }: Folders): Promise<Problem[]> {
  if (!findRepository(root)) return [];
  try {
    const joins = await riskyJoins(root);
    if (joins.merges.length + joins.picks.length === 0) return [];
    const { faultsAfter } = await import("../reconcile/misapplied_edits.ts");
    const faults = await faultsAfter(root, joins, plan);
    return faults.map((fault) => ({ ...fault, code: "MERGE_UNFINISHED", subject: fault.file }));
  } catch (error) {
    if (errorCode(error) === "ENOENT" || error instanceof StepwellError) return [];
    throw error;
  }
}
