/** The lines below a task or a heading that describe it, such as `**Status:** done`. */
import type { Fact } from "../model/source.ts";
import { usualPriority } from "../model/words.ts";
import type { ListLine } from "./list_lines.ts";
import { meaningOf, stateIn } from "./task_fields.ts";

const LABELLED = /^[>\s]*([\p{L} _-]{2,20})[:：]\s*(.*)/u;

/** The labelled values of a line such as `**Status:** done | **Owner:** mara`. */
export function fieldsIn({ kind, mark, content }: ListLine): Fact[] {
  if ((kind !== "text" && kind !== "bullet") || mark !== undefined) return [];
  return content.slice(0, 1000).replace(/\*|\b_+|_+\b/g, "").split(/\s[|·]\s/).flatMap((part) => {
    const [, label, value = ""] = LABELLED.exec(part) ?? [];
    return label && value && meaningOf(label) ? [[label, value.trim()] as const] : [];
  });
}

/** `- Status: done` describes something, while `- Status: show it in the bar` is work. */
export function isField(line: ListLine): boolean {
  return fieldsIn(line).some(([label, value]) =>
    meaningOf(label) === "dependsOn" || stateIn(value) || usualPriority(value) || !/\s/.test(value)
  );
}

/** The fields between a heading and its first task or the next heading. */
export function fieldsBelow(heading: ListLine, lines: readonly ListLine[]): Fact[] {
  const fields: Fact[] = [];
  for (let index = heading.index + 1, line; (line = lines[index]); index++) {
    if (line.kind === "heading" || line.mark !== undefined) break;
    if (line.indent < 2) fields.push(...fieldsIn(line));
  }
  return fields;
}
