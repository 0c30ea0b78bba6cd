/** Reads the folder that Backlog.md keeps, or one of its task files. */
import { join } from "pathe";
import { host, nativePath } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { milestoneNote, type Note, type Warn, warnAbout, warnInto } from "../model/notes.ts";
import { freeParts } from "../model/parts.ts";
import {
  brokenSource,
  isClosed,
  itemsById,
  type ItemState,
  paragraphs,
  type SourceFile,
  type SourceItem,
  type SourceProject,
  type SourceView,
} from "../model/source.ts";
import { usualState } from "../model/words.ts";
import { backlogBody, takeComments } from "./backlog_md_body.ts";
import {
  CONFIG_BESIDE,
  FOLDERS,
  type Page,
  pagesIn,
  readConfig,
  readPage,
} from "./backlog_md_files.ts";
import { factLines, type States, statusWord } from "./entry.ts";

const STATES: States = {
  "to-do": "todo",
  todo: "todo",
  "in-progress": "doing",
  doing: "doing",
  review: "review",
  "in-review": "review",
  blocked: "blocked",
  draft: ["blocked"],
  done: "done",
};

interface Task extends SourceItem {
  milestone?: string;
  ordinal: number;
  /** Set in `completed/` and in the board's last column, whatever that is called. */
  endsWaiting: boolean;
}

export function isBacklogTask(text: string): boolean {
  return /^\s*---\s*$/m.test(text.slice(0, 20)) && /^id\s*:/m.test(text) &&
    !/^(?:todos|tasks|steps):\s*\n\s*- /m.test(text);
}

export function readBacklogTask(file: SourceFile): SourceProject {
  const page = readPage(file);
  if (!page) throw brokenSource(file.name, "it has no front matter, as Backlog.md writes");
  const notes: Note[] = [];
  return projectOf([readTask(page, { states: STATES, notes })], [], notes);
}

export function readBacklogFolder(folder: string): SourceProject {
  const config = readConfig(join(folder, "config.yml")) ??
    readConfig(join(folder, "..", CONFIG_BESIDE));
  const columns = config?.texts("statuses") ?? [];
  const [states, lastColumn] = [statesOf(columns), columns.at(-1)];
  const notes: Note[] = [];
  const pages = (name: string) =>
    pagesIn(join(folder, name)).flatMap((file) => {
      const path = join(folder, name, file);
      const warn: Warn = (kind, message) => warnInto(notes)(kind, `${name}/${file}: ${message}`);
      const page = readPage({ name: nativePath(path), text: readText(path) ?? "" }, warn);
      if (!page) warnInto(notes)("leftOut", `left out, as it has no front matter: ${name}/${file}`);
      return page ?? [];
    });
  const tasks = Object.entries(FOLDERS).flatMap(([name, implied]) =>
    pages(name).map((page) => readTask(page, { states, lastColumn, implied, notes }))
      .sort((a, b) => a.ordinal - b.ordinal || numberOf(a.id) - numberOf(b.id))
  );
  for (const name of ["docs", "decisions"]) {
    if (host.readFolder(join(folder, name)).length === 0) continue;
    warnInto(notes)(
      "source",
      `left where it is, as it holds no tasks: ${nativePath(join(folder, name))}`,
    );
  }
  const milestones = ["milestones", "archive/milestones"].flatMap(pages);
  return { ...projectOf(tasks, milestones, notes), name: config?.text("project_name") };
}

function projectOf(tasks: Task[], milestones: Page[], notes: Note[]): SourceProject {
  // A link may spell `TASK-002` as `task-2`, as `2`, or with a prefix that the project once had.
  const ids = new Map(
    tasks.toReversed().flatMap(({ id }) => [
      [canonical(id), id],
      ...(/^draft/i.test(id) ? [] : [[canonical(id).replace(/^.*-/, ""), id] as const]),
    ]),
  );
  const resolve = (id: string) =>
    ids.get(canonical(id)) ?? ids.get(canonical(id).replace(/^(?!draft-)[a-z][\w-]*-/, "")) ?? id;
  for (const task of tasks) {
    task.dependsOn = task.dependsOn.map(resolve);
    task.parent &&= resolve(task.parent);
  }
  holdBack(tasks);
  freeParts(tasks, { holdsParts: () => false, notes });
  const views = milestoneViews(tasks, milestones);
  notes.push(...views.map(milestoneNote));
  return { tool: "backlog-md", items: tasks, views, notes };
}

