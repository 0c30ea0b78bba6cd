/** Reads the folder that Backlog.md keeps, or one of its task files. */
import { parse } from "yaml";
import { quote } from "../../base/error.ts";
import { host, nativePath } from "../../host/mod.ts";
import { join } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import {
  brokenSource,
  type ItemState,
  paragraphs,
  type SourceFile,
  type SourceItem,
  type SourceProject,
  type SourceView,
} from "../source.ts";
import { backlogBody } from "./backlog_md_body.ts";
import { Entry, factLines, type States, statusWord } from "./entry.ts";

const CONFIG_BESIDE = "backlog.config.yml";
const FRONT_MATTER = /^\s*---[ \t]*\n(.*?\n)---[ \t]*(?:\n|$)/s;
/** The folders of tasks, and the state that lying there implies. A link leads to the first. */
const FOLDERS: Record<string, ItemState | undefined> = {
  "tasks": undefined,
  "completed": "done",
  "drafts": "blocked",
  "archive/tasks": "dropped",
  "archive/drafts": "dropped",
};
const STATES: States = {
  "to-do": "todo",
  todo: "todo",
  "in-progress": "doing",
  doing: "doing",
  review: "review",
  "in-review": "review",
  blocked: "blocked",
  "on-hold": ["blocked"],
  draft: ["blocked"],
  done: "done",
  cancelled: ["dropped"],
  "won't-do": ["dropped"],
};

interface Page {
  head: Entry;
  body: string;
}

interface Task extends SourceItem {
  milestone?: string;
  ordinal: number;
}

/** Backlog.md's folder at or directly below `folder`. */
export function findBacklogFolder(folder: string): string | undefined {
  const named = readConfig(join(folder, CONFIG_BESIDE))?.text("backlog_directory");
  const holdsTasks = (path: string) =>
    Object.keys(FOLDERS).some((name) =>
      pagesIn(join(path, name)).some((file) => /^[\w-]+-\d[\d.]* - |^task-\d/i.test(file))
    );
  return [...named ? [named] : [], "backlog", ".backlog"].map((name) => join(folder, name))
    .find((path) => host.stat(join(path, "config.yml")) || holdsTasks(path)) ??
    (holdsTasks(folder) ? folder : undefined);
}

export function isBacklogTask(text: string): boolean {
  return /^\s*---\s*$/m.test(text.slice(0, 20)) && /^id\s*:/m.test(text);
}

export function readBacklogTask(file: SourceFile): SourceProject {
  const page = readPage(file);
  if (!page) throw brokenSource(file.name, "it has no front matter, as Backlog.md writes");
  const warnings: string[] = [];
  return projectOf([readTask(page, STATES, warnings)], [], warnings);
}

export function readBacklogFolder(folder: string): SourceProject {
  const config = readConfig(join(folder, "config.yml")) ??
    readConfig(join(folder, "..", CONFIG_BESIDE));
  const states = statesOf(config?.texts("statuses") ?? []);
  const warnings: string[] = [];
  const pages = (name: string) =>
    pagesIn(join(folder, name)).flatMap((file) => {
      const path = join(folder, name, file);
      const page = readPage({ name: nativePath(path), text: readText(path) ?? "" });
      if (!page) warnings.push(`left out, as it has no front matter: ${name}/${file}`);
      return page ?? [];
    });
  const tasks = Object.entries(FOLDERS).flatMap(([name, state]) =>
    pages(name).map((page) => readTask(page, states, warnings))
      .map((task) => ({ ...task, state: state ?? task.state }))
      .sort((a, b) => a.ordinal - b.ordinal || numberOf(a.id) - numberOf(b.id))
  );
  for (const name of ["docs", "decisions"]) {
    if (host.readFolder(join(folder, name)).length === 0) continue;
    warnings.push(`left where it is, as it holds no tasks: ${nativePath(join(folder, name))}`);
  }
  const milestones = ["milestones", "archive/milestones"].flatMap(pages);
  return { ...projectOf(tasks, milestones, warnings), name: config?.text("project_name") };
}

