/** What `verify` tells GitHub Actions: annotations, and a summary on the job's page. */
import { appendFileSync } from "node:fs";
import { join, relative } from "pathe";
import { findRepository } from "../../git/repository.ts";
import { absolutePath, host } from "../../host/mod.ts";
import { fenceFor } from "../../markdown/escape.ts";
import { type Annotation, annotationLine } from "../annotation.ts";
import type { Context } from "../operation.ts";
import { printable } from "../pipeline/rendering.ts";
import { adviceOf, verdictOf, type VerifiedItem, type VerifyResult } from "./result.ts";

const MARKS = {
  proven: "✅",
  passed: "☑️",
  altered: "⚠️",
  failed: "❌",
  allowed: "⚠️",
  unchecked: "➖",
};
/** GitHub drops a summary of more than 1 MiB. */
const SUMMARY = { entries: 100, characters: 300 };

export function reportToGitHub(result: VerifyResult, context: Context): void {
  for (const annotation of annotationsOf(result)) {
    const file = annotation.file && repositoryPath(annotation.file, context);
    // The runner reads both streams, and with --json stdout holds the result alone.
    const message = annotationLine({ ...annotation, file });
    context.report?.({ message, isOutput: context.rendersText });
  }
  const summary = host.env("GITHUB_STEP_SUMMARY");
  if (summary) appendFileSync(summary, jobSummary(result));
}

function annotationsOf({ items, findings, warnings }: VerifyResult): Annotation[] {
  return [
    ...items.flatMap(({ id, title, file, line = 1, problems }) =>
      problems.map(({ code, message, allowed }): Annotation => ({
        level: allowed ? "warning" : "error",
        title: code,
        message: printable(`${id} (${title}): ${message}`),
        file,
        line,
      }))
    ),
    ...findings.map(({ code, message, file, line }): Annotation => (
      { level: "error", title: code, message: printable(message), file, line }
    )),
    ...warnings.map((message): Annotation => (
      { level: "warning", title: "stepwell verify", message: printable(message) }
    )),
  ];
}

function jobSummary(result: VerifyResult): string {
  const { ok, items, failures, findings, warnings } = result;
  const failedFirst = items.toSorted((a, b) => b.problems.length - a.problems.length);
  const parts = [
    `### ${ok ? MARKS.proven : MARKS.failed} ${verdictOf(result)}`,
    listOf([
      ...findings.map(({ code, message }) => `- ${MARKS.failed} ${code}: ${asText(message)}`),
      ...failedFirst.map(itemEntry),
      ...warnings.map((warning) => `- ${MARKS.allowed} ${asText(warning)}`),
    ]),
    ...adviceOf(result),
    ...failures.filter(({ details }) => details.length > 0).slice(0, SUMMARY.entries).map((
      { step, details },
    ) => `The check ${asText(step)} gave:\n\n${fenced(details.join("\n"))}`),
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

function itemEntry({ id, title, outcome, checks, basis, problems }: VerifiedItem): string {
  const by = basis && problems.length === 0
    ? ` by ${checks.map(asText).join(", ")} (${asText(basis)})`
    : "";
  return [
    `- ${MARKS[outcome]} ${asText(`${id} ${title}`)}: ${outcome}${by}`,
    ...problems.map(({ message, allowed }) =>
      `  - ${allowed ? "Allowed: " : ""}${asText(message)}`
    ),
  ].join("\n");
}

function listOf(entries: readonly string[]): string {
  const others = entries.length - SUMMARY.entries;
  const rest = others > 0 ? [`- … and ${others} more, which the log names`] : [];
  return [...entries.slice(0, SUMMARY.entries), ...rest].join("\n");
}

/** A code span, since only there does GitHub leave links, mentions and emoji codes alone too. */
function asText(text: string): string {
  const line = printable(text.slice(0, SUMMARY.characters)).replace(/\s/g, " ");
  const fence = fenceFor(line, 1);
  return /^[` ]|[` ]$/.test(line) ? `${fence} ${line} ${fence}` : fence + line + fence;
}

function fenced(text: string): string {
  const shown = printable(text.slice(-10 * SUMMARY.characters));
  return `${fenceFor(shown, 3)}text\n${shown}\n${fenceFor(shown, 3)}`;
}

/** Gives nothing for a file that lies apart from the code, and so is no part of the pull request. */
function repositoryPath(shown: string, { cwd, planRoot }: Context): string | undefined {
  const repository = findRepository(planRoot);
  return repository && join(repository.prefix, relative(planRoot, absolutePath(shown, cwd)));
}
