import { StepwellError } from "../../base/error.ts";
import { addTo } from "../../base/groups.ts";
import { commonLineEnd } from "../../markdown/draft.ts";
import { applyEdits, type FileChange } from "../../markdown/edit.ts";
import { BACKLOG, holdsItems, PROGRESS } from "../format/paths.ts";
import type { Locale } from "../format/vocabulary.ts";
import { localeOf } from "../house_style.ts";
import { expectOf, type Grounds, isBelow } from "../item/ending.ts";
import type { Item } from "../item/item.ts";
import type { Plan } from "../plan.ts";
import type { Phase } from "../progress/phase.ts";
import { conflictMarkers } from "../validate/damage.ts";
import { FileRevision } from "./file_revision.ts";
import { highestOf, IdPool } from "./id_pool.ts";
import { checkNewLinks } from "./links.ts";
import { OpenItems } from "./open_items.ts";
import { keepTablePadded } from "./table_padding.ts";

interface RevisionOptions {
  now: Date;
  /** The language to write in. By default each file's own. */
  locale?: Locale;
  /** IDs that are taken elsewhere, as in another worktree. Called only if an ID is needed. */
  reservedIds?(): Iterable<string>;
  /** By item ID: on what grounds it may be called done. */
  grounds?: ReadonlyMap<string, Grounds>;
  /** Refuses an edit that lowers the verdict which an item must reach. */
  keepsExpect?: boolean;
}

/** Looks at all of its items in one go, and adds its warnings. */
type Review = (revision: Revision, items: readonly Item[]) => void;

/** What a planner's edits come to, checked. */
export interface Revised<T> {
  /** What the planner returned. */
  value: T;
  /** The open files first. */
  changes: FileChange[];
  /** The plan with the changes made. */
  plan: Plan;
  warnings: string[];
  /** The items that were archived as done, or whose step was. */
  finished: Item[];
  newIds: string[];
  claimedIds: string[];
}

/**
 * Runs planners on a plan and checks the result in memory. Nothing is read or written, and `plan`
 * stays as it is. Any number of planners can share one revision; each sees the edits before it.
 */
export function revise<T>(
  plan: Plan,
  options: RevisionOptions,
  planner: (revision: Revision) => T,
): Revised<T> {
  refuseConflicts(plan);
  const revision = new Revision(plan, options);
  return revision.conclude(planner(revision));
}

export function refuseConflicts(plan: Plan): void {
  const [marker] = conflictMarkers(plan);
  if (!marker) return;
  const message = `unresolved merge conflict at ${marker.file}:${marker.line}`;
  throw new StepwellError("CONFLICT_MARKER", message, {
    hint:
      "`stepwell repair` merges by item, and `stepwell validate` lists the markers that are left.",
  });
}

/** The edits that planners have made so far. */
export class Revision {
  /** The plan as it was before any of them. */
  readonly plan: Plan;
  readonly now: Date;
  readonly ids: IdPool;
  readonly warnings: string[] = [];
  /** The items archived or removed in this revision. */
  readonly retiredIds: Set<string> = new Set();
  readonly archivedPhases: Phase[] = [];
  readonly claimedIds: string[] = [];
  readonly #options: RevisionOptions;
  readonly #files = new Map<string, FileRevision>();
  readonly #finished = new Map<string, Item>();
  readonly #locales = new Map<string, Locale>();
  readonly #otherChanges: FileChange[] = [];
  readonly #reviews = new Map<Review, Item[]>();
  #items: OpenItems | undefined;

  constructor(plan: Plan, options: RevisionOptions) {
    this.plan = plan;
    this.now = options.now;
    this.#options = options;
    const reserved = () => options.reservedIds?.() ?? [];
    this.ids = new IdPool({
      used: () => new Set([...plan.usedIds(), ...reserved()]),
      highest: (series) => Math.max(plan.highestNumber(series), highestOf(reserved(), series)),
      isNamed: (id) => plan.names(id),
    });
  }

