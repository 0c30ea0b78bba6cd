import type { CatalogEntry } from "../operation.ts";

function entry<const C extends string | undefined, Load extends CatalogEntry["load"]>(
  command: C,
  tool: string | undefined,
  load: Load,
): { command: C; tool: CatalogEntry["tool"]; load: Load } {
  return { command, tool: tool === undefined ? undefined : { name: tool, set: "plan" }, load };
}

export const entries = [
  entry("init", "docs_init", () => import("../plan/init.ts")),
  entry("status", "docs_status", () => import("../plan/status.ts")),
  entry("backlog", "backlog_list", () => import("../plan/backlog.ts")),
  entry("progress", "progress_list", () => import("../plan/progress.ts")),
  entry("show", undefined, () => import("../plan/show.ts")),
  entry(undefined, "backlog_show", () => import("../plan/show_item.ts")),
  entry(undefined, "progress_show", () => import("../plan/show_phase.ts")),
  entry("validate", "docs_validate", () => import("../plan/validate.ts")),
  entry("add", "backlog_add", () => import("../plan/add.ts")),
  entry("update", "backlog_update", () => import("../plan/update.ts")),
  entry("archive", "archive_item", () => import("../plan/archive.ts")),
  entry("remove", "backlog_remove", () => import("../plan/remove.ts")),
  entry("plan-phase", "progress_plan_phase", () => import("../plan/plan_phase.ts")),
  entry("progress-update", "progress_update", () => import("../plan/progress_update.ts")),
  entry(undefined, "echo", () => import("../plan/echo.ts")),
] as const satisfies readonly CatalogEntry[];
