/** What changed between two runs. */
import type { Pipeline } from "../definition/definition.ts";
import type { Blobs } from "../records/blobs.ts";
import { hasPassed, type UnitRecord } from "../records/records.ts";
import type { Run } from "../records/runs.ts";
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

export interface DiffSources {
  blobs: Blobs;
  /** Its `ignore` paths come before those that were recorded: one adds them on seeing a diff. */
  pipeline: Pipeline | undefined;
}

export function diffRuns(before: Run, after: Run, sources: DiffSources): UnitDiff[] {
  const [older, newer] = [before, after].map(({ units }) =>
    new Map(units.map((unit) => [unit.name, unit]))
  ) as [Map<string, UnitRecord>, Map<string, UnitRecord>];
  const order = [...after.record.steps, ...before.record.steps].map(({ name }) => name);
  const all = [...new Map([...newer, ...older]).values()].sort((a, b) =>
    order.indexOf(a.step) - order.indexOf(b.step) || (a.index ?? -1) - (b.index ?? -1)
  );
  return all.map(({ name, step }) => {
    const [a, b] = [older.get(name), newer.get(name)];
    const sides = { before: a && sideOf(a), after: b && sideOf(b) };
    if (!a || !b) return { name, change: a ? "removed" : "added", ...sides };
    const ignore = ignoredPaths(step, after, sources.pipeline);
    const { changes, total } = compareUnits(a, b, { ...sources, ignore });
    const isSame = total === 0 && (a.status === b.status || (hasPassed(a) && hasPassed(b)));
    const paths = total > 0 && { paths: changes.map(({ path }) => path), changedPaths: total };
    return { name, change: isSame ? "same" : "changed", ...sides, ...paths };
  });
}

export function ignoredPaths(step: string, run: Run, pipeline: Pipeline | undefined): string[] {
  const steps = [...pipeline?.steps ?? [], ...run.record.steps];
  return steps.find(({ name }) => name === step)?.ignore ?? [];
}

function compareUnits(
  a: UnitRecord,
  b: UnitRecord,
  { blobs, ignore }: { blobs: Blobs; ignore: string[] },
): Comparison {
  if (a.output === b.output) return { changes: [], total: 0 };
  const [before, after] = [a, b].map(({ output }) => output && blobs.value(output));
  return compareOutputs(before, after, { ignore, limit: LISTED_PATHS });
}

function sideOf({ status, durationMs }: UnitRecord): UnitDiff["before"] {
  return { status, durationMs };
}
