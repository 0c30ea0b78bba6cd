/** Finishes what a merge driver cannot, since git gives it only the files that both sides changed. */
import { Draft } from "../../markdown/draft.ts";
import type { FileChange } from "../../markdown/edit.ts";
import { endOfText, type Line } from "../../markdown/lines.ts";
import { editsBetween } from "../../markdown/rebase.ts";
import { Source } from "../../markdown/source.ts";
import { setTracking } from "../edit/item_fields.ts";
import { archivePhase, currentProgress } from "../edit/phase_blocks.ts";
import { revise } from "../edit/revision.ts";
import { BACKLOG, pairedIndex, PROGRESS } from "../format/paths.ts";
import { type LateNote, remindersIn, type StaleReminder } from "../format/reminders.ts";
import { fold } from "../format/vocabulary.ts";
import type { Item } from "../item/item.ts";
import { findNamed } from "../lists/names.ts";
import { distinct, tagsOf } from "../lists/tags.ts";
import { findItem, type Located, type Plan } from "../plan.ts";
import type { Phase } from "../progress/phase.ts";
import { rowsByPhase, stepsWithoutRow } from "../progress/steps.ts";
import type { Mend, Problem, Repairs } from "../validate/codes.ts";
import { withLateNotes } from "./closed_items.ts";
import { markedLike, mergeItem } from "./merge_piece.ts";
import { type PlanMerge, planOf, type Snapshot } from "./plan_merge.ts";
import { mentions, renameIds } from "./rename_ids.ts";
import { definedTags, renamedTags } from "./renamed_tags.ts";
import { allItems, hasRepeatedIds } from "./renumbering.ts";
import { type StaleFile, updater } from "./stale_files.ts";
import { isConflict, type Side, SIDES } from "./three_way.ts";

/** What a repair comes to. */
export interface Repaired extends Repairs {
  /** The plan with the changes made. */
  plan: Plan;
  /** They may include the views and the tags. */
  changes: FileChange[];
}

export type Fault = Pick<Problem, "file" | "line" | "message">;

/** Whether the plan shows any sign of an unfinished merge. */
export function mayNeedFinishing({ plan, files }: MergeFinisher): boolean {
  const tags = definedTags(files);
  return hasRepeatedIds(plan) || (tags.length > 0 && tagsOf(plan, tags).length > tags.length) ||
    allItems(plan).some((item) => item.field("formerly")) || finishedPhases(plan).length > 0 ||
    [...plan.files.values()].some((file) => remindersIn(file).length > 0);
}

/** The project's files, as they are brought up to date with one merge after another. */
export class MergeFinisher {
  readonly files: Map<string, string>;
  readonly actions: Mend[] = [];
  readonly skipped: Repairs["skipped"] = [];
  /** What only the history shows to be wrong, whether it is mended or skipped. */
  readonly faults: Fault[] = [];
  /** The IDs of the items whose two archived blocks could not be joined. */
  readonly #disputed = new Set<string>();
  #plan: Plan;

  constructor(files: Snapshot) {
    this.files = new Map(files);
    this.#plan = planOf(files);
  }

  /** The plan with the changes so far. */
  get plan(): Plan {
    return this.#plan;
  }

