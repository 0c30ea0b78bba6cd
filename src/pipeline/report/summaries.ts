/** Runs and units as callers see them, without the hashes by which they are stored. */
import { countUnits, type RunRecord, type UnitRecord } from "../records/records.ts";
import { firstFailure, type Run } from "../records/runs.ts";
import { resumeCommand } from "./failure_text.ts";

const LISTED_FAILURES = 5;

export type RunSummary = Omit<RunRecord, "version" | "steps" | "input" | "ownInput" | "tree">;
export type UnitSummary = Omit<UnitRecord, "stdin" | "output" | "log">;

export interface StepSummary {
  name: string;
  needs: string[];
  status: "ok" | "failed" | "skipped" | "cached" | "pending";
  /** It counts as a passing `Check` for as long as no file changes. */
  proves: boolean;
  /** Only for a step with `each`. */
  counts?: RunRecord["counts"];
  /** From the start of its first unit to the end of its last. */
  durationMs: number;
}

export interface RunReport extends RunSummary {
  steps: StepSummary[];
  /** The first units that failed. */
  failures: UnitSummary[];
  /** The first unit that did not pass, and the command that goes on from there. */
  resume?: { from: string; command: string };
}

/** It names the keys to keep, since a run of another release may have further ones. */
export function runSummary(record: RunRecord): RunSummary {
  const { id, startedAt, case: name, from, commit, dirty } = record;
  const { status, durationMs, compared, changedFiles, counts, warnings } = record;
  const outcome = { status, durationMs, compared, changedFiles, counts, warnings };
  return { id, startedAt, case: name, from, commit, dirty, ...outcome };
}

export function unitSummary(unit: UnitRecord): UnitSummary {
  const { stdin: _stdin, output: _output, log: _log, ...summary } = unit;
  return summary;
}

export function stepSummaries({ record, units }: Run): StepSummary[] {
  return record.steps.map(
    ({ name, needs, each, status, proves = false }): StepSummary => {
      const own = units.filter(({ step }) => step === name);
      const counts = countUnits(own);
      const start = own.reduce((first, unit) => Math.min(first, unit.startMs), Infinity);
      const end = own.reduce((last, unit) => Math.max(last, unit.startMs + unit.durationMs), 0);
      const isCached = status === "ok" && counts.cached > 0 && counts.ok === 0;
      return {
        name,
        needs,
        status: isCached ? "cached" : status ?? "pending",
        proves,
        counts: each && own[0]?.name !== name ? counts : undefined,
        durationMs: Math.max(0, end - start),
      };
    },
  );
}

export function runReport(run: Run): RunReport {
  const first = firstFailure(run.units);
  const failed = run.units.filter(({ status }) => status === "failed");
  return {
    ...runSummary(run.record),
    steps: stepSummaries(run),
    failures: failed.slice(0, LISTED_FAILURES).map(unitSummary),
    resume: first && { from: first.name, command: resumeCommand(run.record, first) },
  };
}