  /** The items of `BACKLOG.md` as they stand now. */
  get items(): OpenItems {
    return this.#items ??= new OpenItems(this);
  }

  /** A plan file to edit. One that does not exist yet starts empty. */
  file(path: string, description?: string): FileRevision {
    let file = this.#files.get(path);
    if (!file) {
      const source = this.plan.file(path);
      const model = this.plan.file(holdsItems(path) ? BACKLOG : PROGRESS);
      this.#files.set(path, file = new FileRevision(source, commonLineEnd(model.text)));
    }
    if (description !== undefined) file.descriptions.push(description);
    return file;
  }

  /** Whether a planner has asked to edit this file. */
  hasTouched(path: string): boolean {
    return this.#files.has(path);
  }

  /** Makes a change to a file outside the plan part of the same transaction. */
  include(change: FileChange): void {
    this.#otherChanges.push(change);
  }

  locale(path: typeof BACKLOG | typeof PROGRESS): Locale {
    if (!this.#locales.has(path)) {
      this.#locales.set(path, this.#options.locale ?? localeOf(this.plan, path));
    }
    return this.#locales.get(path)!;
  }

  /** Records that the item is being called done. Gives the grounds for that, if it has any. */
  finish(item: Item): Grounds {
    this.#finished.set(item.id, item);
    return this.groundsOf(item.id);
  }

  /** The items that are being called done. */
  get finished(): Item[] {
    return [...this.#finished.values()];
  }

  groundsOf(id: string): Grounds {
    return this.#options.grounds?.get(id) ?? {};
  }

  /** Has an item reviewed once all planners have run, since a later one may settle what is open. */
  afterPlanners(review: Review, item: Item): void {
    addTo(this.#reviews, review, item);
  }

  conclude<T>(value: T): Revised<T> {
    for (const [review, items] of this.#reviews) review(this, items);
    this.#items?.renewStamp();
    if (this.#files.get(PROGRESS)?.isChanged) keepTablePadded(this.file(PROGRESS));
    const rank = ({ path }: FileChange) => path === BACKLOG ? 0 : path === PROGRESS ? 1 : 2;
    const changes = [...this.#files.values()].flatMap((file) => this.#changeOf(file) ?? [])
      .sort((a, b) => rank(a) - rank(b));
    const plan = this.plan.with(changes);
    for (const { path } of changes) this.#files.get(path)!.check(plan.file(path));
    if (this.#items) checkNewLinks(this.#items.written(), { before: this.plan, after: plan });
    if (this.#options.keepsExpect) {
      for (const item of [...plan.items.values(), ...this.#finished.values()]) {
        refuseLoweredExpect(item, this.plan.items.get(item.id));
      }
    }
    return {
      value,
      changes: changes.concat(this.#otherChanges.filter((other) => other.before !== other.after)),
      plan,
      warnings: this.warnings,
      finished: this.finished,
      newIds: this.ids.issued,
      claimedIds: this.claimedIds,
    };
  }

  #changeOf(file: FileRevision): FileChange | undefined {
    const { path, text } = file.source;
    const edits = file.edits();
    if (edits.length === 0) return undefined;
    const told = [...new Set(file.descriptions)];
    const description = told.slice(0, 3).join("; ") +
      (told.length > 3 ? `; and ${told.length - 3} more` : "");
    const before = this.plan.files.has(path) ? text : undefined;
    return { path, description, before, after: applyEdits(text, edits), edits };
  }
}

/** Without an Expect, `done` accepts `passed` and the runner asks for `proven`. */
function refuseLoweredExpect(item: Item, earlier: Item | undefined): void {
  if (item.written === earlier?.written) return;
  const [was, is] = [earlier && expectOf(earlier), expectOf(item)];
  if (was === is || !isBelow(is ?? "passed", was ?? "proven")) return;
  throw new StepwellError("EXPECT_LOWERED", `only a person may lower the Expect of ${item.id}`, {
    hint: "Say in a note why it should be lower. If you cannot go on, ask with `note --ask`.",
  });
}
