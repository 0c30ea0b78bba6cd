/** The merge of two versions of a whole plan. */
import { BACKLOG, isPlanFile } from "../format/paths.ts";
import { noteReminder, withReminders } from "../format/reminders.ts";
import { Plan, PlanFile } from "../plan.ts";
import { lateNotes, withLateNotes } from "./closed_items.ts";
import { mergeFile, type Surroundings } from "./merge_file.ts";
import { mergeJson } from "./merge_json.ts";
import type { MarkerStyle, MergedText } from "./merged_text.ts";
import { renameIds } from "./rename_ids.ts";
import { decideRenames, type Precedence, type Renames } from "./renumbering.ts";
import { allThree, mapThree, SIDES, type Three } from "./three_way.ts";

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
  readonly #ambiguousIds = new Set<string>();
  #origin: Plan | undefined;
  #files: Map<string, MergedText> | undefined;

  constructor(snapshots: Three<Snapshot>, precedence: Precedence) {
    this.snapshots = snapshots;
    const base = planOf(snapshots.base);
    this.plans = mapThree(snapshots, (snapshot) => planOf(snapshot, base));
    const renames = decideRenames(this.plans, precedence);
    const { leavesBehind } = precedence;
    for (const [from, to] of renames.theirs) {
      if (leavesBehind?.(from) && !this.plans.ours.knows(to)) this.#ambiguousIds.add(from);
    }
    const theirs = new Map([...renames.theirs].filter(([from]) => !this.#ambiguousIds.has(from)));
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

  /** One file of the merged plan. */
  file(path: string): MergedText {
    return (this.#files ??= this.files()).get(path) ?? { text: "", conflicts: 0 };
  }

  /**
   * The merged plan, by path. In a rebase, `versions` has the commit being replayed as theirs, and
   * its parent as the base.
   */
  files(versions = this.snapshots, markers?: MarkerStyle): Map<string, MergedText> {
    const { renamed, around } = this.#prepare(versions, markers);
    for (const side of SIDES) {
      for (const { path, text } of around.plans[side].files.values()) renamed[side].set(path, text);
    }
    return new Map(
      pathsOf(versions).map((path) => [path, mergeTexts(path, textsIn(renamed, path), around)]),
    );
  }

  /** For a caller that cannot write the other files. A note that belongs in one waits in a reminder. */
  fileAlone(
    path: string,
    { texts, versions, markers }: {
      texts: Three<string>;
      versions: Three<Snapshot>;
      markers?: MarkerStyle;
    },
  ): MergedText {
    const { notes, around } = this.#prepare(versions, markers);
    const renamed = mapThree(
      texts,
      (text, version) => renameIds({ path, text }, this.renamesOf(version), this.plans.base),
    );
    const merged = mergeTexts(path, renamed, around);
    if (path !== BACKLOG) return merged;
    const text = withReminders(new PlanFile(path, merged.text), notes.map(noteReminder));
    return { ...merged, text };
  }

  /** Gives the versions the IDs of the result, and their archives the other side's notes. */
  #prepare(versions: Three<Snapshot>, markers: MarkerStyle | undefined) {
    const renamed = mapThree(
      versions,
      (snapshot, version) => this.#renamed(snapshot, this.renamesOf(version)),
    );
    const own = mapThree(renamed, (snapshot, version) => planOf(snapshot, this.plans[version]));
    const plans = { ...own };
    const notes = SIDES.flatMap((side) => {
      const late = lateNotes(own, side).filter(({ id }) => !this.#ambiguousIds.has(id));
      plans[side] = withLateNotes(own[side], late);
      return late;
    });
    const around = { origin: this.origin, plans, ambiguousIds: this.#ambiguousIds, markers };
    return { renamed, notes, around };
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
