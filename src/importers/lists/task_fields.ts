/** What the labelled values of a task mean, be they a table's cells, YAML or lines below it. */
import type { Fact, ItemState } from "../model/source.ts";
import { lettersOf, meanings, usualState } from "../model/words.ts";
import { type Label, labelOf } from "./labels.ts";

type Meaning = "id" | "state" | "priority" | "assignee" | "due" | "tags" | "dependsOn";

const MEANINGS = meanings<Meaning>({
  id: "id, no, nr, num, key, ref, task id, task no, ticket id, 编号",
  state: "status, state, done, complete, completed, progress, 状态",
  priority: "priority, prio, pri, priorität, 优先级",
  assignee: "owner, assignee, assigned, assigned to, who, responsible, 负责人",
  due: "due, due date, deadline",
  tags: "tags, labels",
  dependsOn: "depends, depends on, dependency, dependencies, deps, blocked by, prerequisites, 依赖",
});
/** The labels of a title, from the likeliest down. Only the first say that a row is work. */
const WORK_LABELS = /^(?:tasks?|subtask|task(?:name|title)|todo|actionitem|workitem|aufgabe|任务)$/;
const TITLE_LABELS = [
  WORK_LABELS,
  /^(?:title|content|summary|story|userstory|item|feature|issue|bug|action|work|what|功能)$/,
  /^(?:name|step|deliverable|milestone|phase|stage)$/,
  /^(?:description|taskdescription|text|goal|scope)$/,
];
const SIGNS: [ItemState, RegExp][] = [
  ["done", /^(?:\[[xX]\]|[✅✓✔☑]|:white_check_mark:|(?:x|yes|true|100 ?%)$)/iu],
  ["doing", /^(?:\[[~/-]\]|[🚧🔄🔨🏗])/u],
  ["blocked", /^[⏸⛔]/u],
  ["todo", /^(?:\[ ?\]|[⬜☐🔲📋⏳❌🆕]|(?:no|false|0 ?%|[-–—]|)$)/iu],
];

export function meaningOf(label: string): Meaning | undefined {
  return label.trim() === "#" ? "id" : MEANINGS.get(lettersOf(label));
}

/** The first value with this meaning, without its emphasis. */
export function valueOf(fields: readonly Fact[], meaning: Meaning): string | undefined {
  const value = fields.find(([label]) => meaningOf(label) === meaning)?.[1];
  return value?.replace(/[*`]/g, "").trim().replace(/^[-–—]$/, "");
}

/** The cell that names a record. A column "Task" may hold mere numbers. */
export function titleCell(cells: readonly Fact[]): Fact | undefined {
  const worded = cells.filter(([, value]) => !isBareId(value));
  return TITLE_LABELS.flatMap((labels) => worded.filter(([label]) => labels.test(lettersOf(label))))
    .at(0);
}

export function labelOfRow(cells: readonly Fact[]): Label | undefined {
  const id = cells.find(([label]) => meaningOf(label) === "id") ??
    cells.slice(0, 1).find(([, value]) => value !== "" && isBareId(value));
  return labelOf(id?.[1] || (titleCell(cells)?.[1] ?? ""));
}

export function namesWork([label]: Fact): boolean {
  return WORK_LABELS.test(lettersOf(label));
}

/** Reads "In progress", "✅ Done (in May)" and "🚧". Words count for more than a sign. */
export function stateIn(value: string): ItemState | undefined {
  const words = value.replace(/^\[.?\]/, "").split(/[(,.;:]|\s[-–—]\s|\d/)[0]!;
  return usualState(words) ?? SIGNS.find(([, sign]) => sign.test(value))?.[0];
}

function isBareId(value: string): boolean {
  return /^[\s*`#]*(?:[A-Z]{0,6}[-_]?\d[\d.-]*[a-z]?)?[\s*`]*$/.test(value);
}
