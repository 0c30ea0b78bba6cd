import type { CatalogEntry } from "../operation.ts";

export const entries = [
  {
    command: "undo",
    tool: { name: "docs_undo", set: "plan" },
    load: () => import("../history/undo.ts"),
  },
  { command: "history", load: () => import("../history/history.ts") },
  {
    command: "reopen",
    tool: { name: "backlog_reopen", set: "plan" },
    load: () => import("../history/reopen.ts"),
  },
  {
    command: "repair",
    tool: { name: "docs_repair", set: "plan" },
    load: () => import("../history/repair.ts"),
  },
] as const satisfies readonly CatalogEntry[];
