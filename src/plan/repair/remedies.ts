import { StepwellError } from "../../base/error.ts";
import type { Line } from "../../markdown/lines.ts";
import { addIndexLine } from "../edit/archives.ts";
import { withoutPrefix } from "../edit/caller_text.ts";
import { confirmReadsBack } from "../edit/file_revision.ts";
import { setField } from "../edit/item_fields.ts";
import { addPhase, addScopeEntries, archivedPhases } from "../edit/phase_blocks.ts";
import { archiveItem } from "../edit/retire_item.ts";
import type { Revision } from "../edit/revision.ts";
import { BACKLOG, pairedIndex, PROGRESS } from "../format/paths.ts";
import { addReminders, doubtReminder } from "../format/reminders.ts";
import { PRIORITIES, WORDS } from "../format/vocabulary.ts";
import { type Item, textsOf } from "../item/item.ts";
import { unarchivedPieces } from "../merge/closed_items.ts";
import { isConflict } from "../merge/three_way.ts";
import { isSameNewItem, mergeItem } from "../merge/merge_piece.ts";
import { coveringEntry, type Phase } from "../progress/phase.ts";
import { phaseOfStep, type Row } from "../progress/progress.ts";
import { citedIds } from "../progress/steps.ts";
import type { Problem } from "../validate/codes.ts";

export interface RepairOptions {
  /** By ID: why the item's checks do not let it be finished. */
  unproven: ReadonlyMap<string, StepwellError>;
  /** By ID, as they were before it: the items that a merge has left in two places. */
  splitItems?: ReadonlyMap<string, Item>;
}

const TICK = /^[xX✓✔✅]$/;

/** Each remedy edits the revision and says what it did, or throws why it does not apply. */
export class Remedies {
  /** By its line at the start, what each item has become; nothing, if it was dropped. */
  readonly #items: Map<number, Item>;
  readonly #phases: Map<string | undefined, Phase>;
  readonly #listed = new Set<string>();

  constructor(private readonly revision: Revision, private readonly options: RepairOptions) {
    const { backlog, progress } = revision.plan;
    this.#items = new Map(backlog.items.map((item) => [item.line, item]));
    this.#phases = new Map(progress.phases.toReversed().map((phase) => [phase.number, phase]));
  }

  renumber({ code, line }: Problem): string {
    const { plan, items } = this.revision;
    const item = this.#items.get(line)!;
    const { id } = item;
    const isTwin = (other: Item) => other.id === id && other.line < line && other.raw === item.raw;
    if (plan.backlog.items.some(isTwin)) {
      items.take(item);
      this.#items.delete(line);
      return this.#did(BACKLOG, `drop the identical copy of ${id}`);
    }
    const isSplit = this.options.splitItems?.has(id);
    if (code === "ID_REUSED" && (isSplit || this.#archivedTitle(id) === item.title)) {
      return this.#dropArchivedCopy(item, line);
    }
    const [, first] =
      [...this.#items].find(([at, other]) =>
        other.id === id && at < line && (isSplit || isSameNewItem(other, item))
      ) ?? [];
    if (code === "ID_DUPLICATE" && first) return this.#join(first, line);
    const renumbered = renumberItem(this.revision, item);
    this.#items.set(line, renumbered);
    this.#warnOfReferences(id, renumbered.id);
    return this.#did(BACKLOG, `renumber ${id} (${item.title}) to ${renumbered.id}`);
  }

  dropPlaceholder({ line, subject }: Problem): string {
    const section = this.revision.plan.backlog.sections.findLast((section) => section.line < line);
    this.revision.items.dropPlaceholders(section!);
    return this.#did(BACKLOG, `drop the stale placeholder of ${subject}`);
  }

  rebuildIndexLine({ file, line }: Problem): string {
    const revision = this.revision;
    const { id, title } = revision.plan.file(file).backlog.items.find((at) => at.line === line)!;
    const index = pairedIndex(file);
    if (revision.plan.file(index).backlog.entries.some((entry) => entry.id === id)) {
      throw refusal("the index calls it removed", "Clear its checkbox, or correct its index line.");
    }
    if (!this.#listed.has(id)) {
      const outcome = WORDS.done[revision.locale(BACKLOG)];
      const entry = {
        id,
        title: withoutPrefix(title, id),
        outcome,
        note: "rebuilt by docs_repair",
      };
      addIndexLine(revision, revision.file(index), entry);
      this.#listed.add(id);
    }
    return this.#did(index, `list ${id} in the index`);
  }

  archive({ line, subject }: Problem): string {
    const { plan, items } = this.revision;
    const item = this.#items.get(line);
    if (!item) return `drop the identical copy of ${subject}`;
    const { id, heading: { mark } } = item;
    if (!TICK.test(mark)) {
      throw refusal(
        `[${mark}] need not mean done`,
        "Make it [x] or [ ], or use `stepwell remove`.",
      );
    }
    if (items.all(id).length > 1 || plan.archived.has(id) || plan.indexed.has(id)) {
      throw refusal("its ID is not its own", "Settle that first.");
    }
    const unproven = this.options.unproven.get(subject);
    if (unproven) throw unproven;
    archiveItem(this.revision, { id, note: "repaired by docs_repair" });
    return `archive ${id}`;
  }

  addScopeEntry(problem: Problem): string {
    const row = this.#rowOf(problem);
    const phase = this.#phases.get(phaseOfStep(row.step))!;
    if (!coveringEntry(phase, row.step)) {
      this.#phases.set(phase.number, addScopeEntries(this.revision, phase, [row]));
    }
    return this.#did(PROGRESS, `add step ${row.step} to the scope of ${phase.name}`);
  }

  planRunningStep(problem: Problem): string {
    const row = this.#rowOf(problem);
    const number = phaseOfStep(row.step);
    const plan = "Plan it with `stepwell plan-phase`, or correct the row.";
    if (number === undefined) throw refusal("its number names no phase", plan);
    if (this.#phases.has(number)) return this.addScopeEntry(problem);
    const name = `Phase ${number}`;
    if (archivedPhases(this.revision).some((phase) => phase.number === number)) {
      throw refusal(`${name} is archived`, "Correct the row's status or its number.");
    }
    const { rows } = this.revision.plan.progress;
    if (rows.some((other) => other !== row && phaseOfStep(other.step) === number)) {
      throw refusal(`${name} has more rows, so its block seems lost`, "Restore it from git.");
    }
    this.#phases.set(number, addPhase(this.revision, { name, title: "", steps: [row] }));
    return this.#did(PROGRESS, `start a block for ${name} with step ${row.step}`);
  }

  /** Two branches that move an item to different sections leave it in both. It stays in the upper. */
  #join(upper: Item, line: number): string {
    const lower = this.#items.get(line)!;
    const texts = joinedBlocks(upper, lower, this.options.splitItems?.get(upper.id));
    if (!texts) {
      throw refusal(
        "the two are one item, which two branches have moved and also changed in two ways",
        "Delete the block that is out of date.",
      );
    }
    const { items } = this.revision;
    const [upperLine] = [...this.#items].find(([, item]) => item === upper)!;
    items.take(lower);
    this.#items.delete(line);
    this.#items.set(upperLine, items.rewrite(upper, texts));
    const choice = upper.priority === lower.priority
      ? "where the first is"
      : `as ${upper.priority}, not ${lower.priority}`;
    return this.#did(BACKLOG, `join the two blocks of ${upper.id}, ${choice}`);
  }

  /** A squash and a later merge can bring back an item that was finished in between. */
  #dropArchivedCopy(item: Item, line: number): string {
    const archived = this.revision.plan.findArchived(item.id);
    const before = this.options.splitItems?.get(item.id);
    if (!archived || unarchivedPieces(item, archived, before).length > 0) {
      throw refusal(
        "the two may be one item, though they differ",
        `Delete the block that is out of date, in ${BACKLOG} or in the archive and its index.`,
      );
    }
    this.revision.items.take(item);
    this.#items.delete(line);
    return this.#did(BACKLOG, `drop the open copy of ${item.id}, which is archived`);
  }

  #rowOf({ line }: Problem): Row {
    return this.revision.plan.progress.rows.find((row) => row.line === line)!;
  }

