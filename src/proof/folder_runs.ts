/** The first run of a proof, made in a person's folder. It shows only that the checks pass. */
import { caseNames } from "../pipeline/definition/cases.ts";
import { withNeeds } from "../pipeline/definition/graph.ts";
import { firstFailureFor, loadRun } from "../pipeline/records/runs.ts";
import { detailsOf } from "../pipeline/report/failure_text.ts";
import type { Controls } from "../pipeline/run/execute.ts";
import type { Citation } from "../plan/item/ending.ts";
import { type Evidence, ONLY_CHECKED, type StepFailure } from "./evidence.ts";
import type { StepProof } from "./step_state.ts";
import { isProven, readProofs } from "./stored_runs.ts";

/**
 * Stored runs count. With `controls`, which is asked only if there is need, the steps that lack a
 * proof run first.
 */
export async function proveFolder(
  root: string,
  steps: readonly string[],
  controls?: () => Controls,
  { isAfresh = false } = {},
): Promise<Evidence> {
  if (steps.length === 0) return { steps, failures: [] };
  let proofs = await readProofs(root, steps);
  const to = proofs.filter((proof) => (isAfresh || !isProven(proof)) && proof.state !== "unknown")
    .map(({ step }) => step);
  if (controls && to.length > 0) {
    const { checkPipeline } = await import("../pipeline/run/check.ts");
    const { loadPipeline } = await import("../pipeline/definition/definition.ts");
    await checkPipeline(root, loadPipeline(root), { ...controls(), to, noCache: isAfresh });
    proofs = await readProofs(root, steps);
  }
  const missing = proofs.filter((proof) => !isProven(proof));
  if (missing.length === 0) return { steps, citation: citationOf(proofs), failures: [] };
  const failures = missing.map(({ step, state, run, reason }): StepFailure => {
    const unit = state === "failing" ? firstFailureFor(loadRun(root, run), step) : undefined;
    const message = unit ? `${reason} (${unit.name}: ${unit.reason?.message})` : reason;
    return { step, message, details: unit ? detailsOf(unit, run!) : [] };
  });
  return { steps, failures, standing: { proofs, command: await provingCommand(root, missing) } };
}

function citationOf(proofs: readonly StepProof[]): Citation {
  const byRun = new Map(proofs.map((proof) => [proof.run, proof]));
  return {
    verdict: "passed",
    basis: ONLY_CHECKED,
    runs: Array.from(byRun.values(), ({ run: id, commit, dirty: isDirty }) => {
      const steps = proofs.filter(({ run }) => run === id).map(({ step }) => step);
      return { steps, id, commit, isDirty };
    }),
  };
}

/** `run` proves too, unless it would take a step from the cache or leave out a case. */
async function provingCommand(
  root: string,
  missing: readonly StepProof[],
): Promise<string | undefined> {
  if (missing.some(({ state }) => state === "unknown")) return undefined;
  const steps = missing.map(({ step }) => step);
  const pipeline = (await import("../pipeline/definition/definition.ts")).loadPipeline(root);
  const isCached = withNeeds(pipeline.steps, steps).some(({ inputs }) => inputs);
  const verb = isCached || caseNames(root).length > 0 ? "check" : "run";
  return `stepwell pipeline ${verb} --to ${steps.join(",")}`;
}
