import { cut } from "../../base/cut.ts";
import { phaseLabel } from "../../plan/progress/phase.ts";
import type { PhaseProgress } from "../../plan/query/overview.ts";
import type { StuckItem } from "../../plan/query/stuck.ts";
import type { Claim } from "../../project/activity/live_claims.ts";
import { holderText } from "../activity/claim_text.ts";
import { headline, position } from "../flow/flow_position.ts";
import { plural, type Style } from "../style.ts";
import type { StatusResult } from "./status_result.ts";

const PHASE_ICONS: Record<PhaseProgress["state"], string> = {
  done: "✅",
  running: "🔄",
  paused: "⬜",
  planned: "⬜",
};

const TITLE_LENGTH = 40;
const STALE_HINT = "No sign of life for a day; stepwell release --stale frees them.";

export function renderStatus(result: StatusResult, style: Style): string {
  const [first] = result.warnings;
  const flow = flowLines(result, style);
  if (first?.code === "PROJECT_NOT_INITIALIZED") {
    return first.message + (flow.length > 0 ? `\n\n${style.dim("Flow")}  ${flow.join(" · ")}` : "");
  }

  const { doneQuote, nextStep, claims = [], blocked = [], toFinish = [], unverified } = result;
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
  // The remark matters more than the end of a long title, and a narrow terminal cuts from the right.
  const itemLine = ({ id, title }: StuckItem, remark: string) =>
    `${style.cyan(id)} ${cut(title, TITLE_LENGTH)} ${
      style.dim(`· ${remark.replace(/\s+/g, " ")}`)
    }`;
  const claimLine = (claim: Claim) => itemLine(claim, holderText(claim, style));
  const stale = claims.filter(({ stale }) => stale);
  // A new plan has one step, which `init` has ticked.
  const hasSteps = result.phases.length > 0 || doneQuote.done < doneQuote.total ||
    doneQuote.total > 1;
  return [
    ...hasSteps ? [style.table(bars, { alignRight: [2], shrink: 0 })] : [],
    style.table([
      ...facts("Running", result.runningSteps.map(step)),
      ...facts("Next", nextStep ? [step(nextStep)] : []),
      ...facts("Claimed", claims.filter(({ stale }) => !stale).map(claimLine)),
      ...facts(
        "Stale",
        stale.length > 0 ? [...stale.map(claimLine), style.yellow(STALE_HINT)] : [],
      ),
      ...facts("Blocked", blocked.map((item) => itemLine(item, item.reason ?? "no note says why"))),
      ...facts(
        "Finish",
        toFinish.map((item) => itemLine(item, `its steps are done: stepwell done ${item.id}`)),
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

function backlogLine({ openTotal, openByPriority, warnings }: StatusResult, style: Style): string {
  const counts = Object.entries(openByPriority).filter(([, count]) => count > 0)
    .map(([priority, count]) => `${priority} ${count}`);
  const unread = warnings.filter(({ code }) => code === "TASKS_UNREAD").map(({ message }) =>
    style.yellow(message)
  );
  return [style.bold(`${openTotal} open`), ...counts, ...unread].join("   ");
}

function healthLine({ warnings, findingCount, omitted }: StatusResult, style: Style): string {
  const warningCount = warnings.length + (omitted?.warnings ?? 0) - findingCount;
  const parts = [
    findingCount > 0 ? style.red(plural(findingCount, "finding")) : style.green("valid"),
    ...warningCount > 0 ? [style.yellow(plural(warningCount, "warning"))] : [],
  ];
  return parts.join(", ") + (warnings.length > 0 ? style.dim(" · see stepwell validate") : "");
}
