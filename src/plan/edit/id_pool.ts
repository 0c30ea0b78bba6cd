import { quote, StepwellError } from "../../base/error.ts";
import { isWellFormedId, numberOf } from "../format/vocabulary.ts";

/** Gives out IDs, never one that was used before. */
export class IdPool {
  /** The IDs given out, in order. */
  readonly issued: string[] = [];
  readonly #readUsed: () => Set<string>;
  readonly #readHighest: (series: string) => number;
  #used: Set<string> | undefined;
  readonly #highest = new Map<string, number>();

  /** `readHighest` is a quicker way to the highest number of a series among the used IDs. */
  constructor(readUsed: () => Set<string>, readHighest?: (series: string) => number) {
    this.#readUsed = readUsed;
    this.#readHighest = readHighest ?? ((series) => highestOf(this.#all(), series));
  }

  /** The series' letter with one more than its highest number. */
  next(series: string): string {
    const highest = this.#highest.get(series) ??
      Math.max(this.#readHighest(series), highestOf(this.issued, series));
    this.#highest.set(series, highest);
    return this.#issue(`${series}${highest + 1}`);
  }

  take(id: string): string {
    if (!isWellFormedId(id) || id.length > 10) {
      throw new StepwellError("INVALID_ID", `invalid id: ${quote(id)}`, {
        hint: "An ID is one capital and up to nine digits, such as T4.",
      });
    }
    if (this.#all().has(id)) {
      throw new StepwellError("ID_IN_USE", `id already in use: ${id}`, {
        hint: "IDs are never reused, not even archived ones. Choose another, or leave it out.",
      });
    }
    return this.#issue(id);
  }

  #issue(id: string): string {
    this.#used?.add(id);
    this.issued.push(id);
    const highest = this.#highest.get(id[0]!);
    if (highest !== undefined) this.#highest.set(id[0]!, Math.max(highest, numberOf(id)));
    return id;
  }

  #all(): Set<string> {
    if (this.#used) return this.#used;
    this.#used = this.#readUsed();
    for (const id of this.issued) this.#used.add(id);
    return this.#used;
  }
}

export function highestOf(ids: Iterable<string>, series: string): number {
  let highest = 0;
  for (const id of ids) if (id[0] === series) highest = Math.max(highest, numberOf(id));
  return highest;
}
