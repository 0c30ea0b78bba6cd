/** Runs and units as the operations report them. */
import { jsonCost } from "../../base/tokens.ts";
import { countUnits, type RunRecord, type UnitRecord } from "../../pipeline/records/records.ts";
import { firstFailure, type Run } from "../../pipeline/records/runs.ts";
import { resumeCommand } from "../../pipeline/report/failure_text.ts";
import type { Context, Failure } from "../operation.ts";

const LISTED_FAILURES = 5;
export const INTERRUPTED_EXIT_CODE = 130;

export type RunSummary = Omit<
  RunRecord,
  "version" | "steps" | "input" | "tree" | "ownInput"
>;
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

export function runSummary(record: RunRecord): RunSummary {
  const { id, startedAt, status, durationMs, case: name, from, compared } = record;
  const { commit, dirty, changedFiles, counts, warnings } = record;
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

export function runFailure(
  { id, status, failures, resume, ...run }: RunReport,
): Failure | undefined {
  if (!resume) return undefined;
  if (status === "interrupted") {
    return {
      code: "INTERRUPTED",
      message: `run ${id} was interrupted`,
      hint: `Resume with \`${resume.command}\`.`,
      exitCode: INTERRUPTED_EXIT_CODE,
    };
  }
  const place = run.case ? ` in case ${run.case}` : "";
  const reason = failures[0]?.reason;
  const accept = reason?.code === "SNAPSHOT"
    ? ` If the new output is right, run the case and save it: \`stepwell pipeline run --case ${run.case}\`, ` +
      `then \`stepwell pipeline save-case ${run.case}\`.`
    : "";
  return {
    code: "UNIT_FAILED",
    message: `${resume.from} failed${place}: ${reason?.message}`,
    hint: `Mend the cause, then resume with \`${resume.command}\`.${accept}`,
  };
}

/** How many tokens one value may take in a reply, which a tool sends twice and indented. */
export function valueLimit({ replyLimit }: Context): number {
  return replyLimit === undefined ? Infinity : replyLimit / 4;
}

/** The first elements of a list that fit into a reply. */
export function fitting<T>(list: readonly T[], context: Context): T[] {
  let room = valueLimit(context) * 2;
  if (room === Infinity) return [...list];
  return list.filter((element, index) => (room -= jsonCost(element)) > 0 || index === 0);
}

/** Where the next page starts, if there is one. */
export function nextOffset(end: number, total: number): number | undefined {
  return end < total ? end : undefined;
}
