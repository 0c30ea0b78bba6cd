/** What was typed and is not saved yet. It outlasts a reload, and its key names the project. */

const PREFIX = "stepwell.draft.";

export function keptText<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Without a value, it is forgotten. */
export function keepText(key: string, value?: unknown): void {
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch { /* The browser's storage is full, which must not stop the typing. */ }
}
