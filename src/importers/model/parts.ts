/**
 * Here the parts of an item wait for whatever holds that item back. Where the source does not tie
 * them so, the parent gives way: it depends on its parts instead of containing them.
 */
import { addTo } from "../../base/groups.ts";
import { type Note, warnAbout } from "./notes.ts";
import { isOpen, itemsById, type SourceItem } from "./source.ts";

type ById = ReadonlyMap<string, SourceItem>;

/** `holdsParts` tells whether the source lets a parent's state and links hold its parts back. */
export function freeParts(
  items: readonly SourceItem[],
  { holdsParts, notes }: { holdsParts(parent: SourceItem): boolean; notes: Note[] },
): void {
  const byId = itemsById(items);
  const families = new Map<SourceItem, SourceItem[]>();
  for (const item of items.filter(isOpen)) {
    const parent = byId.get(item.parent ?? "");
    if (!parent || parent === item || !isOpen(parent)) continue;
    addTo(families, parent, item);
  }
  for (const [parent, all] of families) {
    const detach = (part: SourceItem, cause: string) => {
      part.parent = undefined;
      part.facts.push(["Part of", parent.id]);
      const message = `has its parent ${parent.id} as text only: ${cause}`;
      warnAbout(notes, part)("converted", message);
    };
    const isTied = holdsParts(parent);
    const comesAfter = ({ dependsOn }: SourceItem) => !isTied && dependsOn.includes(parent.id);
    for (const part of all.filter(comesAfter)) {
      detach(part, "it depends on that task, so each would wait for the other");
    }
    const parts = all.filter((part) => !comesAfter(part));
    const hindrance = !isTied && hindranceOf(parent, { parts, byId });
    if (hindrance) {
      // All go, since a part that stayed would inherit the parent's new links to the others.
      parent.after = parts.map(({ id }) => id);
      const cause = `that task ${hindrance}, which holds no subtask back in the source`;
      for (const part of parts) detach(part, cause);
    } else if (parts.length > 0 && parent.state === "todo" && !isWaiting(parent, byId)) {
      warnAbout(notes, parent)("converted", "is ready in the source; here its subtasks go first");
    }
  }
}

/** What would hold a part back only through its parent. */
function hindranceOf(
  parent: SourceItem,
  { parts, byId }: { parts: readonly SourceItem[]; byId: ById },
): string | undefined {
  const isHeld = parent.heldBecause || parent.dependsOn.some((id) => !byId.has(id));
  if (parent.state === "blocked" || (parent.state === "todo" && isHeld)) return "is blocked";
  const awaited = parent.dependsOn.find((id) =>
    isOpen(byId.get(id)) && !parts.includes(byId.get(id)!) &&
    parts.some(({ dependsOn }) => !dependsOn.includes(id))
  );
  return awaited && `waits for ${awaited}`;
}

function isWaiting({ dependsOn, heldBecause }: SourceItem, byId: ById): boolean {
  return !!heldBecause || dependsOn.some((id) => !byId.has(id) || isOpen(byId.get(id)));
}
