import type { CatalogEntry } from "../operation.ts";

export const entries = [
  {
    command: "sync",
    tool: { name: "workstream_sync", set: "git" },
    load: () => import("../git/sync.ts"),
  },
  { command: "setup git", load: () => import("../git/setup_git.ts") },
  { command: "merge-driver", hidden: true, load: () => import("../git/merge_driver.ts") },
] as const satisfies readonly CatalogEntry[];
