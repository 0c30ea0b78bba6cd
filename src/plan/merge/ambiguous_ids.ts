/** IDs and numbers that mean one thing on one side of a merge, and another on the other. */
import { holdsItems } from "../format/paths.ts";
import { fold } from "../format/vocabulary.ts";
import type { PlanFile } from "../plan.ts";
import { itemKey, phaseKey, stepKey } from "./pieces.ts";
import { mentions } from "./rename_ids.ts";
import { type Chunk, isConflict, mapThree, SIDES, type Three } from "./three_way.ts";
import { sharesProse } from "./merge_piece.ts";

/**
 * The keys of the items, steps and phases that a side has given another number, as one does to
 * settle a conflict. What now has the old number there is something else, and the other side's
 * edits were not meant for it.
 */
export function displacedKeys(
  files: Three<PlanFile>,
  ambiguousIds: Iterable<string> = [],
): Set<string> {
  const names = mapThree(files, namesByKey);
  const moved = SIDES.flatMap((side) => {
    const added = new Set(
      [...names[side]].flatMap(([key, name]) => names.base.has(key) ? [] : name),
    );
    return [...names.base]
      .filter(([key, name]) => added.has(name) && (names[side].get(key) ?? name) !== name)
      .map(([key]) => key);
  });
  return new Set([...moved, ...Array.from(ambiguousIds, (id) => itemKey({ id }))]);
}

/** Makes a conflict of each line that they wrote with an ID that means another item on our side. */
export function contestAmbiguousLines(
  chunks: Chunk[],
  files: Three<PlanFile>,
  ambiguousIds: ReadonlySet<string> = new Set(),
): Chunk[] {
  if (ambiguousIds.size === 0) return chunks;
  const textsOf = ({ lines }: PlanFile) => new Set(lines.map(({ text }) => text));
  const [old, theirs] = [textsOf(files.base), textsOf(files.theirs)];
  const ours = new Set(files.ours.lines);
  return chunks.map((chunk) => {
    if (isConflict(chunk) || ours.has(chunk) || old.has(chunk.text) || !theirs.has(chunk.text)) {
      return chunk;
    }
    const id = [...ambiguousIds].find((id) => mentions(chunk.text, id));
    return id ? { ours: [], theirs: [chunk], reason: `${id} is another item here` } : chunk;
  });
}

/** Where no commits tell, the IDs whose item has neither its title nor any of its text on our side. */
export function seeminglyAmbiguousIds(files: Three<PlanFile>): Set<string> {
  if (!holdsItems(files.base.path)) return new Set();
  const replaced = files.base.backlog.items.filter((old) => {
    const ours = files.ours.backlog.byId.get(old.id);
    return ours && ours.title !== old.title &&
      !(sharesProse(old, ours) ?? sharesWord(old.title, ours.title));
  });
  return new Set(replaced.map(({ id }) => id));
}

function sharesWord(one: string, other: string): boolean {
  const words = new Set(fold(one).split(" "));
  return fold(other).split(" ").some((word) => words.has(word));
}

function namesByKey(file: PlanFile): Map<string, string> {
  if (holdsItems(file.path)) {
    return new Map(file.backlog.items.map((item) => [itemKey(item), item.title]));
  }
  const { rows, phases } = file.progress;
  return new Map([
    ...rows.map(({ step, name }) => [stepKey(step), `step ${name}`] as const),
    ...phases.map((phase) => [phaseKey(phase), `phase ${phase.title}`] as const),
  ]);
}
