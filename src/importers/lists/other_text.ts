/** Accounts for the text of a list that is no task. */
import { quote } from "../../base/error.ts";
import type { Warn } from "../model/notes.ts";
import { usualPriority, usualState } from "../model/words.ts";
import { isField } from "./field_lines.ts";
import { type Heading, namesIntroduction } from "./headings.ts";
import { isStageLabel, isWorkLabel, labelOf } from "./labels.ts";
import type { ListLine } from "./list_lines.ts";
import type { Outline } from "./outline.ts";
import { labelOfRow, namesWork, valueOf } from "./task_fields.ts";

const CHECKBOX = /(?<![\w\]])\[[ xX]\](?![(:])/;
const TODO_LINE = /^[*_]*(?:TO-?DO|FIXME)[*_]*:[*_]*\s+\S/i;
const TICK = /^[^\p{L}\d]{0,4}[✅✓✔]/u;
/** Requirements, decisions and test cases are numbered as tasks are. */
const OTHER_ID = /^(?:N?FR|REQ|ADR|[AST]C)-/;
const PLACEHOLDER = /^\W*(?:none(?: yet)?|nothing(?: yet| here)?|n\/a|tb[ad]|empty|keine)?\W*$/i;
/** Any plan may have a legend, or a short list of its tools. */
const FEW_LINES = 10;

/** `- [ ] None` keeps a section from being empty. */
export function isPlaceholder({ content }: Pick<ListLine, "content">): boolean {
  return content.length < 30 && PLACEHOLDER.test(content.replaceAll("_", "")) &&
    !/[^\0-~—–…]/.test(content);
}

/** Neighbours such as `[x] Done` and `[ ] = not started` explain the list's signs. */
export function isLegend(line: ListLine, lines: readonly ListLine[]): boolean {
  const own = signExplainedBy(line);
  return own !== undefined && [lines[line.index - 1], lines[line.index + 1]]
    .some((other) => (other && signExplainedBy(other) || own) !== own);
}

function signExplainedBy({ kind, mark, content }: ListLine): string | undefined {
  if (kind !== "bullet" || content.length > 80) return undefined;
  const [, sign = "", rest = ""] = /^(`[^`]*`|\W*P\d\b|[^\p{L}\d]*)(.*)/u.exec(content)!;
  // "Blocked: fire the kiln" is a task, so only a sign in code or before `=` may have more words.
  const isDefined = sign.startsWith("`") || /^\W*=/.test(content);
  const words = rest.replace(/^\P{L}+/u, "").split(isDefined ? /[(:/,]|\s[-–—]\s/ : "/")[0]!;
  const isSigned = mark !== undefined || /[^\s*_]/.test(sign);
  return isSigned && (usualState(words) || usualPriority(words)) ? `[${mark}]${sign}` : undefined;
}

export function opensUnreadYaml({ kind, text }: ListLine): boolean {
  return kind === "hidden" && /^(?:todos|tasks):\s*$/.test(text);
}

/** The lines outside the tasks, but for the headings that only tasks stood under. */
export function otherLines({ rest, headings, tasks }: Outline): ListLine[] {
  const used = new Set(tasks.flatMap(({ heading }) => chainOf(heading)));
  const kept: ListLine[] = [];
  let open: ListLine[] = [];
  for (const line of rest) {
    const heading = headings.get(line);
    const isUnderline = line.continues && /^(?:=+|-+)$/.test(line.content);
    if (heading && (line.kind === "heading" || used.has(line))) {
      const above = chainOf(heading);
      open = [...open.filter((other) => above.includes(other)), line];
      // A heading without tasks may be all that was written down of an idea.
      const isIdea = !used.has(line) && heading.tags.length > (heading.parent?.tags.length ?? 0);
      if (isIdea) kept.push(...open.splice(0));
    } else if (line.kind === "blank") {
      if (kept.at(-1) && kept.at(-1)!.kind !== "blank") kept.push(line);
    } else if (line.kind !== "rule" && !isUnderline && !(heading && isPlaceholder(line))) {
      kept.push(...open, line);
      open = [];
    }
  }
  return kept;
}

/** Notes the lines that someone could take for tasks. */
export function warnOfUnread(
  { rest, headings, tasks }: Outline,
  { name, lines, suspects, warn }: {
    name: string;
    lines: readonly ListLine[];
    /** Whether a bare bullet under such a heading may be work. */
    suspects(heading: Heading | undefined): boolean;
    warn: Warn;
  },
): void {
  const used = new Set(tasks.flatMap(({ heading }) => chainOf(heading)));
  const stages = new Set(
    [...used, ...tasks.map(({ line }) => line)].map(({ content }) => stageOf(content)),
  );
  const forms = new Set(tasks.flatMap(({ line }) => formOf(line) || []));
  const numbers = new Set(tasks.map(({ title }) => labelOf(title)?.number));
  const besideBoxes = linesBesideBoxes(lines);
  const reasonFor = (line: ListLine) => {
    const heading = headings.get(line);
    if (heading && isPlaceholder(line)) return undefined;
    if (isLegend(line, lines)) return undefined;
    if (opensUnreadYaml(line) && !tasks[0]?.line.isFront) {
      return "its tasks are in code";
    }
    if (line.mark !== undefined) {
      if (tasks[0]?.line.isFront) return "the tasks are those in the front matter";
      if (heading?.listsCriteria) return "it is a criterion of no one task";
      return heading?.isNotes ? "it stands among notes" : "it has no ID and is in no phase";
    }
    if (line.cells && (line.cells.some(namesWork) || valueOf(line.cells, "state") !== undefined)) {
      return "its table is taken for an overview, or has no title here";
    }
    if (line.cells && (heading?.state ?? heading?.priority) && heading?.state !== "dropped") {
      return "no column of its table is known to name tasks";
    }
    const id = line.cells && labelOfRow(line.cells);
    if (id && isWorkLabel(id) && !OTHER_ID.test(id.number) && !numbers.has(id.number)) {
      return "it has a task's ID, but its table is not known to list tasks";
    }
    const isEmpty = line.kind === "heading" && !used.has(line) && !heading?.explains &&
      !heading?.listsCriteria && !namesIntroduction(line.content);
    const stage = stageOf(line.content);
    if (isEmpty && stage && !stages.has(stage)) return "no task is found in this stage";
    if (isEmpty && forms.has(formOf(line))) return "it is numbered as the tasks are";
    if (CHECKBOX.test(line.text.replace(/`[^`]*`/g, ""))) {
      return line.kind === "hidden" ? "it is in code or a comment" : "its checkbox starts no line";
    }
    if (besideBoxes.has(line) && TICK.test(line.content)) {
      return "it is ticked with a sign, where the lines beside it have checkboxes";
    }
    if (line.kind === "text" && TODO_LINE.test(line.content)) {
      return "it names work, but is no bullet";
    }
    const isBare = line.kind === "bullet" && !heading?.isNotes && !heading?.explains &&
      !heading?.listsCriteria && !used.has(line) && !isField(line);
    return isBare && suspects(heading)
      ? "it is not marked as a task, as the others are"
      : undefined;
  };
  for (const line of rest) {
    const reason = reasonFor(line);
    if (reason) warn("unread", `${name}:${line.index + 1} ${quote(line.content)}: ${reason}`);
  }
}

/** The bullets and rows outside the tasks, if there are so many that they may be the real plan. */
export function outweighingLines({ rest, tasks }: Outline): ListLine[] {
  const listed = rest.filter(({ kind, cells }) => kind === "bullet" || cells);
  return tasks.length > 0 && listed.length > tasks.length + FEW_LINES ? listed : [];
}

/** The bullets and text that no blank line or heading parts from a checkbox. */
function linesBesideBoxes(lines: readonly ListLine[]): Set<ListLine> {
  const runs: ListLine[][] = [[]];
  for (const line of lines) {
    if (line.kind === "bullet" || line.kind === "text") runs.at(-1)!.push(line);
    else runs.push([]);
  }
  return new Set(runs.filter((run) => run.some(({ mark }) => mark !== undefined)).flat());
}

/** What the headings `1.2 Dig` and `3.1 Fire` have in common. */
function formOf({ content, level }: ListLine): string {
  const label = level > 0 && labelOf(content);
  return label && !isStageLabel(label)
    ? level + label.word + label.number.replace(/\d+/g, "0")
    : "";
}

function stageOf(text: string): string | undefined {
  const label = labelOf(text);
  return label && isStageLabel(label) ? `${label.word} ${label.number}` : undefined;
}

/** "3-7, 12" */
export function lineRanges(lines: readonly ListLine[]): string {
  const ranges: { first: number; last: number }[] = [];
  for (const { index } of lines.filter(({ kind }) => kind !== "blank")) {
    const range = ranges.at(-1);
    if (range && index + 1 - range.last <= 2) range.last = index + 1;
    else ranges.push({ first: index + 1, last: index + 1 });
  }
  return ranges.map(({ first, last }) => first === last ? first : `${first}-${last}`).join(", ");
}

/** The lines of a heading and of those above it. */
export function chainOf(heading: Heading | undefined): ListLine[] {
  const lines: ListLine[] = [];
  for (; heading; heading = heading.parent) lines.push(heading.line);
  return lines;
}
