/** Edits the rows of the progress table, in the style that it has. */
import { quote, StepwellError } from "../../base/error.ts";
import { capitalized } from "../../base/words.ts";
import { endOfSection, endOfText } from "../../markdown/lines.ts";
import { newTableLine, replaceCell, splitTableLine } from "../../markdown/table.ts";
import { PROGRESS } from "../format/paths.ts";
import { TABLE_HEADER } from "../format/templates.ts";
import {
  fold,
  readStepStatus,
  STATUS_ICONS,
  type StatusIcon,
  STEP_STATUS_WORDS,
  WORDS,
} from "../format/vocabulary.ts";
import { displacedStatus, type Progress, readRow, type Row } from "../progress/progress.ts";
import { confirmReadsBack } from "./file_revision.ts";
import type { PlanStep } from "./phase_blocks.ts";
import type { Revision } from "./revision.ts";

export function setRowStatus(revision: Revision, row: Row, status: StatusIcon): void {
  if (row.status === status) return;
  if (displacedStatus(row)) {
    const message = `the status of step ${row.step} is not in the third cell of its row`;
    throw new StepwellError("MISPLACED_STATUS", message, {
      hint: `Make it the third column in ${PROGRESS}, and write a pipe within a name as \\|.`,
    });
  }
  if (row.status === "unknown" && row.statusCell) {
    revision.warnings.push(`${status} replaces ${quote(row.statusCell)} in step ${row.step}.`);
  }
  const file = revision.file(PROGRESS);
  const cell = statusLike(row, status);
  const text = replaceCell(splitTableLine(row.block[0]!.text)!, 2, cell);
  file.forget(row);
  const block = file.rewrite(row.block, [text]);
  confirmReadsBack(`step ${row.step}`, readRow({ block, line: 0 })?.status, status);
  file.expect({ block });
}

/** Adds rows below the last numbered one. `progress` is the file as it was last read. */
export function addRows(
  revision: Revision,
  progress: Progress,
  rows: readonly (PlanStep & { status: StatusIcon })[],
): void {
  if (rows.length === 0) return;
  const file = revision.file(PROGRESS);
  const model = progress.rows.findLast(({ step }) => /^\d/.test(step)) ?? progress.rows.at(-1);
  const delimiter = progress.delimiter ?? (model ? undefined : startTable(revision, progress));
  const anchor = file.indexOf(model?.block[0] ?? delimiter!);
  const style = {
    // An empty table's header shows its style.
    model: splitTableLine(file.lines[anchor - (model ? 0 : 1)]?.text ?? "") ??
      splitTableLine(TABLE_HEADER[0])!,
    delimiter: delimiter && splitTableLine(delimiter.text),
  };
  const texts = rows.map(({ step, name, status }) =>
    newTableLine([step, name, statusLike(model, status, { keepRemark: false })], style)
  );
  file.insert(anchor + 1, texts).forEach((line, index) => {
    const block = [line];
    confirmReadsBack("the step's name", readRow({ block, line: 0 })?.name, rows[index]!.name);
    file.expect({ block });
  });
}

/** A status written as `row` writes its own: an icon, a word, both, or an icon and a remark. */
function statusLike(
  row: Row | undefined,
  status: StatusIcon,
  { keepRemark = true } = {},
): string {
  if (!row?.statusCell || row.status === "unknown") return status;
  const cell = row.statusCell;
  const icon = STATUS_ICONS.find((known) => cell.includes(known));
  const text = cell.replace(icon ?? "", "").replace(/[\uFE0E\uFE0F*`]/g, "").trim();
  let result = icon ? cell.replace(icon, status) : cell;
  if (readStepStatus(text)) {
    const isGerman = STEP_STATUS_WORDS[row.status].de.some((word) => fold(word) === fold(text));
    const word = STEP_STATUS_WORDS[status][isGerman ? "de" : "en"][0]!;
    const cased = text === text.toUpperCase()
      ? word.toUpperCase()
      : text[0] === text[0]!.toUpperCase()
      ? capitalized(word)
      : word;
    result = result.replace(text, cased);
  } else if (text !== "" && !keepRemark) result = status;
  return result;
}

function startTable(revision: Revision, { tableHeading }: Progress): Progress["delimiter"] {
  if (!tableHeading) {
    throw new StepwellError("MISSING_HEADING", `${PROGRESS} has no progress table`, {
      hint: `Add the line "## ${WORDS.table[revision.locale(PROGRESS)]}" at its end.`,
    });
  }
  const file = revision.file(PROGRESS);
  const start = file.indexOf(tableHeading);
  const sectionEnd = endOfSection(file.lines, start);
  let end = start + 1;
  while (end < sectionEnd && file.lines[end]!.kind !== "h3") end++;
  return file.insertParagraph(endOfText(file.lines, start, end), TABLE_HEADER)[1];
}
