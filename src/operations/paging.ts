import type { Style } from "./style.ts";

/** How a list was paged. `count` is always that of the whole list. */
export interface Page {
  count: number;
  /** The `offset` of the next page, if there is one. */
  nextOffset?: number;
}

export function paginate<T>(
  all: readonly T[],
  { limit = Infinity, offset = 0 }: { limit?: number; offset?: number },
): Page & { page: T[] } {
  const end = offset + limit;
  return {
    count: all.length,
    nextOffset: end < all.length ? end : undefined,
    page: all.slice(offset, end),
  };
}

/** "3 of ", to stand before the count of a list that is shown in part. */
export function shownOf(page: readonly unknown[], count: number): string {
  return page.length < count ? `${page.length} of ` : "";
}

/** A page as a table, above a line that tells of the whole list: "3 of 12 items". */
export function pageText(
  rows: readonly string[][],
  { count, total, shrink }: { count: number; total: string; shrink: number },
  style: Style,
): string {
  const footer = style.dim(shownOf(rows, count) + total);
  return rows.length > 0 ? `${style.table(rows, { shrink })}\n${footer}` : footer;
}
