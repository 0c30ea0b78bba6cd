import { useSignal } from "@preact/signals";
import { Expand, Lock, LockOpen, Minus, Plus, Scan } from "lucide-preact";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { keyOf } from "../state/data.ts";
import { attempt } from "../state/notices.ts";
import { glow, spotlight } from "../state/spotlight.ts";
import { IconButton } from "../ui/controls.tsx";
import { dialog } from "../ui/dialog.tsx";
import type { Arranger } from "./arranging.ts";
import { Edge, LinkBar } from "./edge.tsx";
import { followPointer } from "./gesture.ts";
import { link, named } from "./links.ts";
import { GraphNodeBox } from "./node.tsx";
import { curveThrough, type Layout, type Point } from "./paths.ts";
import type { Scene } from "./scene.ts";
import { Viewport } from "./viewport.ts";

interface CanvasProps {
  scene: Scene;
  /** The automatic layout, which is new when a node or a link has come or gone. */
  shape: Layout | undefined;
  view: string | undefined;
  showsPath: boolean;
  /** What the search finds, while there is one. */
  found: ReadonlySet<string> | undefined;
  /** Absent where the layout can only be automatic. */
  arranger: Arranger | undefined;
}

/** A large graph appears this many nodes and links at a time, so that the page stays responsive. */
const BATCH = 24;
const ZOOM_STEP = 1.3;
const NUDGES: Record<string, Point> = {
  ArrowLeft: { x: -24, y: 0 },
  ArrowRight: { x: 24, y: 0 },
  ArrowUp: { x: 0, y: -24 },
  ArrowDown: { x: 0, y: 24 },
};
/** Nudges that follow each other faster are one write, and one Undo. */
const KEY_PAUSE_MS = 400;

