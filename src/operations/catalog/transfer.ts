import type { CatalogEntry } from "../operation.ts";

export const entries = [
  {
    command: "import",
    tool: { name: "docs_import", set: "roadmap" },
    load: () => import("../transfer/import.ts"),
  },
  {
    command: "export",
    tool: { name: "docs_export", set: "roadmap" },
    load: () => import("../transfer/export.ts"),
  },
] as const satisfies readonly CatalogEntry[];
