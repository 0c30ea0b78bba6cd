import { formatDuration } from "../../base/words.ts";
/** The text of runs and units that several operations show. */
import { describeFailure } from "../../pipeline/report/failure_text.ts";
import type { RunReport, RunSummary, UnitSummary } from "../../pipeline/report/summaries.ts";
import type { Failure } from "../operation.ts";
import type { Style } from "../style.ts";
import { runFailure } from "./replies.ts";

export function renderStatus(status: string, style: Style): string {
  if (status === "ok" || status === "passing") return style.green(status);
  if (["failed", "failing", "unknown"].includes(status)) return style.red(status);
  return status === "cached" ? style.cyan(status) : style.yellow(status);
}

/** In the local time zone. */
export function formatTime(iso: string): string {
  const time = new Date(iso);
  const local = new Date(time.getTime() - time.getTimezoneOffset() * 60_000);
  return local.toISOString().slice(0, 19).replace("T", " ");
}

export function formatCounts(counts: Record<string, number> | undefined): string {
  return Object.entries(counts ?? {}).filter(([, count]) => count > 0)
    .map(([status, count]) => `${count} ${status}`).join(", ");
}

export function formatCommit({ commit, dirty }: RunSummary): string {
  return commit ? `${commit.slice(0, 7)}${dirty ? "+dirty" : ""}` : "";
}

/** What a step printed, made harmless to a terminal. */
export function printable(text: string): string {
  // deno-lint-ignore no-control-regex
  return text.replace(/\x1b\[[\d;?]*[A-Za-z]|\r(?=\n)/g, "").replace(/[^\P{Cc}\n\t]/gu, "\uFFFD");
}

export function indented(lines: readonly string[], width: number): string[] {
  return lines.map((line) => " ".repeat(width) + printable(line));
}

export function renderHeadline(run: RunSummary, style: Style): string {
  const facts = [
    formatCounts(run.counts),
    formatDuration(run.durationMs),
    run.case && `case ${run.case}`,
    formatCommit(run),
  ].filter(Boolean).join(" · ");
  return `${style.bold(`Run ${run.id}`)} ${renderStatus(run.status, style)}  ${style.dim(facts)}`;
}

function renderFailure(unit: UnitSummary, style: Style): string[] {
  const cause = printable(unit.reason?.message ?? "");
  return [
    `${style.red("✗")} ${style.bold(unit.name)}: ${cause}`,
    ...indented(describeFailure(unit), 4),
  ];
}

export function renderRun(run: RunReport, style: Style): string {
  const rows = run.steps.map(({ name, status, durationMs, counts }) => [
    name,
    renderStatus(status, style),
    status === "skipped" ? "" : formatDuration(durationMs),
    style.dim(formatCounts(counts)),
  ]);
  const unlisted = run.counts.failed - run.failures.length;
  const warnings = run.changedFiles
    ? [
      ...run.warnings,
      `this run proves no check: ${run.changedFiles.slice(0, 3).join(", ")} ` +
      "changed while it ran. List what steps write in .gitignore, or under `artifacts`.",
    ]
    : run.warnings;
  return [
    renderHeadline(run, style),
    style.table(rows, { indent: 2, alignRight: [2] }),
    ...run.failures.flatMap((unit) => ["", ...renderFailure(unit, style)]),
    ...unlisted > 0 ? ["", `${unlisted} more failed: stepwell pipeline list-steps ${run.id}`] : [],
    ...warnings.map((warning) => `${style.yellow("warning:")} ${printable(warning)}`),
    ...renderVerdict(runFailure(run), style),
  ].join("\n");
}

/** The closing lines of a command that failed: the cause, and the way on. */
export function renderVerdict(failure: Failure | undefined, style: Style): string[] {
  if (!failure) return [];
  return ["", `${style.red("error:")} ${printable(failure.message)}`, `  ${failure.hint}`];
}
