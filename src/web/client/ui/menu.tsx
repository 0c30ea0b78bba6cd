import { signal } from "@preact/signals";
import { Check } from "lucide-preact";
import type { ComponentChildren, ComponentProps } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { attempt } from "../state/notices.ts";

interface MenuItem {
  label: string;
  icon?: ComponentChildren;
  isChosen?: boolean;
  run(): unknown;
}

/** A text is a heading for the items after it. */
export type MenuEntry = MenuItem | string;

const MARGIN = 8;
const menu = signal<{ anchor: HTMLElement; entries: MenuEntry[] } | undefined>(undefined);

export function showMenu(anchor: HTMLElement, entries: MenuEntry[]): void {
  menu.value = { anchor, entries };
}

export function MenuButton(
  { entries, ...rest }: { entries(): MenuEntry[] } & ComponentProps<"button">,
) {
  const open = (event: MouseEvent) => showMenu(event.currentTarget as HTMLElement, entries());
  return <button type="button" class="button" aria-haspopup="menu" onClick={open} {...rest} />;
}

export function Menu() {
  const element = useRef<HTMLDivElement>(null);
  const shown = menu.value;
  useLayoutEffect(() => {
    if (shown) place(element.current!, shown.anchor);
  }, [shown]);
  if (!shown) return null;

  const close = () => {
    menu.value = undefined;
    shown.anchor.focus();
  };
  const onKeyDown = (event: KeyboardEvent) => {
    event.stopPropagation();
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== "Escape" && event.key !== "Tab") return;
    event.preventDefault();
    if (!step) return close();
    const buttons = [...element.current!.querySelectorAll("button")];
    const at = buttons.indexOf(document.activeElement as HTMLButtonElement);
    buttons.at((at + step) % buttons.length)!.focus();
  };
  return (
    <div
      ref={element}
      popover="auto"
      class="menu"
      role="menu"
      onKeyDown={onKeyDown}
      onToggle={(event) => event.newState === "closed" && (menu.value = undefined)}
    >
      {shown.entries.map((entry, at) =>
        typeof entry === "string"
          ? <div key={at} class="menu-heading" role="presentation">{entry}</div>
          : (
            <button
              key={at}
              type="button"
              role={entry.isChosen === undefined ? "menuitem" : "menuitemradio"}
              aria-checked={entry.isChosen}
              onClick={() => {
                close();
                attempt(entry.run);
              }}
            >
              {entry.icon}
              <span class="grow clip">{entry.label}</span>
              {entry.isChosen && <Check />}
            </button>
          )
      )}
    </div>
  );
}

function place(popover: HTMLElement, anchor: HTMLElement): void {
  popover.showPopover();
  const { left, top, bottom } = anchor.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = popover;
  const fitsBelow = bottom + height + MARGIN < innerHeight;
  popover.style.left = `${Math.min(left, innerWidth - width - MARGIN)}px`;
  popover.style.top = `${fitsBelow ? bottom + 4 : Math.max(MARGIN, top - height - 4)}px`;
  (popover.querySelector<HTMLElement>("[aria-checked=true]") ?? popover.querySelector("button"))
    ?.focus();
}
