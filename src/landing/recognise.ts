/**
 * Finds items' work on a trunk, however it was merged. It is the one way for `team sync`, `verify`,
 * `done` and the runner. Git is asked a fixed number of times, and again only for work that it finds.
 */
import { groupBy } from "../base/groups.ts";
import { treeOf } from "../git/commits.ts";
import type { PastCommit } from "../git/history.ts";
import { Line, type Run } from "../git/line.ts";
import { mergedTree } from "../git/merging.ts";
import type { Head } from "../git/remote.ts";
import { Reverts } from "../git/reverts.ts";
import { resolveCommits } from "../git/run.ts";
import {
  type Difference,
  differencesOf,
  growingRuns,
  newVersions,
  pathsPart,
} from "../git/squashes.ts";
import type { Doubt, Landing } from "../plan/item/landing.ts";
import { type Branch, mergedRequests, readBranches } from "./heads.ts";
import { Mark, markOf, writtenAt } from "./work.ts";

const IDLE_SECONDS = 14 * 24 * 60 * 60;

/** Where the trunk has an item's work. */
export interface Found {
  /** The trunk just before it. */
  base: string;
  commit: string;
  /** Whether it is the very code that the item was done with, and no more. */
  isExact: boolean;
}

/** With neither `found` nor `doubt`, the work is on its way. */
export interface Sighting {
  found?: Found;
  doubt?: Doubt;
  /** Whether the remote has it, on a branch or in a pull request. */
  isPushed?: boolean;
}

/** Work as it was done, or as a branch has it by now. Without `commit` the clone lacks it. */
interface Version {
  commit?: string;
  base: string;
  count: number;
  difference: Difference;
}

type Carrier = Branch & Version;
type Place = Run & { isExact: boolean };

/** One item's work, and all that may be a later form of it. */
interface Trail {
  landing: Landing;
  own: Version;
  mark: Mark;
  /** The branches that have its commit, or that commit amended or rebased. */
  carriers: Carrier[];
  /** The branches of its name, whatever they have. */
  namesakes: Carrier[];
}

/** For a caller that needs no branches, and nothing else of the trunk. */
export async function findIn(
  { top, tip }: { top: string; tip: string },
  landings: readonly Landing[],
): Promise<Sighting[]> {
  if (landings.length === 0) return [];
  const line = await Line.read(top, tip, landings.map(({ base }) => base));
  return await new Search(line).find(landings, []);
}

export class Search {
  readonly line: Line;
  readonly reverts: Reverts;
  /** By number, where the trunk has merged a pull request. */
  readonly requests: ReadonlyMap<number, number>;
  readonly #byTime: Map<number, PastCommit[]>;
  readonly #versions: Set<string>;
  readonly #digests = new Map<string, string | undefined>();

  constructor(line: Line) {
    this.line = line;
    this.reverts = new Reverts(line);
    this.requests = mergedRequests(line);
    const all = line.commits.flatMap((_, place) => line.broughtAt(place));
    this.#byTime = groupBy(all, writtenAt);
    this.#versions = new Set(line.commits.flatMap(({ change }) => newVersions(change)));
  }

  /** Gives a sighting for each landing. The line must reach back to their bases. */
  async find(landings: readonly Landing[], heads: readonly Head[]): Promise<Sighting[]> {
    const trails = await this.#trailsOf(landings, heads);
    await this.#digest(
      trails.flatMap(({ own, carriers, namesakes }) => [own, ...carriers, ...namesakes])
        .flatMap((version) => this.#likelyCopies(version)),
    );
    const originals = new Set(trails.map(({ own }) => own.commit));
    const sightings: Sighting[] = [];
    for (const trail of trails) sightings.push(await this.#follow(trail, originals));
    return sightings;
  }

  async #trailsOf(landings: readonly Landing[], heads: readonly Head[]): Promise<Trail[]> {
    const { line } = this;
    const ids = await resolveCommits(line.top, landings.flatMap((one) => [one.commit, one.base]));
    const known = landings.flatMap((_, index) => ids[2 * index] ?? []);
    const all = await readBranches(line, [...heads, ...known.map((commit) => ({ commit }))]);
    const branches = all.filter(({ name, request }) => name || request);
    const byTip = new Map(all.map((branch) => [branch.commit, branch]));
    const byTime = groupBy(
      branches.flatMap((branch) => branch.commits.map((commit) => ({ branch, commit }))),
      ({ commit }) => writtenAt(commit),
    );
    const drafts = landings.map((landing, index) => {
      const [commit, base = landing.base] = [ids[2 * index], ids[2 * index + 1]];
      const commits = byTip.get(commit!)?.commits ?? [];
      const time = markFor(landing, { commits, paths: [] }).writtenAt;
      const isNear = (branch: Branch) => branch.name === landing.branch;
      const near = [...branches.filter(isNear), ...byTime.get(time)?.map((at) => at.branch) ?? []];
      return { landing, commit, base, commits, near: [...new Set(near)] };
    });
    const spans = new Map(
      drafts.flatMap(({ near, commit, base }) => [
        ...near,
        ...commit && ids.includes(base) ? [{ commit, base }] : [],
      ]).map(({ base, commit }) => [base + commit, { from: base, to: commit }]),
    );
    const differences = await differencesOf(line.top, [...spans.values()]);
    const bySpan = new Map([...spans.keys()].map((key, index) => [key, differences[index]!]));
    return drafts.map(({ landing, commit, base, commits, near }) => {
      const { paths = [], versions = [] } = bySpan.get(base + commit) ?? {};
      const difference = { digest: landing.change, paths, versions };
      const mark = markFor(landing, { commits, paths });
      const versionsNear = near.map((branch): Carrier => ({
        ...branch,
        count: branch.commits.length,
        difference: bySpan.get(branch.base + branch.commit)!,
      }));
      return {
        landing,
        own: { commit, base, count: landing.count, difference },
        mark,
        carriers: carriersAmong(versionsNear, { landing, commit, mark, originals: known }),
        namesakes: versionsNear.filter(({ name }) => name === landing.branch),
      };
    });
  }

