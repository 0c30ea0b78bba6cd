/** Makes an item of each task of a list. */
import { quote } from "../../base/error.ts";
import { groupBy } from "../../base/groups.ts";
import { type Note, type Warn, warnAbout, warnInto } from "../model/notes.ts";
import { type Fact, isClosed, type ItemState, type ListTool } from "../model/source.ts";
import { madeUpId } from "../model/title_print.ts";
import { lettersOf, usualPriority, usualState } from "../model/words.ts";
import { fieldsIn } from "./field_lines.ts";
import { labelOf } from "./labels.ts";
import type { ReadTask } from "./list_order.ts";
import { bodyOf, type ListTask, type Outline } from "./outline.ts";
import { labelOfRow, meaningOf, stateIn, titleCell, valueOf } from "./task_fields.ts";
import { namedDependencies, readTaskLine } from "./task_line.ts";

/** A reason may follow. Other words are a new wording, as in `~~Buy~~ Dig clay`. */
const STRUCK = /^~~(?:(?!~~).)+~~\s*(?:$|[(:,–—-])/;
const STRUCK_OFF = /^~~.+~~/;
const LATE_TICK = / `?\[[xX]\]`?$/;
const FINISH_DAY =
  /\((?:(?:done|completed|finished|fixed|shipped):? (?:on )?)?(\d{4}-\d\d-\d\d)\)\W*$/i;
/** How a list without checkboxes says that something is done. */
const TICKED =
  /^(?:[✅✓✔☑]|~~.+~~|\W{0,3}DONE\b|\[[xX]\])|(?:[✅✓✔☑]\uFE0F?(?: ?\(.*\))?|[([✅] ?(?:[Dd]one|DONE|[Cc]ompleted?|COMPLETED?)\b[^()]*[)\]]?|(?<!\b(?:NOT|[Nn]ot))\W(?:DONE|COMPLETED?)|[-–—:] \**(?:DONE|COMPLETED?)\** \(.*\))\**$/u;
/** The same before a description, as in `**Login (done)**: with a password`. */
const TICKED_NAME =
  /^[^:：]{1,80}(?:[([（](?:done|completed?|已完成)[)\]）]|[✅✓✔]\uFE0F?)[*_]*(?:[:：]|\s[-–—]\s)/iu;
const LOUD_DONE = /\b(?:DONE|COMPLETED?|FIXED)\b/;
const IN_BRACKETS = /[([（]([^()[\]（）]{1,20})[)\]）](?!\()/g;

export function readTasks(
  { tasks, rest, headings }: Outline,
  { tool, notes }: { tool: ListTool; notes: Note[] },
): ReadTask[] {
  const read = new Map<ListTask, ReadTask>();
  const uses = new Map<string, number>();
  const byNumber = new Map<string, string>();
  const overview = new Map(
    rest.flatMap(({ cells }) => cells ? [[labelOfRow(cells)?.number, cells]] : []),
  );
  for (const task of tasks) {
    const { cells } = task.line;
    const label = cells ? labelOfRow(cells) : labelOf(task.title);
    const summed = task.line.kind === "heading" && label && overview.get(label.number) || [];
    const fields = cells ?? task.body.flatMap(fieldsIn).concat(summed);
    const line = readTaskLine(task.title, tool);
    const { title, assignees: [assignee = valueOf(fields, "assignee") || undefined, ...others] } =
      line;
    // A row's mere number changes with its place, so only an ID with letters is one.
    const number = line.number ?? /^\p{L}\S*$/u.exec(cells && valueOf(cells, "id") || "")?.[0];
    const outer = task.parent && read.get(task.parent);
    const place = [...task.heading?.tags ?? [], outer?.item.id].join("\n");
    const wanted = number ?? madeUpId(title, place);
    const count = uses.set(wanted, (uses.get(wanted) ?? 0) + 1).get(wanted)!;
    const id = count > 1 ? `${wanted}~${count}` : wanted;
    const name = number ? id : quote(title);
    const warn = warnAbout(notes, { id, name });
    const status = task.line.mark ? undefined : statedState(fields, { task, warn });
    const marked = status ?? stateOf(task, { tool, outer, warn });
    const state = marked === "todo" || marked === "blocked" ? line.remarked ?? marked : marked;
    if (state !== marked) warn("converted", `counts as ${state}, going by the remark in its title`);
    if (tool !== "checklist" && !number && task.heading?.listsCriteria) {
      warn("guessed", "stands among criteria and has no number, so it may be no task");
    }
    // Decisions and risks are numbered as tasks are.
    if (
      task.line.kind === "heading" && task.heading?.explains && !outer && !status &&
      task.line.mark === undefined
    ) {
      warn("guessed", `stands under ${quote(task.heading.line.content)}, so it may be no task`);
    }
    const ownNumber = line.number ?? (label?.word === "" ? label.number : undefined);
    const item = {
      id,
      name,
      title,
      state,
      priority: line.priority ?? usualPriority(valueOf(fields, "priority") ?? "") ??
        (line.isOptional ? "🟢" : outer?.item.priority) ??
        task.heading?.priority,
      assignee,
      due: line.due ?? (valueOf(fields, "due") || undefined),
      defer: line.defer,
      created: line.created,
      finished: line.finished ?? (state === "done" ? FINISH_DAY.exec(title)?.[1] : undefined),
      tags: [
        ...tagsOf(task, tool),
        ...line.tags,
        ...valueOf(cells ?? [], "tags")?.match(/[^,\s][^,]*/g) ?? [],
        ...line.isOptional ? ["optional"] : [],
      ],
      dependsOn: [],
      parent: outer?.item.id ?? byNumber.get(ownNumber?.replace(/\.?[^.]*$/, "") ?? ""),
      text: bodyOf(task, { isDone: state === "done" }),
      facts: [
        ...otherCells(cells ?? []),
        ...sectionFact(task, tool),
        ["Also assigned", others.join(", ")] as const,
      ]
        .filter(([, value]) => value !== ""),
    };
    if (ownNumber) byNumber.set(ownNumber, id);
    read.set(task, { task, line, label, fields, item });
  }
  const all = [...read.values()];
  closeFinishedHeadings(all);
  const title = [...headings.values()].find(({ path }) => path.length === 0)?.line.content ?? "";
  if (TICKED.test(title) && all.some(({ item }) => !isClosed(item.state))) {
    warnInto(notes)(
      "guessed",
      `the title ${quote(title)} says that all is done; the tasks that do not say so stay open`,
    );
  }
  if (tool === "checklist") return all;
  const numbers = [...byNumber.keys()];
  for (const { item } of all) {
    item.dependsOn = namedDependencies(`${item.title}\n${item.text}`, { tool, numbers })
      .filter((other) => other !== item.id && other !== item.parent);
  }
  return all;
}

/** The cells that the item's own fields do not hold in full. */
function otherCells(cells: readonly Fact[]): Fact[] {
  const title = titleCell(cells);
  return cells.filter((cell) => cell !== title).flatMap(([label, value]): Fact[] => {
    const meaning = meaningOf(label);
    if (!meaning) return [[label.replaceAll("*", "") || "Cell", value]];
    const isHeld = ["assignee", "due", "tags"].includes(meaning) || lettersOf(value) === "" ||
      usualState(value) || usualPriority(value) || (meaning === "id" && /^\p{L}\S*$/u.test(value));
    return isHeld ? [] : [[`Original ${label.replaceAll("*", "")}`, value]];
  });
}

/** What a `Status` says. An open checkbox outweighs a "done" beside it. */
function statedState(
  fields: readonly Fact[],
  { task, warn }: { task: ListTask; warn: Warn },
): ItemState | undefined {
  const status = valueOf(fields, "state");
  if (!status) return undefined;
  const state = stateIn(status);
  if (!state) warn("guessed", `has the unknown status ${quote(status)}`);
  return state === "done" && task.line.mark === "" ? undefined : state;
}

/** A heading has no box to tick, so it is done when all its steps are. */
function closeFinishedHeadings(tasks: readonly ReadTask[]): void {
  const families = groupBy(tasks, ({ item }) => item.parent);
  for (const { task: { line }, item } of tasks.toReversed()) {
    const isOver = families.get(item.id)?.every((part) => isClosed(part.item.state));
    if (line.kind === "heading" && line.mark === undefined && item.state === "todo" && isOver) {
      item.state = "done";
    }
  }
}

function stateOf(
  { line: { mark }, heading, title }: ListTask,
  { tool, outer, warn }: { tool: ListTool; outer?: ReadTask; warn: Warn },
): ItemState {
  // A spec's headings name parts of the product, such as "Review" or "Released".
  const given = tool === "checklist" ? heading?.state : undefined;
  if (mark === undefined) {
    if (STRUCK_OFF.test(title) && usualState(title.replace(STRUCK_OFF, "")) === "dropped") {
      return "dropped";
    }
    if (LATE_TICK.test(title)) warn("guessed", "ends in a checkbox, which is not read there");
    const isDone = TICKED.test(title) || TICKED_NAME.test(title) || heading?.seemsDone ||
      outer?.item.state === "done";
    const hint = !isDone && given !== "done" && hintOfDone(title);
    if (hint) warn("guessed", `has ${hint} in its title, but is not read as done`);
    const signed = /^[🚧🔄]|[([]in progress[)\]]\W*$/iu.test(title) ? "doing" : undefined;
    return isDone && given !== "dropped" ? "done" : signed ?? given ?? "todo";
  }
  if (/[x✓✔✅☑]/iu.test(mark)) return given === "dropped" ? given : "done";
  if (given === "dropped") return given;
  if (given === "done" && mark === "") {
    warn("guessed", "stands among what is done, but is not ticked; it stays open");
    return "todo";
  }
  if (STRUCK.test(title)) {
    warn("converted", "is struck out, so it counts as dropped");
    return "dropped";
  }
  if (mark === "") return given ?? "todo";
  if (mark === "/" || (tool === "kiro" && mark === "-")) return "doing";
  if (tool === "kiro" && mark === "~") return "todo";
  const state = "-~".includes(mark) ? "doing" : "blocked";
  warn("guessed", `has the mark [${mark}], which people use in several ways; it stays open`);
  return state;
}

/** "Header (fixed)" may be finished, or say how the header is placed. */
function hintOfDone(title: string): string | undefined {
  return LOUD_DONE.exec(title)?.[0] ??
    [...title.matchAll(IN_BRACKETS)].find(([, words]) => usualState(words!) === "done")?.[0];
}

/** A spec's tasks get the tag of their phase or group, and none for the headings within it. */
function tagsOf({ heading }: ListTask, tool: ListTool): string[] {
  return heading?.tags.slice(0, tool === "checklist" ? undefined : 1) ?? [];
}

/** The headings in full, unless the item's fields say all that they do. */
function sectionFact(task: ListTask, tool: ListTool): Fact[] {
  const path = task.heading?.path ?? [];
  const tags = tagsOf(task, tool);
  const said = new Set(tags.map(lettersOf));
  const isSaid = (text: string) =>
    said.has(lettersOf(text)) ||
    (tool === "checklist" &&
      (usualPriority(text) || (usualState(text) ?? "blocked") !== "blocked"));
  return path.every(isSaid) ? [] : [["Section", path.join(" › ")]];
}
