/** A card that has just changed glows for a moment, so that one sees what an agent did. */
import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { Card } from "../../protocol.ts";
import { cardsByKey } from "../state/data.ts";
import { glow, GLOW_MS } from "../state/spotlight.ts";

const changedAt = new WeakMap<Card, number>();
let known = cardsByKey.peek();

cardsByKey.subscribe((cards) => {
  for (const [key, card] of known.size > 0 ? cards : []) {
    const old = known.get(key);
    const isSame = old &&
      (["state", "assignee", "title", "priority", "text"] as const).every((part) =>
        old[part] === card[part]
      );
    if (!isSame) changedAt.set(card, performance.now());
  }
  known = cards;
});

export function useGlowOnChange(element: RefObject<HTMLElement | null>, card: Card): void {
  useLayoutEffect(() => {
    if (performance.now() - (changedAt.get(card) ?? -Infinity) <= GLOW_MS) glow(element.current!);
  }, [card]);
}