  async #follow(trail: Trail, originals: ReadonlySet<string | undefined>): Promise<Sighting> {
    let isReverted = false;
    for await (const place of this.#placesOf(trail, originals)) {
      if (await this.reverts.of(place.last) !== undefined) isReverted = true;
      else {
        const { from, to } = this.line.endsOf(place);
        return { found: { base: from ?? to, commit: to, isExact: place.isExact } };
      }
    }
    const isPushed = trail.carriers.some(({ isRemote }) => isRemote);
    return { doubt: isReverted ? "reverted" : await this.#doubtAbout(trail), isPushed };
  }

  /** Every place at which the trunk has taken the work, the surest first. */
  async *#placesOf(
    trail: Trail,
    originals: ReadonlySet<string | undefined>,
  ): AsyncGenerator<Place> {
    for await (const exact of this.#arrivalsOf(trail.own)) {
      const wider = await this.#withLaterCommits(exact, trail);
      if (wider && await this.reverts.of(exact.last) === undefined) yield wider;
      yield exact;
    }
    for (const carrier of trail.carriers) {
      const isSame = carrier.difference.digest === trail.landing.change;
      for await (const place of this.#arrivalsOf(carrier)) {
        if (await this.#hasDropped(carrier, trail)) break;
        yield { ...place, isExact: isSame && place.isExact };
      }
    }
    // Whoever still has the commit itself has not rewritten it.
    const stands = trail.carriers.some(({ commits }) =>
      commits.some(({ id }) => id === trail.own.commit)
    );
    if (!stands) yield* this.#rewritesOf(trail, originals);
  }

  /** Where the trunk has one version: its commit, a copy, its files, or its pull request. */
  async *#arrivalsOf(version: Version & Pick<Head, "request">): AsyncGenerator<Place> {
    const { line } = this;
    const { commit, difference: { digest, paths } } = version;
    const merged = commit ? line.placeOf(commit) : undefined;
    if (merged !== undefined) {
      const { id, parents } = line.commits[merged]!;
      const first = id === commit ? Math.min(this.#startOf(version), merged) : merged;
      const run = { first, last: merged };
      const isExact = [id, ...parents].includes(commit!) || await this.#digestOf(run) === digest;
      yield { ...run, isExact };
    }
    for (const run of this.#likelyCopies(version)) {
      if (await this.#digestOf(run) !== digest || await this.#isElsewhere(version, run)) continue;
      yield { ...run, isExact: true };
    }
    yield* this.#byContent(version);
    const named = this.requests.get(version.request!);
    const run = named === undefined ? undefined : { first: named, last: named };
    if (run && line.pathsOf(run).some((path) => paths.includes(path))) {
      yield { ...run, isExact: false };
    }
  }

  #likelyCopies(version: Version): Run[] {
    const { count, difference: { digest } } = version;
    const start = this.#startOf(version);
    return digest
      ? this.line.runsChanging(pathsPart(digest), count).filter(({ first }) => first >= start)
      : [];
  }

  /** Whether a copy has the commit's lines in other places than a merge would put them. */
  async #isElsewhere({ commit }: Version, run: Run): Promise<boolean> {
    const { from, to } = this.line.endsOf(run);
    const merged = commit && await mergedTree(this.line.top, from!, commit);
    return !!merged && merged !== await treeOf(this.line.top, to);
  }

  /** Work that landed in parts, as a branch on top of another does, once every file is as it left it. */
  *#byContent(version: Version): Generator<Place> {
    const { versions: wanted } = version.difference;
    if (wanted.length === 0 || !wanted.every((one) => this.#versions.has(one))) return;
    const start = this.#startOf(version);
    for (const { last: commit, total } of growingRuns(this.line.commits.slice(start))) {
      if (!wanted.every((one) => total.get(one) === 1)) continue;
      const last = this.line.placeOf(commit.id)!;
      const isExact = newVersions(commit.change).every((one) => wanted.includes(one));
      return yield { first: last, last, isExact };
    }
  }

  /** A rebase or a fast-forward brings the commit as it was, and its branch's later ones with it. */
  async #withLaterCommits(exact: Place, trail: Trail): Promise<Place | undefined> {
    const isOnLine = this.line.commits[exact.last]!.id === trail.own.commit;
    for (const { commit } of isOnLine ? trail.namesakes : []) {
      const last = this.line.placeOf(commit) ?? -1;
      if (last > exact.last) return { first: exact.first, last, isExact: false };
    }
    for (const branch of new Set([...trail.carriers, ...trail.namesakes])) {
      if (branch.difference.digest === trail.landing.change) continue;
      const isOwn = branch.name === trail.landing.branch || branch.request;
      for await (const { first, last } of isOwn ? this.#arrivalsOf(branch) : []) {
        if (first <= exact.last && exact.last < last) return { first, last, isExact: false };
      }
    }
    return undefined;
  }

  /** Whether a later commit of the branch itself takes the work back. */
  async #hasDropped(
    { commit, commits, base, difference }: Carrier,
    { own }: Trail,
  ): Promise<boolean> {
    if (commit === own.commit || !commits.some(({ id }) => id === own.commit)) return false;
    const mayUndo = commits.some(({ message }) => message.includes(own.commit!)) ||
      own.difference.paths.some((path) => !difference.paths.includes(path));
    if (!mayUndo) return false;
    const branch = await Line.read(this.line.top, commit, [base, own.base]);
    const reverts = new Reverts(branch);
    const revert = await reverts.of(branch.placeOf(own.commit!)!);
    // A review may well ask for the last of several commits to go.
    return revert !== undefined && (own.count === 1 || reverts.isCalledOne(revert));
  }

  /** The trunk's commits that are the item's own after an amend or a rebase. */
  *#rewritesOf(
    { own, mark }: Trail,
    originals: ReadonlySet<string | undefined>,
  ): Generator<Place> {
    const { line } = this;
    const start = this.#startOf(own);
    for (const commit of this.#byTime.get(mark.writtenAt) ?? []) {
      const last = line.placeOf(commit.id)!;
      const isOnLine = line.commits[last]!.id === commit.id;
      if (last < start || originals.has(commit.id)) continue;
      const run = { first: isOnLine ? Math.max(start, last + 1 - own.count) : last, last };
      if (mark.fits(commit, line.pathsOf(run))) yield { ...run, isExact: false };
    }
  }

  async #doubtAbout(trail: Trail): Promise<Doubt | undefined> {
    const { own, carriers, namesakes } = trail;
    const latest = this.line.commits.at(-1);
    if (!latest || this.#startOf(own) === this.line.commits.length) return undefined;
    for (const carrier of carriers) if (await this.#hasDropped(carrier, trail)) return "replaced";
    if (carriers.length > 0) {
      const movedAt = Math.max(...carriers.map(({ commits }) => commits[0]!.time));
      return latest.time - movedAt > IDLE_SECONDS ? "idle" : undefined;
    }
    for (const branch of namesakes) {
      if (branch.count === 0 || !(await this.#arrivalsOf(branch).next()).done) return "replaced";
    }
    return namesakes.length > 0 ? undefined : "gone";
  }

  /** The first place that can have this work. */
  #startOf({ base }: Pick<Version, "base">): number {
    const place = this.line.placeOf(base);
    if (place === undefined) return 0;
    return this.line.commits[place]!.id === base ? place + 1 : place;
  }

  async #digestOf(run: Run): Promise<string | undefined> {
    await this.#digest([run]);
    return this.#digests.get(keyOf(run));
  }

  async #digest(runs: readonly Run[]): Promise<void> {
    const fresh = [...new Map(runs.map((run) => [keyOf(run), run]))]
      .filter(([key]) => !this.#digests.has(key));
    const spans = fresh.map(([, run]) => this.line.endsOf(run) as { from: string; to: string });
    for (const [index, { digest }] of (await differencesOf(this.line.top, spans)).entries()) {
      this.#digests.set(fresh[index]![0], digest);
    }
  }
}

/** 1.1.0 stored no mark, but a clone that has the commits can work it out. */
function markFor(
  { mark, change }: Landing,
  { commits, paths }: { commits: readonly PastCommit[]; paths: readonly string[] },
): Mark {
  return new Mark({ change, mark: mark ?? (commits[0] && markOf(commits, paths)) });
}

function carriersAmong(
  branches: readonly Carrier[],
  { landing, commit, mark, originals }: {
    landing: Landing;
    commit: string | undefined;
    mark: Mark;
    /** The commits with which items were done. None of them is a rewrite of another. */
    originals: readonly string[];
  },
): Carrier[] {
  const having = branches.filter(({ commits }) => commits.some(({ id }) => id === commit));
  const stands = having.some((branch) =>
    branch.isRemote && (branch.name === landing.branch || branch.commit === commit)
  );
  const rewritten = branches.filter(({ commits, difference, name, request }) =>
    (request || name === landing.branch) &&
    commits.some((one) => !originals.includes(one.id) && mark.fits(one, difference.paths))
  );
  return [...new Set([...having, ...stands ? [] : rewritten])];
}

function keyOf({ first, last }: Run): string {
  return `${first}-${last}`;
}
