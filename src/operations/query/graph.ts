import { someOf } from "../../base/words.ts";
import { describeChain } from "../../plan/item/dependencies.ts";
import { hasEnded } from "../../plan/item/state.ts";
import { requireNamed } from "../../plan/lists/names.ts";
import { toDot, toMermaid } from "../../plan/query/diagrams.ts";
import { type Graph, type GraphNode, graphOf } from "../../plan/query/graph.ts";
import { type Damaged, damageOf } from "../../plan/validate/damage.ts";
import { readProject } from "../../project/read.ts";
import { defineOperation } from "../operation.ts";
import { choice, optional, optionalText } from "../params.ts";
import { stateText, type Style } from "../style.ts";

/** The items, their links, and what follows from them. */
interface GraphResult extends Graph, Damaged {
  view?: { name: string; description?: string; dimension?: string };
}

/** A graph as source text for a drawing tool. */
interface DiagramResult extends Damaged {
  format: "mermaid" | "dot";
  diagram: string;
}

const IDS_SHOWN = 12;
const BLOCKERS_SHOWN = 5;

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
    id: optionalText("Only what leads to or from this item", "ID"),
    view: optionalText("Only this view's items", "NAME"),
    format: optional(choice("Output format", { values: ["text", "json", "mermaid", "dot"] })),
  },

  async run({ id, view: name, format }, context): Promise<GraphResult | DiagramResult> {
    const reading = await readProject(context);
    const damage = damageOf(reading.plan);
    const views = name
      ? (await import("../../store/lists/plan_lists.ts")).VIEW_LIST.read(context.planRoot)
      : [];
    const view = name ? requireNamed("view", views, name) : undefined;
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

/** The linked items layer by layer, then those without links, then what follows from it all. */
function renderGraph(graph: GraphResult, style: Style): string {
  const { view, layers, criticalPath, blockers, cycles } = graph;
  const heading = view && `${style.bold(view.name)}  ${view.description ?? ""}`.trimEnd();
  if (graph.nodes.length === 0) return [heading, "No items."].filter(Boolean).join("\n");

  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const [isolated, ordered] = [new Set(graph.isolated), new Set(graph.order)];
  const linked = (ids: string[]) => ids.filter((id) => !isolated.has(id));
  const groups: [string, string[]][] = [
    ...layers.map((ids, index): [string, string[]] => [`Layer ${index + 1}`, linked(ids)]),
    ["In a cycle", [...nodes.keys()].filter((id) => !ordered.has(id))],
    ["No links", graph.isolated],
  ];
  const rows = groups.flatMap(([label, ids]) =>
    ids.flatMap((id, index) => {
      const node = nodes.get(id)!;
      const row = [
        index === 0 ? style.dim(label) : "",
        style.cyan(id),
        node.title,
        nodeFacts(node, style),
      ];
      return node.note ? [row, ["", "", style.dim(node.note.replace(/\s+/g, " ")), ""]] : [row];
    })
  );
  const facts = [
    ["Critical path", describeChain(criticalPath)],
    [
      "Blockers",
      blockers.slice(0, BLOCKERS_SHOWN).map(({ id, blocks }) => `${id} holds ${blocks.length}`)
        .join(", "),
    ],
    ["Roots", someOf(linked(graph.roots), IDS_SHOWN)],
    ["Leaves", someOf(linked(graph.leaves), IDS_SHOWN)],
    ...cycles.map((cycle) => ["Cycle", style.red(describeChain(cycle))]),
  ].filter(([, text]) => text).map(([label, text]) => [style.dim(label!), text!]);
  return [heading, style.table(rows, { shrink: 2 }), facts.length > 0 && style.table(facts)]
    .filter(Boolean).join("\n\n");
}

function nodeFacts(
  { state, blockers, assignee, worktree }: GraphNode,
  style: Style,
): string {
  const parts = [
    (state !== "waiting" || blockers.length === 0) && stateText(state, style),
    !hasEnded(state) && assignee && style.dim(assignee),
    worktree && style.dim(`in ${style.path(worktree)}`),
    blockers.length > 0 && `waits for ${someOf(blockers, 4)}`,
  ];
  return parts.filter(Boolean).join(" ");
}
