/** Colours a diff away from the page, which an awkward file could freeze. */
import { paint } from "./work/paint.ts";

addEventListener("message", ({ data }) => postMessage({ id: data.id, spans: paint(data) }));
