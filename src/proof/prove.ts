/** Runs the steps that a check names, in any folder, and says what came of each. */
import { firstFailureFor, loadRun, type Run } from "../pipeline/records/runs.ts";
import { describeFailure } from "../pipeline/report/failure_text.ts";
import type { Controls } from "../pipeline/run/execute.ts";
import type { StepProof } from "./step_state.ts";
import { isProven, readProofs } from "./stored_runs.ts";

export interface StepFailure {
  step: string;
  /** The end of a sentence about the step. */
  message: string;
  /** Failed assertions, differences from the snapshot, and the end of what it printed. */
  details: string[];
}

/** Runs those of the steps that lack a proof, and gives a failure for each that still does. */
export async function checkSteps(
  root: string,
  steps: readonly string[],
  controls: Controls,
): Promise<{ proofs: StepProof[]; failures: StepFailure[] }> {
  await runUnproven(root, steps, () => controls);
  const proofs = await readProofs(root, steps);
  const failures = proofs.filter((proof) => !isProven(proof)).map(({ step, state, run, reason }) =>
    state === "failing" && failureIn(loadRun(root, run), step) ||
    { step, message: reason, details: [] }
  );
  return { proofs, failures };
}

/** `controls` is asked for only if a step has to run. */
export async function runUnproven(
  root: string,
  steps: readonly string[],
  controls: () => Controls,
): Promise<void> {
  const to = (await readProofs(root, steps))
    .filter((proof) => !isProven(proof) && proof.state !== "unknown")
    .map(({ step }) => step);
  if (to.length === 0) return;
  const { checkPipeline } = await import("../pipeline/run/check.ts");
  const { loadPipeline } = await import("../pipeline/definition/definition.ts");
  await checkPipeline(root, loadPipeline(root), { ...controls(), to });
}

/** Why the step, or one that it needs, did not pass in this run. */
export function failureIn(run: Run, step: string): StepFailure | undefined {
  const unit = firstFailureFor(run, step);
  if (!unit) return undefined;
  const place = run.record.case ? ` in case ${run.record.case}` : "";
  const message = `failed${place} (${unit.name}: ${unit.reason?.message})`;
  return { step, message, details: describeFailure(unit) };
}
