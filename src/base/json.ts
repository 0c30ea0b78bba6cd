/** Whether a parsed value has keys: an object, and neither a list nor `null`. */
export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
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
