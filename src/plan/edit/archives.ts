/** Adds blocks to the archives and lines to the Done Index, with or without shards. */
import { StepwellError } from "../../base/error.ts";
import { endOfText } from "../../markdown/lines.ts";
import { localMinute } from "../format/dates.ts";
import {
  type ArchivePath,
  BACKLOG,
  BACKLOG_ARCHIVE,
  holdsItems,
  PROGRESS,
  shardPath,
} from "../format/paths.ts";
import { FORMATTER_HINTS } from "../format/templates.ts";
import { WORDS } from "../format/vocabulary.ts";
import { INDEX_HEADING } from "../item/backlog.ts";
import { type IndexLine, readIndexBullet, writeIndexLine } from "../item/done_index.ts";
import { Item, type Unit } from "../item/item.ts";
import { readProgress } from "../progress/progress.ts";
import { confirmReadsBack, type FileRevision } from "./file_revision.ts";
import type { Revision } from "./revision.ts";

const PROSE = {
  en: {
    created: "blocks are added at the end and never edited.",
    items: "the items finished or dropped during this phase.",
    phase: "this phase's block.",
    index: "> One line for each item in this file.",
  },
  de: {
    created: "Blöcke werden angehängt und nie geändert.",
    items: "die in dieser Phase erledigten oder entfernten Items.",
    phase: "den Block dieser Phase.",
    index: "> Eine Zeile je Item in dieser Datei.",
  },
} as const;

/** The file that takes archived items: the current phase's shard, if the project has shards. */
export function itemArchivePath(revision: Revision): string {
  if (!revision.plan.hasShards) return BACKLOG_ARCHIVE;
  const { rows } = revision.hasTouched(PROGRESS)
    ? readProgress(revision.file(PROGRESS).lines)
    : revision.plan.progress;
  const current = rows.findLast(({ step, status }) =>
    /^\d/.test(step) && (status === "🔄" || status === "✅")
  );
  return archivePath(revision, BACKLOG_ARCHIVE, current && /^\d+/.exec(current.step)![0]);
}

export function archivePath(revision: Revision, archive: ArchivePath, phase?: string): string {
  return revision.plan.hasShards && phase !== undefined ? shardPath(archive, phase) : archive;
}

/** Appends a block after a rule; in a shard, above its index. */
export function appendBlock(
  revision: Revision,
  file: FileRevision,
  texts: readonly string[],
): void {
  if (file.lines.length === 0) startShard(revision, file);
  const index = holdsItems(file.source.path) ? findIndexHeading(file) : -1;
  const end = endOfText(file.lines, 0, index < 0 ? file.lines.length : index);
  const opening = end === 0 || file.lines[end - 1]!.kind === "rule" ? [] : ["---", ""];
  // Blank lines at the end of the file stay where they are: an archive only grows.
  const lines = index < 0 && end < file.lines.length
    ? file.insert(file.lines.length, opening.concat(texts))
    : file.insertParagraph(end, opening.concat(texts));
  const block = lines.slice(opening.length);
  file.expect(holdsItems(file.source.path) ? Item.of(block, undefined) : { block });
}

/** Cuts one of an archive's blocks out, along with the rule that set it apart from its neighbour. */
export function cutBlock(file: FileRevision, unit: Unit): void {
  const { lines, source } = file;
  const start = file.indexOf(unit.block[0]!);
  const above = endOfText(lines, 0, start) - 1;
  let below = start + unit.block.length;
  while (file.isBlank(below)) below++;
  const hasRuleAbove = lines[above]?.kind === "rule";
  const [first] = holdsItems(source.path) ? source.backlog.items : source.progress.phases;
  const from = endOfText(lines, 0, above);
  const takesRule = hasRuleAbove &&
    (lines[below]?.kind === "rule" || (unit !== first && lines[below]?.kind !== "h3"));
  if (takesRule) file.remove(from, start + unit.block.length - from);
  else file.cut(unit.block);
  file.forget(unit);
}

/** Adds a line to the file's Done Index. A shard gets its index on first use. */
export function addIndexLine(
  revision: Revision,
  file: FileRevision,
  entry: Omit<IndexLine, "bullet" | "dash">,
): void {
  let heading = findIndexHeading(file);
  const isNew = heading < 0;
  if (isNew) heading = startIndex(revision, file);
  const tail = file.tailOf(file.lines[heading]!);
  const above = file.lines[tail - 1]!;
  const { style } = revision.items;
  const bullet = /^[-*+](?= )/.exec(above.text)?.[0] ?? style.bullet;
  const text = writeIndexLine({ ...entry, bullet, dash: style.dash });
  const block = isNew || tail === heading + 1 || above.text.trimStart()[0] === "|"
    ? file.insertParagraph(tail, [text])
    : file.insert(tail, [text]);
  confirmReadsBack(
    `the index line of ${entry.id}`,
    readIndexBullet(text)[0]?.summary,
    entry.title || entry.id,
  );
  file.expect({ block });
}

function findIndexHeading(file: FileRevision): number {
  const known = file.source.backlog.indexHeading;
  if (known) return file.indexOf(known);
  if (file.source.path === BACKLOG_ARCHIVE) return -1;
  return file.lines.findLastIndex((line) => line.kind === "h2" && INDEX_HEADING.test(line.text));
}

function startIndex(revision: Revision, file: FileRevision): number {
  const locale = revision.locale(BACKLOG);
  const heading = `## ✅ ${WORDS.index[locale]}`;
  if (file.source.path === BACKLOG) {
    throw new StepwellError("MISSING_HEADING", `${BACKLOG} has no Done Index`, {
      hint: `Add the line "${heading}" at its end.`,
    });
  }
  const end = endOfText(file.lines, 0, file.lines.length);
  return file.indexOf(file.insertParagraph(end, [heading, "", PROSE[locale].index])[0]!);
}

function startShard(revision: Revision, file: FileRevision): void {
  const { path } = file.source;
  const phase = /\.p(\d+)\.md$/.exec(path)?.[1];
  if (phase === undefined) return;
  const prose = PROSE[revision.locale(holdsItems(path) ? BACKLOG : PROGRESS)];
  const hasHints = revision.plan.file(BACKLOG).text.includes(FORMATTER_HINTS[0]);
  file.insert(0, [
    ...hasHints ? [...FORMATTER_HINTS, ""] : [],
    `# ${path.slice(path.lastIndexOf("/") + 1)} — Shard (Phase ${phase}, append-only)`,
    "",
    `> Created ${localMinute(revision.now)} — ${prose.created}`,
    `> Contains: ${holdsItems(path) ? prose.items : prose.phase}`,
    "",
    "---",
  ]);
}
