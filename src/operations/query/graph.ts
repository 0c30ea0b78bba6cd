import { requireNamed } from "../../plan/lists/names.ts";
import { toDot, toMermaid } from "../../plan/query/diagrams.ts";
import { graphOf } from "../../plan/query/graph.ts";
import { damageOf } from "../../plan/validate/damage.ts";
import { readProject } from "../../project/read.ts";
import { defineOperation } from "../operation.ts";
import { choice, optional, text } from "../params.ts";
import type { DiagramResult, GraphResult } from "./graph_result.ts";
import { renderGraph } from "./graph_text.ts";

export const operation = defineOperation({
  summary: "Show what waits for what: order, layers, blockers and the critical path.",
  details: "It has the open items, and the archived ones that they or the view name. An arrow " +
    "leads from what must be finished first; a parent comes after its children.",
  examples: [
    "stepwell graph",
    "stepwell graph M4",
    'stepwell graph --view "Spring launch" --format mermaid',
    "stepwell graph --format dot | dot -Tsvg > plan.svg",
  ],
  effect: "read",
  positionals: ["id"],
  params: {
    id: optional(text("Only what leads to or from this item", { placeholder: "ID" })),
    view: optional(text("Only this view's items", { placeholder: "NAME" })),
    format: optional(choice("Output format", { values: ["text", "json", "mermaid", "dot"] })),
  },

  async run({ id, view: name, format }, context): Promise<GraphResult | DiagramResult> {
    const reading = await readProject(context);
    const damage = damageOf(reading.plan);
    const view = name
      ? requireNamed(
        "view",
        (await import("../../store/lists/views.ts")).readViews(context.planRoot),
        name,
      )
      : undefined;
    const graph = graphOf(reading, { view, id });
    if (format === "mermaid") return { format, diagram: toMermaid(graph), damage };
    if (format === "dot") return { format, diagram: toDot(graph), damage };
    const about = view &&
      { name: view.name, description: view.description, dimension: view.dimension };
    return { view: about, ...graph, damage };
  },

  render(result, style, { format }) {
    if ("diagram" in result) return result.diagram;
    return format === "json" ? JSON.stringify(result, undefined, 2) : renderGraph(result, style);
  },
});
