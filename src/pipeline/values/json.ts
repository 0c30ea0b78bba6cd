/** JSON values and the paths into them. */
import { isObject } from "../../base/json.ts";
import { withDigits } from "./exact_json.ts";

export type Path = readonly (string | number)[];

/** JSON that is the same for equal values, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return JSON.stringify(
    value,
    (_, part) =>
      isObject(part)
        ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => a < b ? -1 : 1))
        : part,
  );
}

/** Writes a path as `items[0].title`, and the empty one as `$`. */
export function formatPath(path: Path): string {
  const parts = path.map((part, position) => {
    if (typeof part === "number") return `[${part}]`;
    if (!/^[\p{L}_][\p{L}\p{N}_-]*$/u.test(part)) return `[${JSON.stringify(part)}]`;
    return position === 0 ? part : `.${part}`;
  });
  return parts.join("") || "$";
}

const PATH_PART =
  /\[(\d+)\]|\[("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-f]{4})*")\]|\[\*?\]|[^.[]+/gu;

/** Reads what `formatPath` writes. `[*]` and `[]` give `"*"`. */
export function parsePath(text: string): Path {
  return Array.from(text.replace(/^\$(?=$|[.[])/, "").matchAll(PATH_PART), ([part, index, key]) => {
    if (index !== undefined) return Number(index);
    if (key !== undefined) return JSON.parse(key) as string;
    return part.startsWith("[") ? "*" : part;
  });
}

/**
 * `value` without the paths in `patterns`. `*` stands for any key or index and `**` for any depth.
 * A key applies to every element of a list, as in JSONata.
 */
export function withoutPaths(value: unknown, patterns: readonly string[]): unknown {
  return patterns.map(parsePath).reduce(without, value);
}

function without(value: unknown, pattern: Path): unknown {
  const [head, ...rest] = pattern;
  if (head === undefined) return undefined;
  if (head === "**") return mapChildren(without(value, rest), (child) => without(child, pattern));
  return mapChildren(value, (child, key) => {
    if (head === "*" || String(head) === String(key)) return without(child, rest);
    return typeof key === "number" && typeof head === "string" ? without(child, pattern) : child;
  });
}

function mapChildren(
  value: unknown,
  change: (child: unknown, key: string | number) => unknown,
): unknown {
  // A dropped element leaves `null`, so that the others keep their indexes.
  if (Array.isArray(value)) return value.map((child, index) => change(child, index) ?? null);
  if (!isObject(value)) return value;
  const entries = Object.entries(value).map(([key, child]) => [key, change(child, key)]);
  return Object.fromEntries(entries.filter(([, child]) => child !== undefined));
}

/** The elements of a list or the entries of an object; nothing for any other value. */
export function childrenOf(value: unknown): [string | number, unknown][] {
  if (Array.isArray(value)) return [...value.entries()];
  return isObject(value) ? Object.entries(value) : [];
}

/** A value for a reply: itself if the size of its JSON is within `limit`, else an outline of it. */
export function abridge(
  value: unknown,
  limit: number,
  sizeOf = (json: string): number => json.length,
): { value: unknown; cut: boolean } {
  let json = JSON.stringify(value);
  if (json === undefined) return { value, cut: false };
  let breadth = 256;
  for (; breadth >= 1 && sizeOf(json) > limit; breadth /= 2) {
    json = JSON.stringify(outline(value, breadth, breadth > 1 ? Math.log2(breadth) + 1 : 0));
  }
  return { value: JSON.parse(withDigits(json)), cut: breadth < 256 };
}

function outline(value: unknown, breadth: number, depth: number): unknown {
  if (typeof value === "string") {
    const kept = breadth * 40;
    if (value.length <= kept) return value;
    return `${value.slice(0, kept).toWellFormed()}… (${value.length} characters)`;
  }
  const children = childrenOf(value);
  if (children.length === 0) return value;
  const shown = children.slice(0, depth > 0 ? breadth : 0)
    .map(([key, child]) => [key, outline(child, breadth, depth - 1)]);
  if (shown.length < children.length) shown.push(["…", `… ${children.length - shown.length} more`]);
  return Array.isArray(value) ? shown.map(([, child]) => child) : Object.fromEntries(shown);
}
