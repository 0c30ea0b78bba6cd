/** Why a unit failed, in plain lines for a terminal, a refusal and a JUnit report. */
import type { Change, RunRecord, TestTally, UnitRecord } from "../records/records.ts";

const MESSAGE_LINES = 12;

/** The evidence behind a unit's `reason`. */
export function describeFailure(unit: UnitRecord): string[] {
  const { assertions = [], changes = [], tests, excerpt } = unit;
  return [
    ...assertions.filter(({ passed }) => !passed).flatMap((
      { name, expr, message, values = [] },
    ) => [
      `${name === expr ? "" : `${name}: `}${expr}`,
      `  ${message}`,
      ...values.map(({ path, value }) => `  ${path} = ${JSON.stringify(value) ?? "nothing"}`),
    ]),
    ...changes.map(describeChange),
    ...tests?.failed ? failedTests(tests) : excerpt?.split("\n").map((line) => `│ ${line}`) ?? [],
  ];
}

/** `describeFailure`, and how to see the rest. */
export function detailsOf(unit: UnitRecord, runId: string): string[] {
  return [...describeFailure(unit), `The whole log: stepwell pipeline show ${unit.step} ${runId}`];
}

/** The end of a runner's output mostly lists the tests that passed. */
function failedTests({ failed, failures }: TestTally): string[] {
  return [
    ...failures.flatMap(({ name, file, message }) => [
      `✗ ${name}${file && file !== name ? ` (${file})` : ""}`,
      ...message?.split("\n").slice(0, MESSAGE_LINES).map((line) => `│ ${line}`) ?? [],
    ]),
    ...failed > failures.length ? [`✗ and ${failed - failures.length} more`] : [],
  ];
}

export function describeChange({ path, kind, before, after }: Change): string {
  if (kind === "changed") return `${path}: ${JSON.stringify(before)} → ${JSON.stringify(after)}`;
  return `${path}: ${kind} ${JSON.stringify(kind === "added" ? after : before)}`;
}

/** The command that runs a unit again, and all after it. */
export function resumeCommand(record: RunRecord, unit: UnitRecord): string {
  // Brackets are a pattern to a shell. Double quotes serve in sh, cmd and PowerShell alike.
  const from = unit.index === undefined ? unit.name : `"${unit.name}"`;
  return `stepwell pipeline run --from ${from}${record.case ? ` --case ${record.case}` : ""}`;
}
