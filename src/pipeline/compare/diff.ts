/** What changed between two runs. */
import { unlessRefused } from "../../base/error.ts";
import { findPipeline, type PipelineStep } from "../definition/definition.ts";
import { Blobs } from "../records/blobs.ts";
import { findUnits, selectUnits } from "../records/outputs.ts";
import { hasPassed, type UnitRecord } from "../records/records.ts";
import { loadRun, type Run } from "../records/runs.ts";
import { withoutPaths } from "../values/json.ts";
import { compareOutputs, type Comparison } from "./compare.ts";

const LISTED_PATHS = 5;

export interface UnitDiff {
  name: string;
  /** A unit is `changed` if its output or its outcome differs. Ok and cached are one outcome. */
  change: "added" | "removed" | "changed" | "same";
  before?: Pick<UnitRecord, "status" | "durationMs">;
  after?: Pick<UnitRecord, "status" | "durationMs">;
  /** The first paths at which the outputs differ. */
  paths?: string[];
  changedPaths?: number;
}

export class RunPair {
  readonly before: Run;
  readonly after: Run;
  private readonly blobs: Blobs;
  /** Today's `ignore` paths come before the recorded ones, since one adds them on seeing a diff. */
  private readonly steps: Pick<PipelineStep, "name" | "ignore">[];

  constructor(root: string, before = "previous", after = "latest") {
    this.before = loadRun(root, before);
    this.after = loadRun(root, after);
    this.blobs = new Blobs(root);
    // Stored runs can be compared while the definition is being edited.
    const defined = unlessRefused(() => findPipeline(root)?.steps ?? [], []);
    this.steps = [...defined, ...this.after.record.steps];
  }

  /** Every unit of either run. */
  compareUnits(): UnitDiff[] {
    const byName = ({ units }: Run) => new Map(units.map((unit) => [unit.name, unit]));
    const [older, newer] = [byName(this.before), byName(this.after)];
    const order = [...this.after.record.steps, ...this.before.record.steps].map(({ name }) => name);
    const all = [...new Map([...newer, ...older]).values()].sort((a, b) =>
      order.indexOf(a.step) - order.indexOf(b.step) || (a.index ?? -1) - (b.index ?? -1)
    );
    return all.map(({ name }) => {
      const [a, b] = [older.get(name), newer.get(name)];
      const sides = { before: a && sideOf(a), after: b && sideOf(b) };
      if (!a || !b) return { name, change: a ? "removed" : "added", ...sides };
      const { changes, total } = a.output === b.output
        ? { changes: [], total: 0 }
        : compareOutputs(this.outputOf(a), this.outputOf(b), LISTED_PATHS);
      const isSame = total === 0 && (a.status === b.status || (hasPassed(a) && hasPassed(b)));
      const paths = total > 0 && { paths: changes.map(({ path }) => path), changedPaths: total };
      return { name, change: isSame ? "same" : "changed", ...sides, ...paths };
    });
  }

  /** The output of a unit or a step, which at least one of the runs must have. */
  compareOutput(name: string, limit: number): Comparison {
    const before = findUnits(this.before, name);
    const after = before ? findUnits(this.after, name) : selectUnits(this.after, name);
    const [a, b] = [before, after].map((selection) => {
      const outputs = selection?.units.map((unit) => this.outputOf(unit));
      return selection?.isList ? outputs : outputs?.[0];
    });
    return compareOutputs(a, b, limit);
  }

  private outputOf({ step, output }: UnitRecord): unknown {
    const ignore = this.steps.find(({ name }) => name === step)?.ignore ?? [];
    return output && withoutPaths(this.blobs.value(output), ignore);
  }
}

function sideOf({ status, durationMs }: UnitRecord): UnitDiff["before"] {
  return { status, durationMs };
}
