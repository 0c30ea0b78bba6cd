/** What the pipeline's operations share. */
import { defineOperation, type Operation } from "../operation.ts";
import { flag, integer, optional, optionalText, type Params, several, text } from "../params.ts";

/** An operation that has no use for the plan, and whose JSON comes in an envelope. */
export function definePipelineOperation<S extends Params, Result>(
  operation: Operation<S, Result>,
): Operation<S, Result> {
  return defineOperation({ sharing: "none", envelope: true, ...operation });
}

export const jobs = optional(
  integer("Units at once. Default: one per processor.", { minimum: 1, short: "j" }),
);
export const noCache = flag("Run cached units too.");
export const to = several(text("Only these steps and what they need.", { placeholder: "STEP" }));

export const unitParam = text("A unit or a step.", { placeholder: "UNIT" });
export const runParam = optionalText("An id, its prefix, latest (default) or previous.", "RUN");
export const pairParams = {
  runA: optionalText("The older run. Default: previous.", "RUN_A"),
  runB: optionalText("The newer run. Default: latest.", "RUN_B"),
};
