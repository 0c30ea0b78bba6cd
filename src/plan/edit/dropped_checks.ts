import { quote } from "../../base/error.ts";
import type { Item } from "../item/item.ts";
import { looseFields } from "../item/loose_fields.ts";
import { setField } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

/** Records in the item each check that an edit has taken away, until one puts it back. */
export function traceDroppedChecks(
  revision: Revision,
  { before, after }: Record<"before" | "after", Item>,
): Item {
  const recorded = before.get("droppedCheck") ?? [];
  const kept = meantChecks(after);
  const dropped = [...new Set([...recorded, ...meantChecks(before)])]
    .filter((name) => !(recorded.includes(name) ? after.checks : kept).includes(name));
  for (const name of dropped.filter((name) => !recorded.includes(name))) {
    revision.warnings.push(
      `The check ${quote(name)} is recorded as dropped. Unless it was no step, or another ` +
        `check covers it, ${after.id} will count as unverified.`,
    );
  }
  if (dropped.join() === (after.get("droppedCheck") ?? []).join()) return after;
  return setField(revision, after, { key: "droppedCheck", value: dropped.join(", ") });
}

function meantChecks(item: Item): string[] {
  const unread = looseFields(item).filter(({ key }) => key === "check");
  return [...item.checks, ...unread.flatMap(({ names }) => names)];
}
