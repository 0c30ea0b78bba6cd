import { cut } from "../../base/cut.ts";
import { STATE_FILE } from "../../flow/paths.ts";
import { host, sha256 } from "../../host/mod.ts";
import { BACKLOG, BACKLOG_ARCHIVE, PROGRESS, PROGRESS_ARCHIVE } from "../../plan/format/paths.ts";
import { PRIORITY_ICONS } from "../../plan/format/vocabulary.ts";
import { Plan } from "../../plan/plan.ts";
import { coveringEntry, phaseLabel } from "../../plan/progress/phase.ts";
import { countSteps } from "../../plan/progress/progress.ts";
import { citedIds } from "../../plan/progress/steps.ts";
import { finishedPhases, type Overview, overviewOf, shareOf } from "../../plan/query/overview.ts";
import type { Reading } from "../../plan/query/readiness.ts";
import { stuckItems } from "../../plan/query/stuck.ts";
import { readClaims } from "../../project/activity/live_claims.ts";
import { readingOf } from "../../project/read.ts";
import { loadPlan, requirePlan } from "../../store/plan/load.ts";
import type { FlowSummary } from "../../flow/load.ts";
import { archiveItemView, itemView, rowView, unlessEmpty } from "../item_view.ts";
import { type Context, defineOperation } from "../operation.ts";
import { choice, list, optional } from "../params.ts";
import { detail } from "../plan_params.ts";
import { uninitializedWarning, validateProject, warningsOf } from "../problems.ts";
import type { NextStepScope, StatusResult } from "./status_result.ts";
import { renderStatus } from "./status_text.ts";

const FINISHED_PHASES_SHOWN = 3;
/** The longest list in a short status. */
const SHORT_LIST = 2;
const SHORT_REASON = 160;

export const TEMPLATE_KINDS: Record<string, string> = {
  "backlog": BACKLOG,
  "progress": PROGRESS,
  "backlog-archive": BACKLOG_ARCHIVE,
  "progress-archive": PROGRESS_ARCHIVE,
};

export const operation = defineOperation({
  summary: "Show where the plan stands: steps, claims, blocked items, warnings.",
  details:
    "With `--detail patch` or `summary` the result keeps to a fixed size: it has no hashes " +
    "and no file list, and its lists are cut.",
  examples: ["stepwell status", "stepwell status --json"],
  effect: "read",
  params: {
    include: optional(list(
      choice("What else to include", { values: ["nextStepScope", "templates"], only: "mcp" }),
    )),
    detail: { ...detail, json: { ...detail.json, description: "patch: short, no hashes" } },
  },

  async run({ include = [], detail }, context): Promise<StatusResult> {
    const plan = await loadPlan(context.planRoot, { lenient: true });
    if (plan.files.size === 0) return await uninitialized(context, include.includes("templates"));
    requirePlan(context.planRoot);
    const overview = overviewOf(plan);
    const reading = await readingOf(plan, context);
    const { findings, warnings } = await validateProject(plan, context);
    const { blocked, toFinish } = stuckItems(reading);
    // Planning ahead is no fault, and `phases` shows it.
    const worthTelling = warnings.filter(({ code }) => code !== "PHASE_PLANNED");
    const result: StatusResult = {
      ...figuresOf(plan, overview),
      nextStepScope: include.includes("nextStepScope") ? scopeOf(reading, overview) : undefined,
      claims: unlessEmpty(await readClaims(reading, context)),
      blocked: unlessEmpty(blocked),
      toFinish: unlessEmpty(toFinish),
      flow: await flowOf(context),
      unverified: await unverifiedCount(plan),
      warnings: warningsOf([...findings, ...worthTelling], context),
      findingCount: findings.length,
    };
    if (context.rendersText) return result;
    const isFull = (detail ?? context.detail) === "diff";
    return isFull ? { ...result, ...await filesOf(plan) } : shortened(result);
  },

  render: renderStatus,
});

