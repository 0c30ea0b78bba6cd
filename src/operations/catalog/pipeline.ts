import type { CatalogEntry } from "../operation.ts";

function entry(verb: string, load: CatalogEntry["load"]): CatalogEntry {
  return { command: `pipeline ${verb}`, load };
}

function withTool(verb: string, load: CatalogEntry["load"]): CatalogEntry {
  const name = `pipeline_${verb.replace("-", "_")}`;
  return { ...entry(verb, load), tool: { name, set: "pipeline" } };
}

export const entries: CatalogEntry[] = [
  withTool("init", () => import("../pipeline/init.ts")),
  withTool("add-step", () => import("../pipeline/add_step.ts")),
  withTool("run", () => import("../pipeline/run.ts")),
  withTool("check", () => import("../pipeline/check.ts")),
  withTool("list", () => import("../pipeline/list.ts")),
  withTool("list-steps", () => import("../pipeline/list_steps.ts")),
  entry("show", () => import("../pipeline/show.ts")),
  withTool("q", () => import("../pipeline/q.ts")),
  withTool("diff", () => import("../pipeline/diff.ts")),
  withTool("snapshot-diff", () => import("../pipeline/snapshot_diff.ts")),
  withTool("variance", () => import("../pipeline/variance.ts")),
  entry("list-variance", () => import("../pipeline/list_variance.ts")),
  entry("show-variance", () => import("../pipeline/show_variance.ts")),
  entry("cases", () => import("../pipeline/cases.ts")),
  entry("save-case", () => import("../pipeline/save_case.ts")),
  entry("proofs", () => import("../pipeline/proofs.ts")),
  withTool("prune", () => import("../pipeline/prune.ts")),
];
