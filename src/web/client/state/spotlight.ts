import { signal } from "@preact/signals";

/** The key of the item that the page is to bring into sight and focus, as soon as it shows it. */
export const spotlight = signal<{ key: string; isNew?: boolean } | undefined>(undefined);

/** An item that does not show by then must not take the focus from later work. */
const PATIENCE_MS = 5000;

export function focusItem(key: string, { isNew = false } = {}): void {
  const wanted = spotlight.value = { key, isNew };
  setTimeout(() => spotlight.peek() === wanted && (spotlight.value = undefined), PATIENCE_MS);
}

addEventListener("pointerdown", () => spotlight.value = undefined);
