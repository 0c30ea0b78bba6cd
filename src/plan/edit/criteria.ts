import { quote, StepwellError, usageError } from "../../base/error.ts";
import { type Criterion, TASK_LINE } from "../item/body_parts.ts";
import { endOfBullet } from "../item/fields.ts";
import { type Item, textsOf } from "../item/item.ts";
import { requiredTitle } from "./caller_text.ts";
import { confirmReadsBack } from "./file_revision.ts";
import { withBullets } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

export interface CriteriaEdit {
  /** To add, unticked. */
  criteria?: readonly string[];
  /** Numbers from 1, or `all`. They count after the new ones are added. */
  tick?: readonly string[];
  untick?: readonly string[];
}

/** Some callers write the whole task-list line. */
const EMPTY_BOX = /^\s*(?:[-*+] +)?\[ \] +/;

export function editCriteria(revision: Revision, item: Item, edit: CriteriaEdit): Item {
  item = addCriteria(revision, item, edit.criteria ?? []);
  const [ticked, unticked] = [named(item, edit.tick), named(item, edit.untick)];
  const isByNumber = ![...edit.tick ?? [], ...edit.untick ?? []].some(isAll);
  const both = ticked.find(({ number }) => unticked.some((other) => other.number === number));
  if (both && isByNumber) {
    throw usageError(
      `criterion ${both.number} is both ticked and unticked`,
      "Do one or the other.",
    );
  }
  // A number is an exception to `all`, so it comes last.
  const marks = [[ticked, "x"], [unticked, " "]] as const;
  const texts = textsOf(item);
  for (const [criteria, mark] of edit.untick?.some(isAll) ? marks.toReversed() : marks) {
    for (const { index, done } of criteria) {
      const line = item.block[index]!.text;
      const [, opening] = TASK_LINE.exec(line)!;
      texts[index] = done === (mark === "x")
        ? line
        : opening + mark + line.slice(opening!.length + 1);
    }
  }
  return ticked.length + unticked.length > 0 ? revision.items.rewrite(item, texts) : item;
}

/** They go below the last criterion, or else above the notes that end the body. */
function addCriteria(revision: Revision, item: Item, given: readonly string[]): Item {
  const added = given.filter((text) => text !== "")
    .map((text) => requiredTitle("criterion", text.replace(EMPTY_BOX, "")));
  if (added.length === 0) return item;
  const { block, criteria } = item;
  const bullet = /^[-*+]/.exec(block[criteria.at(-1)?.index ?? 0]!.text)?.[0] ??
    revision.items.style.bullet;
  const lines = added.map((text) => `${bullet} [ ] ${text}`);
  const texts = textsOf(item);
  const index = criteria.length > 0 ? endOfList(item) : item.notes[0]?.index;
  const changed = revision.items.rewrite(
    item,
    index === undefined ? withBullets(revision, texts, lines) : texts.toSpliced(index, 0, ...lines),
  );
  confirmReadsBack("the criterion", changed.criteria.at(-1)?.text, added.at(-1));
  return changed;
}

function endOfList({ block, criteria }: Item): number {
  return endOfBullet(block, criteria.at(-1)!.index);
}

function named({ id, criteria }: Item, words: readonly string[] = []): Criterion[] {
  return words.flatMap((word) => {
    const found = isAll(word) ? criteria : /^\d+$/.test(word) && criteria[Number(word) - 1];
    if (found) return found;
    throw new StepwellError("UNKNOWN_CRITERION", `${id} has no criterion ${quote(word)}`, {
      hint: criteria.length > 0
        ? `Give ${criteria.length > 1 ? `a number from 1 to ${criteria.length}` : "1"}, or all.`
        : `It has none; \`stepwell update ${id} --criterion TEXT\` adds one.`,
    });
  });
}

function isAll(word: string): boolean {
  return word.toLowerCase() === "all";
}
