import { indented, printable, renderStatus } from "../pipeline/rendering.ts";
import type { Style } from "../style.ts";
import { adviceOf, verdictOf, type VerifiedItem, type VerifyResult } from "./result.ts";

export function renderVerification(result: VerifyResult, style: Style): string {
  const { ok, items, failures, findings, warnings, junit } = result;
  const parts = [
    ...failures.filter(({ details }) => details.length > 0).map(({ step, message, details }) => [
      `The check ${style.bold(step)} ${oneLine(message)}`,
      ...indented(details, 2),
    ]),
    items.flatMap((item) => renderItem(item, style)),
    findings.map(({ file, line, code, message }) =>
      `${style.bold(`${style.path(file)}:${line}`)}: ${style.red(code)}: ${oneLine(message)}`
    ),
    warnings.map((warning) => `${style.yellow("warning:")} ${oneLine(warning)}`),
    [
      `${ok ? style.green("✓") : style.red("✗")} ${verdictOf(result)}`,
      ...adviceOf(result).map((advice) => `  ${advice}`),
      ...junit ? [style.dim(`  The JUnit report is in ${style.path(junit)}.`)] : [],
    ],
  ];
  const text = parts.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  // GitHub's runner obeys `##[name]` anywhere in a line, and `::name` at its start.
  return text.join("\n\n").replaceAll("##[", "## [").replace(/^(\s*)::/gm, "$1│ ::");
}

function renderItem(
  { id, title, outcome, checks, basis, problems }: VerifiedItem,
  style: Style,
): string[] {
  const names = checks.length > 0 ? style.dim(`  ${oneLine(checks.join(", "))}`) : "";
  return [
    `${style.bold(oneLine(id))} ${renderStatus(outcome, style)}  ${oneLine(title)}${names}`,
    ...outcome === "proven" ? [style.dim(`  ${oneLine(basis!)}`)] : [],
    ...problems.map(({ message, allowed }) =>
      `  ${allowed ? style.yellow("allowed:") : style.red("✗")} ${oneLine(message)}`
    ),
  ];
}

function oneLine(text: string): string {
  return printable(text).replaceAll("\n", " ");
}
