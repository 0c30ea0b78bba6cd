import type { Graph } from "../../plan/query/graph.ts";

/** The items, their links, and what follows from them. */
export interface GraphResult extends Graph {
  view?: { name: string; description?: string; dimension?: string };
}

/** A graph as source text for a drawing tool. */
export interface DiagramResult {
  format: "mermaid" | "dot";
  diagram: string;
}
