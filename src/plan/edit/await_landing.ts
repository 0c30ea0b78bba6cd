import { BACKLOG } from "../format/paths.ts";
import type { Item } from "../item/item.ts";
import { type Landing, readLanding, writeLanding } from "../item/landing.ts";
import { oneLine } from "./caller_text.ts";
import { setField, setTracking } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

/** Proves an item as archiving would, but leaves it in review until its code is on the trunk. */
export function awaitLanding(
  revision: Revision,
  { id, note = "", landing }: { id: string; note?: string; landing: Landing },
): Item {
  const item = revision.items.get(id);
  const before = readLanding(item)?.branch ?? landing.branch;
  if (before !== landing.branch) {
    revision.warnings.push(
      `${id} waited for ${before}, and now waits for ${landing.branch} instead.`,
    );
  }
  const full = [oneLine("note", note), revision.finish(item)].filter(Boolean).join("; ");
  revision.items.requestStamp();
  revision.file(BACKLOG, `${id} waits to land`);
  const inReview = setTracking(revision, item, { status: "review" });
  return setField(revision, inReview, { key: "landing", value: writeLanding(landing, full) });
}
