/** Picks items for a view, or to follow a node. */
import { useState } from "preact/hooks";
import type { Applied } from "../../../operations/writing.ts";
import { fold } from "../../../plan/format/vocabulary.ts";
import { cards, keyOf } from "../state/data.ts";
import { focusItem } from "../state/spotlight.ts";
import { writeTogether } from "../state/writes.ts";
import { Checkbox, FormDialog } from "../ui/dialog.tsx";
import { StatusIcon } from "../ui/marks.tsx";
import { linking, named, pointOutHidden } from "./links.ts";

interface PickerProps {
  view?: string;
  /** The item that each pick is to wait for. */
  after?: string;
  excluded: readonly string[];
}

const SHOWN = 100;

export function ItemPicker({ view, after, excluded }: PickerProps) {
  const [query, setQuery] = useState("");
  const [withDone, setWithDone] = useState(false);
  const [picked, setPicked] = useState<string[]>([]);
  const [creates, setCreates] = useState(false);
  const offered = query.trim();
  const newTitle = creates && offered ? offered : undefined;
  const left = new Set(excluded);
  const choices = cards.value.filter(({ id, title, column }) =>
    !left.has(id) && (withDone || column !== "done") && fold(`${id} ${title}`).includes(fold(query))
  );
  const toggle = (id: string) =>
    setPicked(picked.includes(id) ? picked.filter((other) => other !== id) : [...picked, id]);
  const save = async () => {
    const items = [...picked];
    await writeTogether(async (apply) => {
      let last: Applied | undefined;
      if (newTitle) {
        items.push(
          (await apply("add", { title: newTitle, priority: "medium" })).id,
        );
      }
      if (after) { for (const id of items) last = await apply("update", await linking(after, id)); }
      return view ? await apply("view update", { name: view, items }) : last!;
    }, { message: after ? `Linked ${after} to what comes next` : `Added to ${view}` });
    focusItem(keyOf(named(items.at(-1)!)));
    if (after) await pointOutHidden(items.map((to) => ({ from: after, to })), view);
  };
  const count = picked.length + Number(newTitle !== undefined);
  return (
    <FormDialog
      title={after ? `What comes after ${after}?` : `Add items to ${view}`}
      action={`${after ? "Link" : "Add"} ${count || ""}`.trim()}
      isDisabled={count === 0}
      onSubmit={save}
    >
      <input
        aria-label="Find or create an item"
        placeholder="Find an item, or type the title of a new one"
        value={query}
        onInput={(event) => setQuery(event.currentTarget.value)}
      />
      <div class="picks">
        {choices.slice(0, SHOWN).map(({ id, title, column }) => (
          <Checkbox
            key={id}
            checked={picked.includes(id)}
            onChange={() => toggle(id)}
          >
            <StatusIcon status={column} />
            <span class="grow clip">{title}</span>
            <span class="muted">{id}</span>
          </Checkbox>
        ))}
        {offered && (
          <Checkbox
            checked={newTitle !== undefined}
            onChange={() => setCreates(!creates)}
          >
            <span class="clip">Create “{offered}”</span>
          </Checkbox>
        )}
      </div>
      {!after && (
        <Checkbox look="muted" checked={withDone} onChange={() => setWithDone(!withDone)}>
          Also list finished items
        </Checkbox>
      )}
    </FormDialog>
  );
}
