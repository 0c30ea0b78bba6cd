/** Tells what each line of someone's Markdown list is. */
import MarkdownIt from "markdown-it";
import type { Fact } from "../model/source.ts";
import { readFrontTasks } from "./front_matter.ts";
import { labelOf } from "./labels.ts";
import { titleCell } from "./task_fields.ts";

export interface ListLine {
  /** Its place in the file, from 0. */
  index: number;
  text: string;
  /** `hidden` is code, a comment or front matter. */
  kind: "blank" | "heading" | "rule" | "bullet" | "text" | "hidden";
  /** Whether it carries on the paragraph or the code of the line above. */
  continues: boolean;
  /** In columns, with tab stops at every fourth. */
  indent: number;
  /** What follows the heading's signs, the bullet and the checkbox. */
  content: string;
  /** A heading's. */
  level: number;
  /** What stands in its checkbox, if it has one. Empty for an open box. */
  mark?: string;
  /** The labelled values of a record: a table's row, or a task in the front matter. */
  cells?: Fact[];
  /** For a row, the index of its table's first line. */
  table?: number;
  /** Set on a task in the front matter, or on its first line if its tasks are broken. */
  isFront?: boolean;
}

const BULLET = /^(?:[-*+•]|\d{1,9}\\?[.)])/;
/** Formatters put backslashes before brackets that they do not take for a checkbox. */
const BOX = /^(?:\\?\[\s{0,3}([xX✓✔✅☑~/>?!*-]?)\uFE0F?\s{0,3}\\?\](?![(:])|([☐☑☒])\uFE0F?)/u;
/** As in "Phase 1: Dig `[x]`". */
const CLOSING_BOX = / `?\[([ xX~/-])\]`?$/;
/** A byte-order mark, and the colours of text that was copied from a terminal. */
const UNSEEN = /^\uFEFF|\p{Cc}(?<![\t\r\n])\[[\d;]*m/gu;
const FRONT_MATTER = /^---[ \t]*\n[\w-]+:.*\n(?:(?:[\w \t]|- (?!\[)).*\n|\n)*?---[ \t]*(?=\n|$)/;

const parser = new MarkdownIt({ html: true }).disable(["inline", "linkify", "reference"]);

export function readListLines(text: string): ListLine[] {
  const whole = text.replace(UNSEEN, "").replace(/\r\n?/g, "\n").replaceAll("\u00A0", " ");
  const lines = whole.split("\n").map(plainLine);
  const head = FRONT_MATTER.exec(whole)?.[0] ?? "";
  if (head) hide(lines.slice(0, head.split("\n").length));
  const frontTasks = readFrontTasks(head);
  if (!frontTasks) lines[0]!.isFront = true;
  for (const { start, end, cells } of frontTasks ?? []) {
    for (let index = start; index < end; index++) lines[index] = plainLine("", index);
    Object.assign(lines[start]!, recordOf(cells), { isFront: true });
  }

  const tokens = parser.parse(head.replace(/.+/g, "") + whole.slice(head.length), {});
  let quotes = 0;
  tokens.forEach(({ type, map, tag, content, nesting }, position) => {
    if (tag === "blockquote") quotes += nesting;
    if (!map || quotes > 0) return;
    const first = lines[map[0]]!;
    if (type === "list_item_open") first.kind = "bullet";
    else if (type === "hr") first.kind = "rule";
    else if (type === "fence" || (type === "html_block" && /^\s*<(?:!--|pre)/.test(content))) {
      hide(lines.slice(...map).filter(({ kind }) => kind !== "bullet"));
    } else if (type === "paragraph_open" || type === "heading_open") {
      for (const line of lines.slice(map[0] + 1, map[1])) line.continues = true;
      if (type === "paragraph_open" || first.kind === "bullet") return;
      if (boxOf(first.content)) return;
      first.kind = "heading";
      first.level = Number(tag.slice(1));
      first.content = tokens[position + 1]!.content.replace(/\s*\n\s*/g, " ");
    }
  });
  readTables(tokens, lines);
  lines.forEach(readOpening);
  return lines;
}

function readTables(tokens: ReturnType<typeof parser.parse>, lines: readonly ListLine[]): void {
  let [table, row] = [0, 0];
  let labels: string[] = [];
  let values: string[] = [];
  for (const { type, map, content } of tokens) {
    if (type === "table_open") table = map![0];
    else if (type === "tr_open") [row, values] = [map![0], []];
    else if (type === "inline") values.push(content);
    else if (type === "tr_close" && row === table) labels = values;
    else if (type === "tr_close" && lines[row]!.content.includes("|")) {
      const cells = values.map((
        value,
        column,
      ): Fact => [labelOfColumn(labels[column]!, value), value]);
      Object.assign(lines[row]!, recordOf(cells), { table });
    }
  }
}

/** A column of checkboxes often has no name. */
function labelOfColumn(label: string, value: string): string {
  return !/[\p{L}#]/u.test(label) && /^(?:\[.?\]|[✅⬜☐☑])/u.test(value) ? "Status" : label;
}

function recordOf(cells: Fact[]): Partial<ListLine> {
  const title = titleCell(cells) ?? cells.find(([, value]) => /\p{L}/u.test(value)) ?? cells[0];
  return { kind: "text", cells, content: title?.[1] ?? "" };
}

function plainLine(text: string, index: number): ListLine {
  const content = text.trim();
  let indent = 0;
  for (const space of /^\s*/.exec(text)![0]) indent += space === "\t" ? 4 - indent % 4 : 1;
  const kind = content === "" ? "blank" : "text";
  return { index, text, kind, continues: false, indent, content, level: 0 };
}

function hide(lines: readonly ListLine[]): void {
  lines.forEach((line, position) => {
    line.kind = "hidden";
    line.continues = position > 0;
  });
}

/** People also mean a task by `-[ ] a`, by `[ ] a`, and by one indented too far, as with headings. */
function readOpening(line: ListLine): void {
  if (line.kind === "hidden" || line.kind === "rule" || line.cells) return;
  const [, signs, heading] = /^(#{2,6}) +(.*)/.exec(line.kind === "text" ? line.content : "") ?? [];
  if (signs) {
    Object.assign(line, {
      kind: "heading",
      level: signs.length,
      content: heading,
      continues: false,
    });
  }
  const box = boxOf(line.content) ?? closingBoxOf(line);
  const isBullet = line.kind === "text" && line.indent > 0 && /^[-*+]\s/.test(line.content);
  if (line.kind !== "heading" && (box || isBullet)) {
    line.kind = "bullet";
    line.continues = false;
  }
  if (box) Object.assign(line, box);
  else if (line.kind === "bullet") line.content = line.content.replace(BULLET, "").trimStart();
}

/** Only a numbered heading surely means the box at its end, rather than speaks of it. */
function closingBoxOf({ kind, content }: ListLine): Pick<ListLine, "mark" | "content"> | undefined {
  const box = kind === "heading" && labelOf(content) && CLOSING_BOX.exec(content);
  return box ? { mark: box[1]!.trim(), content: content.slice(0, box.index).trim() } : undefined;
}

function boxOf(content: string): Pick<ListLine, "mark" | "content"> | undefined {
  const rest = content.replace(BULLET, "").trimStart();
  const [whole, inBrackets, sign] = BOX.exec(rest) ?? [];
  if (whole === undefined) return undefined;
  return {
    mark: inBrackets ?? (sign === "☐" ? "" : "x"),
    content: rest.slice(whole.length).trim(),
  };
}
