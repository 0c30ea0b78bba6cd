/** The report, as a terminal shows it. A job has two lines at most, so that a night fits on a screen. */
import { plural } from "../../base/words.ts";
import { needsText, plainLine } from "../needs_text.ts";
import type { Style } from "../style.ts";
import type { JobView } from "./job_view.ts";
import {
  byAttention,
  costText,
  detailsOf,
  durationText,
  gainText,
  isSuspect,
  remarksOn,
  type Report,
  stageWord,
  tallyText,
} from "./report.ts";

/** The caller may add words to the tally, and lines below it. */
export function reportText(
  report: Report,
  style: Style,
  { aside, closing }: { aside?: string; closing: readonly (string | false | undefined)[] },
): string {
  const { needsYou, jobs, usage } = report;
  const remarks = remarksOn(report).map(({ label, text }) =>
    `${(label === "error" ? style.red : style.yellow)(`${label}:`)} ${plainLine(text)}`
  );
  const tally = [style.bold(tallyText(jobs, usage)), aside].filter(Boolean).join(" · ");
  const rest = [jobTable(report, style), ...remarks, tally, ...closing].filter(Boolean).join("\n");
  return [needsText(needsYou, style), rest].filter(Boolean).join("\n\n");
}

function jobTable(report: Report, style: Style): string {
  const { news, earlier } = byAttention(report.jobs);
  if (news.length === 0) return "";
  const details = news.map((job) => {
    const { why, said, isNeed } = detailsOf(job, report);
    const quoted = said && style.dim(`“${plainLine(said)}”`);
    // "Needs you" has its title, so the agent's words can take that place.
    return { why, subject: isNeed && quoted || plainLine(job.title), below: !isNeed && quoted };
  });
  const rows = news.map((job, index) => {
    const { id, verdict = "", size, attempt, seconds, usage } = job;
    const tests = gainText(size?.tests);
    return [
      style.cyan(id),
      colourOf(job, style)(stageWord(job)),
      verdict === "proven" ? verdict : style.yellow(verdict),
      details[index]!.subject,
      gainText(size?.lines),
      tests && (size!.tests!.removed ? style.red : String)(`tests ${tests}`),
      attempt > 1 ? `${attempt} tries` : "",
      style.dim(durationText(seconds)),
      style.dim(costText(usage)),
    ];
  });
  const indent = Math.max(...news.map(({ id }) => id.length)) + 2;
  const lines = style.table(rows, { shrink: 3, alignRight: [7, 8] }).split("\n");
  return lines.flatMap((line, index) => {
    const { why = "", below } = details[index]!;
    // A cause is read whole, while an agent's words may be cut to fit.
    const second = style.table([[plainLine(why), below || ""]], { indent, shrink: 1 });
    return second ? [line, second] : line;
  }).concat(earlier > 0 ? style.dim(`and ${plural(earlier, "item")} that landed earlier`) : [])
    .join("\n");
}

function colourOf(job: JobView, style: Style): (text: string) => string {
  if (job.isOrphaned || job.stage === "blocked") return style.red;
  return job.stage === "landed" && !isSuspect(job) ? style.green : style.yellow;
}
