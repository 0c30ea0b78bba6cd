/** Makes an item of each task of a list. */
import { quote } from "../../base/error.ts";
import { type Note, type Warn, warnAbout } from "../model/notes.ts";
import type { Fact, ItemState, ListTool } from "../model/source.ts";
import { madeUpId } from "../model/title_print.ts";
import { lettersOf, usualPriority, usualState } from "../model/words.ts";
import type { ReadTask } from "./list_order.ts";
import { bodyOf, type ListTask } from "./outline.ts";
import { namedDependencies, readTaskLine } from "./task_line.ts";

/** A reason may follow. Other words are a new wording, as in `~~Buy~~ Dig clay`. */
const STRUCK = /^~~(?:(?!~~).)+~~\s*(?:$|[(:,–—-])/;
const FINISH_DAY =
  /\((?:(?:done|completed|finished|fixed|shipped):? (?:on )?)?(\d{4}-\d\d-\d\d)\)\W*$/i;
/** How a list without checkboxes says that something is done. */
const TICKED =
  /^(?:[✅✓✔☑]|~~.+~~|\W{0,3}DONE\b)|(?:[✅✓✔☑]\uFE0F?|[([](?:done|DONE)[)\]]|\WDONE)$/u;

export function readTasks(
  tasks: readonly ListTask[],
  { tool, notes }: { tool: ListTool; notes: Note[] },
): ReadTask[] {
  const read = new Map<ListTask, ReadTask>();
  const uses = new Map<string, number>();
  const byNumber = new Map<string, string>();
  for (const task of tasks) {
    const line = readTaskLine(task.title, tool);
    const { number, title, assignees: [assignee, ...others] } = line;
    const outer = task.parent && read.get(task.parent);
    const place = [...task.heading?.tags ?? [], outer?.item.id].join("\n");
    const wanted = number ?? madeUpId(title, place);
    const count = uses.set(wanted, (uses.get(wanted) ?? 0) + 1).get(wanted)!;
    const id = count > 1 ? `${wanted}~${count}` : wanted;
    const name = number ? id : quote(title);
    const warn = warnAbout(notes, { id, name });
    const marked = stateOf(task, { tool, outer, warn });
    const state = marked === "todo" ? line.remarked ?? marked : marked;
    if (state !== marked) warn("converted", `counts as ${state}, going by the remark in its title`);
    const item = {
      id,
      name,
      title,
      state,
      priority: line.priority ?? (line.isOptional ? "🟢" : outer?.item.priority) ??
        task.heading?.priority,
      assignee,
      due: line.due,
      defer: line.defer,
      created: line.created,
      finished: line.finished ?? (state === "done" ? FINISH_DAY.exec(title)?.[1] : undefined),
      tags: [...tagsOf(task, tool), ...line.tags, ...line.isOptional ? ["optional"] : []],
      dependsOn: [],
      parent: outer?.item.id ?? byNumber.get(number?.replace(/\.?[^.]*$/, "") ?? ""),
      text: bodyOf(task, { isDone: state === "done" }),
      facts: [...sectionFact(task, tool), ["Also assigned", others.join(", ")] as const]
        .filter(([, value]) => value !== ""),
    };
    if (number) byNumber.set(number, id);
    read.set(task, { task, line, item });
  }
  const all = [...read.values()];
  if (tool === "checklist") return all;
  const numbers = [...byNumber.keys()];
  for (const { item } of all) {
    item.dependsOn = namedDependencies(`${item.title}\n${item.text}`, { tool, numbers })
      .filter((other) => other !== item.id && other !== item.parent);
  }
  return all;
}

function stateOf(
  { line: { mark }, heading, title }: ListTask,
  { tool, outer, warn }: { tool: ListTool; outer?: ReadTask; warn: Warn },
): ItemState {
  // A spec's headings name parts of the product, such as "Review" or "Released".
  const given = tool === "checklist" ? heading?.state : undefined;
  if (mark === undefined) {
    const isDone = TICKED.test(title) || heading?.seemsDone || outer?.item.state === "done";
    return isDone && given !== "dropped" ? "done" : given ?? "todo";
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
