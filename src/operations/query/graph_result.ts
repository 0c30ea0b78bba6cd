import type { Graph } from "../../plan/query/graph.ts";
import type { Damaged } from "../../plan/validate/damage.ts";

/** The items, their links, and what follows from them. */
export interface GraphResult extends Graph, Damaged {
  view?: { name: string; description?: string; dimension?: string };
}

/** A graph as source text for a drawing tool. */
export interface DiagramResult extends Damaged {
  format: "mermaid" | "dot";
  diagram: string;
}
