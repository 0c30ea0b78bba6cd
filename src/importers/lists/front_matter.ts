/** The tasks that a plan lists in its front matter. */
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import type { Fact } from "../model/source.ts";

/** One entry of the list. Its lines count from 0, and `end` is the first after it. */
interface FrontTask {
  start: number;
  end: number;
  cells: Fact[];
}

const TASK_LIST = /^(?:to-?dos?|tasks|steps|stories):[ \t]*\n(?:(?:[ \t]|- ).*\n|\n)+/im;
/** Editors write `content: Fix: the kiln`, which is no YAML. */
const ODD_VALUE = /^([ \t-]+\w+: +)((?![\s"'[{|>]).*: .*|[`@*].*)$/gm;

/** Gives `undefined` if the list is broken. A fault elsewhere in the front matter does no harm. */
export function readFrontTasks(head: string): FrontTask[] | undefined {
  const found = TASK_LIST.exec(head);
  if (!found) return [];
  const above = head.slice(0, found.index).replace(/.+/g, "");
  const quoted = found[0].replace(ODD_VALUE, (_, key, value) => key + JSON.stringify(value));
  return entriesOf(above + found[0]) ?? entriesOf(above + quoted);
}

function entriesOf(yaml: string): FrontTask[] | undefined {
  const lineCounter = new LineCounter();
  const { contents, errors } = parseDocument(yaml, { schema: "failsafe", lineCounter });
  const list = isMap(contents) ? contents.items[0]?.value : undefined;
  if (errors.length > 0) return undefined;
  return (isSeq(list) ? list.items : []).filter(isNode).map((entry) => ({
    start: lineCounter.linePos(entry.range![0]).line - 1,
    end: lineCounter.linePos(entry.range![1] - 1).line,
    cells: isMap(entry)
      ? entry.items.map(({ key, value }) => [textOf(key), textOf(value)])
      : [["task", textOf(entry)]],
  }));
}

function textOf(node: unknown): string {
  if (isSeq(node)) return node.items.map(textOf).join(", ");
  return isScalar(node) ? String(node.value ?? "").trim() : String(node ?? "");
}
