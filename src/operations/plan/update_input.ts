/** What `update` takes, and the planner's request that it comes to. */
import { quote, StepwellError, usageError } from "../../base/error.ts";
import type { ItemUpdate, Position } from "../../plan/edit/update_item.ts";
import { fold } from "../../plan/format/vocabulary.ts";
import { descriptionOf } from "../../plan/item/description.ts";
import { CLAIM_KEYS, ITEM_FIELDS, TRACKING_KEYS } from "../../plan/item/field_table.ts";
import type { Item } from "../../plan/item/item.ts";
import { choice, type InputOf, list, optional, type Param, text } from "../params.ts";
import { criterionNumbers, itemId, priority, tick, trackingParams } from "../plan_params.ts";

export const updateParams = {
  id: itemId,
  title: optional(text("One line")),
  priority: optional(priority("Also moves it to that section")),
  section: optional(text("Section to move it to")),
  position: optional(text("top, bottom or a slot from 1", { placeholder: "SLOT" })),
  text: optional(text("A new description; fields and notes stay", { isLong: true })),
  ...trackingParams,
  tick,
  untick: criterionNumbers("Criteria to untick"),
  addTags: entries("Tags to add", "add-tag"),
  removeTags: entries("Tags to take off", "remove-tag"),
  addDependsOn: entries("Dependencies to add", "add-dependency"),
  removeDependsOn: entries("Dependencies to drop", "remove-dependency"),
  clear: optional(list(
    choice("Fields to remove", {
      values: TRACKING_KEYS,
      placeholder: "FIELDS",
      read: (word) => word === "depends-on" ? "dependsOn" : undefined,
    }),
    { commas: true },
  )),
};

type Input = InputOf<typeof updateParams>;

export function itemUpdate({ clear = [], ...input }: Input, item: Item): ItemUpdate {
  const both = clear.find((key) => input[key]?.length);
  if (both) throw usageError(`${both} is both set and cleared`, "Do one or the other.");
  const given = {
    ...input,
    ...Object.fromEntries(clear.map((key) => [key, ITEM_FIELDS[key].empty])),
  };
  return {
    ...given,
    tags: changedList(given.tags, {
      item,
      key: "tags",
      add: input.addTags,
      remove: input.removeTags,
    }),
    dependsOn: changedList(given.dependsOn, {
      item,
      key: "dependsOn",
      add: input.addDependsOn,
      remove: input.removeDependsOn,
    }),
    position: readPosition(input.position),
  };
}

/** A model that fills the parameters it has no use for with "" and [] must not erase the item. */
export function refusePlaceholders(input: Input, item: Item): void {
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

function entries(description: string, flag: string): Param<string[] | undefined> {
  return optional(list(text(description, { flag, placeholder: "NAME" }), { commas: true }));
}

function changedList(
  given: readonly string[] | undefined,
  { item, key, add = [], remove = [] }: {
    item: Item;
    key: "tags" | "dependsOn";
    add?: string[];
    remove?: string[];
  },
): readonly string[] | undefined {
  if (add.length + remove.length === 0) return given;
  const has = (names: readonly string[], name: string) =>
    names.some((other) => fold(other) === fold(name));
  const old = given ?? item[key];
  const absent = remove.find((name) => !has(old, name));
  if (absent !== undefined) {
    throw new StepwellError(
      "NOT_LISTED",
      `${item.id} has no ${ITEM_FIELDS[key].input.noun} ${quote(absent)}`,
      {
        hint: old.length > 0 ? `It has ${old.join(", ")}.` : "It has none.",
      },
    );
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