export async function filesOf(
  plan: Plan,
): Promise<Required<Pick<StatusResult, "hashes" | "docFiles">>> {
  const files = await Promise.all(Array.from(plan.files.values(), async ({ path, text }) => {
    const bytes = new TextEncoder().encode(text);
    return { file: path, lines: lineCount(text), bytes: bytes.length, hash: await sha256(bytes) };
  }));
  return {
    hashes: Object.fromEntries(files.map(({ file, hash }) => [file, hash])),
    docFiles: files.map(({ file, lines, bytes }) => ({ file, lines, bytes })),
  };
}

function lineCount(text: string): number {
  return (text.match(/\r\n?|\n/g)?.length ?? 0) + (/[^\r\n]/.test(text.at(-1) ?? "") ? 1 : 0);
}

function figuresOf(
  plan: Plan,
  overview: Overview,
): Omit<StatusResult, "warnings" | "findingCount"> {
  const { openByPriority, next } = overview;
  return {
    openByPriority,
    openTotal: Object.values(openByPriority).reduce((sum, count) => sum + count),
    runningSteps: overview.runningSteps.map(rowView),
    runningPhases: [...new Set(overview.runningPhases.map(phaseLabel))],
    doneQuote: shareOf(countSteps(plan.progress.rows)),
    nextStep: next && rowView(next.row),
    nextPriority: PRIORITY_ICONS.find((icon) => openByPriority[icon] > 0),
    phases: [...finishedPhases(plan).slice(-FINISHED_PHASES_SHOWN), ...overview.activePhases],
  };
}

function scopeOf({ plan, readiness }: Reading, { next }: Overview): NextStepScope | undefined {
  if (!next) return undefined;
  const { row, phase } = next;
  const id = citedIds(row, phase).find((id) => plan.items.has(id) || plan.archived.has(id));
  const open = id === undefined ? undefined : plan.items.get(id);
  const archived = id === undefined ? undefined : plan.archived.get(id);
  return {
    phase: phase.name,
    phaseTitle: phase.title,
    step: row.step,
    name: row.name,
    goal: phase.texts.goal ?? "",
    acceptance: phase.texts.acceptance ?? "",
    scope: coveringEntry(phase, row.step)?.text,
    item: open ? itemView(open, readiness) : archived && archiveItemView(archived.value, readiness),
  };
}

async function flowOf({ codeRoot }: Context): Promise<FlowSummary | undefined> {
  const path = `${codeRoot}/${STATE_FILE}`;
  try {
    if (!host.stat(path)) return undefined;
  } catch {
    // It may be there but out of reach. The summary says why.
  }
  return await (await import("../../flow/load.ts")).flowSummary(path);
}

async function unverifiedCount(plan: Plan): Promise<number | undefined> {
  if (![...plan.files.values()].some(({ text }) => text.includes("unverified: "))) return undefined;
  return (await import("../../project/proof_gate.ts")).countUnverified(plan) || undefined;
}

function shortened(result: StatusResult): StatusResult {
  const short = { ...result, phases: result.phases.filter(({ state }) => state === "running") };
  for (
    const key of [
      "runningSteps",
      "runningPhases",
      "phases",
      "claims",
      "blocked",
      "toFinish",
      "warnings",
    ] as const
  ) {
    const all = short[key];
    if (!all || all.length <= SHORT_LIST) continue;
    Object.assign(short, { [key]: all.slice(0, SHORT_LIST) });
    short.omitted = { ...short.omitted, [key]: all.length - SHORT_LIST };
  }
  const blocked = short.blocked?.map((item) => ({
    ...item,
    reason: item.reason && cut(item.reason, SHORT_REASON),
  }));
  return { ...short, blocked };
}

async function uninitialized(context: Context, withTemplates: boolean): Promise<StatusResult> {
  const empty = new Plan([]);
  const files = withTemplates && (await import("../../plan/format/templates.ts")).starterFiles();
  return {
    ...figuresOf(empty, overviewOf(empty)),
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
