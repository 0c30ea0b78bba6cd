/** How the plan says that an item was finished without a proof, or past a refusal. */
import { PROGRESS } from "../format/paths.ts";
import type { Item } from "../item/item.ts";
import { readLanding } from "../item/landing.ts";
import type { Plan } from "../plan.ts";

export const UNVERIFIED = "unverified: ";

export interface Waiver {
  kind: "unverified" | "forced";
  reason: string;
}

/** What the item's Done field admits, or will once its code has landed. */
export function waiversOf(item: Item): Waiver[] {
  const note = readLanding(item)?.note ??
    item.fields.findLast(({ key }) => key === "done")?.value ?? "";
  return note.split(/(?:^|; )(?=(?:unverified|forced|proven): )/).flatMap((part) => {
    const [, kind, reason = ""] = /^(unverified|forced): (.*)/.exec(part) ?? [];
    return kind ? { kind: kind as Waiver["kind"], reason } : [];
  });
}

/** Each remark by which a done step calls an item unverified. */
export function stepWaivers(plan: Plan): { id: string; reason: string }[] {
  const remark = new RegExp(`\\b([A-Z]\\d+):\\s+${UNVERIFIED}([^;\\r\\n]*)`, "g");
  return [plan.file(PROGRESS), ...plan.phaseArchives]
    .flatMap(({ text }) => [...text.matchAll(remark)])
    .map(([, id, reason]) => ({ id: id!, reason: reason! }));
}

/** The items that were finished unverified, by their own note or by their step's. */
export function unverifiedIds(plan: Plan): Set<string> {
  const archived = Array.from(plan.archived.values(), ({ value }) => value).filter((item) =>
    item.written.includes(UNVERIFIED) && waiversOf(item).some(({ kind }) => kind === "unverified")
  );
  // Once the item is archived, its own note has the last word.
  const byStep = stepWaivers(plan).filter(({ id }) => plan.items.has(id));
  return new Set([...archived, ...byStep].map(({ id }) => id));
}
