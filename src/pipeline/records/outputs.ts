import { StepwellError } from "../../base/error.ts";
import type { Blobs } from "./blobs.ts";
import { type Run, selectUnits } from "./runs.ts";

/** A unit's output, or the list of them for a step with `each`, in which `null` stands for none. */
export function outputOf(run: Run, name: string, blobs: Blobs): unknown {
  const { units, isList } = selectUnits(run, name);
  if (isList) return units.map(({ output }) => output ? blobs.value(output) : null);
  const { output, reason } = units[0]!;
  if (output) return blobs.value(output);
  const message = `${name} has no output in run ${run.record.id}: ${reason?.message}`;
  throw new StepwellError("NO_OUTPUT", message, {
    hint: `See what happened with \`stepwell pipeline list-steps ${run.record.id}\`.`,
  });
}
