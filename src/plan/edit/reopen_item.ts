import { StepwellError, unknownItem } from "../../base/error.ts";
import { joinLines, type Line } from "../../markdown/lines.ts";
import { splitTableLine } from "../../markdown/table.ts";
import { BACKLOG, PROGRESS } from "../format/paths.ts";
import { DASH, type ItemStatus, type StatusIcon, WORDS } from "../format/vocabulary.ts";
import { refuseToTakeAlong } from "../item/broken_heading.ts";
import type { IndexEntry } from "../item/done_index.ts";
import type { FieldKey } from "../item/field_table.ts";
import { type Item, textsOf } from "../item/item.ts";
import { type Located, type Plan, PlanFile } from "../plan.ts";
import { citedIds, rowsByPhase } from "../progress/steps.ts";
import { cutBlock } from "./archives.ts";
import { confirmReadsBack, type FileRevision } from "./file_revision.ts";
import { setField, setTracking } from "./item_fields.ts";
import { currentProgress, restorePhase } from "./phase_blocks.ts";
import { setRowStatus } from "./progress_table.ts";
import { keepClosingNotes, openHeading, openTexts, sectionFor } from "./reopened_block.ts";
import type { Revision } from "./revision.ts";

interface Reopening {
  id: string;
  /** By default `todo`. */
  status?: ItemStatus;
  /** Reads its tags under the names that they have today. */
  presentTags?(item: Item): string[];
}

/** An ID, or a range such as `L1–L11`, `L1..11` or `L1 – L11`. */
const ID_OR_RANGE =
  /\b([A-Z])(\d{1,9})(?:(?:\s?(?:[–—-]|\.{2,3}|…)\s?\1|\s?(?:[–—-]|\.{2,3}|…))(\d{1,9}))?\b/g;

/** Makes a finished or removed item open work again, and with it its step and its phase. */
export function reopenItem(revision: Revision, reopening: Reopening): Item {
  const { id, status = "todo", presentTags } = reopening;
  const { plan, items } = revision;
  const isOnlyTicked = items.all(id)[0]?.open === false && !plan.archived.has(id);
  const wasDone = isOnlyTicked || plan.findArchived(id)?.open === false;
  let item = isOnlyTicked ? untick(revision, items.get(id)) : bringBack(revision, id);
  items.record(`reopen ${id}`);

  const tags = presentTags?.(item);
  const wasClaimed = item.field("claimed") !== undefined;
  item = setTracking(revision, item, {
    status,
    // In anyone's name, it would not be there for the next one to take.
    assignee: wasClaimed && status === "todo" ? "" : undefined,
    tags: tags?.join() === item.tags.join() ? undefined : tags,
  });
  const set = (key: FieldKey, value: string) => item = setField(revision, item, { key, value });
  const isHeld = wasClaimed && status !== "todo";
  if (isHeld) set("claimed", revision.now.toISOString());

  const isUnderWay = status === "doing" || status === "review";
  const step = wasDone && reopenStep(revision, { id, status: isUnderWay ? "🔄" : "⬜" });
  // With an open step, `todo` goes without saying.
  if (step && status === "todo") set("status", "");
  if (step && isHeld && isUnderWay) set("startedStep", step);
  return item;
}

function untick({ items }: Revision, item: Item): Item {
  if (item.section) items.dropPlaceholders(item.section);
  return items.rewrite(item, textsOf(item).with(0, openHeading(item)));
}

/** Moves an archived item back into `BACKLOG.md`, and takes it out of the Done Index. */
function bringBack(revision: Revision, id: string): Item {
  const { plan, items } = revision;
  const { file, value: archived } = archivedBlock(revision, id);
  refuseToTakeAlong(archived, file);
  cutBlock(revision.file(file.path, `take out ${id}`), archived);
  const entries: IndexEntry[] = [];
  for (const { path, backlog } of plan.itemFiles) {
    for (const entry of backlog.entries.filter((entry) => entry.id === id)) {
      dropIndexEntry(revision.file(path), entry);
      entries.push(entry);
    }
  }
  const [entry] = entries;
  const opened = items.put(sectionFor(revision, archived), openTexts(archived, entry));
  return keepClosingNotes(revision, opened, { archived, entry });
}

function archivedBlock({ plan, items }: Revision, id: string): Located<Item> {
  const [open] = items.all(id);
  if (open) {
    throw new StepwellError("NOT_ARCHIVED", `cannot reopen ${id}: it is in ${BACKLOG}`, {
      hint: plan.archived.has(id)
        ? "An archived item has that ID too; `stepwell repair` gives the open one another."
        : `It is open already; \`stepwell show ${id}\` shows it.`,
    });
  }
  const [block, second] = plan.itemArchives.flatMap((file) =>
    file.backlog.items.filter((item) => item.id === id).map((value) => ({ file, value }))
  );
  if (!block) throw noBlock(plan, id);
  if (!second) return block;
  const places = [block, second].map(({ file, value }) => `${file.path}:${value.line}`);
  throw new StepwellError("ID_DUPLICATE", `cannot reopen ${id}: two archived items have that ID`, {
    hint: `Give the one at ${places.join(" or ")} a free ID first.`,
  });
}

