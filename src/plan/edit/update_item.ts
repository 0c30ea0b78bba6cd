import { quote, StepwellError } from "../../base/error.ts";
import { BULLET } from "../../markdown/wrapping.ts";
import type { PriorityIcon } from "../format/vocabulary.ts";
import { normalDash } from "../house_style.ts";
import type { Tracking } from "../item/field_table.ts";
import { writeItemHeading } from "../item/heading.ts";
import { type Item, type Section, textsOf } from "../item/item.ts";
import { looseFields } from "../item/loose_fields.ts";
import { isTaken } from "../item/state.ts";
import { bodyLines, requiredTitle, withoutPrefix } from "./caller_text.ts";
import { type CriteriaEdit, editCriteria } from "./criteria.ts";
import { confirmReadsBack } from "./file_revision.ts";
import { setField, setTracking, withBody } from "./item_fields.ts";
import type { Revision } from "./revision.ts";
import { type Rewording, rewordItem, warnOfLosses } from "./reword_item.ts";

/** A slot within a section, from 1. */
export type Position = "top" | "bottom" | number;

export interface ItemUpdate extends Tracking, CriteriaEdit, Partial<Rewording> {
  id: string;
  title?: string;
  priority?: PriorityIcon;
  section?: string;
  position?: Position;
  append?: string;
}

/** Changes what the request names, and nothing else. */
export function updateItem(revision: Revision, request: ItemUpdate): Item {
  const { items } = revision;
  let item = items.get(request.id);
  const section = targetSection(revision, item, request);
  // An item that takes its priority from its section must not lose it by moving.
  const inherited = section !== item.section && item.heading.icons.length === 0 &&
    item.priority !== "unknown" && item.priority;
  item = setHeading(revision, item, { ...request, priority: request.priority ?? inherited });
  const before = item;
  if (request.text !== undefined) {
    item = rewordItem(revision, item, { ...request, text: request.text });
    // Rewording an item must not free it from its proof.
    if (!item.work.check) item = setTracking(revision, item, { check: before.checks });
  }
  item = appendText(revision, setTracking(revision, item, request), request.append);
  if (request.text !== undefined) warnOfLosses(revision, { before, after: item, request });
  if (request.status === "todo" && isTaken(item)) {
    revision.warnings.push(
      `${item.id} is still claimed by ${item.assignee}, so it is not ready. ` +
        "To give it back, release it or clear its assignee.",
    );
  }
  item = traceDroppedChecks(revision, { before, after: item });
  item = editCriteria(revision, item, request);
  item = move(revision, item, { section, position: request.position });
  items.record(`update ${item.id}`);
  return item;
}

/** Adds text at the end of the body: a bullet joins a list, anything else starts a paragraph. */
export function appendText(revision: Revision, item: Item, text: string | undefined): Item {
  const added = bodyLines(text ?? "");
  if (added.length === 0) return item;
  const texts = textsOf(item);
  const joins = texts.length === 1 ||
    (BULLET.test(added[0]!) && added[0] === added[0]!.trimStart() && /^[-*+ ]/.test(texts.at(-1)!));
  return revision.items.rewrite(
    item,
    withBody(revision, texts, joins ? added : [""].concat(added)),
  );
}

function targetSection(revision: Revision, item: Item, request: ItemUpdate): Section | undefined {
  if (request.section?.trim()) return revision.items.section(request.section);
  const { priority } = request;
  return (priority && priority !== item.priority && revision.items.sectionWith(priority)) ||
    item.section;
}

function setHeading(
  revision: Revision,
  item: Item,
  change: { title?: string; priority: PriorityIcon | false },
): Item {
  const { heading, id } = item;
  const title = change.title === undefined
    ? item.title
    : withoutPrefix(requiredTitle("title", change.title), id);
  const keepsIcon = !change.priority || heading.icons.join("") === change.priority;
  if (title === item.title && keepsIcon) return item;
  if (title === "") {
    throw new StepwellError(
      "INVALID_TEXT",
      `missing title: ${id} has none for the icon to follow`,
      {
        hint: "Give a title as well.",
      },
    );
  }
  const dash = normalDash(heading.dash) ?? revision.items.style.dash;
  // Where there was no title, nothing yet stands between it and a suffix.
  const tail = keepsIcon
    ? heading.tail.replace(/^(?=\S)/, " ")
    : heading.icons.length === 1
    ? heading.tail.replace(new RegExp(`(?<=[—–-]\\s+)${heading.icons[0]}`), change.priority || "")
    : [dash + change.priority, ...heading.suffixes].join(" ");
  const text = writeItemHeading({ ...heading, dash, title, tail });
  const changed = revision.items.rewrite(item, textsOf(item).with(0, text));
  confirmReadsBack("the title", changed.title, title);
  confirmReadsBack("the priority", changed.priority, change.priority || item.priority);
  return changed;
}

function move(
  revision: Revision,
  item: Item,
  { section, position }: { section: Section | undefined; position: Position | undefined },
): Item {
  const stays = section === item.section;
  if (stays && position === undefined) return item;
  if (!section) {
    throw new StepwellError("UNKNOWN_SECTION", `unknown section: ${item.id} stands in none`, {
      hint: "Give a section along with the position.",
    });
  }
  const slots = position === undefined ? [] : revision.items.slots(section);
  const others = slots.filter((heading) => heading !== item.block[0]);
  const last = others.length + 1;
  const slot = position === "top" ? 1 : typeof position === "number" ? position : last;
  if (!Number.isInteger(slot) || slot < 1 || slot > last) {
    throw new StepwellError("INVALID_POSITION", `invalid position: ${slot}`, {
      hint: `${quote(section.title)} has the slots 1 to ${last}; "top" and "bottom" work too.`,
    });
  }
  if (stays && slots[slot - 1] === item.block[0]) return item;
  revision.items.take(item, { returning: stays });
  return revision.items.put(section, textsOf(item), others[slot - 1]);
}

/** Records in the item each check that an edit has taken away, until one puts it back. */
function traceDroppedChecks(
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
