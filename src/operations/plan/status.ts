import { cut, plural } from "../../base/words.ts";
import type { FlowSummary } from "../../flow/load.ts";
import { STATE_FILE } from "../../flow/paths.ts";
import { host } from "../../host/mod.ts";
import { TEMPLATE_KINDS } from "../../plan/format/paths.ts";
import { Plan } from "../../plan/plan.ts";
import { phaseLabel } from "../../plan/progress/phase.ts";
import { unlessEmpty } from "../../plan/query/item_view.ts";
import type { PhaseProgress } from "../../plan/query/overview.ts";
import { type StuckItem, stuckItems } from "../../plan/query/stuck.ts";
import type { Claim } from "../../project/activity/live_claims.ts";
import {
  countsOf,
  type FileFacts,
  fileFactsOf,
  type ProjectStatus,
  readStatus,
} from "../../project/activity/status.ts";
import { readingOf } from "../../project/read.ts";
import { validateProject } from "../../project/validate.ts";
import type { Need } from "../../runner/attention/need.ts";
import { needsYou } from "../../runner/attention/needs_you.ts";
import { loadPlan, requirePlan } from "../../store/plan/load.ts";
import { headline, position } from "../flow/flow_position.ts";
import { needsText } from "../needs_text.ts";
import { type Context, defineOperation } from "../operation.ts";
import { choice, described, list, optional } from "../params.ts";
import { detail } from "../plan_params.ts";
import { uninitializedWarning, type Warning, warningsOf } from "../problems.ts";
import type { Style } from "../style.ts";

/** Where a project stands. */
export interface StatusResult extends ProjectStatus, Partial<FileFacts> {
  /** What will not move until a person acts, the most pressing first. */
  needsYou?: Need[];
  /** The flow between agents, unless it is done. */
  flow?: FlowSummary;
  /** Findings, then warnings. */
  warnings: Warning[];
  /** How many of `warnings` are findings. */
  findingCount: number;
  /** How much a short status has left out of each list. */
  omitted?: Record<string, number>;
  /** The starter files by kind, if asked for in a folder without a plan. */
  templates?: Record<string, string>;
}

/** The longest list in a short status. */
const SHORT_LIST = 2;
const SHORT_REASON = 160;
const LISTS = [
  "needsYou",
  "runningSteps",
  "runningPhases",
  "phases",
  "claims",
  "toLand",
  "blocked",
  "toFinish",
  "warnings",
] as const;

const PHASE_ICONS: Record<PhaseProgress["state"], string> = {
  done: "✅",
  running: "🔄",
  paused: "⬜",
  planned: "⬜",
};

const TITLE_LENGTH = 40;

const STALE_HINT = "No sign of life for a day; stepwell release --stale frees them.";

export const operation = defineOperation({
  summary: "Show what needs you, and where the plan stands.",
  details:
    "With `--detail patch` or `summary` the result keeps to a fixed size: it has no hashes " +
    "and no file list, and its lists are cut.",
  examples: ["stepwell status", "stepwell status --json"],
  effect: "read",
  params: {
    include: optional(list(
      choice("What else to include", { values: ["nextStepScope", "templates"], only: "mcp" }),
    )),
    detail: described(detail, "patch: short, no hashes"),
  },

  async run({ include = [], detail }, context): Promise<StatusResult> {
    const plan = await loadPlan(context.planRoot, { lenient: true });
    if (plan.files.size === 0) return await uninitialized(context, include.includes("templates"));
    requirePlan(context.planRoot);
    const { findings, warnings } = await validateProject(plan, context);
    // Planning ahead is no fault, and `phases` shows it.
    const worthTelling = warnings.filter(({ code }) => code !== "PHASE_PLANNED");
    const reading = await readingOf(plan, context);
    const stuck = stuckItems(reading);
    const withScope = include.includes("nextStepScope");
    const result: StatusResult = {
      needsYou: unlessEmpty(await needsYou(reading, context, stuck)),
      ...await readStatus(reading, context, { stuck, withScope }),
      flow: await flowOf(context),
      warnings: warningsOf([...findings, ...worthTelling], context),
      findingCount: findings.length,
    };
    if (context.rendersText) return result;
    const isFull = (detail ?? context.detail) === "diff";
    return isFull ? { ...result, ...await fileFactsOf(plan) } : shortened(result);
  },

  render: renderStatus,
});

