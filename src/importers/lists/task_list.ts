/** Reads a Markdown checklist, or the task list of spec-kit, Kiro or OpenSpec. */
import { type Note, warnInto } from "../model/notes.ts";
import { isClosed, type ListTool, type SourceFile, type SourceProject } from "../model/source.ts";
import { isInStage } from "./headings.ts";
import { readTasks } from "./list_items.ts";
import { type ListLine, readListLines } from "./list_lines.ts";
import { orderTasks, readWaves } from "./list_order.ts";
import { isPlaceholder, lineRanges, otherLines, warnOfUnread } from "./other_text.ts";
import { type Outline, readOutline } from "./outline.ts";
import { readTaskLine } from "./task_line.ts";

const SPEC_FOLDERS: [ListTool, RegExp][] = [
  ["kiro", /\/\.kiro\/specs\/(.+)\/tasks\.md$/i],
  ["openspec", /\/openspec\/changes\/(?:archive\/(?:\d{4}-\d\d-\d\d-)?)?([^/]+)\/tasks\.md$/i],
  ["spec-kit", /\/specs\/([^/]+)\/tasks\.md$/i],
];
const ARCHIVED_CHANGE = /\/changes\/archive\/(\d{4}-\d\d-\d\d)?[^/]*\/tasks\.md$/i;

/** Without `from`, the file's place and then its tasks tell the format. */
export function readTaskList(file: SourceFile, from?: ListTool): SourceProject {
  const { path = "", shown = file.name } = file;
  const lines = readListLines(file.text);
  const tool = from ?? toolOf(path, lines);
  const hasBoxes = lines.some(({ mark }) => mark !== undefined);
  const outline = findTasks(lines, { tool, hasBoxes });
  const notes: Note[] = [];
  const warn = warnInto(notes);
  const tasks = readTasks(outline.tasks, { tool, notes });
  const items = tasks.map(({ item }) => item);
  warnOfUnread(outline, { name: shown, notesBullets: tool === "checklist", warn });

  const archived = tool === "openspec" ? ARCHIVED_CHANGE.exec(path) : null;
  if (archived) {
    const open = items.filter(({ state }) => !isClosed(state)).length;
    if (open > 0) warn("converted", `${shown} is archived, so its ${open} open count as done`);
    for (const item of items) {
      if (!isClosed(item.state)) item.state = "done";
      item.finished = archived[1];
    }
  }
  if (tool !== "checklist") {
    const waves = readWaves(lines);
    if (!waves) warn("guessed", `${shown} has waves that cannot be read; its order counts instead`);
    orderTasks(tasks, waves ?? []);
  }

  // A spec stays in the repository, and its items link to it. A checklist is likely to go.
  const other = otherLines(outline);
  const isKept = tool === "checklist" || path === "";
  if (other.length > 0) {
    const fate = isKept ? "is quoted in PROGRESS.md" : "stays there, and each item links to it";
    warn("keptAsText", `${shown}: the text between the tasks ${fate} (lines ${lineRanges(other)})`);
  }
  const feature = SPEC_FOLDERS.map(([, folder]) => folder.exec(path)?.[1]).find(Boolean);
  if (feature) { for (const { tags } of items) tags.unshift(feature); }
  const about = isKept ? other.map(({ text }) => text).join("\n").trimEnd() : undefined;
  return { tool, name: feature ?? file.shown, about, items, tags: [], views: [], notes };
}

/** In a list without any checkbox, every bullet is a task. */
export function findTasks(
  lines: readonly ListLine[],
  { tool, hasBoxes }: { tool: ListTool; hasBoxes: boolean },
): Outline {
  const outline = readOutline(lines, (line, { heading }) => {
    const isEmpty = isPlaceholder(line) && !lines[line.index + 1]?.continues;
    const isNote = heading?.isNotes && !readTaskLine(line.content, tool).number;
    return (line.mark !== undefined || !hasBoxes) && !isEmpty && !isNote;
  });
  if (tool !== "spec-kit") return outline;

  // Its template ends in checklists about the list itself, which have no IDs.
  const numbered = outline.tasks.filter(({ title }) => readTaskLine(title, tool).number);
  const sections = new Set(numbered.map(({ heading }) => heading?.line));
  const tasks = new Set(
    outline.tasks.filter(({ heading }) => sections.has(heading?.line) || isInStage(heading))
      .map(({ line }) => line),
  );
  return numbered.length === 0 ? outline : readOutline(lines, (line) => tasks.has(line));
}

function toolOf(path: string, lines: readonly ListLine[]): ListTool {
  const [byFolder] = SPEC_FOLDERS.find(([, folder]) => folder.test(path)) ?? [];
  if (byFolder && byFolder !== "spec-kit") return byFolder;
  const boxes = lines.filter(({ mark }) => mark !== undefined);
  const numbers = (tool: ListTool) =>
    boxes.flatMap(({ content }) => readTaskLine(content, tool).number ?? []);
  if (numbers("spec-kit").length > boxes.length / 3) return "spec-kit";
  const dotted = numbers("kiro");
  const isOwnList = /\/(?:todo|roadmap|backlog)[^/]*$/i.test(path);
  if (isOwnList || dotted.length <= boxes.length / 2) return byFolder ?? "checklist";
  if (lines.some(({ content }) => /^[_*]Requirements:/.test(content))) return "kiro";
  // A list that opens with "2.0 release" names versions.
  if (!/^[01](?:\.[01])?$/.test(dotted[0]!)) return byFolder ?? "checklist";
  return dotted.some((number) => !number.includes(".")) ? "kiro" : "openspec";
}
