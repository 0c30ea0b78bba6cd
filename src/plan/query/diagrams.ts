/** A graph as source text for drawing tools. Nothing in a title can become their syntax. */
import type { Graph, GraphNode } from "./graph.ts";

const LOOKS: Record<GraphNode["readiness"], { fill: string; line: string; text: string }> = {
  ready: { fill: "#dcfce7", line: "#16a34a", text: "#14532d" },
  waiting: { fill: "#fef9c3", line: "#ca8a04", text: "#713f12" },
  done: { fill: "#f1f5f9", line: "#94a3b8", text: "#475569" },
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
    ...nodes.map((node) => `  ${name(node.id)}["${entities(labelOf(node))}"]:::${node.readiness}`),
    ...edges.map(({ from, to, kind }) => `  ${name(from)} ${arrows[kind]} ${name(to)}`),
    ...Object.entries(LOOKS).map(([readiness, { fill, line, text }]) =>
      `  classDef ${readiness} fill:${fill},stroke:${line},color:${text}`
    ),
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
      const { fill, line, text } = LOOKS[node.readiness];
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
