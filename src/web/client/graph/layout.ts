import { Graph, layout } from "@dagrejs/dagre";
import { linkKey } from "../../../plan/lists/views.ts";
import { type Layout, pathBetween, type Point, type Size } from "./paths.ts";

export interface LayoutRequest {
  ids: string[];
  links: { from: string; to: string }[];
  node: Size;
}

const GAP = { across: 72, down: 24, groups: 96 };
const origin = { x: 0, y: 0 };
const SCREEN_RATIO = 1.7;
/** Past this many links, untangling them all takes far longer than it helps. */
const THOROUGH_LINKS = 200;

/** Linked nodes in layers from left to right, and the others in a grid beside them. */
export function layOut({ ids, links, node }: LayoutRequest): Layout {
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const graph = new Graph().setGraph({
    rankdir: "LR",
    ranksep: GAP.across,
    nodesep: GAP.down,
    edgesep: 12,
  });
  for (const id of ids) if (linked.has(id)) graph.setNode(id, { ...node });
  for (const { from, to } of links) graph.setEdge(from, to, {});
  if (links.length > 0) {
    layout(graph, { disableOptimalOrderHeuristic: links.length > THOROUGH_LINKS });
  }

  const corners = new Map<string, Point>();
  for (const id of linked) {
    const { x, y } = graph.node(id);
    corners.set(id, { x: x - node.width / 2, y: y - node.height / 2 });
  }
  const paths: Layout["paths"] = new Map(links.map(({ from, to }) => {
    const [source, target] = [corners.get(from)!, corners.get(to)!];
    // Every second point lies in a layer that the link passes; it crosses that layer level.
    const passed = (graph.edge(from, to).points as Point[]).slice(1, -1).filter((_, at) =>
      at % 2 === 1
    )
      .flatMap(({ x, y }) => [{ x: x - node.width / 2, y }, { x: x + node.width / 2, y }]);
    return [linkKey({ from, to }), pathBetween({ source, target, passed }, node)];
  }));

  const { width = 0, height = 0 } = graph.graph();
  const rest = ids.filter((id) => !linked.has(id));
  if (rest.length === 0) return { origin, node, corners, paths, width, height };
  const pitch = { x: node.width + GAP.down, y: node.height + GAP.down };
  const { start, perRow, ...size } = gridFor(rest.length, { pitch, beside: { width, height } });
  rest.forEach((id, at) =>
    corners.set(id, {
      x: start.x + at % perRow * pitch.x,
      y: start.y + Math.floor(at / perRow) * pitch.y,
    })
  );
  return {
    origin,
    node,
    corners,
    paths,
    ...size,
    unlinkedCorner: linked.size > 0 ? start : undefined,
  };
}

/** Of the grids below and to the right of the linked nodes, the one that fits a screen best. */
function gridFor(count: number, { pitch, beside }: { pitch: Point; beside: Size }) {
  const starts = beside.width === 0
    ? [{ x: 0, y: 0 }]
    : [{ x: beside.width + GAP.groups, y: 0 }, { x: 0, y: beside.height + GAP.groups }];
  const grids = starts.flatMap((start) =>
    Array.from({ length: count }, (_, at) => ({
      start,
      perRow: at + 1,
      width: Math.max(beside.width, start.x + (at + 1) * pitch.x - GAP.down),
      height: Math.max(beside.height, start.y + Math.ceil(count / (at + 1)) * pitch.y - GAP.down),
    }))
  );
  const extent = ({ width, height }: Size) => Math.max(width, height * SCREEN_RATIO);
  return grids.reduce((best, grid) => extent(grid) < extent(best) ? grid : best);
}
