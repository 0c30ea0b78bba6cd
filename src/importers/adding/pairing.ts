/** Finds, for each task of a source, the item that an earlier run has made of it. */
import { groupBy } from "../../base/groups.ts";
import type { Item } from "../../plan/item/item.ts";
import { isClosed, isListTool, type SourceItem, type SourceProject } from "../model/source.ts";
import { isMadeUp, titlePrint } from "../model/title_print.ts";
import { titleOf } from "./item_text.ts";

/** One project's items in the plan, by their ID in the source. */
export type Imported = Map<string, Item[]>;

export function hasSameTitle(source: SourceItem, item: Item): boolean {
  return item.title === titleOf(source) || titlePrint(item.title) === titlePrint(titleOf(source)) ||
    (isClosed(source.state) && titlePrint(item.title) === titlePrint(withoutRemark(source.title)));
}

/** Whoever ticks a task often adds a remark to its line. */
function withoutRemark(title: string): string {
  return title.replace(/\s[(\[][^()[\]]*[)\]]\W*$|\s(?:[-–—]\s|[✅✓✔])(?!.*\s[-–—]\s).*$/u, "");
}

/** Read as a spec, a list's titles lost their numbers. */
function withoutNumber(source: SourceItem): string {
  return titleOf(source).replace(/^(\**)\d+\.[\d.]*\s+/, "$1");
}

/**
 * Equal IDs with equal titles pair first, and equal IDs alone last. In between, a list's tasks
 * pair by title: they move to other headings, and get other numbers when one is put in.
 */
export function pair({ tool, items }: SourceProject, imported: Imported): Map<SourceItem, Item> {
  type Key = (id: string, title: string) => string;
  const both: Key = (id, title) => `${id} ${titlePrint(title)}`;
  const byTitle: Key = (_, title) => titlePrint(title);
  const byId: Key = (id) => id;
  // The first half of a made-up ID stands for the title that the task had in its list.
  const byOldTitle: Key = (id) => isMadeUp(id) ? id.split("-")[0]! : id;
  const ticked = (source: SourceItem) =>
    isClosed(source.state) ? withoutRemark(source.title) : titleOf(source);
  const rounds: [Key, (source: SourceItem) => string][] = isListTool(tool)
    ? [
      [both, titleOf],
      [byTitle, titleOf],
      [byTitle, ticked],
      [byTitle, withoutNumber],
      [byId, titleOf],
      [byOldTitle, titleOf],
    ]
    : [[both, titleOf], [byId, titleOf]];

  const pairs = new Map<SourceItem, Item>();
  const free = new Map(
    [...imported].flatMap(([id, all]) => all.map((item) => [item, id] as const)),
  );
  for (const [keyOf, titleIn] of rounds) {
    if (free.size === 0) break;
    const waiting = groupBy(
      [...free.keys()].reverse(),
      (item) => keyOf(free.get(item)!, item.title),
    );
    for (const source of items.filter((source) => !pairs.has(source))) {
      const item = waiting.get(keyOf(oneWord(source.id), titleIn(source)))?.pop();
      if (!item) continue;
      pairs.set(source, item);
      free.delete(item);
    }
  }
  return pairs;
}

export function oneWord(id: string): string {
  return id.toWellFormed().replace(/[\s%]/g, encodeURIComponent);
}
