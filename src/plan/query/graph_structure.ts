/** The shape of a graph, in time linear in its size and without recursion. */
import type { Link } from "../lists/views.ts";

export interface Structure {
  /** Each item after all that it waits for. Those in or behind a cycle have no place in it. */
  order: string[];
  /** Layer n holds the items whose longest way from a root has n links. */
  layers: string[][];
  /** No link leads to them. */
  roots: string[];
  /** No link leads on from them. */
  leaves: string[];
  /** They have no link at all. */
  isolated: string[];
  /** The longest chain of unfinished items, first to last; empty if none waits for another. */
  criticalPath: string[];
}

interface Vertex {
  id: string;
  next: Vertex[];
  incoming: number;
  unmet: number;
  layer: number;
  /** The longest chain of unfinished items that ends here. */
  chainLength: number;
  chainPrevious?: Vertex;
}

/** Ties go by the order of `nodes`. Every link must join two of them. */
export function structureOf(
  nodes: readonly { id: string; isDone: boolean }[],
  links: readonly Link[],
): Structure {
  const vertices = new Map(nodes.map(({ id, isDone }): [string, Vertex] => [
    id,
    { id, next: [], incoming: 0, unmet: 0, layer: 0, chainLength: isDone ? 0 : 1 },
  ]));
  for (const { from, to } of links) {
    const target = vertices.get(to)!;
    vertices.get(from)!.next.push(target);
    target.unmet = ++target.incoming;
  }
  const all = [...vertices.values()];
  const roots = all.filter(({ incoming }) => incoming === 0);
  const leaves = all.filter(({ next }) => next.length === 0);

  const queue = [...roots];
  const layers: string[][] = [];
  let end: Vertex | undefined;
  for (const vertex of queue) {
    (layers[vertex.layer] ??= []).push(vertex.id);
    if (vertex.chainLength > (end?.chainLength ?? 1)) end = vertex;
    for (const target of vertex.next) {
      target.layer = Math.max(target.layer, vertex.layer + 1);
      if (target.chainLength > 0 && vertex.chainLength >= target.chainLength) {
        target.chainLength = vertex.chainLength + 1;
        target.chainPrevious = vertex;
      }
      if (--target.unmet === 0) queue.push(target);
    }
  }
  const criticalPath: string[] = [];
  for (let vertex = end; vertex; vertex = vertex.chainPrevious) criticalPath.push(vertex.id);

  const ids = (list: Vertex[]) => list.map(({ id }) => id);
  return {
    order: ids(queue),
    layers,
    roots: ids(roots),
    leaves: ids(leaves),
    isolated: ids(leaves.filter(({ incoming }) => incoming === 0)),
    criticalPath: criticalPath.reverse(),
  };
}
