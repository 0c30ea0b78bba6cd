import { unescapeBlock } from "../../markdown/escape.ts";
import type { FieldKey } from "./field_table.ts";
import { isBacklogStructure } from "./heading.ts";
import type { Item } from "./item.ts";

/** The body without its criteria, its notes and these fields. */
export function descriptionOf(item: Item, leftOut: readonly FieldKey[]): string {
  const fields = item.fields.filter(({ key }) => key && leftOut.includes(key));
  const lines = [...item.block];
  for (
    const { index, count } of [...fields, ...item.criteria, ...item.notes].sort((a, b) =>
      b.index - a.index
    )
  ) {
    lines.splice(index, count);
  }
  return unescapeBlock(lines.slice(1), isBacklogStructure).replace(/^\s*\n/, "").trimEnd();
}
