import type { CatalogEntry } from "../../operations/operation.ts";

export const entries: CatalogEntry[] = [
  {
    command: "web",
    tool: { name: "open_web_interface", set: "roadmap" },
    load: () => import("./web.ts"),
  },
  {
    tool: { name: "close_web_interface", set: "roadmap" },
    load: () => import("./close.ts"),
  },
  { command: "pipeline dashboard", load: () => import("./dashboard.ts") },
];
