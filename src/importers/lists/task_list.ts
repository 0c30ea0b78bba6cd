/** Reads a Markdown checklist, or the task list of spec-kit, Kiro or OpenSpec. */
import { plural } from "../../base/words.ts";
import { shellWord } from "../../process/shell_word.ts";
import { type Note, warnInto } from "../model/notes.ts";
import { isClosed, type ListTool, type SourceFile, type SourceProject } from "../model/source.ts";
import { findSpecTasks, findTasks, guessedTasks } from "./find_tasks.ts";
import type { Heading } from "./headings.ts";
import { isWorkLabel, labelOf } from "./labels.ts";
import { readTasks } from "./list_items.ts";
import { type ListLine, readListLines } from "./list_lines.ts";
import { linkTasks } from "./list_links.ts";
import { orderTasks, readWaves } from "./list_order.ts";
import {
  isPlaceholder,
  lineRanges,
  opensUnreadYaml,
  otherLines,
  outweighingLines,
  warnOfUnread,
} from "./other_text.ts";
import { readTaskLine } from "./task_line.ts";

const SPEC_FOLDERS: [ListTool, RegExp][] = [
  ["kiro", /\/\.kiro\/specs\/(.+)\/tasks\.md$/i],
  ["openspec", /\/openspec\/changes\/(?:archive\/(?:\d{4}-\d\d-\d\d-)?)?([^/]+)\/tasks\.md$/i],
  ["spec-kit", /\/specs\/([^/]+)\/tasks\.md$/i],
];
/** The names of files that hold nothing but work. */
const OWN_LIST = /(?:to-?do|roadmap|backlog|tasks|fix_plan|wishlist)[^/]*$/i;
const ARCHIVED_CHANGE = /\/changes\/archive\/(\d{4}-\d\d-\d\d)?[^/]*\/tasks\.md$/i;

/** Without `from`, the file's place and then its tasks tell the format. */
export function readTaskList(file: SourceFile, from?: ListTool): SourceProject {
  const { path = "", shown = file.name } = file;
  const lines = readListLines(file.text);
  const tool = from ?? toolOf(path, lines);
  const genre = path === "" || OWN_LIST.test(path) ? "list" : "document";
  const outline = tool === "checklist"
    ? findTasks(lines, { genre, isVouchedFor: from !== undefined })
    : findSpecTasks(lines, tool);
  const notes: Note[] = [];
  const warn = warnInto(notes);
  const tasks = readTasks(outline, { tool, notes });
  const items = tasks.map(({ item }) => item);
  // Most bullets of a document describe things, and a note on each would bury those that matter.
  const suspects = (heading?: Heading) =>
    tool === "checklist" && (genre === "list" || !!heading?.promisesWork);
  warnOfUnread(outline, { name: shown, lines, suspects, warn });
  const guessed = tool === "checklist" && !from ? guessedTasks(outline, lines, genre) : [];
  if (guessed.length > 0) {
    const count = plural(guessed.length, "task");
    warn(
      "guessed",
      `${shown}: no checkbox or status marks ${count}, so compare them with the file`,
    );
  }
  const passedOver = tool === "checklist" && !from ? outweighingLines(outline) : [];
  if (passedOver.length > 0) {
    const count = passedOver.length;
    warn("guessed", `${shown}: ${count} bullets and table rows are not read as tasks`);
  }
  const isUnsure = guessed.length + passedOver.length > 0 ||
    notes.some(({ kind }) => kind === "unread");
  if (isUnsure && tool === "checklist" && path !== "") {
    warn("source", `if tasks are missing, an agent can read it: ${planCommand(shown)}`);
  }

  const archived = tool === "openspec" ? ARCHIVED_CHANGE.exec(path) : null;
  if (archived) {
    const open = items.filter(({ state }) => !isClosed(state)).length;
    if (open > 0) warn("converted", `${shown} is archived, so its ${open} open count as done`);
    for (const item of items) {
      if (!isClosed(item.state)) item.state = "done";
      item.finished = archived[1];
    }
  }
  if (tool === "checklist") {
    linkTasks(tasks, { inStages: genre === "document" || path === "", notes });
  } else {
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
  const emptyBecause = items.length === 0 ? causeOfNone(lines, path) : undefined;
  return { tool, name: feature ?? file.shown, about, items, notes, emptyBecause };
}

/** The command that has an agent make items of any text. */
export function planCommand(path: string): string {
  return `\`stepwell plan --file ${shellWord(path)}\``;
}

/** Numbers alone say nothing of a list's tool. */
function toolOf(path: string, lines: readonly ListLine[]): ListTool {
  const [byFolder] = SPEC_FOLDERS.find(([, folder]) => folder.test(path)) ?? [];
  if (byFolder && byFolder !== "spec-kit") return byFolder;
  const boxes = lines.filter(({ mark }) => mark !== undefined);
  const shareOf = (tool: ListTool) =>
    boxes.filter(({ content }) => readTaskLine(content, tool).number).length / boxes.length;
  if (shareOf("spec-kit") > 1 / 3) return "spec-kit";
  if (OWN_LIST.test(path) && !/\/tasks\.md$/i.test(path) || boxes.length === 0) return "checklist";
  if (shareOf("kiro") <= 1 / 2) {
    return byFolder && !lines.some(isTaskHeading) ? byFolder : "checklist";
  }
  const citesRequirements = lines.some(({ content }) => /^[_*]Requirements:/.test(content));
  return citesRequirements || byFolder ? "kiro" : "checklist";
}

/** spec-kit's own headings name phases and stories, and never one task. */
function isTaskHeading({ kind, content }: ListLine): boolean {
  const label = kind === "heading" && labelOf(content);
  return !!label && isWorkLabel(label) && !/story$|^US/.test(label.word || label.number);
}

/** Why a file gave no task. */
function causeOfNone(lines: readonly ListLine[], path: string): string {
  const has = (test: (line: ListLine) => unknown) => lines.some(test);
  if (has(opensUnreadYaml)) {
    return "its tasks are YAML that is broken, or stands outside the front matter";
  }
  if (has((line) => line.kind === "bullet" && !isPlaceholder(line))) {
    return "nothing tells its tasks from its other text";
  }
  if (has(({ cells }) => cells)) return "no table in it has a column that is known to name tasks";
  if (/\.txt$|\/[^./]+$/i.test(path)) {
    return "it is plain text without bullets, such as the todo.txt format, which stepwell does not read";
  }
  return "it holds no tasks in the form of a list, a table or numbered headings";
}
