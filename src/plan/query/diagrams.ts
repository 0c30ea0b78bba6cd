/** A graph as source text for drawing tools. Nothing in a title can become their syntax. */
import type { State } from "../item/state.ts";
import type { Graph, GraphNode } from "./graph.ts";

/** How a node is drawn, by the states that look alike. */
export const LOOKS: Record<State, "ready" | "started" | "held-back" | "done"> = {
  ready: "ready",
  doing: "started",
  review: "started",
  waiting: "held-back",
  deferred: "held-back",
  blocked: "held-back",
  suggested: "held-back",
  done: "done",
  removed: "done",
};

const COLORS = {
  "ready": { fill: "#dcfce7", line: "#16a34a", text: "#14532d" },
  "started": { fill: "#dbeafe", line: "#2563eb", text: "#1e3a8a" },
  "held-back": { fill: "#fef9c3", line: "#ca8a04", text: "#713f12" },
  "done": { fill: "#f1f5f9", line: "#94a3b8", text: "#475569" },
};

export function toMermaid({ nodes, edges }: Graph): string {
  const name = (id: string) => id.replace(/\W/g, "_");
  const entities = (text: string) =>
    text.replace(
      /[^\w .,\-/'!?()\u00A0-\uFFFF]|[\u2028\u2029]/g,
      (sign) => `#${sign.charCodeAt(0)};`,
    );
  const arrows = { dependency: "-->", parent: "-. part of .->", view: "-.->" };
  return [
    "flowchart LR",
    ...nodes.map((node) => `  ${name(node.id)}["${entities(labelOf(node))}"]:::${node.state}`),
    ...edges.map(({ from, to, kind }) => `  ${name(from)} ${arrows[kind]} ${name(to)}`),
    ...Array.from(new Set(nodes.map(({ state }) => state)), (state) => {
      const { fill, line, text } = COLORS[LOOKS[state]];
      return `  classDef ${state} fill:${fill},stroke:${line},color:${text}`;
    }),
  ].join("\n");
}

export function toDot({ nodes, edges }: Graph): string {
  // Graphviz reads HTML entities even in a plain label.
  const quoted = (text: string) => `"${text.replace(/[\\"]/g, "\\$&").replaceAll("&", "&amp;")}"`;
  const looks = {
    dependency: "",
    parent: ' [style=dashed, label="part of"]',
    view: " [style=dotted]",
  };
  return [
    "digraph plan {",
    "  rankdir=LR;",
    '  node [shape=box, style="rounded,filled", fontname="sans-serif"];',
    ...nodes.map((node) => {
      const { fill, line, text } = COLORS[LOOKS[node.state]];
      return `  ${quoted(node.id)} [label=${quoted(labelOf(node))}, fillcolor="${fill}", ` +
        `color="${line}", fontcolor="${text}"];`;
    }),
    ...edges.map(({ from, to, kind }) => `  ${quoted(from)} -> ${quoted(to)}${looks[kind]};`),
    "}",
  ].join("\n");
}

function labelOf({ id, title, state }: GraphNode): string {
  // The colour tells these two.
  return `${id} ${title}${state === "ready" || state === "waiting" ? "" : ` (${state})`}`;
}
