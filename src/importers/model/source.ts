/** What every reader makes of another tool's data. */
import { StepwellError } from "../../base/error.ts";
import { parseJson } from "../../base/json.ts";
import type { ItemStatus, PriorityIcon } from "../../plan/format/vocabulary.ts";
import type { Link, View } from "../../plan/lists/views.ts";
import type { Note } from "./notes.ts";

/** The formats that are one Markdown file. */
const LIST_TOOLS = ["checklist", "spec-kit", "kiro", "openspec"] as const;
export type ListTool = typeof LIST_TOOLS[number];

export const TOOLS = [
  "roadmap-skill",
  "backlog-md",
  "task-master",
  "beads",
  "github",
  "ralph",
  ...LIST_TOOLS,
] as const;
export type Tool = typeof TOOLS[number];

const BULLET = /^(?:[-*+•]|\d+[.)])\s+/;
const UNBOXED_BULLET = new RegExp(`${BULLET.source}(?!\\s|\\[[ xX]\\])`);

/** Where an item stands. `done` and `dropped` go to the archive. */
export type ItemState = ItemStatus | "done" | "dropped";

/** Something that stepwell has no field for. It is kept as text. */
export type Fact = readonly [label: string, value: string];

/** A task of another tool. Its links are that tool's IDs, and may lead nowhere. */
export interface SourceItem {
  id: string;
  /** What notes call it, if its ID is made up. */
  name?: string;
  title: string;
  state: ItemState;
  /** Why the source would not offer it, where no link or status here can say so. */
  heldBecause?: string;
  priority?: PriorityIcon;
  assignee?: string;
  /** The dates, as the source spells them. */
  due?: string;
  defer?: string;
  created?: string;
  finished?: string;
  tags: string[];
  dependsOn: string[];
  /** The tasks that it waits for only because of its place in a list, or as their parent. */
  after?: string[];
  parent?: string;
  /** Why or how it was closed. */
  outcome?: string;
  facts: Fact[];
  /** Markdown. */
  text: string;
  comments?: Comment[];
}

export type Comment = Partial<Record<"author" | "time" | "text", string>>;

export interface SourceTag {
  name: string;
  color?: string;
  description?: string;
}

/** A view whose IDs are the source's. */
export interface SourceView extends Omit<View, "hiddenLinks" | "extraLinks"> {
  /** The only links that it shows. By default it shows all. */
  links?: Link[];
}

export interface SourceProject {
  tool: Tool;
  /** Set if the tool gives each project an ID that no other has. */
  id?: string;
  name?: string;
  /** What the source says of the project as a whole. */
  about?: string;
  /** Where an ID repeats, links lead to the first. */
  items: SourceItem[];
  tags?: SourceTag[];
  views?: SourceView[];
  /** What could not be carried over as it was. */
  notes: Note[];
  /** Why a list gave no task. */
  emptyBecause?: string;
  /** Set if the source is the plan's own `BACKLOG.md`: its text, and that text without the tasks. */
  inPlace?: { before: string; after: string };
}

/** A file to read, and what messages call it. */
export interface SourceFile {
  name: string;
  text: string;
  /** Where it lies, and the way there from the project's root. Text from stdin has neither. */
  path?: string;
  shown?: string;
}

export function brokenSource(name: string, problem: string, hint?: string): StepwellError {
  return new StepwellError("INVALID_SOURCE", `cannot import ${name}: ${problem}`, {
    hint: `Nothing was written. ${hint ?? "Mend the file, or export it again from its tool."}`,
  });
}

export function jsonOf({ name, text }: SourceFile): unknown {
  return parseJson(text, (cause) => brokenSource(name, `its JSON is cut off or broken (${cause})`));
}

/** Markdown from the parts that are not blank. */
export function paragraphs(parts: readonly (string | undefined)[]): string {
  return parts.filter((part) => part?.trim()).join("\n\n");
}

/** A text under a heading that is low enough to stand inside an item. */
export function section(title: string, text: string | undefined): string | undefined {
  return text?.trim() ? `#### ${title}\n\n${text}` : undefined;
}

/** Acceptance criteria as a task list: one for each bullet, or else for each line. */
export function criteriaSection(given: readonly string[], state: ItemState): string | undefined {
  const box = `- [${state === "done" ? "x" : " "}] `;
  const list = given.flatMap((text) => {
    const lines = linesOf(text.trim());
    const hasBullets = lines.some((line) => BULLET.test(line));
    if (hasBullets) return lines.map((line) => line.replace(UNBOXED_BULLET, box));
    const isCode = given.length > 1 || /^\s*(?:```|~~~)/m.test(text);
    if (isCode) return lines.map((line, index) => index === 0 ? box + line : line && `  ${line}`);
    return lines.filter((line) => line.trim()).map((line) => box + line.trim());
  });
  return section("Acceptance criteria", list.join("\n"));
}

export function commentText({ author, time, text }: Comment): string {
  const byline = [author, time].filter(Boolean).join(", ");
  return paragraphs([byline && `**${byline}**`, text]);
}

export function isListTool(tool: string | undefined): tool is ListTool {
  return LIST_TOOLS.includes(tool as ListTool);
}

export function isClosed(state: ItemState): state is "done" | "dropped" {
  return state === "done" || state === "dropped";
}

export function isOpen(item: SourceItem | undefined): boolean {
  return item !== undefined && !isClosed(item.state);
}

/** Where an ID repeats, links lead to the first. */
export function itemsById<T extends SourceItem>(items: readonly T[]): Map<string, T> {
  return new Map(items.toReversed().map((item) => [item.id, item]));
}

/** Lines that a file can hold. A NUL would make git take it for binary, so it reads as in Markdown. */
export function linesOf(text: string): string[] {
  return text.toWellFormed().replaceAll("\0", "\uFFFD").split(/\r\n?|\n/);
}

export function singleLine(text: string): string {
  return linesOf(text.replace(/[\r\n\u2028\u2029]+/g, " ").trim())[0]!;
}
