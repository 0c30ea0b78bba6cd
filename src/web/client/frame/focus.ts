/** Keeps the keyboard's place when the element that has it leaves the page. */

/** What tells an element from the others, so that its successor is found after a render. */
const NAMES = ["data-card", "data-node", "data-focus", "aria-label"];
const CONTAINERS = "dialog, .panel, .page";
const REMEMBERED = 6;

interface FocusPlace {
  element: HTMLElement;
  /** Where to go if it is gone, the best first. */
  fallbacks: (() => HTMLElement | null | undefined)[];
}

let places: FocusPlace[] = [];

export function keepFocus(): void {
  addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement || target instanceof SVGElement) {
      places = [...places, placeOf(target as HTMLElement)].slice(-REMEMBERED);
    }
  });
  new MutationObserver((records) => {
    const lost = places.at(-1)?.element;
    if (!lost || document.activeElement !== document.body) return;
    const wasRemoved = records.some(({ removedNodes }) =>
      [...removedNodes].some((node) => node.contains(lost))
    );
    if (!wasRemoved) return;
    restore();
    keepCaret(lost, document.activeElement);
  }).observe(document.body, { childList: true, subtree: true });
}

function restore(): void {
  // A notice, a menu or a dialog that is gone leads back to where one was before it.
  const fallbacks = places.toReversed().flatMap(({ fallbacks }) => fallbacks);
  for (const find of [...fallbacks, () => document.querySelector<HTMLElement>(".page")]) {
    find()?.focus();
    if (document.activeElement !== document.body) return;
  }
}

/** A text that has moved to another box goes on at the same letter. */
function keepCaret(from: Element, to: Element | null): void {
  if (!(from instanceof HTMLTextAreaElement && to instanceof HTMLTextAreaElement)) return;
  if (from.value === to.value) to.setSelectionRange(from.selectionStart, from.selectionEnd);
}

function placeOf(element: HTMLElement): FocusPlace {
  const container = element.closest<HTMLElement>(CONTAINERS);
  const row = element.closest("li");
  const neighbours = [row?.nextElementSibling, row?.previousElementSibling]
    .map((other) => other?.querySelector<HTMLElement>("[data-card], button"));
  const name = NAMES.find((name) => element.hasAttribute(name));
  const twin = name && `[${name}="${CSS.escape(element.getAttribute(name)!)}"]`;
  return {
    element,
    fallbacks: [
      () => element,
      () => twin ? container?.querySelector<HTMLElement>(twin) : undefined,
      ...neighbours.map((neighbour) => () => neighbour),
      () => element.closest(".toast") ? undefined : container,
    ],
  };
}
