import { jsonCost, tokenCost } from "../base/tokens.ts";

/** Clients cut a reply near this many tokens, and broken JSON helps nobody. */
export const REPLY_LIMIT = 25_000;

/** Room for the notice. */
const MARGIN = 200;

type Holder = Record<string, unknown>;

/** The reply as JSON within the limit: its longest list or text is cut, and it says so. */
export function fitReply(reply: object, page?: { key: string; offset: number }): string {
  const whole = JSON.stringify(reply);
  if (tokenCost(whole) <= REPLY_LIMIT) return whole;

  const copy: Holder = JSON.parse(whole);
  const cutPaths = new Set<string>();
  for (let excess; (excess = jsonCost(copy) + MARGIN - REPLY_LIMIT) > 0;) {
    const { holder, key, path } = longestPart(copy, "");
    holder[key] = shorten(holder[key], excess);
    cutPaths.add(path);
  }
  const notices = [copy.notice];
  if (page && cutPaths.delete(page.key)) {
    copy.nextOffset = page.offset + (copy[page.key] as unknown[]).length;
    notices.push(`This is one page; pass offset ${copy.nextOffset} for the next.`);
  }
  if (cutPaths.size > 0) {
    notices.push(
      `Cut to keep the reply short: ${[...cutPaths].slice(0, 5).join(", ").slice(0, 200)}.`,
    );
  }
  return JSON.stringify({ ...copy, truncated: true, notice: notices.filter(Boolean).join(" ") });
}

/** Goes down into the longest value until it reaches a text or a collection of many. */
function longestPart(
  holder: Holder,
  parent: string,
): { holder: Holder; key: string; path: string } {
  const [key, value] = Object.entries(holder).map(([key, value]) =>
    [key, value, jsonCost(value)] as const
  )
    .reduce((longest, other) => other[2] > longest[2] ? other : longest);
  const path = parent ? `${parent}.${key}` : key;
  const count = typeof value === "object" && value !== null ? Object.keys(value).length : 0;
  const isCollection = count > (Array.isArray(value) ? 1 : 40);
  return count === 0 || isCollection ? { holder, key, path } : longestPart(value as Holder, path);
}

/** Takes off about `excess` tokens, but at most half a text, so that its peers share the cut. */
function shorten(value: unknown, excess: number): unknown {
  if (typeof value === "string") {
    const share = Math.max(1 - excess / jsonCost(value), 1 / 2);
    return value.slice(0, Math.floor(value.length * share)).replace(/[\uD800-\uDBFF]$/, "");
  }
  if (typeof value !== "object" || value === null) return undefined;
  const entries = Object.entries(value);
  const room = Math.max(jsonCost(value) - excess, jsonCost(value) / 2);
  let used = 0;
  const kept = entries.filter(([key, entry], index) => {
    used += jsonCost(entry) + tokenCost(Array.isArray(value) ? "," : `,"${key}":`);
    return index === 0 || (used <= room && index < entries.length - 1);
  });
  return Array.isArray(value) ? kept.map(([, entry]) => entry) : Object.fromEntries(kept);
}