function projectOf(tasks: Task[], milestones: Page[], warnings: string[]): SourceProject {
  // A link may spell `TASK-002` as `task-2`, or as `2`.
  const ids = new Map(
    tasks.toReversed().flatMap(({ id }) => [
      [canonical(id), id],
      ...(/^draft/i.test(id) ? [] : [[canonical(id).replace(/^.*-/, ""), id] as const]),
    ]),
  );
  const resolve = (id: string) => ids.get(canonical(id)) ?? id;
  for (const task of tasks) {
    task.dependsOn = task.dependsOn.map(resolve);
    task.parent &&= resolve(task.parent);
  }
  const views = milestoneViews(tasks, milestones);
  for (const { name } of views) warnings.push(`the milestone ${quote(name)} becomes a view`);
  return { tool: "backlog-md", items: tasks, tags: [], views, warnings };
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

function readTask({ head, body }: Page, states: States, warnings: string[]): Task {
  const id = head.id();
  const warn = (message: string) => void warnings.push(`${id} ${message}`);
  const [assignee, ...others] = head.texts("assignee");
  head.keep("Also assigned", others.join(", "));
  if (others.length > 0) warn(`is assigned to ${assignee}; its other assignees are kept as text`);
  return {
    id,
    title: head.text("title") ?? "",
    state: head.state(states, warn),
    priority: head.priority(warn),
    assignee,
    due: head.text("due_date"),
    created: head.text("created_date"),
    tags: head.texts("labels"),
    dependsOn: head.texts("dependencies"),
    parent: head.text("parent_task_id"),
    milestone: head.text("milestone"),
    ordinal: Number(head.text("ordinal") ?? Infinity),
    text: backlogBody(body),
    facts: head.facts(),
  };
}

/** On a board with columns of its own, the first is todo and the last done, unless one is Done. */
function statesOf(columns: readonly string[]): States {
  const [first, ...later] = columns.map(statusWord);
  const last = later.includes("done") ? undefined : later.at(-1);
  return { ...first && { [first]: ["todo"] }, ...last && { [last]: ["done"] }, ...STATES };
}

function readPage({ name, text }: SourceFile): Page | undefined {
  const clean = text.replace(/\r\n?/g, "\n");
  const found = FRONT_MATTER.exec(clean);
  if (found) return { head: readYaml(name, found[1]!), body: clean.slice(found[0].length) };
  if (/^\s*---/.test(clean)) throw brokenSource(name, "its front matter never ends");
  return undefined;
}

function readConfig(path: string): Entry | undefined {
  const text = readText(path);
  return text === undefined ? undefined : readYaml(nativePath(path), text);
}

function readYaml(name: string, text: string): Entry {
  // Backlog.md lets a name start with a bare @, which YAML reserves.
  const quoted = text.replace(
    /^(?:assignee|reporter):.*(?:\n *- .*)*/gm,
    (people) => people.replace(/(?<=[:[,-] *)@[^,\]\n"']*(?=[,\]]|$)/gm, '"$&"'),
  );
  let record;
  try {
    // Every value stays text, so that 2.10 is not 2.1.
    record = parse(quoted, { schema: "failsafe", customTags: ["null"], logLevel: "error" });
  } catch (error) {
    const cause = (error as Error).message.replace(/ at line \d+, column \d+:\s+(.*)[^]*/, ": $1");
    throw brokenSource(name, `its YAML is broken (${cause})`);
  }
  return new Entry(name, record ?? {});
}

function pagesIn(folder: string): string[] {
  return host.readFolder(folder).map(({ name }) => name)
    .filter((name) => /^(?!\.|readme\.md$).*\.md$/i.test(name)).sort();
}

function canonical(id: string): string {
  return id.trim().toLowerCase().replace(/(?<![\da-z])0+(?=\d)/g, "");
}

function numberOf(id: string): number {
  return Number(/\d+/.exec(id)?.[0]);
}
