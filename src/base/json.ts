/** Whether a parsed value has keys: an object, and neither a list nor `null`. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An object with just these of the value's properties, for a result that shows only some. */
export function pick<T, Key extends keyof T>(value: T, keys: readonly Key[]): Pick<T, Key> {
  return Object.fromEntries(keys.map((key) => [key, value[key]])) as Pick<T, Key>;
}

/** The value that a text holds, or `undefined` if it is no JSON. */
export function jsonIn<T = unknown>(text: string): T | undefined {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The value that a file's text holds. `refuse` makes the error from the parser's own words. */
export function parseJson(text: string, refuse: (cause: string) => Error): unknown {
  try {
    return JSON.parse(text.trimStart());
  } catch (error) {
    throw refuse((error as Error).message.replace(/\s+/g, " "));
  }
}

/** Where Prettier and `deno fmt` break a line, unless they are told otherwise. */
export const FORMATTER_WIDTH = 80;

/** The text of a JSON file as formatters leave it: a list stays on one line if it fits there. */
export function jsonText(value: object): string {
  // No string holds a line break, so this finds just the lists without a list or object in them.
  const flatList = /^(.*\[)\n((?:.*[^[{\n]\n){1,40}?) *(\],?)$/gm;
  const text = JSON.stringify(value, undefined, 2).replace(flatList, (list, open, body, close) => {
    const line = open + body.trim().replace(/\n */g, " ") + close;
    return line.length <= FORMATTER_WIDTH ? line : list;
  });
  return `${text}\n`;
}
