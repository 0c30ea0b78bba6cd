/** Decides which lines of a list are its tasks: checkboxes, records, headings or bare bullets. */
import { groupBy } from "../../base/groups.ts";
import type { ListTool } from "../model/source.ts";
import { lettersOf } from "../model/words.ts";
import { fieldsBelow, isField } from "./field_lines.ts";
import { type Heading, isInStage, namesIntroduction } from "./headings.ts";
import { isStageLabel, isStep, isWorkLabel, type Label, labelOf } from "./labels.ts";
import type { ListLine } from "./list_lines.ts";
import { isLegend, isPlaceholder } from "./other_text.ts";
import { type IsTask, type ListTask, type Outline, readOutline } from "./outline.ts";
import { labelOfRow, namesWork, stateIn, titleCell, valueOf } from "./task_fields.ts";
import { readTaskLine } from "./task_line.ts";

/** `list` is a file that is known to list work, as `TODO.md` does. A `document` may be any text. */
type Genre = "list" | "document";

/** A line of a manual, as in "`make lint` - checks the style". */
const DEFINITION = /^`[^`]+` [-–—=] /;

/** What a file marks as tasks, or else its bullets. There are none if they could be anything. */
export function findTasks(
  lines: readonly ListLine[],
  { genre, isVouchedFor }: { genre: Genre; isVouchedFor: boolean },
): Outline {
  if (lines.some(({ isFront }) => isFront)) return readOutline(lines, (line) => !!line.isFront);
  const marked = markedTasks(lines, genre);
  if (marked.tasks.length > 0) return marked;
  if (isVouchedFor) return bulletTasks(lines, { tool: "checklist", hasBoxes: hasBoxes(lines) });
  const isBullet = bulletTest(lines, { tool: "checklist", hasBoxes: false });
  const all = readOutline(lines, isBullet);
  if (!hasBoxes(lines) && isPlainList(all, genre)) {
    return hasRemarksBelow(all)
      ? readOutline(lines, (line, place) => isBullet(line, place) && !place.parent)
      : all;
  }
  if (genre === "list") return findTasks(lines, { genre: "document", isVouchedFor });
  // Below "Steps", the bullets within a step describe it.
  return readOutline(
    lines,
    (line, place) =>
      isBullet(line, place) && !place.parent && !!place.heading?.listsWork &&
      place.heading.line.kind === "heading",
  );
}

/**
 * The tasks that only their place has made so, with no checkbox, status or label such as `Task 3`.
 * A list of work that has nothing but top-level bullets leaves no room for a guess.
 */
export function guessedTasks(
  outline: Outline,
  lines: readonly ListLine[],
  genre: Genre,
): ListLine[] {
  const { tasks } = outline;
  const guessed = tasks.map(({ line }) => line).filter((line) => {
    const label = labelOf(line.content);
    return line.mark === undefined && !line.isFront && !line.cells && !isSignedWork(line, lines) &&
      !(label && isWorkLabel(label)) && !valueOf(fieldsBelow(line, lines), "state");
  });
  const isFlatList = genre === "list" && !hasLooseText(outline, lines) &&
    tasks.every(({ line, parent }) => line.kind === "bullet" && !parent);
  return isFlatList ? [] : guessed;
}

/** Text that opens no section may be the work itself, and the bullets only its details. */
function hasLooseText({ rest, headings }: Outline, lines: readonly ListLine[]): boolean {
  const others = new Set(rest);
  const starts = lines.filter(({ kind, continues }) =>
    kind !== "blank" && kind !== "hidden" && !continues
  );
  const isHeading = (line: ListLine) => line.kind !== "bullet" && headings.has(line);
  return starts.some((line, place) =>
    line.kind === "text" && others.has(line) && !isHeading(line) &&
    place > 0 && !isHeading(starts[place - 1]!)
  );
}

/** The tasks of a spec. In a list without any checkbox, every bullet is one. */
export function findSpecTasks(lines: readonly ListLine[], tool: ListTool): Outline {
  const outline = bulletTasks(lines, { tool, hasBoxes: hasBoxes(lines) });
  if (tool !== "spec-kit") return outline;

  // Its template ends in checklists about the list itself, which have no IDs.
  const numbered = outline.tasks.filter(({ title }) => readTaskLine(title, tool).number);
  const sections = new Set(numbered.map(({ heading }) => heading?.line));
  const tasks = new Set(
    outline.tasks.filter(({ heading }) => sections.has(heading?.line) || isInStage(heading))
      .map(({ line }) => line),
  );
  return numbered.length === 0 ? outline : readOutline(lines, (line) => tasks.has(line));
}

interface BulletRule {
  tool: ListTool;
  /** Whether a task needs a checkbox. */
  hasBoxes: boolean;
}

export function bulletTasks(lines: readonly ListLine[], rule: BulletRule): Outline {
  return readOutline(lines, bulletTest(lines, rule));
}

export function hasBoxes(lines: readonly ListLine[]): boolean {
  return lines.some((line) => line.mark !== undefined && !isLegend(line, lines));
}

function bulletTest(lines: readonly ListLine[], { tool, hasBoxes }: BulletRule): IsTask {
  return (line, { heading }) => {
    const isBare = line.kind === "bullet" && !hasBoxes && !heading?.explains && !isField(line);
    if (line.mark === undefined && !isBare) return false;
    const isEmpty = isPlaceholder(line) && !lines[line.index + 1]?.continues;
    const isNote = heading?.isNotes && !readTaskLine(line.content, tool).number;
    return !isEmpty && !isNote && !isLegend(line, lines);
  };
}

/** Checkboxes, the rows of task tables, and the headings that stand for a piece of work. */
function markedTasks(lines: readonly ListLine[], genre: Genre): Outline {
  const isBox = bulletTest(lines, { tool: "checklist", hasBoxes: true });
  const rows = taskRows(lines);
  const entries = countedHeadings(lines);
  const passedOver = new Set<ListLine>();
  const isTask: IsTask = (line, place) => {
    const { parent, heading } = place;
    if (passedOver.has(line)) return false;
    if (line.mark !== undefined) return !heading?.listsCriteria && isBox(line, place);
    if (heading?.isNotes || heading?.listsCriteria) return false;
    if (line.cells) return rows.has(line) && parent?.line.kind !== "bullet";
    if (line.kind === "bullet") return !parent && isSignedWork(line, lines);
    if (entries.has(line) && !parent && !heading?.explains) return true;
    return line.kind === "heading" && mayBeTask(line, { lines, genre, parent, heading });
  };

  // Only a reading shows which headings are groups, and what merely repeats other tasks. A group
  // that is passed over can bring further ones to light.
  while (true) {
    const outline = readOutline(lines, isTask);
    const surplus = [groupHeadings, overviewRows, guideSteps].flatMap((find) =>
      find(outline.tasks, entries)
    );
    if (surplus.length === 0) return outline;
    for (const line of surplus) passedOver.add(line);
  }
}

/** Chapters count anew in each section. Headings that count on through several are entries. */
function countedHeadings(lines: readonly ListLine[]): Set<ListLine> {
  const headings = lines.filter(({ kind }) => kind === "heading");
  const counts: ListLine[][] = [];
  const awaited = new Map<string, ListLine[]>();
  for (const line of headings) {
    const label = labelOf(line.content);
    if (label?.word !== "" || !/^\d+$/.test(label.number)) continue;
    const count = awaited.get(`${line.level} ${label.number}`) ?? [];
    awaited.delete(`${line.level} ${label.number}`);
    awaited.set(`${line.level} ${Number(label.number) + 1}`, count);
    if (count.push(line) === 1) counts.push(count);
  }
  return new Set(
    counts.filter((count) =>
      lines.slice(count[0]!.index, count.at(-1)!.index)
        .some(({ level }) => level > 1 && level < count[0]!.level)
    ).flat(),
  );
}

/** Beside other tasks, the steps below "Quick start" or "How to" are a manual. */
function guideSteps(tasks: readonly ListTask[]): ListLine[] {
  const steps = tasks.filter(({ line, title, heading }) =>
    line.mark === undefined && heading?.explains && isStep(title)
  );
  return tasks.some(({ heading }) => !heading?.explains) ? steps.map(({ line }) => line) : [];
}

/** The headings with tasks below them, and stages that only sum up or schedule the others. */
function groupHeadings(tasks: readonly ListTask[], entries: ReadonlySet<ListLine>): ListLine[] {
  const parents = new Set(tasks.map(({ parent }) => parent));
  const headings = tasks.filter(({ line }) => line.kind === "heading" && line.mark === undefined)
    .map((task) => ({ line: task.line, label: labelOf(task.title), isGroup: parents.has(task) }))
    .filter(({ label }) => !label || !isWorkLabel(label));
  const stages = headings.flatMap(({ label, isGroup }) =>
    isGroup && label && isStageLabel(label) ? label : []
  );
  const hasEntries = tasks.some(({ line }) => entries.has(line));
  const isNewStage = ({ word, number }: Label) => {
    const alike = stages.filter((stage) => stage.word === word);
    return stages.length === 0 && !hasEntries ||
      alike.length > 0 && alike.every((stage) => stage.number !== number);
  };
  return headings
    .filter(({ label, isGroup }) => isGroup || (label && isStageLabel(label) && !isNewStage(label)))
    .map(({ line }) => line);
}

/** Beside tasks that are written out, a row needs a number of its own or the column "Task". */
function overviewRows(tasks: readonly ListTask[]): ListLine[] {
  const spelledOut = tasks.filter(({ line }) => !line.cells);
  const taken = new Set(spelledOut.flatMap(({ title }) => {
    const label = labelOf(title);
    return label
      ? [label.number, label.word.charAt(0).toUpperCase() + label.number]
      : lettersOf(title);
  }));
  return tasks.map(({ line }) => line).filter(({ cells, content }) => {
    if (!cells || spelledOut.length === 0) return false;
    const number = labelOfRow(cells)?.number ?? "";
    if (taken.has(number || lettersOf(content))) return true;
    return !namesWork(titleCell(cells)!) && !(/^\p{L}/u.test(number) && valueOf(cells, "state"));
  });
}

/** The sign is as good as a checkbox in `✅ Step 2: Fire`, and in `✅ Fire` above checkboxes. */
function isSignedWork({ content, index, indent }: ListLine, lines: readonly ListLine[]): boolean {
  const [sign] = /^\p{Extended_Pictographic}/u.exec(content) ?? [];
  const label = labelOf(content);
  const next = lines[index + 1];
  const hasParts = next?.mark !== undefined && next.indent > indent;
  return !!sign && !!stateIn(sign) && (hasParts || !!label && isWorkLabel(label));
}

function mayBeTask(
  line: ListLine,
  { lines, genre, parent, heading }: {
    lines: readonly ListLine[];
    genre: Genre;
    parent?: ListTask;
    heading?: Heading;
  },
): boolean {
  const label = labelOf(line.content);
  if (label && isWorkLabel(label)) return true;
  const above = parent && labelOf(parent.title);
  if (above && isWorkLabel(above)) return false;
  const status = valueOf(fieldsBelow(line, lines), "state");
  if (status && line.level > 1 && (label || stateIn(status))) return true;
  if (!label || genre === "list" || heading?.explains) return false;
  if (isStageLabel(label)) return true;
  if (namesIntroduction(line.content)) return false;
  if (!parent) return !!heading?.listsWork || isInStage(heading);
  return !!above && isStageLabel(above) &&
    (label.number.includes(".") || line.level === parent.line.level + 1);
}

/** The rows of each table that has a column of tasks, or titles and a status or a priority. */
function taskRows(lines: readonly ListLine[]): Set<ListLine> {
  const tables = groupBy(lines.filter(({ cells }) => cells), ({ table }) => table);
  return new Set([...tables.values()].flatMap((rows) => {
    const titled = rows.filter(({ cells }) => titleCell(cells!));
    const tracked = titled.filter(({ cells = [] }) =>
      namesWork(titleCell(cells)!) || valueOf(cells, "priority") ||
      stateIn(valueOf(cells, "state") ?? "?")
    );
    return tracked.length > rows.length / 2 ? titled.filter((row) => !isTotal(row)) : [];
  }));
}

function isTotal({ content }: ListLine): boolean {
  return isPlaceholder({ content }) || /^\W*totals?\W*$/i.test(content);
}

/** Whether the bullets are what the file is about, rather than details within its prose. */
function isPlainList({ tasks, rest, headings }: Outline, genre: Genre): boolean {
  const sections = [...headings.values()].filter(({ line }) => line.kind === "heading");
  const second = sections[1]?.line.index ?? Infinity;
  const prose = rest.filter(({ kind, index }) =>
    (kind === "text" || kind === "hidden") && (genre === "document" || index > second)
  );
  const share = sizeOf(prose) / sizeOf(tasks.flatMap(({ lines }) => lines));
  if (tasks.filter(({ title }) => DEFINITION.test(title)).length > tasks.length * 2 / 3) {
    return false;
  }
  const explaining = sections.filter(({ explains, parent }) => explains && !parent?.explains);
  // With many sections that explain, some more are likely to go unrecognised.
  const [proseLines, explanations] = genre === "list" ? [10, 4] : [2, 1];
  return (share < 0.25 || prose.length < proseLines) && explaining.length < explanations;
}

/** Whether the inner bullets discuss their task, in questions and sentences, or divide it. */
function hasRemarksBelow({ tasks }: Outline): boolean {
  const inner = tasks.filter(({ parent }) => parent);
  const remarks = inner.filter(({ title, parent }) =>
    title.length > 100 || title.endsWith("?") || title.endsWith(".") && !/[.:]$/.test(parent!.title)
  );
  return remarks.length > inner.length / 2;
}

function sizeOf(lines: readonly ListLine[]): number {
  return lines.reduce((sum, { content }) => sum + content.length, 0);
}
