import { withBackslash } from "../../markdown/escape.ts";
import { BACKLOG, pairedIndex } from "../format/paths.ts";
import { WORDS } from "../format/vocabulary.ts";
import { type Ending, type Grounds, waiverOf, writeEnding } from "../item/ending.ts";
import { withMark } from "../item/heading.ts";
import type { Item } from "../item/item.ts";
import { type GivenSignature, writeSignature } from "../item/signature.ts";
import { addIndexLine, appendBlock, itemArchivePath } from "./archives.ts";
import { oneLine, withoutPrefix } from "./caller_text.ts";
import { fieldLine, setField, withFields } from "./item_fields.ts";
import type { Revision } from "./revision.ts";

interface Retirement {
  id: string;
  note?: string;
  /** When and by whom, if that is known. */
  finished?: GivenSignature;
}

/** Moves a finished item to the archive, ticked, and lists it in the index. */
export function archiveItem(
  revision: Revision,
  { id, finished, ...facts }: Retirement & Omit<Ending, keyof Grounds>,
): Item {
  const item = setField(revision, revision.items.get(id), { key: "landing", value: "" });
  const ending = conclude(revision, item, facts);
  const waiver = item.work.droppedCheck && waiverOf(ending);
  if (waiver) {
    const wayBack = ending.dropped?.length
      ? ` If that check was a mistake, run \`stepwell reopen ${id} -y\`, delete the item's ` +
        `line of dropped checks in ${BACKLOG}, and finish it again.`
      : "";
    revision.warnings.push(`${id} is recorded as unverified: ${waiver}.${wayBack}`);
  }
  return retire(revision, item, { outcome: "done", note: writeEnding(ending), finished });
}

/** Calls the item done, and gives its whole ending. */
export function conclude(revision: Revision, item: Item, facts: Ending): Ending {
  const { commit, note = "", isApproved, forced } = facts;
  return { commit, note: oneLine("note", note), isApproved, forced, ...revision.finish(item) };
}

/** Moves a dropped item to the archive, unticked, and lists it in the index as removed. */
export function removeItem(revision: Revision, { id, note = "", finished }: Retirement): Item {
  const item = revision.items.get(id);
  revision.items.requestStamp();
  return retire(revision, item, { outcome: "removed", note: oneLine("note", note), finished });
}

function retire(
  revision: Revision,
  item: Item,
  { outcome, note, finished }: Omit<Retirement, "id"> & { outcome: "done" | "removed" },
): Item {
  item = setField(revision, item, { key: "startedStep", value: "" });
  const { id } = item;
  const verb = outcome === "done" ? "archive" : "remove";
  // In the archive, a fence that it leaves open would pair with a later item's.
  const texts = item.block.map(({ kind, text }) =>
    kind === "unclosed" ? withBackslash(text) : text
  );
  const mark = outcome === "removed" ? " " : item.heading.mark === "X" ? "X" : "x";
  texts[0] = withMark(texts[0]!, mark);
  const closing = note ? [fieldLine(revision, item, { key: outcome, value: note })] : [];
  if (finished) {
    closing.unshift(
      fieldLine(revision, item, { key: "finished", value: writeSignature(finished) }),
    );
  }
  const { section, priority } = item;
  // `reopen` finds the usual section by the priority; any other must be on record.
  if (
    section?.label && (priority === "unknown" || section !== revision.items.sectionWith(priority))
  ) {
    closing.unshift(fieldLine(revision, item, { key: "archivedFrom", value: section.label }));
  }

  if (revision.plan.archived.has(id) || revision.retiredIds.has(id)) {
    revision.warnings.push(
      `The archive has another ${id}; \`stepwell repair\` renumbers an open one.`,
    );
  }
  revision.file(BACKLOG, `${verb} ${id}`);
  revision.items.take(item);
  revision.retiredIds.add(id);
  const path = itemArchivePath(revision);
  appendBlock(revision, revision.file(path, `append ${id}`), withFields(revision, texts, closing));
  addIndexLine(revision, revision.file(pairedIndex(path)), {
    id,
    title: withoutPrefix(item.title, id),
    outcome: WORDS[outcome][revision.locale(BACKLOG)],
    note,
  });
  return item;
}
