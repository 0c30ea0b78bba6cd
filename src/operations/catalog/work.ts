import type { CatalogEntry } from "../operation.ts";

export const entries = [
  { command: "work", load: () => import("../work/run.ts") },
  { command: "work status", load: () => import("../work/status.ts") },
  { command: "work logs", load: () => import("../work/logs.ts") },
  { command: "work diff", load: () => import("../work/diff.ts") },
  { command: "work approve", load: () => import("../work/approve.ts") },
  { command: "work reject", load: () => import("../work/reject.ts") },
  { command: "work stop", load: () => import("../work/stop.ts") },
  { command: "work clean", load: () => import("../work/clean.ts") },
] as const satisfies readonly CatalogEntry[];
