import { quote, StepwellError } from "../../base/error.ts";
import { continuesParagraph } from "../../markdown/wrapping.ts";
import { readDate } from "../format/dates.ts";
import { BACKLOG } from "../format/paths.ts";
import {
  type FieldKey,
  ITEM_LABELS,
  type ItemStatus,
  readItemStatus,
} from "../format/vocabulary.ts";
import { boldLabel } from "../house_style.ts";
import { isIndented, splitIds } from "../item/fields.ts";
import { type Item, textsOf } from "../item/item.ts";
import { oneLine } from "./caller_text.ts";
import { confirmReadsBack } from "./file_revision.ts";
import type { Revision } from "./revision.ts";

/** The fields that track work. An absent one stays as it is; an empty one is cleared. */
export interface Tracking {
  status?: ItemStatus;
  assignee?: string;
  due?: string;
  tags?: readonly string[];
  dependsOn?: readonly string[];
  parent?: string;
  check?: readonly string[];
}

export const TRACKING_KEYS = [
  "status",
  "assignee",
  "due",
  "tags",
  "dependsOn",
  "parent",
  "check",
] as const satisfies readonly (keyof Tracking)[];

/** Sets and clears tracking fields, each without touching the rest of the body. */
export function setTracking(revision: Revision, item: Item, tracking: Tracking): Item {
  const { status, assignee, due, tags, dependsOn, parent, check } = tracking;
  const values: Partial<Record<FieldKey, string>> = {
    status: status === "todo" ? "" : status,
    assignee: assignee && oneLine("assignee", assignee),
    due: due && dueDate(due),
    tags: tags && listOf("tag", tags),
    dependsOn: dependsOn && listOf("dependency", dependsOn.map(checkedId)),
    parent: parent && checkedId(parent),
    check: check && listOf("check", check),
  };
  const oldStatus = item.value("status");
  if (status && oldStatus && !readItemStatus(oldStatus)) {
    revision.warnings.push(`The status of ${item.id} was ${quote(oldStatus)}; that text is gone.`);
  }
  // A claim's time belongs to the one who made it.
  if (values.assignee !== undefined && values.assignee !== item.assignee) values.claimed = "";
  if (dependsOn || parent) {
    revision.items.noteLinks(item.id, splitIds(`${values.dependsOn ?? ""} ${values.parent ?? ""}`));
  }
  for (const key in values) {
    const value = values[key as FieldKey];
    if (value !== undefined) item = setField(revision, item, { key: key as FieldKey, value });
  }
  return item;
}

/** Sets one field to a checked, one-line value. An empty value removes the field. */
export function setField(
  revision: Revision,
  item: Item,
  { key, value }: { key: FieldKey; value: string },
): Item {
  const [first, ...repeats] = item.fields.filter((field) => field.key === key);
  // From the last, so that the indexes of the others stay valid.
  for (const field of [...repeats.reverse(), ...(first && value === "" ? [first] : [])]) {
    const texts = textsOf(item).toSpliced(field.index, field.count);
    while (texts.at(-1)!.trim() === "") texts.pop();
    item = revision.items.rewrite(item, texts);
  }
  if (value === "" || first?.value === value) return item;

  let texts = textsOf(item);
  if (first) texts.splice(first.index, first.count, `${first.opening.trimEnd()} ${value}`);
  else texts = withNewField(revision, item, fieldLine(revision, item, { key, value }));
  item = revision.items.rewrite(item, texts);
  confirmReadsBack(`the field ${ITEM_LABELS[key].en}`, item.value(key), value);
  return item;
}

/** A field's bullet, in the style of the item's other fields or else of the file. */
export function fieldLine(
  revision: Revision,
  item: Item | undefined,
  { key, value }: { key: FieldKey; value: string },
): string {
  const model = item?.fields.at(-1)?.opening;
  const style = model
    ? { ...revision.items.style, bullet: model[0]!, colonOutside: model.trimEnd().endsWith(":") }
    : revision.items.style;
  const label = ITEM_LABELS[key][revision.locale(BACKLOG)];
  return `${style.bullet} ${boldLabel(label, style)} ${value}`;
}

/** The item's lines with `body` added at the end. */
export function withBody(revision: Revision, texts: string[], body: readonly string[]): string[] {
  const needsSpace = texts.length === 1 && body.length > 0 && revision.items.style.spaced;
  return texts.concat(needsSpace ? [""] : [], body);
}

/** A new field goes below the last one, and below all that hangs from it. */
function withNewField(revision: Revision, item: Item, line: string): string[] {
  const { block } = item;
  const last = item.fields.at(-1);
  if (!last) return withBody(revision, textsOf(item), [line]);
  let end = last.index + 1;
  for (let index = end; index < block.length; index++) {
    const next = block[index]!;
    const isTight = index === end;
    // Within a fence that started under the bullet, any line belongs to it.
    const staysHidden = isTight && next.kind === "hidden" && block[index - 1]!.kind === "hidden";
    if (isIndented(next) || staysHidden || (isTight && continuesParagraph(next))) end = index + 1;
    else if (next.kind !== "blank") break;
  }
  return textsOf(item).toSpliced(end, 0, line);
}

function dueDate(text: string): string {
  const reading = readDate(text);
  if (reading.date !== undefined) return reading.date;
  throw new StepwellError("INVALID_DATE", `invalid due date ${quote(text)}: ${reading.problem}`, {
    hint: "Write it as YYYY-MM-DD.",
  });
}

function checkedId(text: string): string {
  const id = text.trim();
  if (id === "" || splitIds(id)[0] === id) return id;
  throw new StepwellError("UNKNOWN_ITEM", `unknown item id: ${quote(id)}`, {
    hint: "Name an item by its ID, such as H2.",
  });
}

function listOf(what: string, entries: readonly string[]): string {
  const names = entries.map((entry) => oneLine(what, entry)).filter(Boolean);
  const odd = names.find((name) => /,|^`.*`$|^[—–-]$/.test(name));
  if (odd === undefined) return [...new Set(names)].join(", ");
  throw new StepwellError("INVALID_TEXT", `invalid ${what}: ${quote(odd)}`, {
    hint: "A name in a list holds no comma, and is more than a dash or a backticked word.",
  });
}
