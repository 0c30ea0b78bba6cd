/** What validation has to say about the pipeline, and about the Check fields that name its steps. */
import { quote, StepwellError } from "../base/error.ts";
import { findPipeline, type PipelineStep } from "../pipeline/definition/definition.ts";
import { overlooksPipe } from "../pipeline/definition/strict.ts";
import { PIPELINE_FILE } from "../pipeline/layout.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import type { Plan } from "../plan/plan.ts";
import type { Problem } from "../plan/validate/codes.ts";

export function checkProblems(plan: Plan, codeRoot: string): Problem[] {
  try {
    const pipeline = findPipeline(codeRoot);
    if (!pipeline) return unknownChecks(plan, [], "but the project has no pipeline");
    const { steps } = pipeline;
    return [...unknownChecks(plan, steps, "which is no step of the pipeline"), ...laxSteps(steps)];
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    return unknownChecks(plan, [], `but the pipeline cannot be read: ${error.message}`);
  }
}

function unknownChecks(plan: Plan, steps: readonly PipelineStep[], cause: string): Problem[] {
  const names = new Set(steps.map(({ name }) => name));
  return plan.backlog.items.flatMap((item) =>
    item.checks.filter((name) => !names.has(name)).map((name) => ({
      code: "CHECK_UNKNOWN",
      file: BACKLOG,
      line: item.line,
      message: `${item.id} has the check ${quote(name)}, ${cause}`,
      subject: item.id,
    }))
  );
}

function laxSteps(steps: readonly PipelineStep[]): Problem[] {
  return steps.filter((step) => overlooksPipe(step) && step.assert.length === 0)
    .map(({ name, line }) => ({
      code: "STEP_NOT_STRICT",
      file: PIPELINE_FILE,
      line,
      message: `the step ${quote(name)} has a pipe, of which only the last command can fail it`,
      subject: name,
    }));
}
