import type { CatalogEntry } from "../operation.ts";

export const entries = [
  { command: "team init", load: () => import("../team/init.ts") },
  {
    command: "team status",
    tool: { name: "team_status", set: "git" },
    load: () => import("../team/status.ts"),
  },
  {
    command: "team sync",
    tool: { name: "team_sync", set: "git" },
    load: () => import("../team/sync.ts"),
  },
  { command: "team leave", load: () => import("../team/leave.ts") },
] as const satisfies readonly CatalogEntry[];
