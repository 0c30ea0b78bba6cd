/** A step is proven when stored runs show that `pipeline check` would pass it on this tree. */
import { quote, StepwellError } from "../base/error.ts";
import { caseNames } from "../pipeline/definition/cases.ts";
import { withNeeds } from "../pipeline/definition/graph.ts";
import { PIPELINE_FILE } from "../pipeline/layout.ts";
import type { UnitRecord } from "../pipeline/records/records.ts";
import { firstFailureFor, loadRun, storedRuns } from "../pipeline/records/runs.ts";
import { describeFailure } from "../pipeline/report/failure_text.ts";
import { changedSince } from "../pipeline/tree/manifests.ts";
import { askGit, readManifest } from "../pipeline/tree/tree.ts";
import { judge, type ProofState, type StepProof } from "./step_state.ts";

export function isProven({ state }: StepProof): boolean {
  return state === "proven";
}

/** The state of each step. It runs none of them. */
export async function readProofs(root: string, steps: readonly string[]): Promise<StepProof[]> {
  // git looks at the tree while the YAML parser loads and the runs are read.
  const [gitTree, pipeline, runs] = await Promise.all([
    askGit(root),
    import("../pipeline/definition/definition.ts").then(({ findPipeline }) => findPipeline(root)),
    [...storedRuns(root)],
  ]);
  const known = steps.filter((name) => pipeline?.steps.some((step) => step.name === name));
  const manifest = known.length > 0 && runs.length > 0
    ? await readManifest(root, pipeline!.artifacts, gitTree)
    : undefined;
  const evidence = {
    runs: runs.map(({ record }) => record),
    cases: caseNames(root),
    tree: manifest?.fingerprint ?? "",
    changedSince: (tree: string) => changedSince(root, tree, manifest!),
  };
  const reason = pipeline
    ? "is no step of the pipeline"
    : `needs ${PIPELINE_FILE}, which is missing`;
  const needed = manifest ? withNeeds(pipeline!.steps, known) : [];
  const premises = needed.some(({ env, inputs }) => env.length > 0 || inputs)
    ? await (await import("../pipeline/run/premises.ts")).Premises.read(root, needed, manifest!)
    : undefined;
  return steps.map((step) =>
    known.includes(step)
      ? judge(step, { ...evidence, premises })
      : { step, state: "unknown", reason }
  );
}

/**
 * The refusal for proofs of which some do not hold. `advice` ends its hint. With `verify` the steps
 * have just run unseen, so the hint also has the end of what failed.
 */
export async function notProven(
  root: string,
  proofs: readonly StepProof[],
  { refusal, advice = "", verify }: { refusal: string; advice?: string; verify?: boolean },
): Promise<StepwellError> {
  const missing = proofs.filter((proof) => !isProven(proof));
  const steps = missing.map(({ step }) => step);
  const units = missing.map((proof) => failedUnit(root, proof));
  const reasons = missing.map(({ step, reason }, position) => {
    const unit = units[position];
    const cause = unit ? ` (${unit.name}: ${unit.reason?.message})` : "";
    return `the check ${quote(step)} ${reason}${cause}`;
  });
  const shown = verify ? units.find(Boolean) : undefined;
  const evidence = shown ? describeFailure(shown).map((line) => line.replace(/\p{Cc}/gu, " ")) : [];
  const has = (state: ProofState) => missing.some((proof) => proof.state === state);
  const command = has("unknown") ? undefined : await provingCommand(root, steps);
  const next = command
    ? `${has("failing") ? "Mend the cause, then run" : "Run"} \`${command}\` and try again.`
    : "Correct the name, or add the step with `stepwell pipeline add-step`.";
  return new StepwellError("NOT_PROVEN", `${refusal}: ${reasons.join("; ")}`, {
    hint: [...evidence, `${next} ${advice}`.trim()].join("\n  "),
    data: { proofs, command },
  });
}

/** Names the runs and commits: "proven: tests in run a1b2c3d4 at commit 9f8e7d6". */
export function citeProofs(proofs: readonly StepProof[]): string {
  const byRun = new Map(proofs.map((proof) => [proof.run, proof]));
  const parts = Array.from(byRun.values(), ({ run, commit, dirty }) => {
    const steps = proofs.filter((proof) => proof.run === run).map(({ step }) => step);
    const place = commit ? ` at commit ${commit.slice(0, 7)}${dirty ? "+dirty" : ""}` : "";
    return `${steps.join(", ")} in run ${run}${place}`;
  });
  return `proven: ${parts.join(" and ")}`;
}

function failedUnit(root: string, { step, state, run }: StepProof): UnitRecord | undefined {
  return state === "failing" ? firstFailureFor(loadRun(root, run), step) : undefined;
}

/** `run` proves too, unless it would take a step from the cache or leave out a case. */
async function provingCommand(root: string, steps: readonly string[]): Promise<string> {
  const pipeline = (await import("../pipeline/definition/definition.ts")).loadPipeline(root);
  const isCached = withNeeds(pipeline.steps, steps).some(({ inputs }) => inputs);
  const verb = isCached || caseNames(root).length > 0 ? "check" : "run";
  return `stepwell pipeline ${verb} --to ${steps.join(",")}`;
}
