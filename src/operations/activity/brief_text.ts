/** Writes the brief, leaving out the least important lines until it fits. */
import { capitalized, cut, someOf } from "../../base/words.ts";
import type { Item } from "../../plan/item/item.ts";
import type { BriefFacts, Held } from "../../project/activity/brief.ts";
import type { Need } from "../../runner/attention/need.ts";
import { NEED_LABELS, plainLine } from "../needs_text.ts";

/** With the line end after it. */
export const BRIEF_LENGTH = 1500;

/** Lines with a lower rank get their room first. Those of rank 0 always fit. */
type Line = [rank: number, text: string];

const LENGTHS = {
  title: 80,
  name: 40,
  id: 12,
  criterion: 100,
  latestNote: 360,
  note: 160,
  reason: 120,
};
const NOTES_SHOWN = 3;
const CRITERIA_SHOWN = 5;
const NEEDS_SHOWN = 3;

export function briefText(facts: BriefFacts, needs: readonly Need[]): string {
  const { held, next, counts, isDamaged } = facts;
  const lines: Line[] = [];
  if (isDamaged) {
    lines.push([0, "The plan is damaged; run `stepwell validate` before you trust it."]);
  }
  lines.push(...needLines(needs));
  if (held.length === 0) lines.push([0, "You hold no item."]);
  held.forEach((one, index) => lines.push(...heldLines(one, index * 2)));
  lines.push([0, next.length > 0 ? `Next, of ${counts.ready} ready:` : "Nothing is ready."]);
  next.forEach((item, index) => lines.push([index * 7, `  ${nameOf(item)}`]));
  lines.push(...remarks(facts), [0, advice(facts)]);

  let room = BRIEF_LENGTH;
  const kept = new Set(
    lines.toSorted(([a], [b]) => a - b).filter(([, text]) => (room -= text.length + 1) >= 0),
  );
  return lines.filter((line) => kept.has(line)).map(([, text]) => text).join("\n");
}

/** The first line names them, so that the others can go if there is no room. */
function needLines(needs: readonly Need[]): Line[] {
  if (needs.length === 0) return [];
  const names = needs.map(({ kind, id }) => short(id ?? NEED_LABELS[kind].toLowerCase(), "id"));
  return [
    [0, `Needs you (a person, not an agent): ${someOf(names, NEEDS_SHOWN)}`],
    ...needs.slice(0, NEEDS_SHOWN).map(({ kind, id, reason, command }, index): Line => {
      const subject = [NEED_LABELS[kind], id].filter(Boolean).join(" ");
      return [4 + index * 3, `  ${subject}: ${short(reason, "reason")} · \`${command}\``];
    }),
  ];
}

function heldLines({ item, state, holder, isOwn }: Held, rank: number): Line[] {
  const who = isOwn
    ? "You hold"
    : `In this worktree, ${short(holder.assignee ?? "", "name")} holds`;
  const where = holder.worktree && `in the worktree ${short(holder.worktree, "title")}`;
  const { criteria, notes } = item;
  const open = criteria.filter(({ done }) => !done);
  const met = criteria.length > 0 &&
    `${criteria.length - open.length}/${criteria.length} criteria met`;
  const lines: Line[] = [
    [rank, `${who} ${nameOf(item)} (${[state, met, where].filter(Boolean).join(", ")})`],
  ];
  open.slice(0, CRITERIA_SHOWN).forEach(({ number, text }, index) =>
    lines.push([rank * 2 + 3 + index, `  [ ] ${number}. ${short(text, "criterion")}`])
  );
  notes.slice(-NOTES_SHOWN).forEach(({ at, author, text, kind }, index, { length }) => {
    const age = length - 1 - index;
    const signed = [
      capitalized(kind ?? "note"),
      at?.slice(0, 10),
      author && `by ${short(author, "name")}`,
    ];
    const said = short(text, age === 0 ? "latestNote" : "note");
    lines.push([rank + 1 + age * 4, `  ${signed.filter(Boolean).join(" ")}: ${said}`]);
  });
  return lines;
}

function remarks({ toFinish, counts }: BriefFacts): Line[] {
  const listed = (items: readonly { id: string }[]) =>
    someOf(items.map(({ id }) => short(id, "id")), 3);
  const parts = [
    toFinish.length > 0 && `To finish, as their steps are done: ${listed(toFinish)}.`,
    counts.otherHeld > 0 && `Other items that are held: ${counts.otherHeld}.`,
  ].filter(Boolean);
  return parts.length > 0 ? [[8, parts.join(" ")]] : [];
}

function advice({ held, next }: BriefFacts): string {
  const doing = held.find(({ state }) => state === "doing");
  if (!doing) {
    return next.length > 0
      ? "`stepwell start -y` takes the next item and tells all about it."
      : "`stepwell status` shows where the plan stands.";
  }
  const id = short(doing.item.id, "id");
  const loop = `\`stepwell show ${id}\` has its full text, \`stepwell note ${id} "…" -y\` keeps ` +
    `what you learn, and \`stepwell done ${id} -y\` finishes it.`;
  return doing.isOwn ? loop : `If ${id} is not yours, \`stepwell start -y\` takes another. ${loop}`;
}

function nameOf({ id, title }: Item): string {
  return `${short(id, "id")} — ${short(title, "title")}`;
}

/** On one line, so that no text of the plan can pass for a line of the brief. */
function short(text: string, kind: keyof typeof LENGTHS): string {
  return cut(plainLine(text), LENGTHS[kind]);
}
