/** The merge of two versions of a whole plan. */
import { isPlanFile } from "../format/paths.ts";
import { Plan } from "../plan.ts";
import { mergeFile } from "./merge_file.ts";
import { mergeJson } from "./merge_json.ts";
import type { MergedText } from "./output.ts";
import { renameIds } from "./rename_ids.ts";
import { decideRenames, type Precedence, type Renames } from "./renumbering.ts";
import { allThree, mapThree, type Three } from "./three_way.ts";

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
  #origin: Plan | undefined;

  constructor(snapshots: Three<Snapshot>, precedence: Precedence) {
    this.snapshots = snapshots;
    const base = planOf(snapshots.base);
    this.plans = mapThree(snapshots, (snapshot) => planOf(snapshot, base));
    this.renames = decideRenames(this.plans, precedence);
    this.#isRebase = precedence.isRebase ?? false;
  }

  get paths(): string[] {
    return [...new Set(allThree(this.snapshots).flatMap((snapshot) => [...snapshot.keys()]))];
  }

  /** The plan where the sides parted, with the IDs of the result. */
  get origin(): Plan {
    return this.#origin ??= new Plan(
      Array.from(
        this.plans.base.files,
        ([path, file]) => [path, renameIds(file, this.renames.base, this.plans.base)],
      ),
      this.plans.base,
    );
  }

  /** A file that a version lacks counts as empty. */
  textsOf(path: string): Three<string> {
    return mapThree(this.snapshots, (snapshot) => snapshot.get(path) ?? "");
  }

  /** In a rebase, `texts` has the commit being replayed as theirs, and its parent as the base. */
  file(path: string, texts: Three<string> = this.textsOf(path)): MergedText {
    const renames = this.#isRebase ? { ...this.renames, base: this.renames.theirs } : this.renames;
    const renamed = mapThree(
      texts,
      (text, version) => renameIds({ path, text }, renames[version], this.plans.base),
    );
    return mergeTexts(path, renamed, this.origin);
  }
}

/** Merges a file whose IDs mean the same in all three versions. */
export function mergeTexts(path: string, texts: Three<string>, origin: Plan): MergedText {
  return isPlanFile(path) ? mergeFile(path, texts, origin) : mergeJson(path, texts);
}
