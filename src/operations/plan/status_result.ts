import type { Priority, PriorityIcon } from "../../plan/format/vocabulary.ts";
import type { PhaseProgress, Share } from "../../plan/query/overview.ts";
import type { StuckItem } from "../../plan/query/stuck.ts";
import type { Claim } from "../../project/activity/live_claims.ts";
import type { FlowSummary } from "../../flow/load.ts";
import type { ItemView, RowView } from "../item_view.ts";
import type { Warning } from "../problems.ts";

/** Where a project stands. */
export interface StatusResult {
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
  /** The open items that only finished steps cite. */
  toFinish?: StuckItem[];
  /** The flow between agents, unless it is done. */
  flow?: FlowSummary;
  /** How many items were finished without a passing check. */
  unverified?: number;
  /** The SHA-256 of each file. */
  hashes?: Record<string, string>;
  docFiles?: { file: string; lines: number; bytes: number }[];
  /** Findings, then warnings. */
  warnings: Warning[];
  /** How many of `warnings` are findings. */
  findingCount: number;
  /** How much a short status has left out of each list. */
  omitted?: Record<string, number>;
  /** The starter files by kind, if asked for in a folder without a plan. */
  templates?: Record<string, string>;
}

/** What is needed to start the next step. */
export interface NextStepScope {
  phase: string;
  phaseTitle: string;
  step: string;
  name: string;
  goal: string;
  acceptance: string;
  scope?: string;
  item?: ItemView;
}
