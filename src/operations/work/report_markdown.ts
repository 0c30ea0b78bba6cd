/** The report, for a pull request or a chat. */
import { inertLine } from "../../landing/commit_message.ts";
import type { Need } from "../../runner/attention/need.ts";
import { NEED_LABELS } from "../needs_text.ts";
import {
  byAttention,
  costText,
  detailsOf,
  gainText,
  remarksOn,
  type Report,
  stageWord,
  tallyText,
} from "./report.ts";

const COLUMNS = ["Item", "Ending", "Verdict", "Lines", "Tests", "Attempts", "Cost", "Remarks"];
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

export function reportMarkdown(report: Report): string {
  const { needsYou, jobs, usage } = report;
  const rows = byAttention(jobs).news.map((job) => {
    const { why = job.basis, said } = detailsOf(job, report);
    return [
      `**${job.id}** ${asMarkdown(job.title)}`,
      stageWord(job),
      job.verdict ?? "",
      gainText(job.size?.lines),
      gainText(job.size?.tests),
      String(job.attempt),
      costText(job.usage),
      [why && asMarkdown(why), said && `“${asMarkdown(said)}”`].filter(Boolean).join("<br>"),
    ];
  });
  const table = [COLUMNS, COLUMNS.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`);
  return [
    jobs.length > 0 ? `**${tallyText(jobs, usage)}**` : "No agent has worked here yet.",
    needsYou.length > 0 && `### Needs you\n\n${needsYou.map(needMarkdown).join("\n")}`,
    rows.length > 0 && `### Items\n\n${table.join("\n")}`,
    remarksOn(report).map(({ label, text }) => `- **${label}:** ${asMarkdown(text)}`).join("\n"),
  ].filter(Boolean).join("\n\n");
}

export function needMarkdown({ kind, id, title = "", reason, command }: Need): string {
  const subject = id ? `${id} ${asMarkdown(title)} · ` : "";
  return `- **${NEED_LABELS[kind]}:** ${subject}${asMarkdown(reason)} · \`${command}\``;
}

/** One line that shows as it is, and mentions nobody. It closes nothing if it ends up in a commit. */
export function asMarkdown(text: string): string {
  return inertLine(text).replace(/[\\`*_[\]|~$]/g, "\\$&")
    .replace(/[&<>]/g, (character) => ENTITIES[character]!).replaceAll("@", "@\u200B");
}
