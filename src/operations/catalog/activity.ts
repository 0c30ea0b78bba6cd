import type { CatalogEntry } from "../operation.ts";

export const entries = [
  { command: "log", load: () => import("../activity/log.ts") },
  { command: "brief", load: () => import("../activity/brief.ts") },
  { command: "board", load: () => import("../activity/board.ts") },
  { command: "list", hidden: true, load: () => import("../plan/backlog.ts") },
  { command: "ls", hidden: true, load: () => import("../plan/backlog.ts") },
] as const satisfies readonly CatalogEntry[];
