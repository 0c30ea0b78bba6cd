/** Controls for an item's fields. A change from outside never replaces what is being typed. */
import { X } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useContext, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { fold } from "../../../plan/format/vocabulary.ts";
import { splitList } from "../../../plan/item/fields.ts";
import { distinct } from "../../../plan/lists/tags.ts";
import { keepText, keptText } from "../state/kept.ts";
import { notify, showFailure } from "../state/notices.ts";
import { TagChip } from "../ui/marks.tsx";
import { PanelEditors, useSuspension } from "./editors.ts";

export type Option = readonly [value: string, label?: string];

const SUGGESTIONS = 50;

export function Suggestions(
  { id, options, typed = "" }: { id: string; options: readonly Option[]; typed?: string },
) {
  const matches = options.filter((option) =>
    option.join(" ").toLowerCase().includes(typed.toLowerCase())
  );
  return (
    <datalist id={id}>
      {matches.slice(0, SUGGESTIONS).map(([value, label]) => (
        <option key={value} value={value}>{label}</option>
      ))}
    </datalist>
  );
}

interface LineInputProps {
  label: string;
  value: string;
  placeholder?: string;
  isDate?: boolean;
  /** It adds to a list, and so is empty again at once: the next entry may follow before the reply. */
  adds?: boolean;
  options?: readonly Option[];
  onSave(value: string): unknown;
}

/** Saves on Enter, on leaving it, and on picking a suggestion or a day. */
export function LineInput(props: LineInputProps) {
  const { label, value, placeholder, isDate, adds, options, onSave } = props;
  const item = useContext(PanelEditors).key;
  // In a field that shows a value, text that came back would pass for saved.
  const kept = adds && item ? `${item}/${label}` : undefined;
  const [typed, setTyped] = useState(() => kept && keptText<string>(kept));
  useLayoutEffect(() => {
    if (kept) keepText(kept, typed || undefined);
  }, [typed]);
  const [saving, setSaving] = useState<string>();
  const list = useId();
  const usesKeys = useRef(false);
  const additions = useRef<Promise<unknown>>(Promise.resolve());
  const add = async (text = typed) => {
    setTyped(undefined);
    if (!text?.trim()) return;
    additions.current = additions.current.then(() => onSave(text.trim())).catch((error) => {
      setTyped((next) => next ? `${text}, ${next}` : text);
      showFailure(error);
    });
    await additions.current;
  };
  const replace = async (text = typed) => {
    if (text === undefined || text === saving) return;
    setSaving(text);
    try {
      if (text.trim() !== value) await onSave(text.trim());
      setTyped((now) => now === text ? undefined : now);
    } catch (error) {
      showFailure(error);
    }
    setSaving(undefined);
  };
  const saveNow = adds ? add : replace;
  const isSuspended = useSuspension({ isDirty: typed !== undefined, save: saveNow });
  const save = (text?: string) => isSuspended || saveNow(text);
  const shared = {
    class: `quiet ${typed ?? value ? "" : "muted"}`,
    "aria-label": label,
    value: typed ?? value,
    // A half-typed date reads as empty, which must not clear the field.
    onBlur: (event: FocusEvent) =>
      (event.target as HTMLInputElement).validity.badInput ? setTyped(undefined) : save(),
    onInput(event: InputEvent) {
      const text = (event.target as HTMLInputElement).value;
      setTyped(text);
      const isPicked = isDate
        ? !usesKeys.current
        : !event.inputType || event.inputType === "insertReplacementText";
      if (isPicked) save(text);
    },
    onPointerDown: () => usesKeys.current = false,
    onKeyDown(event: KeyboardEvent) {
      usesKeys.current = true;
      if (event.key === "Escape") setTyped(undefined);
      if (event.key !== "Enter" || typed === undefined) return;
      event.preventDefault();
      save();
    },
  };
  if (isDate) return <input type="date" {...shared} />;
  return (
    <>
      <input {...shared} list={list} placeholder={placeholder} autocomplete="off" />
      <Suggestions id={list} options={options ?? []} typed={typed} />
    </>
  );
}

interface ChipListProps {
  noun: string;
  values: readonly string[];
  options?: readonly Option[];
  /** Puts an entry as it is stored. */
  spell?(typed: string): string;
  /** Default: as a tag. */
  chip?(value: string, remover: ComponentChildren): ComponentChildren;
  /** Gets the change rather than the list, so that it can be made to the list as it is by then. */
  onChange(change: (values: readonly string[]) => string[]): unknown;
}

export function ChipList(
  { noun, values, options = [], spell = String, chip, onChange }: ChipListProps,
) {
  const add = (text: string) => {
    const entries = splitList(text).map(spell);
    const present = values.filter((value) => entries.some((entry) => fold(entry) === fold(value)));
    return present.length > 0 && present.length === distinct(entries).length
      ? notify({ message: `It already has the ${noun} ${present.join(", ")}` })
      : onChange((now) => distinct([...now, ...entries]));
  };
  const remover = (value: string) => (
    <button
      type="button"
      aria-label={`Remove ${noun} ${value}`}
      onClick={() =>
        Promise.resolve(onChange((now) => now.filter((other) => other !== value))).catch(
          showFailure,
        )}
    >
      <X />
    </button>
  );
  return (
    <div class="chip-list">
      {values.map((value) =>
        chip?.(value, remover(value)) ?? (
          <TagChip key={value} name={value}>{remover(value)}</TagChip>
        )
      )}
      <LineInput
        label={`Add ${noun}`}
        placeholder="Add…"
        adds
        value=""
        options={options.filter(([value]) => !values.includes(value))}
        onSave={add}
      />
    </div>
  );
}
