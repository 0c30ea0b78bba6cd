/** An item whose heading is broken is read as text of the one above, which must not harm it. */
import { quote, StepwellError } from "../../base/error.ts";
import { acceptsCode } from "../format/vocabulary.ts";
import type { Backlog } from "./backlog.ts";
import { Item, textsOf } from "./item.ts";

interface ItemFile {
  path: string;
  backlog: Backlog;
}

interface BrokenHeading {
  /** As `file:line`. */
  place: string;
  /** The heading, and all that follows it in the block of the item above. */
  texts: string[];
}

/** The first line in an item's block that seems to start another item. */
export function brokenHeadingIn(item: Item, file: ItemFile): BrokenHeading | undefined {
  // Few bodies have either sign, and then the file need not be searched.
  if (!/[\r\n].*(?:#| — )/.test(item.written)) return undefined;
  const offsets = item.block.map(({ offset }) => offset);
  const stray = file.backlog.strays.find(({ start, written }) =>
    offsets.includes(start) && !acceptsCode(written, "ITEM_AMBIGUOUS")
  );
  return stray && {
    place: `${file.path}:${stray.line}`,
    texts: textsOf(item).slice(offsets.indexOf(stray.start)),
  };
}

/** The item as its author meant it, without the lines of the other. */
export function withoutOther(item: Item, file: ItemFile): Item {
  const broken = brokenHeadingIn(item, file);
  return broken ? Item.of(item.block.slice(0, -broken.texts.length), item.section) : item;
}

/** Refuses to take an item out of its place while another would go with it. */
export function refuseToTakeAlong(item: Item, file: ItemFile, code = "ITEM_AMBIGUOUS"): void {
  const broken = brokenHeadingIn(item, file);
  if (broken) throw refusal(item, broken, code);
}

/** Refuses new lines for an item, unless they end in the other item just as it is. */
export function refuseToTouchOther(item: Item, file: ItemFile, texts: readonly string[]): void {
  const broken = brokenHeadingIn(item, file);
  if (!broken || texts.slice(-broken.texts.length).join("\n") === broken.texts.join("\n")) return;
  throw refusal(item, broken, "ITEM_AMBIGUOUS");
}

function refusal({ id }: Item, { place, texts }: BrokenHeading, code: string): StepwellError {
  const message = `cannot change ${id}: it holds ${quote(texts[0])} (${place}), ` +
    "which looks like another item";
  return new StepwellError(code, message, {
    hint: "Nothing was written. Write that line as `### [ ] ID — Title — icon`, outside code and " +
      `comments. If it is part of ${id}, end it with \`(accepted: ITEM_AMBIGUOUS)\`.`,
  });
}
