import { quote, StepwellError, usageError } from "../../base/error.ts";
import { smallHash } from "../../base/small_hash.ts";
import { fold } from "../format/vocabulary.ts";
import { isListEntry } from "../item/fields.ts";
import type { Item } from "../item/item.ts";
import type { Plan } from "../plan.ts";

/** What a project says about a tag. An item can carry a tag that has no definition. */
export interface TagDefinition {
  name: string;
  /** As `#rrggbb`. */
  color?: string;
  description?: string;
  /** What archived items call it: an archive is never rewritten. */
  formerNames?: string[];
}

/** A tag and its use. */
export interface Tag {
  name: string;
  /** As `#rrggbb`; picked by the name unless one was set. */
  color: string;
  description: string;
  /** How many items in `BACKLOG.md` carry it. */
  open: number;
  /** How many archived items carry it. */
  archived: number;
}

export const TAG_COLORS = [
  "#dc2626",
  "#ea580c",
  "#ca8a04",
  "#65a30d",
  "#16a34a",
  "#0d9488",
  "#0891b2",
  "#2563eb",
  "#7c3aed",
  "#c026d3",
  "#db2777",
  "#64748b",
] as const;

/** The defined tags, then the others that open items carry. */
export function tagsOf(plan: Plan, definitions: readonly TagDefinition[]): Tag[] {
  const tags = new Map<string, Tag>();
  const enter = ({ name, color, description = "" }: TagDefinition): Tag => {
    const tag = tags.get(fold(name)) ??
      { name, color: color ?? colorFor(name), description, open: 0, archived: 0 };
    tags.set(fold(name), tag);
    return tag;
  };
  definitions.forEach(enter);
  for (const item of plan.items.values()) {
    for (const name of distinct(item.tags)) enter({ name }).open++;
  }
  const presentTags = archivedTagReader(definitions);
  for (const { value } of plan.archived.values()) {
    for (const name of presentTags(value)) {
      const tag = tags.get(fold(name));
      if (tag) tag.archived++;
    }
  }
  return [...tags.values()];
}

/** Reads an archived item's tags under the names that they have today. */
export function archivedTagReader(definitions: readonly TagDefinition[]): (item: Item) => string[] {
  const renamed = new Map(
    definitions.flatMap(({ name, formerNames = [] }) =>
      formerNames.map((old) => [fold(old), name])
    ),
  );
  for (const { name } of definitions) renamed.set(fold(name), name);
  return (item) => distinct(item.tags.map((name) => renamed.get(fold(name)) ?? name));
}

/** Refuses a name that would not read back from an item's list of tags. */
export function checkedTagName(name: string): string {
  if (isListEntry(name)) return name;
  throw new StepwellError("INVALID_TEXT", `invalid tag: ${quote(name)}`, {
    hint: "A tag holds no comma, and is more than a dash or a backticked word.",
  });
}

/** `#rrggbb` for a hex colour with or without its `#`. An empty text stays empty. */
export function checkedColor(given: string | undefined): string | undefined {
  if (!given) return given;
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/.exec(fold(given))?.[1];
  if (digits) return `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}`;
  throw usageError(`invalid colour ${quote(given)}`, "Give six hex digits, such as 2563eb.");
}

function colorFor(name: string): string {
  return TAG_COLORS[smallHash(fold(name)) % TAG_COLORS.length]!;
}

export function distinct(names: readonly string[]): string[] {
  const seen = new Set<string>();
  return names.filter((name) => seen.size < seen.add(fold(name)).size);
}
