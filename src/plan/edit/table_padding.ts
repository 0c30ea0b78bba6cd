import type { Line } from "../../markdown/lines.ts";
import { paddedTable } from "../../markdown/table.ts";
import { readProgress } from "../progress/progress.ts";
import type { FileRevision } from "./file_revision.ts";

/** If a formatter has padded the progress table, pads it again as that would after the edits. */
export function keepTablePadded(file: FileRevision): void {
  const { delimiter } = file.source.progress;
  if (!delimiter) return;
  const before = tableAround(delimiter, file.source.lines).map(({ text }) => text);
  if (paddedTable(before).some((text, index) => text !== before[index])) return;

  const table = tableAround(delimiter, file.lines);
  const rows = new Set(readProgress(file.lines).rows.map(({ block }) => block[0]));
  paddedTable(table.map(({ text }) => text)).forEach((text, index) => {
    const line = table[index]!;
    if (text === line.text) return;
    const block = file.rewrite([line], [text]);
    if (!rows.has(line)) return;
    file.forget({ block: [line] });
    file.expect({ block });
  });
}

function tableAround(delimiter: Line, lines: readonly Line[]): Line[] {
  const at = lines.indexOf(delimiter);
  let end = at + 1;
  while (lines[end]?.text.startsWith("|")) end++;
  return lines.slice(at - 1, end);
}
