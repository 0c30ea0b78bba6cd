import { Trash2 } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";
import { fold } from "../../../plan/format/vocabulary.ts";
import type { Board, Card } from "../../protocol.ts";
import { board, cards, openItem } from "../state/data.ts";
import { attempt } from "../state/notices.ts";
import type { Command } from "../state/page_commands.ts";
import { closeDialog, Dialog } from "../ui/dialog.tsx";
import { hasWordsOf } from "../ui/format.ts";
import { StatusIcon } from "../ui/marks.tsx";

const SHOWN_ITEMS = 30;

export function Palette({ commands }: { commands: readonly Command[] }) {
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  useEffect(() => {
    document.getElementById(`choice-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [active]);

  const matches = hasWordsOf(query);
  const isNamed = ({ id }: { id: string }) => Number(fold(id) === fold(query));
  const all: (Card | Board["removed"][number])[] = [
    ...cards.value,
    ...board.value.data?.removed ?? [],
  ];
  const items = query.trim() === "" ? [] : all.filter(({ id, title }) => matches(`${id} ${title}`));
  const choices = [
    ...commands.filter(({ label }) => matches(label)).map(({ icon: Icon, label, keys, run }) => (
      {
        icon: <Icon />,
        label,
        note: keys?.split(" ").map((key, at) => <kbd key={at}>{key}</kbd>),
        run,
      }
    )),
    ...items.sort((a, b) => isNamed(b) - isNamed(a)).slice(0, SHOWN_ITEMS).map((card) => (
      {
        icon: "column" in card ? <StatusIcon status={card.column} /> : <Trash2 />,
        label: card.title,
        note: "column" in card ? card.id : `${card.id}, removed`,
        run: () => openItem(card),
      }
    )),
  ];
  const choose = (index: number) => {
    if (!choices[index]) return;
    closeDialog();
    attempt(choices[index].run);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (step) setActive((active + step + choices.length) % Math.max(1, choices.length));
    else choose(active);
  };
  return (
    <Dialog title="Jump to" kind="palette">
      <input
        role="combobox"
        aria-label="Item or command"
        aria-expanded="true"
        aria-controls="choices"
        aria-activedescendant={choices[active] && `choice-${active}`}
        placeholder="Find an item or a command…"
        value={query}
        onKeyDown={onKeyDown}
        onInput={(event) => {
          setQuery(event.currentTarget.value);
          setActive(0);
        }}
      />
      <div id="choices" role="listbox" aria-label="Matches" hidden={choices.length === 0}>
        {choices.map(({ icon, label, note }, index) => (
          <div
            key={index}
            id={`choice-${index}`}
            role="option"
            aria-selected={index === active}
            onPointerMove={() => setActive(index)}
            onClick={() => choose(index)}
          >
            {icon}
            <span class="grow clip">{label}</span>
            <span class="muted">{note}</span>
          </div>
        ))}
      </div>
      {choices.length === 0 && <p class="dialog-body muted">Nothing matches.</p>}
    </Dialog>
  );
}
