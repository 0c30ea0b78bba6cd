/** A view's stored positions, in place of the automatic ones. */
import { type Link, linkKey, type ViewNode } from "../../../plan/lists/views.ts";
import { type Layout, pathBetween, type Point, type Size } from "./paths.ts";

export const NODE_SIZES = {
  compact: { width: 208, height: 76 },
  detailed: { width: 224, height: 108 },
};
const GAP = 24;

/** Positions are stored for detailed nodes. Compact ones move closer together. */
function scaleOf({ width, height }: Size): Point {
  const { detailed } = NODE_SIZES;
  return { x: (width + GAP) / (detailed.width + GAP), y: (height + GAP) / (detailed.height + GAP) };
}

/** Where every node stands, as a view stores it. */
export function positionsOf({ corners, node }: Layout): Map<string, Point> {
  return new Map(Array.from(corners, ([id, corner]) => [id, storedPoint(corner, node)]));
}

export function storedPoint({ x, y }: Point, node: Size): Point {
  const scale = scaleOf(node);
  return { x: Math.round(x / scale.x), y: Math.round(y / scale.y) };
}

export function hasPosition({ x, y }: ViewNode): boolean {
  return Number.isFinite(x) && Number.isFinite(y);
}

/** Nodes that have no position, or one that another has, go into rows below the others. */
export function withPositions(
  automatic: Layout,
  { nodes, links }: { nodes: readonly ViewNode[]; links: readonly Link[] },
): Layout {
  const { node } = automatic;
  const scale = scaleOf(node);
  const taken = new Set<string>();
  const corners = new Map<string, Point>();
  for (const { id, x, y } of nodes.filter(hasPosition)) {
    if (taken.size < taken.add(`${x},${y}`).size) {
      corners.set(id, { x: x! * scale.x, y: y! * scale.y });
    }
  }
  // Tools that never placed a node give all of them the same point.
  if (corners.size === 0 || (corners.size === 1 && nodes.filter(hasPosition).length > 1)) {
    return automatic;
  }

  const placed = boundsOf([...corners.values()], node);
  const rest = nodes.filter(({ id }) => !corners.has(id));
  const perRow = Math.max(
    Math.floor(placed.width / (node.width + GAP)),
    Math.ceil(Math.sqrt(rest.length)),
  );
  rest.forEach(({ id }, at) =>
    corners.set(id, {
      x: placed.origin.x + at % perRow * (node.width + GAP),
      y: placed.origin.y + placed.height + GAP + Math.floor(at / perRow) * (node.height + GAP),
    })
  );
  const paths: Layout["paths"] = new Map(links.map(({ from, to }) => [
    linkKey({ from, to }),
    pathBetween({ source: corners.get(from)!, target: corners.get(to)! }, node),
  ]));
  return { node, corners, paths, ...boundsOf([...corners.values()], node) };
}

function boundsOf(corners: readonly Point[], node: Size): Size & { origin: Point } {
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const origin = { x: Math.min(...xs), y: Math.min(...ys) };
  return {
    origin,
    width: Math.max(...xs) + node.width - origin.x,
    height: Math.max(...ys) + node.height - origin.y,
  };
}
