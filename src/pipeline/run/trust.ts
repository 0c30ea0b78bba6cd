/** Which earlier results a proof may rest on, and what a finished run proves. */
import { type Case, caseNames, loadCase } from "../definition/cases.ts";
import type { PipelineStep } from "../definition/definition.ts";
import { parseUnitName, withNeeds } from "../definition/graph.ts";
import {
  type ProofGap,
  ranNoTest,
  type RunRecord,
  type StepRecord,
  type UnitRecord,
} from "../records/records.ts";
import { runWithId } from "../records/runs.ts";
import type { Premises } from "./premises.ts";

/** A result that stands in for a unit's command. */
type Earlier = Pick<UnitRecord, "step" | "ranIn" | "reused">;

/** Judges earlier results for a run of these steps on the tree with this fingerprint. */
export class Trust {
  private readonly runs = new Map<string | undefined, RunRecord | undefined>();

  constructor(
    private readonly root: string,
    private readonly steps: readonly PipelineStep[],
    private readonly present: { tree: string; premises?: Premises },
  ) {}

  /** Whether `check` may take it in place of running the unit. */
  mayServe(result: Earlier, { isAsked }: { isAsked: boolean }): boolean {
    const isNeeded = this.steps.some(({ needs }) => needs.includes(result.step));
    return (!isAsked || this.provesItself(result)) && (!isNeeded || this.carriesOthers(result));
  }

  /** Notes for each step of a finished run whether it proves, or else why not. */
  judge(record: RunRecord, units: readonly UnitRecord[], own: Case | undefined): void {
    const unchecked = record.compared ? [] : [...own?.snapshot.keys() ?? []];
    const snapshotted = new Set(unchecked.map((unit) => parseUnitName(unit).step));
    const unreliable = new Set<string>();
    for (const step of record.steps) {
      const results = units.filter((unit) => unit.step === step.name);
      const earlier = results.filter(({ status }) => status === "cached");
      step.doubtful = step.needs.some((need) => unreliable.has(need)) || undefined;
      if (step.doubtful || !earlier.every((unit) => this.carriesOthers(unit))) {
        unreliable.add(step.name);
      }
      const gaps: Record<ProofGap, unknown> = {
        "changed-tree": !record.tree,
        "other-input": !own,
        "earlier-result": step.doubtful || !earlier.every((unit) => this.provesItself(unit)),
        "snapshot": withNeeds(record.steps, [step.name]).some(({ name }) => snapshotted.has(name)),
        "no-unit": results.length === 0,
        "no-test": ranNoTest(results),
      };
      const gap = (Object.keys(gaps) as ProofGap[]).find((key) => gaps[key]);
      step.gap = step.status === "ok" ? gap : undefined;
      step.proves = step.status === "ok" && !gap;
    }
  }

  /** It was made on this very tree and these premises, after all that it needs. */
  private provesItself({ step, ranIn }: Earlier): boolean {
    if (!this.runs.has(ranIn)) this.runs.set(ranIn, runWithId(this.root, ranIn)?.record);
    const run = this.runs.get(ranIn);
    const isSound = ({ name, doubtful }: StepRecord) => name === step && !doubtful;
    const { tree, premises } = this.present;
    return run?.tree === tree && run.steps.some(isSound) && !premises?.changedSince(run, step);
  }

  /**
   * Later steps may read what a step leaves behind, such as an ignored `dist/`. That can stem from
   * another tree even when the step's output is from this one, so only a pure step can be spared.
   */
  private carriesOthers(result: Earlier): boolean {
    const { pure } = this.steps.find(({ name }) => name === result.step)!;
    return pure && (!result.reused || this.provesItself(result));
  }
}

/** The case that `check` would run with this input. Without cases, it runs once with `{}`. */
export function ownCase(
  root: string,
  { input, case: name }: { input: string; case?: string },
): Case | undefined {
  const names = caseNames(root);
  if (name === undefined) {
    const isEmpty = names.length === 0 && /^\{\s*\}$/.test(input);
    return isEmpty ? { name: "", input, snapshot: new Map() } : undefined;
  }
  const own = names.includes(name) ? loadCase(root, name) : undefined;
  return own?.input === input ? own : undefined;
}
