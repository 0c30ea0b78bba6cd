/** The graph as a PNG, in the colours of the present theme. */
import { capitalized } from "../../../base/words.ts";
import { LOOKS } from "../../../plan/query/diagrams.ts";
import type { Scene } from "./scene.ts";

const SCALE = 2;
const MARGIN = 32;
const PADDING = 12;
const LINE_HEIGHT = 18;
/** Browsers refuse a larger canvas. */
const CANVAS = { side: 16_000, area: 64e6 };

export function pictureOf({ layout, nodes, edges }: Scene, withPath: boolean): Promise<Blob> {
  const [width, height] = [layout.width + MARGIN * 2, layout.height + MARGIN * 2];
  const scale = Math.min(
    SCALE,
    CANVAS.side / Math.max(width, height),
    Math.sqrt(CANVAS.area / width / height),
  );
  const canvas = new OffscreenCanvas(width * scale, height * scale);
  const pen = canvas.getContext("2d")!;
  const colors = themeColors();
  const font = (size: number) => `500 ${size}px ${getComputedStyle(document.body).fontFamily}`;
  pen.scale(scale, scale);
  pen.fillStyle = colors.page;
  pen.fillRect(0, 0, width, height);
  pen.translate(MARGIN - layout.origin.x, MARGIN - layout.origin.y);

  pen.lineWidth = 1.5;
  for (const { line, arrow, kind, isCritical } of edges) {
    pen.strokeStyle = pen.fillStyle = withPath && isCritical ? colors.path : colors.link;
    pen.setLineDash(kind === "dependency" ? [] : [2, 4]);
    pen.stroke(new Path2D(line));
    pen.fill(new Path2D(arrow));
  }
  pen.setLineDash([]);
  const box = layout.node;
  for (const { id, title, state, isCritical, corner: { x, y } } of nodes) {
    const outline = new Path2D();
    outline.roundRect(x, y, box.width, box.height, 8);
    pen.fillStyle = LOOKS[state] === "done" ? colors.page : colors.card;
    pen.strokeStyle = withPath && isCritical
      ? colors.path
      : LOOKS[state] === "ready"
      ? colors.good
      : colors.link;
    pen.fill(outline);
    pen.stroke(outline);
    pen.font = font(12);
    pen.fillStyle = colors.muted;
    pen.fillText(id, x + PADDING, y + 22);
    if (LOOKS[state] === "ready") pen.fillStyle = colors.good;
    const label = capitalized(state);
    pen.fillText(label, x + box.width - PADDING - pen.measureText(label).width, y + 22);
    pen.font = font(13);
    pen.fillStyle = LOOKS[state] === "done" ? colors.muted : colors.text;
    const fits = (text: string) => pen.measureText(text).width <= box.width - PADDING * 2;
    wrapped(title, fits, Math.floor((box.height - 36) / LINE_HEIGHT))
      .forEach((line, at) => pen.fillText(line, x + PADDING, y + 44 + at * LINE_HEIGHT));
  }
  return canvas.convertToBlob();
}

function wrapped(text: string, fits: (line: string) => boolean, most: number): string[] {
  const lines = [""];
  for (const { segment } of new Intl.Segmenter(undefined, { granularity: "word" }).segment(text)) {
    for (const piece of fits(`${segment}…`) ? [segment] : segment) {
      if (fits(`${lines.at(-1)}${piece}…`)) lines[lines.length - 1] += piece;
      else if (lines.length < most) lines.push(piece.trimStart());
      else return lines.with(-1, `${lines.at(-1)}…`);
    }
  }
  return lines;
}

/** A variable may hold both themes' colours, so an element has to resolve it. */
function themeColors() {
  const probe = document.body.appendChild(document.createElement("span"));
  const names = ["page", "card", "text", "muted", "good", "link", "path"] as const;
  const colors = names.map((name) => {
    probe.style.color = `var(--${name})`;
    return [name, getComputedStyle(probe).color];
  });
  probe.remove();
  return Object.fromEntries(colors) as Record<typeof names[number], string>;
}
