import { StepwellError } from "../../base/error.ts";
import { confirmReadsBack } from "../edit/file_revision.ts";
import { setField } from "../edit/item_fields.ts";
import type { Revision } from "../edit/revision.ts";
import { PRIORITIES } from "../format/vocabulary.ts";
import { type Item, textsOf } from "../item/item.ts";

/** Gives an open item the next free ID of its series, and notes the old one in `Formerly`. */
export function renumberItem(revision: Revision, item: Item): Item {
  const { opening } = item.heading;
  const id = revision.ids.next(seriesOf(item));
  const texts = textsOf(item);
  const heading = opening + id + texts[0]!.slice(opening.length + item.id.length);
  const renumbered = revision.items.rewrite(item, texts.with(0, heading));
  confirmReadsBack("the new ID", renumbered.id, id);
  const value = [item.value("formerly"), item.id].filter(Boolean).join(", ");
  return setField(revision, renumbered, { key: "formerly", value });
}

function seriesOf({ id, priority }: Item): string {
  const series = /^[A-Z](?=\d)/.exec(id)?.[0] ??
    (priority === "unknown" ? undefined : PRIORITIES[priority].series);
  if (series && id !== "") return series;
  throw new StepwellError("MISSING_ID", "it belongs to no series of IDs", {
    hint: "Give it a free ID by hand.",
  });
}