async function flowOf({ codeRoot }: Context): Promise<FlowSummary | undefined> {
  const path = `${codeRoot}/${STATE_FILE}`;
  try {
    if (!host.stat(path)) return undefined;
  } catch {
    // It may be there but out of reach. The summary says why.
  }
  return await (await import("../../flow/load.ts")).flowSummary(path);
}

function shortened(result: StatusResult): StatusResult {
  const short = { ...result, phases: result.phases.filter(({ state }) => state === "running") };
  for (const key of LISTS) {
    const all = short[key];
    if (!all || all.length <= SHORT_LIST) continue;
    Object.assign(short, { [key]: all.slice(0, SHORT_LIST) });
    short.omitted = { ...short.omitted, [key]: all.length - SHORT_LIST };
  }
  const blocked = short.blocked?.map((item) => ({
    ...item,
    reason: item.reason && cut(item.reason, SHORT_REASON),
  }));
  const needs = short.needsYou?.map(({ kind, id, reason, command }) => (
    { kind, id, reason: cut(reason, SHORT_REASON), command }
  ));
  return { ...short, needsYou: needs, blocked };
}

async function uninitialized(context: Context, withTemplates: boolean): Promise<StatusResult> {
  const files = withTemplates && (await import("../../plan/format/templates.ts")).starterFiles();
  return {
    ...countsOf(new Plan([])),
    flow: await flowOf(context),
    hashes: {},
    docFiles: [],
    warnings: [uninitializedWarning(context)],
    findingCount: 1,
    templates: files
      ? Object.fromEntries(
        Object.entries(TEMPLATE_KINDS).map(([kind, path]) => [kind, files[path]!]),
      )
      : undefined,
  };
}

function renderStatus(result: StatusResult, style: Style): string {
  const [first] = result.warnings;
  const flow = flowLines(result, style);
  if (first?.code === "PROJECT_NOT_INITIALIZED") {
    return first.message + (flow.length > 0 ? `\n\n${style.dim("Flow")}  ${flow.join(" · ")}` : "");
  }

  const { doneQuote, nextStep, claims = [], toLand = [], toFinish = [], unverified } = result;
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
  const itemLine = ({ id, title }: Pick<StuckItem, "id" | "title">, remark: string) =>
    `${style.cyan(id)} ${cut(title, TITLE_LENGTH)} ${
      style.dim(`· ${remark.replace(/\s+/g, " ")}`)
    }`;
  const claimLine = (claim: Claim) => itemLine(claim, holderText(claim, style));
  const isToLand = new Set(toLand.map(({ id }) => id));
  const stale = claims.filter(({ stale }) => stale);
  // A new plan has one step, which `init` has ticked.
  const hasSteps = result.phases.length > 0 || doneQuote.done < doneQuote.total ||
    doneQuote.total > 1;
  return [
    ...result.needsYou ? [needsText(result.needsYou, style)] : [],
    ...hasSteps ? [style.table(bars, { alignRight: [2], shrink: 0 })] : [],
    style.table([
      ...facts("Running", result.runningSteps.map(step)),
      ...facts("Next", nextStep ? [step(nextStep)] : []),
      ...facts(
        "Claimed",
        claims.filter(({ id, stale }) => !stale && !isToLand.has(id)).map(claimLine),
      ),
      ...facts("Waits to land", toLand.map((item) => itemLine(item, item.branch))),
      ...facts(
        "Stale",
        stale.length > 0 ? [...stale.map(claimLine), style.yellow(STALE_HINT)] : [],
      ),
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

/** Who holds an item, where and for how long: "agent-1 in ../shed-2, 3 h". */
function holderText({ assignee, worktree, ageMinutes }: Claim, style: Style): string {
  const who = worktree ? `${assignee} in ${style.path(worktree)}` : assignee;
  return ageMinutes === undefined ? who : `${who}, ${ageText(ageMinutes)}`;
}

function ageText(minutes: number): string {
  if (minutes < 120) return `${minutes} min`;
  return minutes < 48 * 60 ? `${Math.floor(minutes / 60)} h` : `${Math.floor(minutes / 1440)} d`;
}
