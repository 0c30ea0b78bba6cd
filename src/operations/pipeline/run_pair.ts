/** What the two commands that compare runs share. */
import { StepwellError } from "../../base/error.ts";
import type { DiffSources } from "../../pipeline/compare/diff.ts";
import { findPipeline } from "../../pipeline/definition/definition.ts";
import { Blobs } from "../../pipeline/records/blobs.ts";
import { loadRun, type Run } from "../../pipeline/records/runs.ts";
import { optional, text } from "../params.ts";

export const pairParams = {
  runA: optional(text("The older run. Default: previous.", { placeholder: "RUN_A" })),
  runB: optional(text("The newer run. Default: latest.", { placeholder: "RUN_B" })),
};

export function loadPair(
  root: string,
  { runA = "previous", runB = "latest" }: { runA?: string; runB?: string },
): DiffSources & { before: Run; after: Run } {
  const runs = { before: loadRun(root, runA), after: loadRun(root, runB), blobs: new Blobs(root) };
  try {
    return { ...runs, pipeline: findPipeline(root) };
  } catch (error) {
    // Stored runs can be compared while the definition is being edited.
    if (error instanceof StepwellError) return { ...runs, pipeline: undefined };
    throw error;
  }
}
