/** The tool set for everyday work. It borrows some tools of `plan`, and advertises less of each. */
import type { CatalogEntry, ToolSet } from "../operations/operation.ts";

/** By tool, the parameters that its schema shows. It refuses its other ones. */
const LOOP_PARAMS: Record<string, readonly string[]> = {
  backlog_start: ["id", "assignee", "tags", "parent", "dryRun"],
  backlog_note: ["id", "text", "ask", "tick", "assignee", "dryRun"],
  backlog_done: ["id", "tick", "note", "force", "verify", "assignee", "dryRun"],
  backlog_add: [
    "title",
    "priority",
    "text",
    "criteria",
    "tags",
    "dependsOn",
    "parent",
    "check",
    "dryRun",
  ],
  backlog_update: [
    "id",
    "title",
    "text",
    "append",
    "status",
    "criteria",
    "tick",
    "untick",
    "defer",
    "addTags",
    "addDependsOn",
    "clear",
    "dryRun",
  ],
  backlog_list: ["ready", "state", "tags", "parent", "limit", "offset"],
  backlog_show: ["id"],
  docs_search: ["query", "limit"],
  docs_batch: ["operations", "dryRun"],
};

export const LOOP_INSTRUCTIONS = [
  "stepwell keeps this project's plan as Markdown, if it has a BACKLOG.md or a .stepwell folder.",
  "backlog_start gives you the item that you hold, or the best ready one, with its criteria and notes: call it first, and again if you lose your context.",
  "Leave a backlog_note when you learn something that the next agent needs.",
  "Write a test that fails before your change, and never weaken, skip or delete a test to get a pass.",
  "backlog_done proves the item and finishes it; with verify: true it only gives the verdict.",
  "backlog_list also names the checks that an item can have.",
  "If the item cannot be done as written, ask a person: backlog_note with ask.",
  "Start, note and done write at once; other writes only preview until you pass dryRun: false. Do not edit the plan's files by hand.",
].join(" ");

export function isOffered({ tool }: CatalogEntry, sets: readonly ToolSet[]): boolean {
  return !!tool && (sets.includes(tool.set) || (sets.includes("loop") && tool.name in LOOP_PARAMS));
}

/** The parameters to advertise, or `undefined` where the `plan` set asks for the whole tool. */
export function loopParamsOf(
  name: string,
  sets: readonly ToolSet[],
): readonly string[] | undefined {
  return sets.includes("plan") ? undefined : LOOP_PARAMS[name];
}
