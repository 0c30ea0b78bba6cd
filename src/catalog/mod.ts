import {
  FLOW,
  HISTORY,
  PIPELINES,
  PLAN,
  ROADMAP,
  SETUP,
  TEAMS,
  WORK,
} from "../operations/catalog/entries.ts";
import type { CatalogEntry } from "../operations/operation.ts";
import { entries as web } from "../web/commands/catalog.ts";

const mcp: CatalogEntry = { command: "mcp", load: () => import("../mcp/command.ts") };
const completions: CatalogEntry = {
  command: "completions",
  load: () => import("../cli/completions/command.ts"),
};

/** Every operation, by the heading it has in help and in the reference. */
export const CHAPTERS: Record<string, readonly CatalogEntry[]> = {
  "Plan": PLAN,
  "Roadmap": ROADMAP,
  "History and git": HISTORY,
  "Teams": TEAMS,
  "Agents at work": WORK,
  "Flow": FLOW,
  "Pipelines": PIPELINES,
  "Servers and set-up": [...web, mcp, ...SETUP, completions],
};

export const CATALOG: readonly CatalogEntry[] = Object.values(CHAPTERS).flat();
