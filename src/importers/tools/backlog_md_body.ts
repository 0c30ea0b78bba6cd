import { scanFragment } from "../../markdown/lines.ts";
import type { Comment } from "../model/source.ts";

const MARKER = /^<!-- (?:SECTION:[A-Z_]+|AC|DOD|COMMENTS?):(BEGIN|END) -->\s*$/;
const COMMENTS = /(?<=^<!-- COMMENTS:BEGIN -->\n)[^]*?(?=^<!-- COMMENTS:END -->)/m;
const EMPTY_COMMENTS = /^(?:## Comments\s+)?<!-- COMMENTS:BEGIN -->\s*<!-- COMMENTS:END -->/m;
const COMMENT = /^(?:author: (.*)\n)?(?:created: (.*)\n)?---\n([^]*?)\n---$/gm;

/** The comments of a Backlog.md file, and its body without them. */
export function takeComments(body: string): { comments: Comment[]; rest: string } {
  const comments: Comment[] = [];
  const rest = body.replace(COMMENTS, (all) =>
    all.replace(COMMENT, (_, author, time, text) => {
      comments.push({ author, time, text });
      return "";
    }));
  return { comments, rest: rest.replace(EMPTY_COMMENTS, "") };
}

/**
 * The body of a Backlog.md file as it reads inside an item: without the markers, and with the
 * headings of its sections lowered. What stands between markers is kept as it is.
 */
export function backlogBody(body: string): string {
  const kept: string[] = [];
  let depth = 0;
  for (const { text, kind } of scanFragment(body.split("\n"), "")) {
    const marker = MARKER.exec(text)?.[1];
    if (marker) depth = Math.max(0, depth + (marker === "BEGIN" ? 1 : -1));
    else if (depth > 0 || kind === "hidden") kept.push(text);
    else if (kind === "h2") {
      const isOpening = kept.length === 0 && /^## Description\s*$/.test(text);
      if (!isOpening) kept.push(`##${text}`, "");
    } else if (kind !== "blank" || kept.at(-1)) kept.push(text);
  }
  return kept.join("\n").trimEnd();
}
