/** Whether steps have passed on the present content of the working tree. */
import { quote, StepwellError } from "../../base/error.ts";
import { caseNames } from "../definition/cases.ts";
import { stepNamed, withNeeds } from "../definition/graph.ts";
import { PIPELINE_FILE } from "../layout.ts";
import type { RunRecord } from "../records/records.ts";
import { firstFailure, loadRun, storedRuns } from "../records/runs.ts";
import type { Controls } from "../run/execute.ts";
import { askGit, treeFingerprint } from "../tree/tree.ts";

/** From worst to best. `unknown` is a name that the pipeline lacks. */
export const PROOF_STATES = ["unknown", "failing", "never-run", "stale", "proven"] as const;
export type ProofState = typeof PROOF_STATES[number];

export interface StepProof {
  step: string;
  state: ProofState;
  /** The run that decides the state. */
  run?: string;
  commit?: string;
  dirty?: boolean;
  /** The state as the end of a sentence about the step. */
  reason: string;
}

export function isProven({ state }: StepProof): boolean {
  return state === "proven";
}

/** The state of each step. It runs none of them. */
export async function readProofs(root: string, steps: readonly string[]): Promise<StepProof[]> {
  // git looks at the tree while the YAML parser loads and the runs are read.
  const [gitTree, pipeline, runs] = await Promise.all([
    askGit(root),
    import("../definition/definition.ts").then(({ findPipeline }) => findPipeline(root)),
    Array.from(storedRuns(root), ({ record }) => record),
  ]);
  const known = steps.filter((name) => pipeline?.steps.some((step) => step.name === name));
  const tree = known.length > 0 && runs.length > 0
    ? await treeFingerprint(root, pipeline!.artifacts, gitTree)
    : "";
  const reason = pipeline
    ? "is no step of the pipeline"
    : `needs ${PIPELINE_FILE}, which is missing`;
  return steps.map((step) =>
    known.includes(step) ? judge(step, runs, tree) : { step, state: "unknown", reason }
  );
}

/** Runs those of the steps that lack a proof. `controls` is asked for only if one does. */
export async function verifySteps(
  root: string,
  steps: readonly string[],
  controls: () => Controls,
): Promise<void> {
  const to = (await readProofs(root, steps))
    .filter((proof) => !isProven(proof) && proof.state !== "unknown")
    .map(({ step }) => step);
  if (to.length === 0) return;
  const { checkPipeline } = await import("../run/check.ts");
  const { loadPipeline } = await import("../definition/definition.ts");
  await checkPipeline(root, loadPipeline(root), { ...controls(), to });
}

/** The refusal for proofs of which some do not hold. `advice` ends its hint. */
export async function notProven(
  root: string,
  proofs: readonly StepProof[],
  { refusal, advice = "" }: { refusal: string; advice?: string },
): Promise<StepwellError> {
  const missing = proofs.filter((proof) => !isProven(proof));
  const steps = missing.map(({ step }) => step);
  const reasons = missing.map((proof) =>
    `the check ${quote(proof.step)} ${withCause(root, proof)}`
  );
  const has = (state: ProofState) => missing.some((proof) => proof.state === state);
  const command = has("unknown") ? undefined : await provingCommand(root, steps);
  const next = command
    ? `${has("failing") ? "Mend the cause, then run" : "Run"} \`${command}\` and try again.`
    : "Correct the name, or add the step with `stepwell pipeline add-step`.";
  return new StepwellError("NOT_PROVEN", `${refusal}: ${reasons.join("; ")}`, {
    hint: `${next} ${advice}`.trim(),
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

function withCause(root: string, { step, state, run, reason }: StepProof): string {
  if (state !== "failing") return reason;
  const { record, units } = loadRun(root, run);
  const involved = withNeeds(record.steps, [step]).map(({ name }) => name);
  const unit = firstFailure(units.filter((candidate) => involved.includes(candidate.step)));
  return unit ? `${reason} (${unit.name}: ${unit.reason?.message})` : reason;
}

/** `run` proves too, unless it would take a step from the cache or leave out a case. */
async function provingCommand(root: string, steps: readonly string[]): Promise<string> {
  const pipeline = (await import("../definition/definition.ts")).loadPipeline(root);
  const isCached = steps.some((name) => stepNamed(pipeline.steps, name).inputs);
  const verb = isCached || caseNames(root).length > 0 ? "check" : "run";
  return `stepwell pipeline ${verb} --to ${steps.join(",")}`;
}

/** `runs` come newest first. On one tree the last word counts, and that of each case. */
function judge(step: string, runs: readonly RunRecord[], tree: string): StepProof {
  const verdicts = runs.flatMap((run) => {
    const own = run.steps.find(({ name }) => name === step);
    const hasFailed = own && withNeeds(run.steps, [step]).some(({ status }) => status === "failed");
    return hasFailed || own?.status === "ok" ? { run, hasFailed, proves: own?.proves } : [];
  });
  const from = ({ id, commit, dirty }: RunRecord, state: ProofState, reason: string) => (
    { step, state, run: id, commit, dirty, reason }
  );
  const here = verdicts.filter(({ run, hasFailed, proves }) =>
    run.tree === tree && (hasFailed || proves)
  );
  const lastWords = here.filter(({ run }, age) =>
    here.findIndex((later) => overrules(later.run, run)) === age
  );
  const failure = lastWords.find(({ hasFailed }) => hasFailed)?.run;
  if (failure) return from(failure, "failing", `failed in run ${failure.id}`);
  if (here[0]) return from(here[0].run, "proven", `passed in run ${here[0].run.id}`);

  const [last] = verdicts;
  if (!last) return { step, state: "never-run", reason: "has never run" };
  if (last.hasFailed) return from(last.run, "failing", `failed in its last run, ${last.run.id}`);
  return from(last.run, "stale", `passed in run ${last.run.id}, but ${staleness(last.run, tree)}`);
}

/** A run that looked at no snapshot cannot take back the verdict of one that did. */
function overrules(later: RunRecord, run: RunRecord): boolean {
  return !run.case || (later.case === run.case && (!run.compared || !!later.compared));
}

function staleness({ changedFiles, tree }: RunRecord, present: string): string {
  if (changedFiles) {
    return `${changedFiles.slice(0, 3).join(", ") || "the tree"} changed while it ran ` +
      "(list what a step writes in .gitignore, or under `artifacts` in the pipeline)";
  }
  return tree === present
    ? "with results that were made before files changed"
    : "files have changed since";
}
