import { entries as activity } from "../operations/catalog/activity.ts";
import { entries as flow } from "../operations/catalog/flow.ts";
import { entries as git } from "../operations/catalog/git.ts";
import { entries as history } from "../operations/catalog/history.ts";
import { entries as organize } from "../operations/catalog/organize.ts";
import { entries as pipeline } from "../operations/catalog/pipeline.ts";
import { entries as plan } from "../operations/catalog/plan.ts";
import { entries as setup } from "../operations/catalog/setup.ts";
import { entries as team } from "../operations/catalog/team.ts";
import { entries as transfer } from "../operations/catalog/transfer.ts";
import { entries as work } from "../operations/catalog/work.ts";
import type { CatalogEntry } from "../operations/operation.ts";
import { entries as web } from "../web/commands/catalog.ts";

const mcp: CatalogEntry = { command: "mcp", load: () => import("../mcp/command.ts") };
const completions: CatalogEntry = {
  command: "completions",
  load: () => import("../cli/completions/command.ts"),
};

/** Every operation, by the heading it has in help and in the reference. */
export const CHAPTERS: Record<string, readonly CatalogEntry[]> = {
  "Plan": [...plan, ...activity],
  "Roadmap": [...organize, ...transfer],
  "History and git": [...history, ...git],
  "Teams": team,
  "Agents at work": work,
  "Flow": flow,
  "Pipelines": pipeline,
  "Servers and set-up": [...web, mcp, ...setup, completions],
};

export const CATALOG: readonly CatalogEntry[] = Object.values(CHAPTERS).flat();
