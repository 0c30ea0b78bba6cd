/** The shapes that the layout and the page share. Nothing here needs dagre. */

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Layout extends Size {
  /** The top left corner of all that is drawn. */
  origin: Point;
  node: Size;
  /** Each node's top left corner. */
  corners: Map<string, Point>;
  /** Each link's SVG path, by its `linkKey`, and the point at which its arrow ends. */
  paths: Map<string, { line: string; tip: Point }>;
  /** Where the nodes without a link begin, if there are both kinds. */
  unlinkedCorner?: Point;
}

const ARROW = 7;

/** A link from the right edge of one node to the left edge of another, by way of some points. */
export function pathBetween(
  { source, target, passed = [] }: { source: Point; target: Point; passed?: Point[] },
  node: Size,
): { line: string; tip: Point } {
  const start = { x: source.x + node.width, y: source.y + node.height / 2 };
  const tip = { x: target.x, y: target.y + node.height / 2 };
  return { line: curveThrough([start, ...passed, { ...tip, x: tip.x - ARROW }]), tip };
}

export function curveThrough([first, ...points]: Point[]): string {
  let last = first!;
  return `M${last.x},${last.y}` + points.map((point) => {
    // One that runs backwards swings out, so that it still leaves and arrives from the side.
    const run = point.x - last.x;
    const reach = run >= 0 ? run / 2 : Math.min(160, 40 - run / 2);
    const curve = `C${last.x + reach},${last.y} ${
      point.x - reach
    },${point.y} ${point.x},${point.y}`;
    last = point;
    return curve;
  }).join("");
}
