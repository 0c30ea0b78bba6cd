import { phaseLabel } from "../../plan/progress/phase.ts";
import type { PhaseProgress } from "../../plan/query/overview.ts";
import { headline, position } from "../flow/flow_position.ts";
import { plural, type Style } from "../style.ts";
import type { StatusResult } from "./status_result.ts";

const PHASE_ICONS: Record<PhaseProgress["state"], string> = {
  done: "✅",
  running: "🔄",
  paused: "⬜",
  planned: "⬜",
};

export function renderStatus(result: StatusResult, style: Style): string {
  const [first] = result.warnings;
  const flow = flowLines(result, style);
  if (first?.code === "PROJECT_NOT_INITIALIZED") {
    return first.message + (flow.length > 0 ? `\n\n${style.dim("Flow")}  ${flow.join(" · ")}` : "");
  }

  const { doneQuote, nextStep, claims = [], unverified } = result;
  const bars = [
    ...result.phases.map((phase) => {
      const label = phaseLabel(phase);
      return [
        `${PHASE_ICONS[phase.state]} ${phase.state === "running" ? style.bold(label) : label}`,
        style.bar(phase.done, phase.total),
        `${phase.done}/${phase.total}`,
      ];
    }),
    [
      "   All steps",
      style.bar(doneQuote.done, doneQuote.total),
      `${doneQuote.done}/${doneQuote.total}`,
      `${doneQuote.percent}%`,
    ],
  ];
  const facts = (label: string, lines: string[]) =>
    lines.map((line, index) => [style.dim(index === 0 ? label : ""), line]);
  const step = ({ step, name }: { step: string; name: string }) => `${style.cyan(step)} ${name}`;
  return [
    style.table(bars, { alignRight: [2], shrink: 0 }),
    style.table([
      ...facts("Running", result.runningSteps.map(step)),
      ...facts("Next", nextStep ? [step(nextStep)] : []),
      ...facts(
        "Claimed",
        claims.map(({ id, title, assignee, worktree, ageMinutes }) =>
          `${style.cyan(id)} ${title} ${
            style.dim(
              `· ${assignee}${worktree ? ` in ${style.path(worktree)}` : ""}${age(ageMinutes)}`,
            )
          }`
        ),
      ),
      ...facts("Flow", flow),
      ...facts("Backlog", [backlogLine(result, style)]),
      ...facts("Proof", unverified ? [style.yellow(`${unverified} finished unverified`)] : []),
      ...facts("Health", [healthLine(result, style)]),
    ], { shrink: 1 }),
  ].join("\n\n");
}

function flowLines({ flow }: StatusResult, style: Style): string[] {
  if (!flow) return [];
  if ("error" in flow) {
    return [`${style.red("unreadable")} ${style.dim("· see stepwell flow status")}`];
  }
  return [headline(flow, style), style.dim(position(flow))];
}

function backlogLine({ openTotal, openByPriority }: StatusResult, style: Style): string {
  const counts = Object.entries(openByPriority).filter(([, count]) => count > 0)
    .map(([priority, count]) => `${priority} ${count}`);
  return [style.bold(`${openTotal} open`), ...counts].join("   ");
}

function healthLine({ warnings, findingCount, omitted }: StatusResult, style: Style): string {
  const warningCount = warnings.length + (omitted?.warnings ?? 0) - findingCount;
  const parts = [
    findingCount > 0 ? style.red(plural(findingCount, "finding")) : style.green("valid"),
    ...warningCount > 0 ? [style.yellow(plural(warningCount, "warning"))] : [],
  ];
  return parts.join(", ") + (warnings.length > 0 ? style.dim(" · see stepwell validate") : "");
}

function age(minutes: number | undefined): string {
  if (minutes === undefined) return "";
  if (minutes < 120) return `, ${minutes} min`;
  return minutes < 48 * 60
    ? `, ${Math.floor(minutes / 60)} h`
    : `, ${Math.floor(minutes / 1440)} d`;
}
