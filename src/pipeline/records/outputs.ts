/** Finds the units of a run by name, and reads their outputs. */
import { quote, StepwellError } from "../../base/error.ts";
import type { Blobs } from "./blobs.ts";
import type { UnitRecord } from "./records.ts";
import type { Run } from "./runs.ts";

/** A unit, or all units of a step with `each`. */
interface Selection {
  units: UnitRecord[];
  /** The output is the list of the units' outputs. */
  isList: boolean;
  ignore: string[];
}

export function findUnits({ record, units }: Run, name: string): Selection | undefined {
  const unit = units.find((candidate) => candidate.name === name);
  const step = record.steps.find((candidate) => candidate.name === (unit?.step ?? name));
  if (!step || (!unit && !step.each)) return undefined;
  const chosen = unit ? [unit] : units.filter((candidate) => candidate.step === name);
  return { units: chosen, isList: !unit, ignore: step.ignore };
}

export function selectUnits(run: Run, name: string): Selection {
  const selection = findUnits(run, name);
  if (selection) return selection;
  const names = run.record.steps.map((step) => {
    const last = run.units.findLast((unit) => unit.step === step.name)?.index;
    if (last === undefined) return step.name;
    return `${step.name}[0]${last > 0 ? ` to ${step.name}[${last}]` : ""}`;
  });
  throw new StepwellError("UNKNOWN_UNIT", `run ${run.record.id} has no unit ${quote(name)}`, {
    hint: `Its units are: ${names.join(", ")}.`,
  });
}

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