  /** All that has been done, as changes to these files. */
  repairOf(before: Snapshot): Repaired {
    const changes = [...this.files].filter(([path, text]) => text !== before.get(path))
      .map(([path, after]) => ({
        path,
        description: "finish a merge",
        before: before.get(path),
        after,
        edits: editsBetween(before.get(path) ?? "", after),
      }));
    return { plan: this.#plan, changes, actions: this.actions, skipped: this.skipped };
  }

  /** Takes the files of a merge that was done again. */
  redo(files: Snapshot, cause: string): void {
    for (const [file, text] of files) {
      const old = this.files.get(file) ?? "";
      const line = new Source(old).lineNumberAt(editsBetween(old, text)[0]?.start ?? 0);
      this.faults.push({ file, line, message: cause });
      this.#write(file, text);
      const description = `merge ${file} again, from the commit that was squashed`;
      this.actions.push({ code: "MERGE_UNFINISHED", file, target: file, description });
    }
  }

  leave(fault: Fault, advice: string): void {
    const message = `${fault.message}; ${advice}`;
    this.faults.push({ ...fault, message });
    this.skipped.push({ code: "MERGE_RENUMBERED", file: fault.file, reason: `${message}.` });
  }

  /** Does what the driver's reminders ask, given the versions that they name, and takes them out. */
  followReminders(versions: ReadonlyMap<string, string>): void {
    for (const path of this.#plan.files.keys()) {
      for (const { written, stale, note } of remindersIn(this.#plan.file(path))) {
        const isDone = stale
          ? this.#follow(stale, versions.get(stale.blob))
          : note && this.#add(note);
        if (!isDone) continue;
        this.#edit(path, (draft) => draft.cut([draft.lines.find(({ text }) => text === written)!]));
        const target = stale?.path ?? note!.id;
        const description = stale
          ? `drop the reminder about ${target}`
          : `move a note to ${target}`;
        this.actions.push({ code: "MERGE_UNFINISHED", file: path, target, description });
      }
    }
  }

  renumber({ path: file, renames, update }: StaleFile): void {
    const code = "MERGE_RENUMBERED";
    const text = update(this.files.get(file)!);
    if (text !== undefined) this.#write(file, text);
    for (const [from, to] of renames) {
      if (text === undefined) {
        const reason =
          `it was edited after a merge made ${from} ${to}; check what ${from} means there`;
        this.skipped.push({ code, file, reason });
      } else {
        const description = `write ${to} for the merged ${from} in ${file}`;
        this.actions.push({ code, file, target: to, description });
      }
    }
  }

  /** Puts together what the two sides have each finished a part of. */
  combineEndings(merge: PlanMerge, now: Date): void {
    this.#joinArchivedTwice(merge);
    this.#archiveFinishedPhases(merge, now);
    this.#followRenamedTags(merge, now);
  }

  #followRenamedTags(merge: PlanMerge, now: Date): void {
    const defined = definedTags(this.files);
    for (const { id, from, to } of renamedTags(merge)) {
      const [item, twin] = this.#plan.backlog.items.filter((item) => item.id === id);
      if (!item || twin || findNamed(defined, from) || !findNamed(defined, to)) continue;
      const tags = distinct(item.tags.map((name) => fold(name) === fold(from) ? to : name));
      if (tags.join() === item.tags.join()) continue;
      const { changes } = revise(this.#plan, { now }, (revision) => {
        setTracking(revision, revision.items.get(id), { tags });
      });
      for (const { path, after } of changes) this.#write(path, after!);
      const description = `tag ${id} ${to}, which the other side called ${from}`;
      this.actions.push({ code: "MERGE_UNFINISHED", file: BACKLOG, target: id, description });
    }
  }

  /** Makes one block of two, where the sides archived an item into different files. */
  #joinArchivedTwice({ plans, renames, origin }: PlanMerge): void {
    const homesOn = (side: Side) =>
      new Map(
        Array.from(
          plans[side].archived,
          ([id, { file }]) => [renames[side].get(id) ?? id, file.path],
        ),
      );
    const theirs = homesOn("theirs");
    for (const [id, path] of homesOn("ours")) {
      const [old, otherPath] = [origin.items.get(id), theirs.get(id)];
      if (!old || otherPath === undefined || otherPath === path) continue;
      const [kept, dropped] = [path, otherPath].sort().map((home) => this.#archived(id, home));
      if (kept && dropped) this.#join(kept, dropped, old);
    }
  }

