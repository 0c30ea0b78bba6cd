/** Takes the loose tasks out of a project's own `BACKLOG.md`, so that they can return as items. */
import { commonLineEnd } from "../../markdown/draft.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import { type Locale, PRIORITY_ICONS, WORDS } from "../../plan/format/vocabulary.ts";
import { Plan } from "../../plan/plan.ts";
import { type Note, warnInto } from "../model/notes.ts";
import type { SourceProject } from "../model/source.ts";
import { bulletTasks, hasBoxes } from "./find_tasks.ts";
import { readTasks } from "./list_items.ts";
import { type ListLine, readListLines } from "./list_lines.ts";
import { linkTasks } from "./list_links.ts";
import { chainOf, isPlaceholder, otherLines, warnOfUnread } from "./other_text.ts";
import type { Outline } from "./outline.ts";

export function readOwnBacklog(text: string, locale: Locale = "en"): SourceProject {
  const { backlog } = new Plan([[BACKLOG, text]]);
  const { isForeign } = backlog;
  // Blanks stand in for what is read already, so that every line keeps its number.
  let loose = "";
  let done = 0;
  for (const { start, end } of backlog.looseRanges) {
    loose += text.slice(done, start).replace(/[^\r\n]+/g, "") + text.slice(start, end);
    done = end;
  }
  const lines = readListLines(loose);
  const outline = bulletTasks(lines, {
    tool: "checklist",
    hasBoxes: !isForeign || hasBoxes(lines),
  });
  const notes: Note[] = [];
  const tasks = readTasks(outline, { tool: "checklist", notes });
  linkTasks(tasks, { inStages: false, notes });
  const items = tasks.map(({ item }) => item);
  // A heading may stand above items that are read already.
  const rest = outline.rest.filter(({ kind }) => kind !== "heading");
  warnOfUnread({ ...outline, rest }, {
    name: BACKLOG,
    lines,
    suspects: () => isForeign,
    warn: warnInto(notes),
  });

  const sections = backlog.items.flatMap(({ section }) => section ? section.line - 1 : []);
  const cut = linesToCut(lines, outline);
  for (const index of sections) cut.delete(index);
  const after = without(text, cut);
  const lineEnd = commonLineEnd(text) ?? "\n";
  const index = [after.trimEnd(), "---", `## ✅ ${WORDS.index[locale].toUpperCase()}`]
    .filter(Boolean).join(lineEnd + lineEnd) + lineEnd;
  const inPlace = { before: text, after: backlog.indexHeading ? after : index };
  return { tool: "checklist", name: BACKLOG, items, notes, inPlace };
}

/** The tasks, and the headings that they leave empty. */
function linesToCut(lines: readonly ListLine[], outline: Outline): Set<number> {
  const cut = outline.tasks.flatMap((task) =>
    task.lines.slice(0, task.lines.findLastIndex(({ kind }) => kind !== "blank") + 1)
  );
  const placeholders = outline.rest.filter((line) => line.kind === "bullet" && isPlaceholder(line));
  const staying = new Set(otherLines(outline));
  const headings = [
    ...outline.tasks,
    ...placeholders.map((line) => ({ heading: outline.headings.get(line) })),
  ]
    .flatMap(({ heading }) => chainOf(heading))
    .filter((line) => !staying.has(line) && line.level !== 1)
    .filter((line) => !PRIORITY_ICONS.some((icon) => line.content.startsWith(icon)))
    .flatMap((line) =>
      line.level && lines[line.index + 1]?.continues ? [line, lines[line.index + 1]!] : line
    );
  return new Set([...cut, ...placeholders, ...headings].map(({ index }) => index));
}

/** Cuts lines, and the blank ones that would then be doubled. */
function without(text: string, cut: ReadonlySet<number>): string {
  const mark = /^\uFEFF?/.exec(text)![0];
  const kept: string[] = [];
  let followsCut = false;
  text.slice(mark.length).split(/(?<=\n|\r(?!\n))/).forEach((line, index) => {
    followsCut = cut.has(index) || (followsCut && line.trim() === "" && !kept.at(-1)?.trim());
    if (!followsCut) kept.push(line);
  });
  return mark + kept.join("");
}
