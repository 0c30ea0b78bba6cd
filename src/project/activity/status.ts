/** Where a project stands. */
import { sha256 } from "../../host/mod.ts";
import { type Priority, PRIORITY_ICONS, type PriorityIcon } from "../../plan/format/vocabulary.ts";
import { waitingItems } from "../../plan/item/landing.ts";
import type { ItemEntry } from "../../plan/item/state.ts";
import type { Plan } from "../../plan/plan.ts";
import { coveringEntry, phaseLabel } from "../../plan/progress/phase.ts";
import { countSteps } from "../../plan/progress/progress.ts";
import { citedIds } from "../../plan/progress/steps.ts";
import {
  type ItemView,
  type RowView,
  rowView,
  showItem,
  unlessEmpty,
} from "../../plan/query/item_view.ts";
import {
  finishedPhases,
  type Overview,
  overviewOf,
  type PhaseProgress,
  type Share,
  shareOf,
} from "../../plan/query/overview.ts";
import { type Reading, stateOfId } from "../../plan/query/readiness.ts";
import type { Stuck, StuckItem } from "../../plan/query/stuck.ts";
import { unverifiedIds } from "../../plan/query/waivers.ts";
import type { Reader } from "../read.ts";
import { type Claim, readClaims } from "./live_claims.ts";

export interface ProjectStatus {
  openByPriority: Record<Priority, number>;
  openTotal: number;
  runningSteps: RowView[];
  runningPhases: string[];
  doneQuote: Share;
  nextStep?: RowView;
  nextPriority?: PriorityIcon;
  nextStepScope?: NextStepScope;
  /** The last few finished phases, then the active ones. */
  phases: PhaseProgress[];
  /** The oldest first. */
  claims?: Claim[];
  blocked?: StuckItem[];
  /** The items that are done but for their branch being merged. */
  toLand?: (ItemEntry & { branch: string })[];
  /** The open items that only finished steps cite. */
  toFinish?: StuckItem[];
  /** How many items were finished without a passing check. */
  unverified?: number;
}

/** What is needed to start the next step. */
interface NextStepScope {
  phase: string;
  phaseTitle: string;
  step: string;
  name: string;
  goal: string;
  acceptance: string;
  scope?: string;
  item?: ItemView;
}

export interface FileFacts {
  /** The SHA-256 of each file. */
  hashes: Record<string, string>;
  docFiles: { file: string; lines: number; bytes: number }[];
}

const FINISHED_PHASES_SHOWN = 3;

export async function readStatus(
  reading: Reading,
  reader: Reader,
  { stuck: { blocked, toFinish }, withScope }: { stuck: Stuck; withScope: boolean },
): Promise<ProjectStatus> {
  const { plan } = reading;
  const overview = overviewOf(plan);
  const toLand = waitingItems(plan).map(({ item: { id, title }, landing: { branch } }) => ({
    id,
    title,
    state: stateOfId(reading, id).state,
    branch,
  }));
  return {
    ...countsOf(plan, overview),
    nextStepScope: withScope ? scopeOf(reading, overview) : undefined,
    claims: unlessEmpty(await readClaims(reading, reader)),
    blocked: unlessEmpty(blocked),
    toLand: unlessEmpty(toLand),
    toFinish: unlessEmpty(toFinish),
    unverified: unverifiedIds(plan).size || undefined,
  };
}

/** The part of the status that the plan's files alone give. */
export function countsOf(plan: Plan, overview: Overview = overviewOf(plan)): ProjectStatus {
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

export async function fileFactsOf(plan: Plan): Promise<FileFacts> {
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

function scopeOf(reading: Reading, { next }: Overview): NextStepScope | undefined {
  if (!next) return undefined;
  const { plan } = reading;
  const { row, phase } = next;
  const id = citedIds(row, phase).find((id) => plan.items.has(id) || plan.archived.has(id));
  const shown = id === undefined ? undefined : showItem(reading, id);
  return {
    phase: phase.name,
    phaseTitle: phase.title,
    step: row.step,
    name: row.name,
    goal: phase.texts.goal ?? "",
    acceptance: phase.texts.acceptance ?? "",
    scope: coveringEntry(phase, row.step)?.text,
    item: shown?.item ?? shown?.archive,
  };
}
