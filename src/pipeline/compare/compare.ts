import { diffWordsWithSpace } from "diff";
import { isObject } from "../../base/json.ts";
import type { Change } from "../records/records.ts";
import { isHeldNumber } from "../values/exact_json.ts";
import { abridge, childrenOf, formatPath, type Path } from "../values/json.ts";

const VALUE_CHARACTERS = 400;
const CONTEXT_CHARACTERS = 60;
/** Texts that differ in more words than this are shown whole: their diff would tell nothing. */
const MAX_WORD_EDITS = 200;

export interface Comparison {
  /** The first `limit` differences. */
  changes: Change[];
  total: number;
}

/** How two outputs differ, apart from the order of keys. */
export function compareOutputs(before: unknown, after: unknown, limit: number): Comparison {
  const comparison: Comparison = { changes: [], total: 0 };
  const visit = (a: unknown, b: unknown, path: Path) => {
    if (a === b) return;
    if ((Array.isArray(a) && Array.isArray(b)) || (isObject(a) && isObject(b))) {
      const [left, right] = [new Map(childrenOf(a)), new Map(childrenOf(b))];
      for (const key of new Set([...left.keys(), ...right.keys()])) {
        visit(left.get(key), right.get(key), [...path, key]);
      }
    } else if (comparison.total++ < limit) {
      comparison.changes.push(describe(a, b, path));
    }
  };
  visit(before, after, []);
  return comparison;
}

function describe(before: unknown, after: unknown, path: Path): Change {
  return {
    path: formatPath(path),
    kind: before === undefined ? "added" : after === undefined ? "removed" : "changed",
    before: abridge(before, VALUE_CHARACTERS).value,
    after: abridge(after, VALUE_CHARACTERS).value,
    words: typeof before === "string" && typeof after === "string" &&
        ![before, after].some(isHeldNumber)
      ? compareWords(before, after)
      : undefined,
  };
}

function compareWords(before: string, after: string): Change["words"] {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MAX_WORD_EDITS, timeout: 2000 });
  if (!parts) return undefined;
  const words: NonNullable<Change["words"]> = [];
  const pending = { removed: "", added: "" };
  const flush = () => {
    for (const kind of ["removed", "added"] as const) {
      if (pending[kind]) words.push({ kind, text: shortened(pending[kind], VALUE_CHARACTERS) });
      pending[kind] = "";
    }
  };
  parts.forEach(({ added, removed, value }, position) => {
    // A space between two changes joins them, so that a new phrase reads as one.
    const isJoint = value === " " && position > 0 && position < parts.length - 1;
    if (added || removed || isJoint) {
      if (!added) pending.removed += value;
      if (!removed) pending.added += value;
    } else {
      flush();
      words.push({ kind: "same", text: shortened(value, CONTEXT_CHARACTERS) });
    }
  });
  flush();
  return words;
}

function shortened(text: string, kept: number): string {
  if (text.length <= 3 * kept) return text;
  return `${text.slice(0, kept)} … ${text.slice(-kept)}`.toWellFormed();
}
