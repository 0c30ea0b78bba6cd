/** Moving a view's nodes. The page shows a move at once, and the view gets it when it ends. */
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Graph } from "../../../plan/query/graph.ts";
import { showFailure } from "../state/notices.ts";
import { projectId } from "../state/route.ts";
import { write } from "../state/writes.ts";
import type { Layout, Point } from "./paths.ts";
import { positionsOf, storedPoint, withPositions } from "./positions.ts";

export interface Arranger {
  move(id: string, corner: Point): void;
  /** Stores the moves; with `delayMs`, only once no other has come for that long. */
  keep(id: string, delayMs?: number): void;
  cancel(): void;
}

export function useArrangement(
  graph: Graph | undefined,
  automatic: Layout | undefined,
  view: string | undefined,
): { layout: Layout | undefined; arranger?: Arranger } {
  const [shown, show] = useState<Map<string, Point>>();
  const unsaved = useRef<Map<string, Point>>(undefined);
  const writes = useRef({
    queue: Promise.resolve(),
    count: 0,
    timer: undefined as ReturnType<typeof setTimeout> | undefined,
  }).current;
  useEffect(() => {
    if (!unsaved.current && writes.count === 0) show(undefined);
  }, [graph]);
  const layout = useMemo(() => {
    if (!graph || !automatic || !view) return automatic;
    const nodes = graph.nodes.map((node) => ({ ...node, ...shown?.get(node.id) }));
    return withPositions(automatic, { nodes, links: graph.edges });
  }, [graph, automatic, shown]);
  if (!view || !layout) return { layout };

  const project = projectId.peek();
  const store = (id: string) => {
    const nodes = Array.from(unsaved.current ?? [], ([id, point]) => ({ id, ...point }));
    if (nodes.length === 0) return;
    unsaved.current = undefined;
    writes.count++;
    writes.queue = writes.queue.then(async () => {
      try {
        await write("view update", { name: view, nodes }, {
          project,
          message: `Moved ${id} in ${view}`,
        });
      } catch (error) {
        show(undefined);
        showFailure(error);
      }
      writes.count--;
    });
  };
  const arranger: Arranger = {
    move(id, corner) {
      // All are pinned, so that the others stay put when a link changes the automatic layout.
      const positions = new Map(unsaved.current ?? positionsOf(layout));
      show(unsaved.current = positions.set(id, storedPoint(corner, layout.node)));
    },
    keep(id, delayMs = 0) {
      clearTimeout(writes.timer);
      if (delayMs === 0) store(id);
      else writes.timer = setTimeout(() => store(id), delayMs);
    },
    cancel: () => show(unsaved.current = undefined),
  };
  return { layout, arranger };
}
