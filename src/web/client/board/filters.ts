import { computed } from "@preact/signals";
import { fold } from "../../../plan/format/vocabulary.ts";
import { withoutLabels } from "../../../plan/item/fields.ts";
import { type Card, type Column, COLUMNS } from "../../protocol.ts";
import { cards } from "../state/data.ts";
import { go, route } from "../state/route.ts";
import { chosenTags } from "../state/tag_filter.ts";

const part = (name: "q" | "priority" | "assignee" | "show") =>
  computed(() => route.value[name] ?? "");
export const filters = {
  q: part("q"),
  priority: part("priority"),
  assignee: part("assignee"),
  show: part("show"),
};

export const isFiltered = computed(() =>
  chosenTags.value.length > 0 ||
  [filters.q, filters.priority, filters.assignee].some(({ value }) => value)
);

export const shownColumns = computed(() => {
  const show = filters.show.value;
  return COLUMNS.filter((column) => column === "done" ? show !== "active" : show !== "completed");
});

export const cardsByColumn = computed(() => {
  const words = fold(filters.q.value).split(" ").filter(Boolean);
  const wanted = chosenTags.value.map(fold);
  const [priority, assignee] = [filters.priority.value, filters.assignee.value];
  const matches = (card: Card) =>
    (!priority || card.priority === priority) &&
    (!assignee || card.assignee === assignee) &&
    wanted.every((tag) => card.tags.some((name) => fold(name) === tag)) &&
    words.every((word) => searchText(card).includes(word));
  const matching = cards.value.filter(matches);
  return Object.fromEntries(
    COLUMNS.map((column) => [column, matching.filter((card) => card.column === column)]),
  ) as Record<Column, Card[]>;
});

export function clearFilters(): void {
  go({ q: undefined, tags: undefined, priority: undefined, assignee: undefined });
}

export function toggleTag(name: string): void {
  const chosen = chosenTags.value;
  const tags = chosen.includes(name) ? chosen.filter((tag) => tag !== name) : [...chosen, name];
  go({ tags: tags.join() }, { replace: true });
}

const searchTexts = new WeakMap<Card, string>();

function searchText(card: Card): string {
  if (!searchTexts.has(card)) {
    const said = [card.id, card.title, withoutLabels(card.text)];
    searchTexts.set(card, fold(said.join(" ")));
  }
  return searchTexts.get(card)!;
}
