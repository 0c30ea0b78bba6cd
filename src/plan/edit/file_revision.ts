import { StepwellError } from "../../base/error.ts";
import { addTo } from "../../base/groups.ts";
import { cut } from "../../base/words.ts";
import { Draft } from "../../markdown/draft.ts";
import { joinLines, type Line } from "../../markdown/lines.ts";
import { Extent } from "../../markdown/source.ts";
import { holdsItems } from "../format/paths.ts";
import { Item, type Unit } from "../item/item.ts";
import type { PlanFile } from "../plan.ts";

type Expected = Pick<Unit, "block">;

/** The edits to one file, and the items, entries, rows and phases that it should end up with. */
export class FileRevision extends Draft {
  readonly source: PlanFile;
  readonly descriptions: string[] = [];
  /** By first line; `undefined` for one that should be gone. */
  readonly #intended = new Map<Line, Expected | undefined>();

  constructor(source: PlanFile, fallbackLineEnd?: string) {
    super(source, fallbackLineEnd);
    this.source = source;
  }

  /** Declares a unit that the edits make. */
  expect(unit: Expected): void {
    this.#intended.set(unit.block[0]!, unit);
  }

  /** Declares a unit that the edits remove or replace. */
  forget(unit: Expected): void {
    this.#intended.set(unit.block[0]!, undefined);
  }

  /** Confirms that the edited text, read afresh, holds what was intended and nothing else. */
  check(result: PlanFile): void {
    const replaced = new Set<number>();
    const awaited = new Map<string, Expected[]>();
    for (const [line, unit] of this.#intended) {
      replaced.add(line.offset);
      if (!unit) continue;
      const key = keyOf(unit);
      addTo(awaited, key, unit);
    }
    const kept = unitsOf(this.source).filter((unit) => !replaced.has(startOf(unit)));
    let next = 0;
    unitsOf(result).forEach((unit) => {
      if (isSame(unit, kept[next])) next++;
      else if (!awaited.get(keyOf(unit))?.pop()) this.#refuse(unit);
    });
    const missing = kept[next] ?? [...awaited.values()].flat()[0];
    if (missing) this.#refuse(missing);
  }

  #refuse({ block }: Expected): never {
    const { path, lines } = this.source;
    const unclosed = lines.findIndex((line) => line.kind === "unclosed");
    const message = `refused to change ${path}: "${cut(block[0]!.text, 80)}" would not ` +
      "read as it should afterwards";
    throw new StepwellError("CHECK_FAILED", message, {
      hint: unclosed >= 0
        ? `Nothing was written. Close the fence or comment at ${path}:${unclosed + 1} first.`
        : "Nothing was written. Run `stepwell validate`, and mend what it reports for this file.",
    });
  }
}

/** Stops a plan whose text would not read back as the caller gave it. */
export function confirmReadsBack(what: string, read: unknown, given: unknown): void {
  if (read === given) return;
  throw new StepwellError("CHECK_FAILED", `refused to write ${what}: it would not read back`, {
    hint: "Nothing was written. Word it differently.",
  });
}

function unitsOf(file: PlanFile): readonly Unit[] {
  if (!holdsItems(file.path)) return [...file.progress.rows, ...file.progress.phases];
  const { items, entries } = file.backlog;
  // A line that names several IDs is one unit.
  const lines = entries.filter((entry, index) => entry.start !== entries[index - 1]?.start);
  return (items as Unit[]).concat(lines);
}

function startOf(unit: Unit): number {
  return unit instanceof Extent ? unit.start : unit.block[0]!.offset;
}

/** A unit's text, and for an item its section. */
function keyOf(unit: Expected): string {
  const text = unit instanceof Extent ? unit.raw : joinLines(unit.block);
  return unit instanceof Item ? `${unit.section?.label}\n${text}` : text;
}

function isSame(unit: Unit, old: Unit | undefined): boolean {
  if (!(unit instanceof Extent && old instanceof Extent)) {
    return !!old && keyOf(unit) === keyOf(old);
  }
  return unit.written === old.written &&
    (unit as Partial<Item>).section?.label === (old as Partial<Item>).section?.label;
}
