import { untracked, useSignalEffect } from "@preact/signals";
import { ListFilter, SearchX, SquareKanban, Tags, X } from "lucide-preact";
import { fold, PRIORITY_ICONS } from "../../../plan/format/vocabulary.ts";
import type { Card } from "../../protocol.ts";
import { createItem } from "../item/new_item.tsx";
import { assignees, board, cards, cardsByKey, isAllProjects, keyOf, tags } from "../state/data.ts";
import { notify } from "../state/notices.ts";
import { go, type Route } from "../state/route.ts";
import { focusItem, spotlight } from "../state/spotlight.ts";
import { chosenTags } from "../state/tag_filter.ts";
import { importFile } from "../transfer/dialogs.tsx";
import { Button, Empty, IconButton, Problem, Segments } from "../ui/controls.tsx";
import { counted, priorityName } from "../ui/format.ts";
import { Dot, PriorityIcon } from "../ui/marks.tsx";
import { MenuButton } from "../ui/menu.tsx";
import { CardControls, PageBar } from "../ui/page_bar.tsx";
import { SearchBox } from "../ui/search_box.tsx";
import { BoardColumn } from "./column.tsx";
import {
  cardsByColumn,
  clearFilters,
  filters,
  isFiltered,
  shownColumns,
  toggleTag,
} from "./filters.ts";
import { announcement, focusCard } from "./moving.ts";
import { manageTags } from "./tag_manager.tsx";

const narrow = (change: Partial<Route>) => go(change, { replace: true });

export function BoardPage() {
  const { data } = board.value;
  useSignalEffect(pointOutHidden);
  const total = shownColumns.value.reduce(
    (sum, column) => sum + cardsByColumn.value[column].length,
    0,
  );
  return (
    <>
      <PageBar note={data && counted(total, "item")}>
        <SearchBox
          label="Search the board"
          isLoaded={data !== undefined}
          onLeave={focusFirstCard}
        />
        <CardControls addLabel="New item" onAdd={() => createItem()} />
      </PageBar>
      {cards.value.length > 0 && <FilterBar />}
      {data?.problems.map((message) => (
        <Problem key={message} error={{ message, hint: "Its items are left out." }} />
      ))}
      {!data
        ? null
        : cards.value.length === 0
        ? <NoItems />
        : total === 0 && isFiltered.value
        ? (
          <Empty icon={SearchX} title="No item matches" text="Try fewer words or tags.">
            <Button onClick={clearFilters}>Clear filters</Button>
          </Empty>
        )
        : (
          <div class="board">
            {shownColumns.value.map((column) => <BoardColumn key={column} column={column} />)}
          </div>
        )}
      <p id="card-help" hidden>Enter opens it. Space picks it up, and the arrow keys move it.</p>
      <p class="unseen" aria-live="assertive">{announcement}</p>
    </>
  );
}

function shownCards(): Card[] {
  return shownColumns.value.flatMap((column) => cardsByColumn.value[column]);
}

function focusFirstCard(): void {
  const all = shownCards();
  const first = all.find(({ id }) => fold(id) === fold(filters.q.value)) ?? all[0];
  if (first) focusCard(first);
}

function pointOutHidden(): void {
  const card = spotlight.value?.isNew && cardsByKey.value.get(spotlight.value.key);
  if (!card || shownCards().includes(card)) return;
  spotlight.value = undefined;
  const show = () => {
    clearFilters();
    narrow({ show: undefined });
    focusItem(keyOf(card));
  };
  untracked(() =>
    notify({ message: `The filter hides ${card.id}`, actions: [{ label: "Show it", run: show }] })
  );
}

function FilterBar() {
  const [priority, assignee] = [filters.priority.value, filters.assignee.value];
  const chosen = PRIORITY_ICONS.find((icon) => icon === priority);
  const summary = [chosen && priorityName(chosen), assignee].filter(Boolean).join(", ");
  const filterEntries = () => [
    "Priority",
    ...PRIORITY_ICONS.map((icon) => ({
      label: priorityName(icon),
      icon: <PriorityIcon priority={icon} />,
      isChosen: icon === priority,
      run: () => narrow({ priority: icon === priority ? undefined : icon }),
    })),
    ...assignees.value.length > 0 ? ["Assignee"] : [],
    ...assignees.value.map((name) => ({
      label: name,
      isChosen: name === assignee,
      run: () => narrow({ assignee: name === assignee ? undefined : name }),
    })),
  ];
  return (
    <div class="toolbar filters">
      <Segments
        label="Items to show"
        options={[["", "All"], ["active", "Active"], ["completed", "Completed"]]}
        value={filters.show.value}
        onChange={(show) => narrow({ show })}
      />
      <MenuButton
        class={`button ${summary ? "" : "ghost"}`}
        entries={filterEntries}
      >
        <ListFilter />
        {summary || "Filter"}
      </MenuButton>
      <div class="tag-filter grow" role="group" aria-label="Filter by tag">
        {tags.value.map(({ name, color, description }) => (
          <button
            key={name}
            type="button"
            class="chip"
            title={description || undefined}
            aria-pressed={chosenTags.value.includes(name)}
            onClick={() => toggleTag(name)}
          >
            <Dot color={color} />
            {name}
          </button>
        ))}
      </div>
      {isFiltered.value && (
        <Button look="ghost" onClick={clearFilters}>
          <X />Clear
        </Button>
      )}
      {!isAllProjects.value && <IconButton icon={Tags} label="Manage tags" onClick={manageTags} />}
    </div>
  );
}

function NoItems() {
  return (
    <Empty
      icon={SquareKanban}
      title="No items yet"
      text="Add one here, with `stepwell add`, or ask your agent to. It appears as soon as it is written."
    >
      <div class="row">
        <Button look="primary" onClick={() => createItem()}>
          Add the first item
        </Button>
        {!isAllProjects.value && <Button onClick={() => importFile()}>Import…</Button>}
      </div>
    </Empty>
  );
}
