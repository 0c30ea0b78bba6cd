import type { CatalogEntry, ToolSet } from "../operation.ts";

function tool(name: string, set: ToolSet = "plan"): CatalogEntry["tool"] {
  return { name, set };
}

export const entries = [
  { command: "ready", load: () => import("../query/ready.ts") },
  {
    command: "start",
    tool: tool("backlog_start", "loop"),
    load: () => import("../claims/start.ts"),
  },
  { command: "note", tool: tool("backlog_note", "loop"), load: () => import("../claims/note.ts") },
  { command: "done", tool: tool("backlog_done", "loop"), load: () => import("../claims/done.ts") },
  { command: "claim", load: () => import("../claims/claim.ts") },
  { command: "release", load: () => import("../claims/release.ts") },
  { tool: tool("backlog_claim"), load: () => import("../claims/claim_tool.ts") },
  { command: "search", tool: tool("docs_search"), load: () => import("../query/search.ts") },
  { command: "graph", tool: tool("backlog_graph"), load: () => import("../query/graph.ts") },
  { command: "batch", tool: tool("docs_batch"), load: () => import("../batch/batch.ts") },

  { command: "tag", load: () => import("../tags/list.ts") },
  { command: "tag list", hidden: true, load: () => import("../tags/list.ts") },
  { command: "tag add", load: () => import("../tags/add.ts") },
  { command: "tag update", load: () => import("../tags/update.ts") },
  { command: "tag rename", load: () => import("../tags/rename.ts") },
  { command: "tag delete", load: () => import("../tags/delete.ts") },
  { tool: tool("roadmap_tags", "roadmap"), load: () => import("../tags/tool.ts") },

  { command: "view", load: () => import("../views/list.ts") },
  { command: "view list", hidden: true, load: () => import("../views/list.ts") },
  { command: "view add", load: () => import("../views/add.ts") },
  { command: "view update", load: () => import("../views/update.ts") },
  { command: "view rename", load: () => import("../views/rename.ts") },
  { command: "view delete", load: () => import("../views/delete.ts") },
  { tool: tool("roadmap_views", "roadmap"), load: () => import("../views/tool.ts") },

  { command: "projects", load: () => import("../projects/list.ts") },
  { command: "projects list", hidden: true, load: () => import("../projects/list.ts") },
  { command: "projects status", hidden: true, load: () => import("../projects/list.ts") },
  { command: "projects add", load: () => import("../projects/add.ts") },
  { command: "projects update", load: () => import("../projects/update.ts") },
  { command: "projects remove", load: () => import("../projects/remove.ts") },
  { tool: tool("roadmap_projects", "roadmap"), load: () => import("../projects/tool.ts") },
  {
    command: "projects backlog",
    tool: tool("projects_backlog", "roadmap"),
    load: () => import("../projects/backlog.ts"),
  },
  {
    command: "projects search",
    tool: tool("projects_search", "roadmap"),
    load: () => import("../projects/search.ts"),
  },
] as const satisfies readonly CatalogEntry[];
