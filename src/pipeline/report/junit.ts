import { dirname } from "pathe";
import { host } from "../../host/mod.ts";
import type { UnitRecord } from "../records/records.ts";
import type { Run } from "../records/runs.ts";
import { describeFailure } from "./failure_text.ts";

interface TestSuite {
  name: string;
  startedAt?: string;
  durationMs?: number;
  tests: TestCase[];
}

export interface TestCase {
  name: string;
  durationMs?: number;
  /** Why it was skipped. */
  skipped?: string;
  failure?: { type: string; message: string; details: string[] };
}

export function writeJunit(path: string, suites: readonly TestSuite[]): void {
  host.makeFolder(dirname(path));
  host.writeFile(path, junitReport(suites));
}

export function junitReport(suites: readonly TestSuite[]): string {
  const lines = suites.flatMap(({ name, startedAt, durationMs = 0, tests }) => {
    const start = startedAt && { timestamp: startedAt.slice(0, 19) };
    const facts = { name, ...totals(tests), time: seconds(durationMs), ...start };
    return [
      `  <testsuite${attributes(facts)}>`,
      ...tests.map((test) => `    ${testCase(test, name)}`),
      "  </testsuite>",
    ];
  });
  const { tests, failures, errors } = totals(suites.flatMap(({ tests }) => tests));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: "stepwell", tests, failures, errors })}>`,
    ...lines,
    "</testsuites>\n",
  ].join("\n");
}

/** A run as a suite, with a test for each unit. */
export function suiteOf({ record, units }: Run): TestSuite {
  const { startedAt, durationMs } = record;
  return { name: record.case ?? "pipeline", startedAt, durationMs, tests: units.map(testOf) };
}

function testOf(unit: UnitRecord): TestCase {
  const { name, durationMs, status, reason } = unit;
  if (!reason || status === "skipped") return { name, durationMs, skipped: reason?.message };
  const failure = { type: reason.code, message: reason.message, details: describeFailure(unit) };
  return { name, durationMs, failure };
}

function testCase({ name, durationMs = 0, skipped, failure }: TestCase, classname: string): string {
  const start = `<testcase${attributes({ classname, name, time: seconds(durationMs) })}`;
  if (skipped) return `${start}><skipped${attributes({ message: skipped })}/></testcase>`;
  if (!failure) return `${start}/>`;
  const { details, ...facts } = failure;
  const text = escapeXml(details.join("\n"));
  return `${start}><failure${attributes(facts)}>${text}</failure></testcase>`;
}

function totals(
  tests: readonly TestCase[],
): Record<"tests" | "failures" | "errors" | "skipped", number> {
  const failures = tests.filter(({ failure }) => failure).length;
  const skipped = tests.filter(({ skipped }) => skipped).length;
  return { tests: tests.length, failures, errors: 0, skipped };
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
