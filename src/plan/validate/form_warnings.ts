/** The warnings about how one open file is written. Archives are spared them. */
import { quote } from "../../base/error.ts";
import { readDate } from "../format/dates.ts";
import { ITEM_STATUSES } from "../format/vocabulary.ts";
import type { Stray } from "../item/backlog.ts";
import { PROOF_VERDICTS, readProofVerdict } from "../item/ending.ts";
import { fieldRow, type WorkKey } from "../item/field_table.ts";
import { isNoValue } from "../item/fields.ts";
import type { Item } from "../item/item.ts";
import {
  labelledPositions,
  looseFields,
  strandedFields,
  whyNotRead,
} from "../item/loose_fields.ts";
import type { PlanFile } from "../plan.ts";
import type { Code, Problem } from "./codes.ts";

type Warn = (code: Code, line: number, subject: string, message: string) => void;

const STRAY_REASONS: Record<Stray["reason"], string> = {
  heading: "an item's heading starts with ###, a space and a checkbox",
  bullet: "it is a bullet, and an item is a ### heading",
  inIndex: "it stands inside the Done Index",
  swallowed: "a fence or comment above it seems to lack its end",
};

export function backlogWarnings(file: PlanFile): Problem[] {
  return collect(file, (warn) => {
    const labelled = labelledPositions(file.backlog, file);
    file.backlog.items.forEach((item, position) => {
      warnOfItem(item, warn);
      if (!labelled.has(position)) return;
      for (const field of [...looseFields(item), ...strandedFields(file.backlog, position)]) {
        warn("FIELD_UNREADABLE", field.line, item.id, whyNotRead(field, item.id));
      }
    });
    for (const { block, line, reason } of file.backlog.strays) {
      const { text } = block[0]!;
      const message = `${quote(text)} is not read as an item: ${STRAY_REASONS[reason]}`;
      warn("ITEM_AMBIGUOUS", line, text, message);
    }
    const named = new Set(file.backlog.strays.map(({ start }) => start));
    const [first, ...more] = file.backlog.looseTasks.filter((start) => !named.has(start));
    if (first === undefined) return;
    const text = file.lineAt(first).trim();
    const message = more.length === 0
      ? `the open task ${quote(text)} is not read`
      : `${more.length + 1} open tasks are not read, such as ${quote(text)}`;
    warn("TASKS_UNREAD", file.lineNumberAt(first), text, message);
  });
}

export function progressWarnings(file: PlanFile): Problem[] {
  return collect(file, (warn) => {
    for (const { step, status, statusCell, line } of file.progress.rows) {
      if (statusCell === undefined) {
        warn("ROW_INCOMPLETE", line, step, `step ${step} has no status`);
      } else if (status === "unknown") {
        warn("STATUS_UNKNOWN", line, step, `step ${step} has the status ${quote(statusCell)}`);
      }
    }
    for (const { step, status, line } of file.progress.outsideRows) {
      if (status === "unknown" || !step.includes(".")) continue;
      warn("ROW_IGNORED", line, step, `step ${step} is not counted: it is outside the table`);
    }
  });
}

function collect(file: PlanFile, inspect: (warn: Warn) => void): Problem[] {
  const problems: Problem[] = [];
  const warn: Warn = (code, line, subject, message) =>
    void problems.push({ code, file: file.path, line, subject, message });
  inspect(warn);
  warnOfFences(file, warn);
  return problems.sort((a, b) => a.line - b.line);
}

function warnOfItem(item: Item, warn: Warn): void {
  if (!item.plainIcon) warnOfHeading(item, warn);
  const { id, work } = item;
  if (item.isUnstructured) {
    warn("BLOCK_UNSTRUCTURED", item.line, id, `${id} has text but no field bullet`);
  }
  for (const key of Object.keys(work) as WorkKey[]) {
    const value = work[key]![0]!;
    if (isNoValue(value) || isUnderstood(item, key)) continue;
    const problem = whyUnreadable(key, value);
    const { label, index } = item.field(key)!;
    const message = `${id} has ${label} ${quote(value)}: ${problem}`;
    warn("FIELD_UNREADABLE", item.line + index, id, message);
  }
}

function warnOfHeading(item: Item, warn: Warn): void {
  const { id, title, icons, hasOtherIcon } = item.heading;
  const say = (code: Code, what: string) => warn(code, item.line, id, `${id} has ${what}`);
  if (icons.length > 1) say("PRIO_DUPLICATE", `${icons.length} priorities`);
  else if (icons.length === 0 && hasOtherIcon) say("PRIO_UNKNOWN", "an icon that is no priority");
  else if (icons.length === 0) say("PRIO_MISSING", "no priority icon");
  if (id !== "" && title === "") say("TITLE_EMPTY", "no title");
}

function isUnderstood(item: Item, key: WorkKey): boolean {
  if (key === "expect") return readProofVerdict(item.value(key)!) !== undefined;
  if (key !== "dependsOn") return item.get(key) !== undefined;
  return item.dependsOn.length > 0 ||
    /^\W*(?:none|nothing|no|n\/a|keine?|nichts)\b/i.test(item.value(key)!);
}

function whyUnreadable(key: WorkKey, value: string): string {
  const { type } = fieldRow(key);
  if (key === "expect") return `it is none of ${PROOF_VERDICTS.join(", ")}, so proven counts`;
  if (type === "status") return `it is none of ${ITEM_STATUSES.join(", ")}, so todo counts`;
  return type === "date" ? `${readDate(value).problem}; write it as YYYY-MM-DD` : "it names no ID";
}

function warnOfFences(file: PlanFile, warn: Warn): void {
  for (const { start } of file.outline.filter(({ kind }) => kind === "unclosed")) {
    const opener = file.lineAt(start);
    const message = `${quote(opener)} opens what is never closed, or one before it does`;
    warn("FENCE_UNCLOSED", file.lineNumberAt(start), opener, message);
  }
}