  #archivedTitle(id: string): string | undefined {
    const { archived, indexed } = this.revision.plan;
    return archived.get(id)?.value.title ?? indexed.get(id)?.value.summary;
  }

  /** Nothing tells which of the two items a reference meant, so a reminder asks a person. */
  #warnOfReferences(id: string, newId: string): void {
    const { backlog, progress } = this.revision.plan;
    const naming = [
      ...backlog.items.filter((item) => item.parent === id || item.dependsOn.includes(id))
        .map((item) => item.id),
      ...progress.rows.filter((row) => citedIds(row, undefined).includes(id))
        .map(({ step }) => `step ${step}`),
    ];
    if (naming.length === 0) return;
    addReminders(this.revision.file(BACKLOG), [doubtReminder(id, newId, naming)]);
    this.revision.warnings.push(
      `${id} is still named by ${naming.join(", ")}; change it to ${newId} where that was meant.`,
    );
  }

  #did(path: string, description: string): string {
    this.revision.file(path, description);
    return description;
  }
}

/**
 * One block with what two copies of an item say, and the priority of the first. `before` is the item
 * where they parted. Gives nothing if they disagree on anything else.
 */
function joinedBlocks(kept: Item, other: Item, before?: Item): string[] | undefined {
  const chunks = mergeItem({
    base: before?.block,
    ours: kept.block,
    theirs: withIconOf(kept, other),
  });
  return chunks.some(isConflict) ? undefined : (chunks as Line[]).map(({ text }) => text);
}

function withIconOf(
  model: Item,
  { block, heading: { icons: [icon], tail } }: Item,
): readonly Line[] {
  const [wanted] = model.heading.icons;
  if (!icon || !wanted) return block;
  const { text } = block[0]!;
  const title = text.slice(0, text.length - tail.length);
  return block.with(0, { ...block[0]!, text: title + tail.replace(icon, wanted) });
}

/** Gives an open item the next free ID of its series, and notes the old one in `Formerly`. */
function renumberItem(revision: Revision, item: Item): Item {
  const { opening } = item.heading;
  const id = revision.ids.next(seriesOf(item));
  const texts = textsOf(item);
  const heading = opening + id + texts[0]!.slice(opening.length + item.id.length);
  const renumbered = revision.items.rewrite(item, texts.with(0, heading));
  confirmReadsBack("the new ID", renumbered.id, id);
  const value = [item.value("formerly"), item.id].filter(Boolean).join(", ");
  return setField(revision, renumbered, { key: "formerly", value });
}

function seriesOf({ id, priority }: Item): string {
  const series = /^[A-Z](?=\d)/.exec(id)?.[0] ??
    (priority === "unknown" ? undefined : PRIORITIES[priority].series);
  if (series && id !== "") return series;
  throw new StepwellError("MISSING_ID", "it belongs to no series of IDs", {
    hint: "Give it a free ID by hand.",
  });
}

function refusal(reason: string, hint: string): StepwellError {
  return new StepwellError("NOT_REPAIRABLE", reason, { hint });
}
