/** Turns a caller's wishes for an item, such as one tag more, into the values that it is to have. */
import { quote, StepwellError, usageError } from "../../base/error.ts";
import { fold } from "../format/vocabulary.ts";
import {
  CLAIM_KEYS,
  emptyValue,
  ITEM_FIELDS,
  TRACKING_KEYS,
  type TrackingKey,
} from "../item/field_table.ts";
import { descriptionOf, type Item } from "../item/item.ts";
import type { ItemUpdate, Position } from "./update_item.ts";

interface UpdateRequest extends Omit<ItemUpdate, "position"> {
  /** `top`, `bottom`, or a slot from 1. */
  position?: string;
  addTags?: string[];
  removeTags?: string[];
  addDependsOn?: string[];
  removeDependsOn?: string[];
  /** The fields to remove. */
  clear?: TrackingKey[];
}

export function itemUpdate({ clear = [], ...input }: UpdateRequest, item: Item): ItemUpdate {
  const both = clear.find((key) => input[key]?.length);
  if (both) throw usageError(`${both} is both set and cleared`, "Do one or the other.");
  const given = {
    ...input,
    ...Object.fromEntries(clear.map((key) => [key, emptyValue(key)])),
  };
  const { addTags, removeTags, addDependsOn, removeDependsOn } = input;
  const changed = (key: "tags" | "dependsOn", add: string[] = [], remove: string[] = []) =>
    add.length + remove.length === 0
      ? given[key]
      : changedList(given[key] ?? item[key], { id: item.id, key, add, remove });
  return {
    ...given,
    tags: changed("tags", addTags, removeTags),
    dependsOn: changed("dependsOn", addDependsOn, removeDependsOn),
    position: readPosition(input.position),
  };
}

/** A model that fills the parameters it has no use for with "" and [] must not erase the item. */
export function refusePlaceholders(input: UpdateRequest, item: Item): void {
  const emptied = [
    ...input.text?.trim() === "" && descriptionOf(item, [...TRACKING_KEYS, ...CLAIM_KEYS])
      ? ["text"]
      : [],
    ...TRACKING_KEYS.filter((key) =>
      input[key]?.length === 0 && item.value(key) && !input.clear?.includes(key)
    ),
  ];
  if (emptied.length < 2) return;
  throw new StepwellError("EMPTY_VALUES", `this would empty ${emptied.join(", ")} of ${item.id}`, {
    hint: "Nothing was written. Leave out what should stay, and name in `clear` what should go.",
  });
}

function changedList(
  old: readonly string[],
  { id, key, add, remove }: { id: string; key: TrackingKey; add: string[]; remove: string[] },
): readonly string[] {
  const has = (names: readonly string[], name: string) =>
    names.some((other) => fold(other) === fold(name));
  const absent = remove.find((name) => !has(old, name));
  if (absent !== undefined) {
    const message = `${id} has no ${ITEM_FIELDS[key].input.noun} ${quote(absent)}`;
    throw new StepwellError("NOT_LISTED", message, { hint: `It has ${old.join(", ") || "none"}.` });
  }
  const kept = old.filter((name) => !has(remove, name));
  return kept.concat(add.filter((name) => !has(kept, name)));
}

function readPosition(text: string | undefined): Position | undefined {
  if (!text) return undefined;
  if (text === "top" || text === "bottom") return text;
  if (/^\d+$/.test(text)) return Number(text);
  throw usageError(`invalid position ${quote(text)}`, "Give top, bottom, or a slot from 1.");
}

export function requireUnchanged({ id, raw }: Item, expected: string): void {
  if (raw === expected) return;
  throw new StepwellError("ITEM_CHANGED", `${id} was changed meanwhile`, {
    hint: "Nothing was written. Compare the two versions, then save again.",
    data: { raw },
  });
}
