/** A graph with its layout, as both the page and the PNG draw it. */
import { useEffect, useState } from "preact/hooks";
import { StepwellError } from "../../../base/error.ts";
import type { State } from "../../../plan/item/state.ts";
import { linkKey } from "../../../plan/lists/views.ts";
import type { Graph, GraphEdge, GraphNode } from "../../../plan/query/graph.ts";
import type { Loaded } from "../state/query.ts";
import { density } from "../state/settings.ts";
import type { LayoutRequest } from "./layout.ts";
import type { Layout, Point } from "./paths.ts";
import { NODE_SIZES } from "./positions.ts";

export interface Scene {
  layout: Layout;
  nodes: (GraphNode & { corner: Point; isCritical: boolean })[];
  edges: SceneEdge[];
}

export interface SceneEdge extends GraphEdge {
  key: string;
  line: string;
  arrow: string;
  /** The state of the item that it starts at. */
  source: State;
  isCritical: boolean;
}

/** The last layout stays until the next is ready, and only a change of shape asks for one. */
export function useLayout(graph: Graph | undefined): Loaded<Layout> {
  const [layout, setLayout] = useState<Loaded<Layout>>({});
  const request: LayoutRequest | undefined = graph && {
    ids: graph.nodes.map(({ id }) => id).sort(),
    links: graph.edges.map(({ from, to }) => ({ from, to })).sort((a, b) =>
      linkKey(a) < linkKey(b) ? -1 : 1
    ),
    node: NODE_SIZES[density.value],
  };
  useEffect(() => {
    if (!request) return undefined;
    const worker = new Worker("/assets/layout_worker.js", { type: "module" });
    worker.onmessage = ({ data }) => setLayout({ data });
    worker.onerror = (event) => {
      event.preventDefault();
      setLayout({ error: layoutFailure(event.message) });
    };
    worker.postMessage(request);
    return () => worker.terminate();
  }, [JSON.stringify(request)]);
  return layout;
}

function layoutFailure(cause = "the server cannot be reached"): StepwellError {
  // dagre follows a chain by recursion. Firefox calls the overflow "too much recursion".
  const [reason, hint] = /call stack|recursion/.test(cause)
    ? [
      "a chain of its links is too long",
      "Choose “New view…” in the menu above to draw a part of it.",
    ]
    : [cause, "Reload the page."];
  return new StepwellError("LAYOUT_FAILED", `cannot draw this graph: ${reason}`, { hint });
}

export function sceneOf(graph: Graph, layout: Layout): Scene {
  const path = graph.criticalPath.length > 1 ? graph.criticalPath : [];
  const places = new Map(path.map((id, at) => [id, at]));
  const states = new Map(graph.nodes.map(({ id, state }) => [id, state]));
  return {
    layout,
    nodes: graph.nodes.flatMap((node) => {
      const corner = layout.corners.get(node.id);
      return corner ? { ...node, corner, isCritical: places.has(node.id) } : [];
    }),
    edges: graph.edges.flatMap((edge) => {
      const drawn = layout.paths.get(linkKey(edge));
      if (!drawn) return [];
      return {
        ...edge,
        key: linkKey(edge),
        line: drawn.line,
        arrow: `M${drawn.tip.x},${drawn.tip.y}l-8,-4v8z`,
        source: states.get(edge.from)!,
        isCritical: path[(places.get(edge.from) ?? NaN) + 1] === edge.to,
      };
    }),
  };
}
