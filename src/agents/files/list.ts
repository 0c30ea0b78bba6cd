/** Changes a list in JSON or TOML element by element, so that its comments and layout stay. */
import { diffArrays } from "diff";
import { applyEdits, type Edit } from "../../markdown/edit.ts";
import { inlineValue } from "./settings.ts";

interface ListElement {
  value: unknown;
  range: readonly [number, number];
}

/** What may stand between an element and its comma. */
const UP_TO_COMMA = /^(?:\s|(?:#|\/\/).*[\r\n]|\/\*(?:[^*]|\*(?!\/))*\*\/)*,/;

/** `start` is the place of the opening bracket. */
export function withList(
  text: string,
  { start, elements }: { start: number; elements: readonly ListElement[] },
  wanted: readonly string[],
): string {
  const spelled = (words: readonly string[]) => words.map(inlineValue).join(", ");
  if (elements.length === 0) {
    return applyEdits(text, [{ start: start + 1, end: start + 1, text: spelled(wanted) }]);
  }
  const successors = successorsOf(elements.map(({ value }) => value), wanted);
  const lastKept = successors.findLastIndex((words) => words.length > 0);
  const commas = elements.map(({ range: [, end] }) => {
    const gap = UP_TO_COMMA.exec(text.slice(end));
    return gap ? end + gap[0].length - 1 : undefined;
  });
  const edits = elements.flatMap(({ value, range: [start, end] }, at): Edit[] => {
    const words = successors[at]!;
    const comma = commas[at];
    const losesComma = words.length === 0 || (at === lastKept && commas.at(-1) === undefined);
    const isSame = words.length === 1 && words[0] === value;
    return [
      ...isSame ? [] : [{ start, end, text: spelled(words) }],
      ...losesComma && comma !== undefined ? [{ start: comma, end: comma + 1, text: "" }] : [],
    ];
  });
  return applyEdits(text, withoutGaps(text, edits));
}

/** For each old element, the words that take its place. */
function successorsOf(old: unknown[], wanted: readonly string[]): string[][] {
  const successors = old.map((): string[] => []);
  // The next old element, and the first of the removed ones that has no successor yet.
  let [next, vacant] = [0, 0];
  for (const { value: values, added, removed } of diffArrays(old, [...wanted])) {
    for (const word of values as string[]) {
      if (removed) next++;
      else if (added) successors[vacant < next ? vacant++ : Math.max(next - 1, 0)]!.push(word);
      else {
        successors[next]!.push(word);
        vacant = ++next;
      }
    }
  }
  return successors;
}

/** Widens each deletion by the space that it would leave over, or by its line if that is left empty. */
function withoutGaps(text: string, edits: readonly Edit[]): Edit[] {
  const joined: Edit[] = [];
  for (const edit of edits) {
    const last = joined.at(-1);
    const follows = last?.text === "" && edit.text === "" &&
      /^[ \t]*$/.test(text.slice(last.end, edit.start));
    joined.push(follows ? { ...edit, start: joined.pop()!.start } : edit);
  }
  return joined.map((edit) => {
    if (edit.text !== "") return edit;
    const line = /(?:\r\n?|\n)[ \t]*$/.exec(text.slice(0, edit.start))?.[0];
    const [gap, isLineEnd] = /^[ \t]*(?=([\r\n])?)/.exec(text.slice(edit.end))!;
    const isAfterSpace = /[\s[]/.test(text[edit.start - 1]!);
    const start = edit.start - (line && isLineEnd ? line.length : 0);
    return { start, end: edit.end + (isAfterSpace ? gap.length : 0), text: "" };
  });
}
