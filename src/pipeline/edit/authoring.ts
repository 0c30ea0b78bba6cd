/** The writes to a pipeline's committed files. `undo` takes each of them back. */
import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { host } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween } from "../../markdown/edit.ts";
import { transact } from "../../store/journal/transaction.ts";
import { EMPTY_PIPELINE, type NewStep, withStep } from "../definition/add_step.ts";
import { casePath, formatCase } from "../definition/cases.ts";
import { parsePipeline } from "../definition/definition.ts";
import { scaffold } from "../definition/scaffold.ts";
import { testCommandOf } from "../definition/test_command.ts";
import { PIPELINE_FILE } from "../layout.ts";
import { Blobs } from "../records/blobs.ts";
import { selectUnits } from "../records/outputs.ts";
import { loadRun, type Run } from "../records/runs.ts";
import { checkExpressions } from "../run/execute.ts";
import { withoutPaths } from "../values/json.ts";

/** Writes a sample pipeline, unless there is one. */
export async function createPipeline(
  root: string,
): Promise<{ file: string; created: boolean; testCommand?: string }> {
  host.makeFolder(root);
  const testCommand = testCommandOf(root);
  const write = { path: PIPELINE_FILE, summary: "create the pipeline" };
  const { file, before } = await rewrite(root, write, (text) => text ?? scaffold(testCommand));
  return { file, created: before === undefined, testCommand };
}

export async function addStep(
  root: string,
  step: NewStep,
): Promise<{ file: string; name: string; line: number; needs: string[] }> {
  const lastStep = (text: string) => parsePipeline(text).steps.at(-1)!;
  const write = { path: PIPELINE_FILE, summary: `add the pipeline step ${step.name}` };
  const { file, after } = await rewrite(root, write, async (text = EMPTY_PIPELINE) => {
    const longer = withStep(text, step);
    await checkExpressions([lastStep(longer)]);
    return longer;
  });
  const { name, line, needs } = lastStep(after);
  return { file, name, line, needs };
}

/** Saves a run's input, and the outputs of `steps`, which by default are all of them. */
export async function saveCase(
  root: string,
  { name, run: runName, steps }: { name: string; run?: string; steps?: string[] },
): Promise<{ name: string; file: string; run: string; snapshotUnits: number; replaced: boolean }> {
  const write = { path: casePath(name), summary: `save the case ${name}` };
  const run = loadRun(root, runName);
  const blobs = new Blobs(root);
  const chosen = steps ?? run.record.steps.map((step) => step.name);
  const snapshot = new Map(chosen.flatMap((step) => snapshotOf(run, step, blobs)));
  const text = formatCase(blobs.value(run.record.input), snapshot);
  const { file, before } = await rewrite(root, write, () => text);
  const replaced = before !== undefined;
  return { name, file, run: run.record.id, snapshotUnits: snapshot.size, replaced };
}

function snapshotOf(run: Run, step: string, blobs: Blobs): [string, unknown][] {
  const { units, ignore } = selectUnits(run, step);
  return units.map(({ name, output, reason }) => {
    // An output that only differs from the old snapshot is just what one saves anew.
    if (output && (!reason || reason.code === "SNAPSHOT")) {
      return [name, withoutPaths(blobs.value(output), ignore) ?? null];
    }
    const message = `cannot save run ${run.record.id}: ${name} did not pass`;
    throw new StepwellError("UNIT_FAILED", message, {
      hint: "Save a run that passed, name the steps with --steps, or add --no-snapshot.",
    });
  });
}

function rewrite(
  root: string,
  { path, summary }: { path: string; summary: string },
  edit: (text: string | undefined) => string | Promise<string>,
): Promise<{ file: string; before?: string; after: string }> {
  return transact(root, async (commit) => {
    const file = join(root, path);
    const before = readText(file);
    const after = await edit(before);
    commit([changeBetween({ path, description: summary, before, after })], { summary });
    return { file, before, after };
  });
}
