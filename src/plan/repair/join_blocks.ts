import type { Line } from "../../markdown/lines.ts";
import type { Item } from "../item/item.ts";
import { isConflict } from "../merge/three_way.ts";
import { mergeItem } from "../merge/units.ts";

/**
 * One block with what two copies of an item say, and the priority of the first. `before` is the item
 * where they parted. Gives nothing if they disagree on anything else.
 */
export function joinedBlocks(kept: Item, other: Item, before?: Item): string[] | undefined {
  const chunks = mergeItem({
    base: before?.block,
    ours: kept.block,
    theirs: withIconOf(kept, other),
  });
  return chunks.some(isConflict) ? undefined : (chunks as Line[]).map(({ text }) => text);
}

function withIconOf(
  model: Item,
  { block, heading: { icons: [icon], tail } }: Item,
): readonly Line[] {
  const [wanted] = model.heading.icons;
  if (!icon || !wanted) return block;
  const { text } = block[0]!;
  const title = text.slice(0, text.length - tail.length);
  return block.with(0, { ...block[0]!, text: title + tail.replace(icon, wanted) });
}
