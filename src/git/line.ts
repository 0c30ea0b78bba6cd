/** A branch's own line of commits, read once, so that any number of questions cost no more git. */
import { findCommits, type PastCommit } from "./history.ts";
import { gitLines, resolveCommits } from "./run.ts";
import { addTo, type Change, pathsDigest, pathsIn, readChanges } from "./squashes.ts";

/** Neighbouring commits of the line, by their places in it. Both ends are part of it. */
export interface Run {
  first: number;
  last: number;
}

interface LineCommit extends PastCommit {
  /** The versions of files that it puts in and takes out, against its first parent. */
  change: Change;
}

/** Up to this length every run is looked at. A longer one only if its length is known. */
const LONGEST_RUN = 20;

export class Line {
  readonly top: string;
  readonly tip: string;
  /** Oldest first. */
  readonly commits: readonly LineCommit[];
  /** For each place, its commit and those that this has merged in. */
  readonly #brought: PastCommit[][];
  readonly #places = new Map<string, number>();
  readonly #runsByLength = new Map<number, Map<string, Run[]>>();
  #shortIds: Map<string, number> | undefined;

  /** Reads back to what all of `since` have, as far as the clone knows them. Without any, all. */
  static async read(top: string, tip: string, since: readonly string[]): Promise<Line> {
    const known = new Set((await resolveCommits(top, since)).filter((id) => id !== undefined));
    const start = known.size > 0
      ? await gitLines(top, "merge-base", "--octopus", tip, ...known)
      : [];
    const revisions = [tip, ...start.map((commit) => `^${commit}`)];
    const [all, changes] = await Promise.all([
      findCommits(top, { revisions }),
      readChanges(top, { revisions, only: "firstParents" }, "versions"),
    ]);
    const changeOf = new Map(changes.map(({ commit, change }) => [commit, change]));
    return new Line({ top, tip }, new Map(all.map((commit) => [commit.id, commit])), changeOf);
  }

  private constructor(
    { top, tip }: { top: string; tip: string },
    graph: ReadonlyMap<string, PastCommit>,
    changeOf: ReadonlyMap<string, Change>,
  ) {
    this.top = top;
    this.tip = tip;
    const commits: LineCommit[] = [];
    for (let next = graph.get(tip); next; next = graph.get(next.parents[0]!)) {
      commits.push({ ...next, change: changeOf.get(next.id) ?? new Map() });
    }
    this.commits = commits.reverse();
    this.#brought = commits.map((commit, place) => {
      const brought = walk(graph, commit.id, (id) => !this.#places.has(id));
      for (const { id } of brought) this.#places.set(id, place);
      return brought;
    });
  }

  /** Where the line first has this commit, itself or through a merge. */
  placeOf(commit: string): number | undefined {
    return this.#places.get(commit);
  }

  /** The same for a commit of the line itself, of whose ID at least 7 digits are given. */
  placeStartingWith(start: string): number | undefined {
    this.#shortIds ??= new Map(this.commits.map(({ id }, place) => [id.slice(0, 7), place]));
    return this.#shortIds.get(start.slice(0, 7));
  }

  broughtAt(place: number): readonly PastCommit[] {
    return this.#brought[place]!;
  }

  /** The commits between which a run makes its change. The first commit of all has no `from`. */
  endsOf({ first, last }: Run): { from: string | undefined; to: string } {
    return { from: this.commits[first]!.parents[0], to: this.commits[last]!.id };
  }

  changeOf({ first, last }: Run): Change {
    const total: Change = new Map();
    for (const { change } of this.commits.slice(first, last + 1)) {
      change.forEach((count, version) => addTo(total, version, count));
    }
    return total;
  }

  pathsOf(run: Run): string[] {
    return pathsIn(this.changeOf(run));
  }

  /**
   * The runs that change just the paths with this digest, by where they end, and then the shortest
   * first. A squash is one commit, and a rebase at most the `count` that the branch had.
   */
  runsChanging(paths: string, count: number = LONGEST_RUN): Run[] {
    const short = Array.from({ length: Math.min(count, LONGEST_RUN) }, (_, index) => index + 1);
    return [...new Set([...short, count])].flatMap((length) => this.#runs(length).get(paths) ?? [])
      .sort((a, b) => a.last - b.last);
  }

  #runs(length: number): Map<string, Run[]> {
    if (this.#runsByLength.has(length)) return this.#runsByLength.get(length)!;
    const runs = new Map<string, Run[]>();
    const total: Change = new Map();
    for (const [last, { change }] of this.commits.entries()) {
      const first = last + 1 - length;
      change.forEach((count, version) => addTo(total, version, count));
      this.commits[first - 1]?.change.forEach((count, version) => addTo(total, version, -count));
      if (!this.commits[first]?.parents[0]) continue;
      const paths = pathsDigest(pathsIn(total));
      if (!runs.has(paths)) runs.set(paths, []);
      runs.get(paths)!.push({ first, last });
    }
    this.#runsByLength.set(length, runs);
    return runs;
  }
}

/** A commit and its ancestors, the nearest first, as far as the graph has them and they `count`. */
export function walk(
  graph: ReadonlyMap<string, PastCommit>,
  start: string,
  counts: (id: string) => boolean = () => true,
): PastCommit[] {
  const found: PastCommit[] = [];
  const ids = new Set([start]);
  for (const id of ids) {
    const commit = counts(id) && graph.get(id);
    if (!commit) continue;
    found.push(commit);
    for (const parent of commit.parents) ids.add(parent);
  }
  return found;
}
