/** Gives items other IDs in one file's text, along with every mention of them. */
import { Draft } from "../../markdown/draft.ts";
import { BACKLOG, holdsItems, isPlanFile } from "../format/paths.ts";
import { isOldIdInReminder } from "../format/reminders.ts";
import { either } from "../format/vocabulary.ts";
import { backlogStyle, boldLabel, localeOf } from "../house_style.ts";
import { ITEM_FIELDS } from "../item/field_table.ts";
import { type Item, textsOf } from "../item/item.ts";
import { type Plan, PlanFile } from "../plan.ts";
import { formerIds, type Renames } from "./renumbering.ts";

/** A word with the shape of an ID, unless it is part of a file's name. `(h9)` cites H9 too. */
const MENTION =
  /(?<![A-Za-z\d]|[A-Za-z\d][_.]|[a-z./]\/)[A-Z]\d+(?![A-Za-z\d]|[_.][A-Za-z\d])|(?<=\()[a-z]\d+(?=(?:\/\d+)?\))/g;
const FORMERLY = new RegExp(`^[-*+]\\s+[*_]{2}${either(ITEM_FIELDS.formerly.labels)}\\b`, "i");

/** A file's text. With `only`, just the lines that start at these offsets are meant. */
export interface Renamable {
  path: string;
  text: string;
  only?: ReadonlySet<number>;
}

/** `origin` is the plan where the sides parted. */
export function renameIds(
  { path, text, only }: Renamable,
  renames: Renames,
  origin: Plan,
): string {
  if (renames.size === 0) return text;
  // What was written before an ID was given out cannot mean that item.
  const isOlderThan = (id: string, line: string) =>
    !origin.knows(id) && [...origin.files.values()].some((file) => linesOf(file).has(line));
  const renamed = text.replace(
    /[^\r\n]+/g,
    (line, offset) =>
      FORMERLY.test(line) || only?.has(offset) === false
        ? line
        : line.replace(MENTION, (mention, at) => {
          const id = mention.toUpperCase();
          const stays = !renames.has(id) || isOlderThan(id, line) || isOldIdInReminder(line, at);
          return stays ? mention : renames.get(id)!;
        }),
  );
  if (renamed === text || !isPlanFile(path) || !holdsItems(path)) return renamed;

  const file = new PlanFile(path, renamed);
  const draft = new Draft(file);
  const oldIds = new Map(Array.from(renames, ([from, to]) => [to, from]));
  for (const item of file.backlog.items) {
    const old = oldIds.get(item.id);
    if (old && !formerIds(item).includes(old)) {
      draft.rewrite(item.block, withFormerId(item, old, origin));
    }
  }
  return draft.text;
}

export function mentions(text: string, id: string): boolean {
  return new RegExp(`\\b${id}\\b`).test(text);
}

function withFormerId(item: Item, id: string, origin: Plan): string[] {
  const texts = textsOf(item);
  const existing = item.field("formerly");
  if (existing) return texts.with(existing.index, `${texts[existing.index]!.trimEnd()}, ${id}`);
  const [first] = item.fields;
  const style = backlogStyle(origin);
  const label = boldLabel(ITEM_FIELDS.formerly.labels[localeOf(origin, BACKLOG)], style);
  const line = `${first?.opening[0] ?? style.bullet} ${label} ${id}`;
  if (first) return texts.toSpliced(first.index, 0, line);
  return texts.concat(texts.length > 1 || style.spaced ? ["", line] : [line]);
}

const lineSets = new WeakMap<PlanFile, Set<string>>();

function linesOf(file: PlanFile): Set<string> {
  if (!lineSets.has(file)) lineSets.set(file, new Set(file.lines.map(({ text }) => text)));
  return lineSets.get(file)!;
}