/** Backlog.md goes on waiting for a task that was given up. */
function holdBack(tasks: readonly Task[]): void {
  const byId = itemsById(tasks);
  for (const task of tasks) {
    const dropped = task.dependsOn.map((id) => byId.get(id))
      .find((other) => other?.state === "dropped" && !other.endsWaiting);
    if (dropped) task.heldBecause = `it depends on ${dropped.id}, which was dropped`;
  }
}

/** A milestone becomes a view, and a line on each of its tasks. */
function milestoneViews(tasks: readonly Task[], milestones: readonly Page[]): SourceView[] {
  const views = new Map<string, SourceView>();
  for (const { head, body } of milestones) {
    const id = head.id();
    const name = head.text("title") ?? id;
    const description = paragraphs([backlogBody(body), factLines(head.facts())]);
    const view = { name, description, nodes: [] };
    views.set(id.toLowerCase(), view).set(name.toLowerCase(), view);
  }
  for (const { id, milestone, facts } of tasks) {
    if (milestone === undefined) continue;
    const view = views.get(milestone.toLowerCase()) ?? { name: milestone, nodes: [] };
    views.set(milestone.toLowerCase(), view);
    view.nodes.push({ id });
    facts.push(["Milestone", view.name]);
  }
  return [...new Set(views.values())];
}

function readTask(
  { head, body }: Page,
  { states, lastColumn, implied, notes }: {
    states: States;
    lastColumn?: string;
    implied?: ItemState;
    notes: Note[];
  },
): Task {
  const id = head.id();
  const warn = warnAbout(notes, { id });
  const assignee = head.assignee(head.texts("assignee"), warn);
  const isLast = lastColumn !== undefined &&
    statusWord(head.peek("status") ?? "") === statusWord(lastColumn);
  const own = head.state(states, implied ? () => {} : warn);
  const state = isClosed(own) ? own : implied ?? own;
  const { comments, rest } = takeComments(body);
  const updated = head.text("updated_date");
  head.keep("Updated", updated);
  return {
    id,
    title: head.text("title") ?? "",
    state,
    priority: head.priority(warn),
    assignee,
    due: head.text("due_date"),
    created: head.text("created_date"),
    finished: isClosed(state) ? updated : undefined,
    tags: head.texts("labels"),
    dependsOn: head.texts("dependencies"),
    parent: head.text("parent_task_id"),
    milestone: head.text("milestone"),
    ordinal: Number(head.text("ordinal") ?? Infinity),
    endsWaiting: implied ? implied === "done" : isLast,
    text: backlogBody(rest),
    comments,
    facts: head.facts(),
  };
}

/**
 * On a board with columns of its own, the first is todo, and the last that drops nothing is done,
 * unless another says so. Those between the work and its end are a kind of review.
 */
function statesOf(columns: readonly string[]): States {
  const words = columns.map(statusWord).filter((word) => usualState(word) !== "dropped");
  const meanings = words.map(usualState);
  const end = meanings.includes("done")
    ? meanings.indexOf("done")
    : meanings.findLastIndex((meaning) => meaning !== "blocked");
  const start = meanings.indexOf("doing");
  const own = words.flatMap((word, index): [string, [ItemState]][] => {
    if (meanings[index]) return [];
    if (index === 0 || index === end) return [[word, [index === 0 ? "todo" : "done"]]];
    return start >= 0 && index > start && index < end ? [[word, ["review"]]] : [];
  });
  return { ...Object.fromEntries(own), ...STATES };
}

function canonical(id: string): string {
  return id.trim().toLowerCase().replace(/(?<![\da-z])0+(?=\d)/g, "");
}

function numberOf(id: string): number {
  return Number(/\d+/.exec(id)?.[0]);
}
