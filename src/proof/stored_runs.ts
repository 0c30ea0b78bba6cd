/** A step is proven when stored runs show that `pipeline check` would pass it on this tree. */
import { caseNames } from "../pipeline/definition/cases.ts";
import { withNeeds } from "../pipeline/definition/graph.ts";
import { PIPELINE_FILE } from "../pipeline/layout.ts";
import { storedRuns } from "../pipeline/records/runs.ts";
import { changedSince } from "../pipeline/tree/manifests.ts";
import { askGit, readManifest } from "../pipeline/tree/tree.ts";
import { judge, type StepProof } from "./step_state.ts";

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
  const history = {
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
      ? judge(step, { ...history, premises })
      : { step, state: "unknown", reason }
  );
}
