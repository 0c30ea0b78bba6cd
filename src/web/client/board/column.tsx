import { Plus } from "lucide-preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { capitalized } from "../../../base/words.ts";
import type { Column } from "../../protocol.ts";
import { createItem } from "../item/new_item.tsx";
import { cardsByKey, keyOf, shownItem } from "../state/data.ts";
import { spotlight } from "../state/spotlight.ts";
import { IconButton } from "../ui/controls.tsx";
import { dialog } from "../ui/dialog.tsx";
import { formatCount, priorityName } from "../ui/format.ts";
import { StatusIcon } from "../ui/marks.tsx";
import { BoardCard } from "./card.tsx";
import { makeDropTarget } from "./dragging.ts";
import { cardsByColumn } from "./filters.ts";
import { held, target } from "./moving.ts";

/** A long column grows by this many cards as its end comes into sight. */
const BATCH = 16;

export function BoardColumn({ column }: { column: Column }) {
  const element = useRef<HTMLElement>(null);
  const end = useRef<HTMLDivElement>(null);
  const [grown, setLimit] = useState(BATCH);
  const cards = cardsByColumn.value[column];
  const landing = target.value?.column === column ? target.value : undefined;
  const wanted = spotlight.value?.key;
  const wantedAt = wanted ? cards.findIndex((card) => keyOf(card) === wanted) : -1;
  const limit = Math.max(grown, wantedAt + 2, (landing?.index ?? 0) + 2);
  useLayoutEffect(() => {
    setLimit(limit);
    // Behind a dialog nothing can take the focus.
    if (wantedAt < 0 || dialog.value) return;
    element.current!.querySelectorAll<HTMLElement>("[data-card]")[wantedAt]!.focus();
    spotlight.value = undefined;
  }, [limit, wanted, wantedAt, wanted && dialog.value]);
  const hasMore = cards.length > limit;
  useEffect(() => makeDropTarget(element.current!, column), [column]);
  useEffect(() => {
    if (!hasMore) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setLimit(limit + BATCH),
      { root: end.current!.parentElement, rootMargin: "300px" },
    );
    observer.observe(end.current!);
    return () => observer.disconnect();
  }, [limit, hasMore]);

  const name = capitalized(column);
  const openKey = shownItem.value && keyOf(shownItem.value);
  const shown = cards.slice(0, limit);
  const rows = shown.map((card) => {
    const key = keyOf(card);
    return <BoardCard key={key} card={card} isHeld={key === held.value} isOpen={key === openKey} />;
  });
  if (landing) {
    const next = shown.filter((card) => keyOf(card) !== held.value)[landing.index];
    const joined = landing.beside?.card;
    const carried = cardsByKey.value.get(held.value!);
    const moves = joined && carried?.column === column && joined.section !== carried.section;
    const line = (
      <DropLine
        key="line"
        at={landing.index}
        label={moves ? priorityName(joined.priority) : undefined}
      />
    );
    rows.splice(next ? shown.indexOf(next) : rows.length, 0, line);
  }
  return (
    <section ref={element} class={`column ${column} ${landing ? "aimed" : ""}`} aria-label={name}>
      <div class="column-head row">
        <StatusIcon status={column} />
        <h2>{name}</h2>
        <span class="grow muted">{formatCount(cards.length)}</span>
        <IconButton
          icon={Plus}
          label={`New item in ${name}`}
          onClick={() =>
            createItem(column)}
        />
      </div>
      <div class="column-body">
        <ul>{rows}</ul>
        <div ref={end} class="column-end" />
      </div>
    </section>
  );
}

function DropLine({ at, label }: { at: number; label: string | undefined }) {
  const element = useRef<HTMLLIElement>(null);
  useEffect(() => void element.current!.scrollIntoView({ block: "nearest", inline: "nearest" }), [
    at,
  ]);
  return <li ref={element} class="drop-line" aria-hidden="true">{label && <span>{label}</span>}
  </li>;
}
