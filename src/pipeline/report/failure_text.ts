/** Why a unit failed, in plain lines for a terminal, a refusal and a JUnit report. */
import type { Change, RunRecord, UnitRecord } from "../records/records.ts";

/** The evidence behind a unit's `reason`. */
export function describeFailure({ assertions = [], changes = [], excerpt }: UnitRecord): string[] {
  return [
    ...assertions.filter(({ passed }) => !passed).flatMap((
      { name, expr, message, values = [] },
    ) => [
      `${name === expr ? "" : `${name}: `}${expr}`,
      `  ${message}`,
      ...values.map(({ path, value }) => `  ${path} = ${JSON.stringify(value) ?? "nothing"}`),
    ]),
    ...changes.map(describeChange),
    ...excerpt?.split("\n").map((line) => `│ ${line}`) ?? [],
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
