import { describeCounts, type ImportFacts } from "../../importers/adding/import_facts.ts";
import type { ImportedItem } from "../../importers/adding/import_project.ts";
import { isListTool } from "../../importers/model/source.ts";
import { isMadeUp } from "../../importers/model/title_print.ts";
import { type State, statusFor } from "../../plan/item/state.ts";
import type { Detail } from "../operation.ts";
import type { Style } from "../style.ts";
import { renderChanges, renderWrite } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";

/** The preview or outcome of `import`. Its `warnings` name all that was not carried as it was. */
export type ImportResult = WriteResult<
  Omit<ImportFacts, "items"> & { items: (Omit<ImportedItem, "state"> & { state: State })[] }
>;

const LONGEST_LIST = 25;
/** How many notes of one kind are shown. */
const SHOWN = { ofLoss: 10, ofOther: 3 };

export function renderImport(
  result: ImportResult,
  style: Style,
  { detail, allNotes }: { detail?: Detail; allNotes?: boolean },
): string {
  const more = (all: readonly unknown[]) =>
    all.length > LONGEST_LIST
      ? [style.dim(`  … and ${all.length - LONGEST_LIST} more, which --json lists`)]
      : [];
  const { items, source, counts } = result;
  const notes = renderNotes(result, style, { allNotes });
  if (result.applied) {
    return [renderWrite({ ...result, warnings: [] }, style), notes].filter(Boolean).join("\n\n");
  }
  const rows = items.slice(0, LONGEST_LIST).map(({ id, state, title, sourceId }) => [
    style.bold(id),
    state === "removed" ? "dropped" : statusFor(state),
    title,
    style.dim(isListTool(source) && isMadeUp(sourceId) ? "" : sourceId),
  ]);
  const files = result.changes.map(({ file, beforeLines, afterLines }) => [
    style.path(file),
    style.dim(`${beforeLines! - 1} → ${afterLines! - 1} lines`),
  ]);
  const showsLines = files.length === 0 || (detail ?? "summary") !== "summary";
  const origin = source === "stepwell" ? "The backup holds" : `From ${source}:`;
  return [
    style.bold(`${origin} ${describeCounts(counts)}`),
    rows.length > 0 && [style.table(rows, { indent: 2, shrink: 2 }), ...more(items)].join("\n"),
    showsLines ? renderChanges(result.changes, style) : style.table(files, { indent: 2 }),
    notes,
    result.isDoubtful && style.yellow("It is understood only in part, so --apply needs --force."),
  ].filter(Boolean).join("\n\n");
}

function renderNotes(
  { warnings = [], noteGroups = [] }: ImportResult,
  style: Style,
  { allNotes }: { allNotes?: boolean },
): string {
  let next = 0;
  const groups = noteGroups.flatMap(({ kind, heading, isLoss, count }) => {
    const most = isLoss || kind === "finishedSince" ? SHOWN.ofLoss : SHOWN.ofOther;
    const own = warnings.slice(next, next += count);
    const shown = allNotes || count <= most + 1 ? own : own.slice(0, most);
    const more = `  … and ${count - shown.length} more, which --all-notes lists`;
    return [
      (isLoss ? style.yellow : style.bold)(`${heading} (${count})`),
      ...shown.map((text) => `  ${text}`),
      ...shown.length < count ? [style.dim(more)] : [],
    ];
  });
  return groups.concat(style.notes(warnings.slice(next))).join("\n");
}
