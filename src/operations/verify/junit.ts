import type { Run } from "../../pipeline/records/runs.ts";
import { junitReport, suiteOf, type TestCase } from "../../pipeline/report/junit.ts";
import type { VerifiedItem, VerifyResult } from "./result.ts";

/** A test for the plan and one for each item, and then the units that ran. */
export function verificationReport(
  { items, findings }: VerifyResult,
  runs: readonly Run[],
): string {
  const details = findings.map(({ file, line, message }) => `${file}:${line}: ${message}`);
  const failure = findings[0] && { type: findings[0].code, message: findings[0].message, details };
  const tests = [{ name: "The plan is valid", failure }, ...items.map(testOf)];
  return junitReport([{ name: "verify", tests }, ...runs.map(suiteOf)]);
}

function testOf({ id, title, outcome, problems }: VerifiedItem): TestCase {
  const name = `${id} ${title}`;
  const details = problems.map(({ message }) => message);
  const first = problems.find(({ allowed }) => !allowed);
  if (first) return { name, failure: { type: first.code, message: first.message, details } };
  if (outcome !== "allowed" && outcome !== "unchecked") return { name };
  return {
    name,
    skipped: outcome === "allowed" ? `allowed: ${details.join("; ")}` : "it has no check",
  };
}
