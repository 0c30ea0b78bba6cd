import { quote, StepwellError } from "../../base/error.ts";
import { isWellFormedId, numberOf } from "../format/vocabulary.ts";

/** What is known of the IDs so far. Each function is called only when it is needed. */
interface KnownIds {
  /** Those that items have or had. */
  used(): Set<string>;
  /** A quicker way to the highest number of a series among them. */
  highest?(series: string): number;
  /** Whether some text names the ID, and would then seem to mean the new item. */
  isNamed(id: string): boolean;
}

/** Gives out IDs, never one that was used before or that is named anywhere. */
export class IdPool {
  /** The IDs given out, in order. */
  readonly issued: string[] = [];
  #used: Set<string> | undefined;
  readonly #highest = new Map<string, number>();

  constructor(private readonly known: KnownIds) {}

  /**
   * The first ID above the series' highest that nothing names. A name is only stepped over, so
   * that "H264" in a text does not make the next item H265.
   */
  next(series: string): string {
    let number = this.#highest.get(series) ?? Math.max(
      this.known.highest?.(series) ?? highestOf(this.#all(), series),
      highestOf(this.issued, series),
    );
    do number++; while (this.known.isNamed(series + number));
    this.#highest.set(series, number);
    return this.#issue(series + number);
  }

  /** An ID of the caller's choice. It may be one that is named, as when a lost item is put back. */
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
    this.#used = this.known.used();
    for (const id of this.issued) this.#used.add(id);
    return this.#used;
  }
}

export function highestOf(ids: Iterable<string>, series: string): number {
  let highest = 0;
  for (const id of ids) if (id[0] === series) highest = Math.max(highest, numberOf(id));
  return highest;
}
