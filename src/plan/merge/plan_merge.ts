/** The merge of two versions of a whole plan. */
import { isPlanFile } from "../format/paths.ts";
import { Plan } from "../plan.ts";
import { withLateNotes } from "./closed_items.ts";
import { mergeFile, type Surroundings } from "./merge_file.ts";
import { mergeJson } from "./merge_json.ts";
import type { MarkerStyle, MergedText } from "./output.ts";
import { renameIds } from "./rename_ids.ts";
import { decideRenames, type Precedence, type Renames } from "./renumbering.ts";
import { allThree, mapThree, otherSide, type Side, SIDES, type Three } from "./three_way.ts";

/** The plan's files, its views and its tags at one commit, by path. */
export type Snapshot = ReadonlyMap<string, string>;

export function planOf(snapshot: Snapshot, previous?: Plan): Plan {
  return new Plan([...snapshot].filter(([path]) => isPlanFile(path)), previous);
}

/** It settles the IDs from the whole plans first, so its files can be merged one at a time. */
export class PlanMerge {
  readonly snapshots: Three<Snapshot>;
  readonly plans: Three<Plan>;
  readonly renames: Three<Renames>;
  readonly #isRebase: boolean;
  readonly #strangers = new Set<string>();
  #origin: Plan | undefined;
  #files: Map<string, MergedText> | undefined;

  constructor(snapshots: Three<Snapshot>, precedence: Precedence) {
    this.snapshots = snapshots;
    const base = planOf(snapshots.base);
    this.plans = mapThree(snapshots, (snapshot) => planOf(snapshot, base));
    const renames = decideRenames(this.plans, precedence);
    const { leavesBehind } = precedence;
    for (const [from, to] of renames.theirs) {
      if (leavesBehind?.(from) && !this.plans.ours.knows(to)) this.#strangers.add(from);
    }
    const theirs = new Map([...renames.theirs].filter(([from]) => !this.#strangers.has(from)));
    this.renames = { ...renames, theirs };
    this.#isRebase = precedence.isRebase ?? false;
  }

  get paths(): string[] {
    return pathsOf(this.snapshots);
  }

  /** The plan where the sides parted, with the IDs of the result. */
  get origin(): Plan {
    return this.#origin ??= planOf(
      this.#renamed(this.snapshots.base, this.renames.base),
      this.plans.base,
    );
  }

  /** A file that a version lacks counts as empty. */
  textsOf(path: string): Three<string> {
    return textsIn(this.snapshots, path);
  }

  /**
   * One file of the merged plan. A caller that cannot write the other files gives this one's `texts`;
   * then no text moves out of it.
   */
  file(path: string, texts?: Three<string>, markers?: MarkerStyle): MergedText {
    if (texts) return this.#fileAlone(path, texts, markers);
    return (this.#files ??= this.files()).get(path) ?? { text: "", conflicts: 0 };
  }

  /**
   * The merged plan, by path. In a rebase, `versions` has the commit being replayed as theirs, and
   * its parent as the base.
   */
  files(versions = this.snapshots, markers?: MarkerStyle): Map<string, MergedText> {
    const renamed = mapThree(
      versions,
      (snapshot, version) => this.#renamed(snapshot, this.renamesOf(version)),
    );
    const own = mapThree(renamed, (snapshot, version) => planOf(snapshot, this.plans[version]));
    const plans: Surroundings["plans"] = {};
    for (const side of SIDES) {
      plans[side] = withLateNotes(own[side], { open: own[otherSide(side)], base: own.base });
      for (const { path, text } of plans[side].files.values()) renamed[side].set(path, text);
    }
    const around = { origin: this.origin, plans, strangers: this.#strangers, markers };
    return new Map(
      pathsOf(versions).map((path) => [path, mergeTexts(path, textsIn(renamed, path), around)]),
    );
  }

  #fileAlone(path: string, texts: Three<string>, markers?: MarkerStyle): MergedText {
    const renamed = mapThree(
      texts,
      (text, version) => renameIds({ path, text }, this.renamesOf(version), this.plans.base),
    );
    const planOn = (side: Side) =>
      planOf(this.#renamed(this.snapshots[side], this.renames[side]), this.plans[side]);
    // In a rebase, the branch's last commit does not tell what the one being replayed has archived.
    const plans = { ours: planOn("ours"), theirs: this.#isRebase ? undefined : planOn("theirs") };
    const strangers = this.#strangers;
    return mergeTexts(path, renamed, { origin: this.origin, plans, strangers, markers });
  }

  /** In a rebase, the base of each step is a commit of the branch. */
  renamesOf(version: keyof Three<unknown>): Renames {
    return this.renames[version === "base" && this.#isRebase ? "theirs" : version];
  }

  #renamed(snapshot: Snapshot, renames: Renames): Map<string, string> {
    return new Map(
      Array.from(
        snapshot,
        ([path, text]) => [path, renameIds({ path, text }, renames, this.plans.base)],
      ),
    );
  }
}

/** Merges a file whose IDs mean the same in all three versions. */
export function mergeTexts(path: string, texts: Three<string>, around: Surroundings): MergedText {
  return isPlanFile(path) ? mergeFile(path, texts, around) : mergeJson(path, texts, around.markers);
}

export function textsIn(versions: Three<Snapshot>, path: string): Three<string> {
  return mapThree(versions, (snapshot) => snapshot.get(path) ?? "");
}

function pathsOf(versions: Three<Snapshot>): string[] {
  return [...new Set(allThree(versions).flatMap((snapshot) => [...snapshot.keys()]))];
}