  /** Archives the phases whose last steps were finished on different sides. */
  #archiveFinishedPhases({ plans }: PlanMerge, now: Date): void {
    const wasUnfinished = (plan: Plan, { number }: Phase) =>
      plan.progress.phases.some((phase) => phase.number === number) &&
      !finishedPhases(plan).some((phase) => phase.number === number);
    for (const phase of finishedPhases(this.#plan)) {
      if (!SIDES.every((side) => wasUnfinished(plans[side], phase))) continue;
      const { changes } = revise(this.#plan, { now }, (revision) => {
        const block = currentProgress(revision).phases.find(({ name }) => name === phase.name)!;
        archivePhase(revision, block, "");
      });
      for (const { path, after } of changes) this.#write(path, after!);
      const description = `archive ${phase.name}, which the two sides finished together`;
      this.actions.push({
        code: "PLAN_WITHOUT_WIP",
        file: PROGRESS,
        target: phase.name,
        description,
      });
    }
  }

  /** Whether the file is up to date now. */
  #follow({ path, renames }: StaleReminder, before: string | undefined): boolean {
    const text = this.files.get(path) ?? "";
    if (![...renames.keys()].some((id) => mentions(text, id))) return true;
    if (before === undefined) return false;
    const origin = planOf(new Map());
    const after = renameIds({ path, text: before }, renames, origin);
    const stale = { path, renames, update: updater(path, { before, after }, origin) };
    const updated = stale.update(text);
    if (updated !== undefined && updated !== text) this.renumber(stale);
    return updated !== undefined;
  }

  /** Whether its item has the note now. */
  #add(note: LateNote): boolean {
    for (const { path, text } of withLateNotes(this.#plan, [note]).files.values()) {
      if (text !== this.#plan.file(path).text) this.#write(path, text);
    }
    return findItem(this.#plan, note.id) !== undefined;
  }

  #archived(id: string, path: string): Located<Item> | undefined {
    const file = this.#plan.file(path);
    const value = file.backlog.items.find((item) => item.id === id);
    return value && { file, value };
  }

  #join(kept: Located<Item>, dropped: Located<Item>, old: Item): void {
    const code = "MERGE_ARCHIVED_TWICE";
    const { id, block: ours } = kept.value;
    const file = dropped.file.path;
    const chunks = mergeItem({
      base: markedLike(old.block, ours),
      ours,
      theirs: dropped.value.block,
    }, { isClosed: true });
    if (kept.value.open !== dropped.value.open || chunks.some(isConflict)) {
      const reason = `${id} is also in ${kept.file.path}, and the two disagree; delete one`;
      if (!this.#disputed.has(id)) this.skipped.push({ code, file, reason });
      this.#disputed.add(id);
      return;
    }
    this.#edit(
      kept.file.path,
      (draft) => draft.rewrite(ours, (chunks as Line[]).map(({ text }) => text)),
    );
    this.#edit(file, (draft) => cutWithRule(draft, dropped));
    const index = this.#plan.file(pairedIndex(file));
    const entry = index.backlog.entries.find((other) => other.id === id);
    if (entry) this.#edit(index.path, (draft) => draft.cut(entry.block));
    const description = `join the two blocks of ${id} in ${kept.file.path}`;
    this.actions.push({ code, file, target: id, description });
  }

  #edit(path: string, edit: (draft: Draft) => void): void {
    const draft = new Draft(this.#plan.file(path));
    edit(draft);
    this.#write(path, draft.text);
  }

  #write(path: string, text: string): void {
    this.files.set(path, text);
    this.#plan = planOf(this.files, this.#plan);
  }
}

/** The active phases that have nothing left to do. */
function finishedPhases({ progress }: Plan): Phase[] {
  const steps = new Set(progress.rows.map(({ step }) => step));
  return [...rowsByPhase(progress)].filter(([phase, rows]) =>
    phase.number !== undefined && rows.length > 0 && rows.every(({ status }) => status === "✅") &&
    stepsWithoutRow(phase, steps).length === 0
  ).map(([phase]) => phase);
}

/** The rule below a file's header stays, unless another takes its place. */
function cutWithRule(draft: Draft, { file, value }: Located<Item>): void {
  const above = file.lines[endOfText(file.lines, 0, value.line - 1) - 1];
  draft.cut(value.block);
  if (above?.kind === "rule" && file.backlog.items.length > 1) draft.cut([above]);
}
