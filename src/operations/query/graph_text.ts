import { describeChain } from "../../plan/item/dependencies.ts";
import type { GraphNode } from "../../plan/query/graph.ts";
import { someOf, stateText, type Style } from "../style.ts";
import type { GraphResult } from "./graph_result.ts";

const IDS_SHOWN = 12;
const BLOCKERS_SHOWN = 5;

/** The linked items layer by layer, then those without links, then what follows from it all. */
export function renderGraph(graph: GraphResult, style: Style): string {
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
  { state, readiness, blockers, assignee, worktree }: GraphNode,
  style: Style,
): string {
  const parts = [
    (state !== "waiting" || blockers.length === 0) && stateText(state, style),
    readiness !== "done" && assignee && style.dim(assignee),
    worktree && style.dim(`in ${style.path(worktree)}`),
    blockers.length > 0 && `waits for ${someOf(blockers, 4)}`,
  ];
  return parts.filter(Boolean).join(" ");
}