export function GraphCanvas({ scene, shape, view, showsPath, found, arranger }: CanvasProps) {
  const { layout, nodes, edges } = scene;
  const frame = useRef<HTMLDivElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const viewport = useRef<Viewport>(null);
  const [selectedKey, select] = useState<string>();
  const [isLocked, setLocked] = useState(false);
  const [limit, setLimit] = useState(BATCH);
  const count = Math.max(nodes.length, edges.length);
  const [isLinking, setLinking] = useState(false);
  const pendingLine = useSignal("");
  const fit = () => viewport.current!.fit(layout);
  const latestFit = useRef(fit);
  latestFit.current = fit;

  useLayoutEffect(() => {
    viewport.current = new Viewport(frame.current!, content.current!);
    const refit = () => requestAnimationFrame(() => latestFit.current());
    document.addEventListener("fullscreenchange", refit);
    return () => document.removeEventListener("fullscreenchange", refit);
  }, []);
  const open = () => {
    const path = nodes.filter(({ isCritical }) => isCritical);
    const [first] = (path.length > 0 ? path : nodes).map(({ corner }) => corner).sort((a, b) =>
      a.x - b.x
    );
    viewport.current!.open(layout, first!);
  };
  useLayoutEffect(open, [layout.node.height]);
  useLayoutEffect(() => {
    if (!viewport.current!.isMoved && !isLocked) open();
  }, [shape]);
  useEffect(() => {
    if (limit < count) setLimit(limit + BATCH);
  }, [limit, count]);

  const wanted = spotlight.value;
  useEffect(() => {
    const id = nodes.find(({ id }) => keyOf(named(id)) === wanted?.key)?.id;
    const box = id &&
      content.current!.querySelector<HTMLElement>(`[data-node="${CSS.escape(id)}"] .node-body`);
    if (!box || dialog.value) return;
    spotlight.value = undefined;
    viewport.current!.reveal(box);
    box.focus({ preventScroll: true });
    if (wanted!.isNew) glow(box);
  }, [wanted, scene, limit, wanted && dialog.value]);

  const boxes = useMemo(
    () =>
      nodes.map((node) => (
        <GraphNodeBox
          key={node.id}
          node={node}
          scene={scene}
          view={view}
          isDimmed={found?.has(node.id) === false}
        />
      )),
    [scene, found],
  );
  const lines = useMemo(
    () =>
      edges.map((edge) => (
        <Edge key={edge.key} edge={edge} isSelected={edge.key === selectedKey} onSelect={select} />
      )),
    [scene, selectedKey],
  );
  const selected = edges.find(({ key }) => key === selectedKey);

  const startLink = (event: PointerEvent, from: string) => {
    event.preventDefault();
    const start = viewport.current!.pointAt(event);
    followPointer(event, {
      onMove(moved) {
        setLinking(true);
        pendingLine.value = curveThrough([start, viewport.current!.pointAt(moved)]);
      },
      onEnd(released) {
        pendingLine.value = "";
        setLinking(false);
        const to = released && nodeAt(released);
        if (to && to !== from) attempt(() => link(from, to, view));
      },
    });
  };
  const startMove = (event: PointerEvent, id: string) => {
    const [corner, grip] = [layout.corners.get(id)!, viewport.current!.pointAt(event)];
    followPointer(event, {
      onMove(moved) {
        const { x, y } = viewport.current!.pointAt(moved);
        arranger!.move(id, { x: corner.x + x - grip.x, y: corner.y + y - grip.y });
      },
      onEnd: (released) => released ? arranger!.keep(id) : arranger!.cancel(),
    });
  };
  const onPointerDown = (event: PointerEvent) => {
    const target = event.target as Element;
    if (!target.closest(".edge")) select(undefined);
    const id = event.button === 0 && nodeAt(event);
    if (id && target.closest(".handle")) startLink(event, id);
    else if (id && arranger && target.closest(".node-body")) startMove(event, id);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const id = (event.target as Element).closest<HTMLElement>("[data-node]")?.dataset.node;
    const nudge = NUDGES[event.key];
    if (!arranger || !id || !nudge || !event.shiftKey) return;
    event.preventDefault();
    const { x, y } = layout.corners.get(id)!;
    arranger.move(id, { x: x + nudge.x, y: y + nudge.y });
    arranger.keep(id, KEY_PAUSE_MS);
  };
  const toggleLock = () => setLocked(viewport.current!.isLocked = !isLocked);
  return (
    <div class={`graph ${showsPath ? "shows-path" : ""} ${isLinking ? "linking" : ""}`}>
      <div
        ref={frame}
        class={`graph-frame ${arranger ? "arrangeable" : ""}`}
        onPointerDown={onPointerDown}
        onKeyDown={onKeyDown}
        onFocusIn={({ target }) =>
          (target as Element).matches(":focus-visible") &&
          viewport.current!.reveal(target as Element)}
      >
        <div ref={content} class="graph-content">
          <svg width={layout.width} height={layout.height} role="group" aria-label="Links">
            {lines.slice(0, limit)}
            <path class="pending-line" d={pendingLine} />
          </svg>
          {layout.unlinkedCorner && (
            <p
              class="group-label"
              style={{ left: `${layout.unlinkedCorner.x}px`, top: `${layout.unlinkedCorner.y}px` }}
            >
              Not linked
            </p>
          )}
          {boxes.slice(0, limit)}
        </div>
      </div>
      {selected && <LinkBar edge={selected} scene={scene} view={view} />}
      <div class="floating graph-controls">
        <IconButton
          icon={Minus}
          label="Zoom out"
          onClick={() => viewport.current!.scaleBy(1 / ZOOM_STEP)}
        />
        <IconButton
          icon={Plus}
          label="Zoom in"
          onClick={() => viewport.current!.scaleBy(ZOOM_STEP)}
        />
        <IconButton icon={Scan} label="Fit to the window" onClick={fit} />
        <IconButton
          icon={isLocked ? Lock : LockOpen}
          label="Lock pan and zoom"
          pressed={isLocked}
          onClick={toggleLock}
        />
        <IconButton icon={Expand} label="Full screen" onClick={toggleFullScreen} />
      </div>
    </div>
  );
}

function nodeAt({ clientX, clientY }: PointerEvent): string | undefined {
  return document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>("[data-node]")?.dataset
    .node;
}

/** The whole document goes, so that the panel, menus and notices stay in sight. */
function toggleFullScreen(): Promise<void> {
  return document.fullscreenElement
    ? document.exitFullscreen()
    : document.documentElement.requestFullscreen();
}
