import { countUnits, type UnitRecord } from "../records/records.ts";
import type { Run } from "../records/runs.ts";
import { describeFailure } from "./failure_text.ts";

/** A JUnit report: a suite for each run, and a test for each unit. */
export function junitReport(runs: readonly Run[]): string {
  const suites = runs.flatMap(({ record, units }) => {
    const name = record.case ?? "pipeline";
    const facts = { name, ...totals(units), time: seconds(record.durationMs ?? 0) };
    return [
      `  <testsuite${attributes({ ...facts, timestamp: record.startedAt.slice(0, 19) })}>`,
      ...units.map((unit) => `    ${testCase(unit, name)}`),
      "  </testsuite>",
    ];
  });
  const { tests, failures, errors } = totals(runs.flatMap(({ units }) => units));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: "stepwell", tests, failures, errors })}>`,
    ...suites,
    "</testsuites>\n",
  ].join("\n");
}

function testCase(unit: UnitRecord, classname: string): string {
  const start = `<testcase${
    attributes({ classname, name: unit.name, time: seconds(unit.durationMs) })
  }`;
  if (!unit.reason) return `${start}/>`;
  const { code, message } = unit.reason;
  const details = escapeXml(describeFailure(unit).join("\n"));
  return unit.status === "skipped"
    ? `${start}><skipped${attributes({ message })}/></testcase>`
    : `${start}><failure${attributes({ type: code, message })}>${details}</failure></testcase>`;
}

function totals(
  units: readonly UnitRecord[],
): Record<"tests" | "failures" | "errors" | "skipped", number> {
  const { failed, skipped } = countUnits(units);
  return { tests: units.length, failures: failed, errors: 0, skipped };
}

function seconds(ms: number): string {
  return (ms / 1000).toFixed(3);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values).map(([key, value]) => ` ${key}="${escapeXml(String(value))}"`).join(
    "",
  );
}

/** XML cannot hold most control characters at all, not even as references. */
function escapeXml(text: string): string {
  return text.replace(/[^\t\n\r -\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, "\uFFFD")
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