function noBlock(plan: Plan, id: string): StepwellError {
  return plan.indexed.has(id)
    ? new StepwellError(
      "UNKNOWN_ITEM",
      `cannot reopen ${id}: it is in the index but in no archive`,
      {
        hint: "Restore its block from git, or add it anew with `stepwell add`.",
      },
    )
    : unknownItem(id, plan);
}

function dropIndexEntry(file: FileRevision, entry: IndexEntry): void {
  const { id, block } = entry;
  const others = file.source.backlog.entries
    .filter((other) => other.line === entry.line && other.id !== id).map((other) => other.id);
  file.forget(entry);
  if (others.length === 0) return file.cut(block);

  const texts = textsOf(entry);
  const rewritten = file.rewrite(block, texts.with(0, withIds(texts[0]!, entry, others)));
  confirmReadsBack(`the index line without ${id}`, idsOf(rewritten).join(), others.join());
  file.expect({ block: rewritten });
}

/** A bullet or table row that names several IDs, with its list made to name just `others`. */
function withIds(text: string, { id }: IndexEntry, others: readonly string[]): string {
  const { start, end } = listSpan(text);
  const listed = new Set([id, ...others]);
  const names = [...text.slice(start, end).matchAll(ID_OR_RANGE)];
  let [last, count] = [0, 0];
  for (; last < names.length; last++) {
    const [, , first, final = first] = names[last]!;
    count += Math.max(0, Number(final) - Number(first)) + 1;
    if (count >= listed.size) break;
  }
  const closing = names[last];
  if (!closing) return text;
  return text.slice(0, start + names[0]!.index) + asRanges(others) +
    text.slice(start + closing.index + closing[0].length);
}

/** Where in an index line its IDs are: before a bullet's dash, or in a row's item cell. */
function listSpan(text: string): { start: number; end: number } {
  const row = /^[-*+]\s/.test(text) ? undefined : splitTableLine(text);
  if (!row) return { start: 2, end: 2 + (DASH.exec(text.slice(2))?.index ?? text.length) };
  const [first = "", second = ""] = row.cells;
  const start = row.lead.length + (row.cells.length === 2 ? 0 : first.length + 1);
  return { start, end: start + (row.cells.length === 2 ? first : second).length };
}

/** `L1–L4, L6, L7`. */
function asRanges(ids: readonly string[]): string {
  const runs: string[][] = [];
  for (const id of ids) {
    const previous = runs.at(-1)?.at(-1);
    if (previous && id === `${previous[0]}${Number(previous.slice(1)) + 1}`) runs.at(-1)!.push(id);
    else runs.push([id]);
  }
  return runs.map((run) => run.length > 2 ? `${run[0]}–${run.at(-1)}` : run.join(", ")).join(", ");
}

function idsOf(block: readonly Line[]): string[] {
  // A row is read as one only below a table's row of hyphens.
  const index = new PlanFile(BACKLOG, `## ${WORDS.index.en}\n\n|-|-|\n${joinLines(block)}\n`);
  return index.backlog.entries.map(({ id }) => id);
}

/**
 * Opens the last step that cites an item, and brings its phase back from the archive. Gives that
 * step's number, or nothing if the item has no step or still has an open one.
 */
function reopenStep(
  revision: Revision,
  { id, status }: { id: string; status: StatusIcon },
): string | undefined {
  const { phases: active, rows, phasesHeading } = currentProgress(revision);
  const archives = phasesHeading ? revision.plan.phaseArchives : [];
  const phases = [...archives.flatMap(({ progress }) => progress.phases), ...active];
  // Of two phases with one number, the later has the row.
  const phaseOf = new Map(
    [...rowsByPhase({ phases, rows })].flatMap(([phase, own]) => own.map((row) => [row, phase])),
  );
  const citing = rows.filter((row) =>
    /^\d/.test(row.step) && phaseOf.has(row) && citedIds(row, phaseOf.get(row)).includes(id)
  );
  const row = citing.at(-1);
  if (!row || citing.some(({ status }) => status !== "✅")) return undefined;

  revision.file(PROGRESS, `set ${row.step} to ${status}`);
  setRowStatus(revision, row, status);
  const phase = phaseOf.get(row)!;
  const archive = archives.find(({ progress }) => progress.phases.includes(phase));
  if (archive) restorePhase(revision, phase, archive.path);
  return row.step;
}
