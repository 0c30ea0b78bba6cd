/** Reads Task Master's `tasks.json`, tagged or from before it had tags. */
import { isObject } from "../../base/json.ts";
import {
  brokenSource,
  paragraphs,
  section,
  type SourceItem,
  type SourceProject,
} from "../source.ts";
import { Entry, factLines, type States } from "./entry.ts";

const DEFAULT_LIST = "master";
const STATES: States = {
  pending: "todo",
  "in-progress": "doing",
  review: "review",
  blocked: "blocked",
  deferred: ["blocked"],
  cancelled: "dropped",
  done: "done",
  completed: "done",
};

export function isTaskMaster(json: unknown): boolean {
  return listsOf(json).length > 0;
}

export function readTaskMaster(name: string, json: unknown): SourceProject {
  const lists = listsOf(json);
  if (lists.length === 0) throw brokenSource(name, 'it has no "tasks" list, as Task Master writes');
  const warnings: string[] = [];
  const abouts: string[] = [];
  const items = lists.flatMap(([tag, record]) => {
    const list = new Entry(tag === DEFAULT_LIST ? name : `${name}, ${tag}`, record);
    const tasks = list.entries("tasks");
    const metadata = new Entry(`${list.name}, metadata`, list.take("metadata") ?? {});
    metadata.skip("created", "updated", "lastModified", "version", "taskCount", "completedCount");
    metadata.skip("tags");
    const facts = [...metadata.facts(), ...list.facts()];
    if (facts.length > 0) abouts.push(`List ${tag}:\n${factLines(facts)}`);
    return tasks.flatMap((task) => readFamily(task, tag, warnings));
  });
  if (isObject(json) && !Array.isArray(json.tasks)) {
    const rest = new Entry(name, json);
    rest.skip(...lists.map(([tag]) => tag));
    abouts.push(factLines(rest.facts()));
  }
  return { tool: "task-master", about: paragraphs(abouts), items, tags: [], views: [], warnings };
}

/** Task Master calls these lists tags. Each numbers its tasks from 1. */
function listsOf(json: unknown): [tag: string, list: unknown][] {
  if (!isObject(json)) return [];
  const tagged = Object.entries(json).filter(([, list]) => isObject(list) && "tasks" in list);
  if (!Array.isArray(json.tasks)) return tagged;
  const own = Object.entries(json).filter(([key]) => !tagged.some(([tag]) => tag === key));
  return [[DEFAULT_LIST, Object.fromEntries(own)], ...tagged];
}

/** A task and its subtasks. */
function readFamily(task: Entry, tag: string, warnings: string[]): SourceItem[] {
  const prefix = tag === DEFAULT_LIST ? "" : `${tag}/`;
  const subtasks = task.entries("subtasks").map((entry) => ({ entry, number: entry.id() }));
  const parent = readTask(task, prefix + task.id(), warnings);
  parent.dependsOn = parent.dependsOn.map((id) => prefix + id);

  const idOf = (number: string) =>
    number.includes(".") ? prefix + number : `${parent.id}.${number}`;
  const siblings = new Set(subtasks.map(({ number }) => idOf(number)));
  const children = subtasks.map(({ entry, number }): SourceItem => {
    entry.skip("parentId", "parentTaskId");
    const child = readTask(entry, idOf(number), warnings);
    const dependsOn = child.dependsOn.map((id) => {
      if (id.includes(".") || (siblings.has(idOf(id)) && id !== number)) return idOf(id);
      warnings.push(`${child.id} depends on ${id}, which is no sibling; read as task ${id}`);
      return prefix + id;
    });
    const priority = child.priority ?? parent.priority;
    return { ...child, dependsOn, priority, parent: parent.id };
  });
  const family = [parent, ...children];
  if (tag !== DEFAULT_LIST) {
    for (const { tags } of family) tags.push(tag);
  }
  return family;
}

function readTask(task: Entry, id: string, warnings: string[]): SourceItem {
  const warn = (message: string) => void warnings.push(`${id} ${message}`);
  return {
    id,
    title: task.text("title") ?? "",
    state: task.state(STATES, warn),
    priority: task.priority(warn),
    assignee: task.text("assignee"),
    created: task.text("createdAt"),
    tags: task.texts("tags"),
    dependsOn: task.texts("dependencies"),
    text: paragraphs([
      task.text("description"),
      section("Details", task.text("details")),
      section("Test strategy", task.text("testStrategy")),
    ]),
    facts: task.facts(),
  };
}
