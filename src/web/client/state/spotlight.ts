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

export const GLOW_MS = 1600;

/** Draws the eye to an element for a moment. */
export function glow(element: Element): void {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const lit = { offset: 0, borderColor: "var(--accent)", boxShadow: "0 0 0 2px var(--accent)" };
  element.animate([lit], { duration: GLOW_MS, easing: "ease-out" });
}
