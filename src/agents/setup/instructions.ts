/** The marked section that `setup` keeps in an agent's instruction file. */
import { type Line, scanLines } from "../../markdown/lines.ts";
import { appendParagraph, editLines, refusal, type TextFile } from "../files/settings.ts";

const BEGIN = "<!-- stepwell:begin -->";
const END = "<!-- stepwell:end -->";

/** It stands in a file of the user's, so only these lines are kept from the project's formatter. */
const SECTION = `${BEGIN}
<!-- markdownlint-disable -->
<!-- prettier-ignore-start -->

## The plan

stepwell keeps this project's plan. Use its MCP tools, or else the \`stepwell\`
command, rather than reading or editing \`BACKLOG.md\` and \`PROGRESS.md\` by hand.

- Begin with \`backlog_start\` (\`stepwell start\`). It gives you the item that you
  hold, or else the next ready one. Call it again whenever you have lost your
  context.
- Leave a \`backlog_note\` when you find something out, and record new work with
  \`backlog_add\`.
- Write a test that fails before your change. Never weaken, skip or delete a
  test to get a pass. If the item cannot be done as written, note why and set
  its status to blocked.
- Finish with \`backlog_done\` (\`stepwell done\`). It runs the item's checks, and
  with \`verify\` it only gives the verdict.
- A server that lacks these tools has \`backlog_claim\` and \`archive_item\`
  instead.
- The tools to start, note and finish write at once. Any other only previews
  until you pass \`dryRun: false\`, and so does a command without \`--apply\`.

<!-- prettier-ignore-end -->

<!-- markdownlint-restore -->
${END}`.split("\n");

/** Codex reads 32 KiB of instructions in all, those of the folders above included. */
const SURELY_READ_BYTES = 24 * 1024;

/** The text with the section brought up to date, or added: at its end, unless that goes unread. */
export function withSection(file: TextFile): string {
  const place = findSection(file);
  const text = place
    ? editLines(file.text, (draft) => draft.rewrite(draft.lines.slice(...place), SECTION))
    : appendParagraph(file.text, SECTION);
  const upToItsEnd = text.slice(0, scanLines(text)[findSection({ ...file, text })![1] - 1]!.offset);
  if (new TextEncoder().encode(upToItsEnd).length <= SURELY_READ_BYTES) return text;
  return editLines(withoutSection(file), (draft) => {
    const title = draft.lines.slice(0, 30)
      .findIndex(({ kind }, at) => kind === "h1" && draft.isBlank(at + 1));
    if (title < 0) draft.insert(0, [...SECTION, ""]);
    else draft.insertParagraph(title + 1, SECTION);
  });
}

export function withoutSection(file: TextFile): string {
  const place = findSection(file);
  if (!place) return file.text;
  return editLines(file.text, (draft) => {
    draft.cut(draft.lines.slice(...place));
    if (place[0] === 0 && draft.isBlank(0)) draft.remove(0, 1);
  });
}

/** The indexes of the section's first line and of the line after it. */
function findSection(file: TextFile): [number, number] | undefined {
  const lines = scanLines(file.text);
  const markers = lines.flatMap((line, index) => isMarker(lines, index) ? [{ line, index }] : []);
  const stray = markers.find(({ line }, rank) => line.text.trim() !== [BEGIN, END][rank]) ??
    (markers.length === 1 ? markers[0] : undefined);
  if (stray) throw refusal(file, stray.line.offset, `expected one ${BEGIN} and then one ${END}`);
  return markers.length > 0 ? [markers[0]!.index, markers[1]!.index + 1] : undefined;
}

/** A marker that is quoted in a fence is none. */
function isMarker(lines: readonly Line[], index: number): boolean {
  if (![BEGIN, END].includes(lines[index]!.text.trim())) return false;
  const probe = lines.map(({ text }, at) => at === index ? "probe" : text).join("\n");
  return scanLines(probe)[index]!.kind === "text";
}
