export const GLOW_MS = 1600;

/** Draws the eye to an element for a moment. */
export function glow(element: Element): void {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const lit = { offset: 0, borderColor: "var(--accent)", boxShadow: "0 0 0 2px var(--accent)" };
  element.animate([lit], { duration: GLOW_MS, easing: "ease-out" });
}
