import type { CatalogEntry } from "../operation.ts";

type Load = CatalogEntry["load"];

interface Entry<Verb extends string, L> extends Pick<CatalogEntry, "tool"> {
  command: `pipeline ${Verb}`;
  load: L;
}

function entry<V extends string, L extends Load>(verb: V, load: L): Entry<V, L> {
  return { command: `pipeline ${verb}`, load };
}

function withTool<V extends string, L extends Load>(verb: V, load: L): Entry<V, L> {
  const name = `pipeline_${verb.replace("-", "_")}`;
  return { ...entry(verb, load), tool: { name, set: "pipeline" } };
}

export const entries = [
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
  { command: "verify", load: () => import("../verify/verify.ts") },
] as const satisfies readonly CatalogEntry[];
