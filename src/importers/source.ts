/** What every reader makes of another tool's data. */
import { quote, StepwellError } from "../base/error.ts";
import { Field, type FieldPath, type FileFormat } from "../base/field.ts";
import type { ItemStatus, PriorityIcon } from "../plan/format/vocabulary.ts";
import type { Link, View } from "../plan/lists/views.ts";

export const TOOLS = ["roadmap-skill", "backlog-md", "task-master", "beads"] as const;
export type Tool = typeof TOOLS[number];

/** Where an item stands. `done` and `dropped` go to the archive. */
export type ItemState = ItemStatus | "done" | "dropped";

/** Something that stepwell has no field for. It is kept as text. */
export type Fact = readonly [label: string, value: string];

/** A task of another tool. Its links are that tool's IDs, and may lead nowhere. */
export interface SourceItem {
  id: string;
  title: string;
  state: ItemState;
  priority?: PriorityIcon;
  assignee?: string;
  /** As the source spells it. */
  due?: string;
  created?: string;
  tags: string[];
  dependsOn: string[];
  parent?: string;
  /** Why or how it was closed. */
  outcome?: string;
  facts: Fact[];
  /** Markdown. */
  text: string;
}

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
  tags: SourceTag[];
  views: SourceView[];
  /** What could not be carried over as it was. */
  warnings: string[];
}

/** A file to read, and what messages call it. */
export interface SourceFile {
  name: string;
  text: string;
}

export function brokenSource(name: string, problem: string, hint?: string): StepwellError {
  return new StepwellError("INVALID_SOURCE", `cannot import ${name}: ${problem}`, {
    hint: `Nothing was written. ${hint ?? "Mend the file, or export it again from its tool."}`,
  });
}

export function parseJson({ name, text }: SourceFile): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, " ");
    throw brokenSource(name, `its JSON is cut off or broken (${cause})`);
  }
}

/** Markdown from the parts that are not blank. */
export function paragraphs(parts: readonly (string | undefined)[]): string {
  return parts.filter((part) => part?.trim()).join("\n\n");
}

/** A text under a heading that is low enough to stand inside an item. */
export function section(title: string, text: string | undefined): string | undefined {
  return text?.trim() ? `#### ${title}\n\n${text}` : undefined;
}

export function comment(
  { author, time, text }: Partial<Record<"author" | "time" | "text", string>>,
): string {
  const byline = [author, time].filter(Boolean).join(", ");
  return paragraphs([byline && `**${byline}**`, text]);
}

export function isClosed(state: ItemState): state is "done" | "dropped" {
  return state === "done" || state === "dropped";
}

/** Lines that a file can hold. A NUL would make git take it for binary, so it reads as in Markdown. */
export function linesOf(text: string): string[] {
  return text.toWellFormed().replaceAll("\0", "\uFFFD").split(/\r\n?|\n/);
}

export function singleLine(text: string): string {
  return linesOf(text.replace(/[\r\n\u2028\u2029]+/g, " ").trim())[0]!;
}

/** A value of the source that messages call `name`. */
export function sourceField(name: string, value: unknown, path?: FieldPath): Field {
  const format: FileFormat = {
    error: (_, problem, hint) => brokenSource(name, problem, hint),
    mismatch: (field, expected) =>
      expected === "object"
        ? brokenSource(
          [name, ...field.path].join(", "),
          `expected an object, found ${quote(field.value)}`,
        )
        : field.error(`${field.label} is not a ${expected}`),
  };
  return new Field(value, format, path);
}
