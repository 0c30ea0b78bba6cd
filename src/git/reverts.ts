/** Which commits of a line a later one has taken back, whether or not its message says so. */
import type { Line } from "./line.ts";
import { differencesOf, newVersions, pathsDigest, pathsIn } from "./squashes.ts";

const SAYS_SO = /\b(?:revert|reapply|(?:back|roll)(?:s|ed)?[ -]?(?:out|back)|undo)/i;
const NAMES_IT = /^This reverts (?:merge )?commit ([\da-f]{7,})/gm;
/** How many earlier runs that change the same files are compared with a likely revert. */
const RUNS_COMPARED = 40;

export class Reverts {
  /** By path, the places of the commits that change it and look like a revert. */
  readonly #suspects = new Map<string, number[]>();
  readonly #targets = new Map<number, Promise<Set<number>>>();

  constructor(private readonly line: Line) {
    const replaced = new Set<string>();
    for (const [place, { change }] of line.commits.entries()) {
      const bringsBack = newVersions(change).some((version) => replaced.has(version));
      for (const path of bringsBack || this.isCalledOne(place) ? pathsIn(change) : []) {
        this.#suspects.set(path, [...this.#suspects.get(path) ?? [], place]);
      }
      change.forEach((count, version) => count < 0 && replaced.add(version));
    }
  }

  isCalledOne(place: number): boolean {
    return this.line.broughtAt(place).some(({ message }) => SAYS_SO.test(message));
  }

  /** The place of the commit that takes this one back, unless that was taken back in turn. */
  async of(place: number): Promise<number | undefined> {
    const paths = pathsIn(this.line.commits[place]!.change);
    const suspects = new Set(paths.flatMap((path) => this.#suspects.get(path) ?? []));
    for (const later of suspects) {
      if (later <= place) continue;
      if (!this.#targets.has(later)) this.#targets.set(later, this.#takenBackBy(later));
      const isIt = (await this.#targets.get(later))!.has(place);
      if (isIt && await this.of(later) === undefined) return later;
    }
    return undefined;
  }

  /** The commits that its message names, and the latest run whose opposite it is. */
  async #takenBackBy(place: number): Promise<Set<number>> {
    const line = this.line;
    const { id, parents: [parent], change } = line.commits[place]!;
    const named = line.broughtAt(place).flatMap(({ message }) => [...message.matchAll(NAMES_IT)])
      .flatMap(([, start]) => line.placeStartingWith(start!) ?? []);
    // A longer run may make the same change, if other commits in it cancel out.
    const runs = line.runsChanging(pathsDigest(pathsIn(change)))
      .filter(({ last }) => last < place).sort((a, b) => b.first - a.first || a.last - b.last)
      .slice(0, RUNS_COMPARED);
    if (runs.length === 0) return new Set(named);
    const [opposite, ...made] = await differencesOf(line.top, [
      { from: id, to: parent! },
      ...runs.map((run) => line.endsOf(run) as { from: string; to: string }),
    ]);
    const { first = 0, last = -1 } =
      runs.find((_, index) => made[index]!.digest === opposite!.digest) ?? {};
    return new Set([...named, ...Array.from({ length: last + 1 - first }, (_, at) => first + at)]);
  }
}
