/** Pan and zoom. They move one element, and render nothing. */
import { select } from "d3-selection";
import { zoom, zoomIdentity, zoomTransform } from "d3-zoom";
import type { Layout, Point } from "./paths.ts";

const MARGIN = 48;
const SCALES = { least: 0.02, most: 2, mostToFit: 1.1, legible: 0.55 };

export class Viewport {
  isLocked = false;
  /** Whether someone has panned or zoomed since it was last fitted. */
  isMoved = false;
  readonly #frame: HTMLElement;
  readonly #zoom = zoom<HTMLElement, unknown>().scaleExtent([SCALES.least, SCALES.most])
    .clickDistance(4);

  constructor(frame: HTMLElement, content: HTMLElement) {
    this.#frame = frame;
    this.#zoom
      .filter((event) =>
        !this.isLocked && !event.button &&
        (event.type === "wheel" || !event.target.closest(".handle, .arrangeable .node"))
      )
      .on("zoom", ({ transform: { x, y, k } }) => {
        this.isMoved = true;
        content.style.transform = `translate(${x}px, ${y}px) scale(${k})`;
        frame.style.backgroundPosition = `${x}px ${y}px`;
      });
    select(frame).call(this.#zoom).on("dblclick.zoom", null);
  }

  fit({ origin, width, height }: Layout): void {
    const { clientWidth, clientHeight } = this.#frame;
    const room = Math.min((clientWidth - MARGIN * 2) / width, (clientHeight - MARGIN * 3) / height);
    const scale = Math.max(SCALES.least, Math.min(SCALES.mostToFit, room));
    const [x, y] = [
      (clientWidth - width * scale) / 2,
      (clientHeight - MARGIN - height * scale) / 2,
    ];
    select(this.#frame).call(
      this.#zoom.transform,
      zoomIdentity.translate(x, y).scale(scale).translate(-origin.x, -origin.y),
    );
    this.isMoved = false;
  }

  /** Like `fit`, but a graph that would be too small to read starts at one of its points. */
  open(layout: Layout, { x, y }: Point): void {
    this.fit(layout);
    if (zoomTransform(this.#frame).k >= SCALES.legible) return;
    const top = Math.min(
      this.#frame.clientHeight / 2,
      MARGIN + (y - layout.origin.y) * SCALES.legible,
    );
    const start = zoomIdentity.translate(MARGIN / 2, top).scale(
      SCALES.legible,
    ).translate(-x, -y);
    select(this.#frame).call(this.#zoom.transform, start);
    this.isMoved = false;
  }

  scaleBy(factor: number): void {
    select(this.#frame).call(this.#zoom.scaleBy, factor);
  }

  /** Brings an element that got the keyboard's focus into sight. */
  reveal(element: Element): void {
    const [box, frame] = [element.getBoundingClientRect(), this.#frame.getBoundingClientRect()];
    const isInside = box.left >= frame.left && box.right <= frame.right && box.top >= frame.top &&
      box.bottom <= frame.bottom;
    if (isInside) return;
    const { x, y } = this.pointAt({
      clientX: box.x + box.width / 2,
      clientY: box.y + box.height / 2,
    });
    select(this.#frame).call(this.#zoom.translateTo, x, y);
  }

  /** The place in the graph that is under the pointer. */
  pointAt({ clientX, clientY }: { clientX: number; clientY: number }): Point {
    const { left, top } = this.#frame.getBoundingClientRect();
    const [x, y] = zoomTransform(this.#frame).invert([clientX - left, clientY - top]);
    return { x, y };
  }
}
