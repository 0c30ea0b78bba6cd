/** Reads Task Master's `tasks.json`, tagged or from before it had tags. */
import * as z from "zod/mini";
import { isObject } from "../../base/json.ts";
import { type Note, warnAbout } from "../model/notes.ts";
import { freeParts } from "../model/parts.ts";
import {
  brokenSource,
  type Comment,
  criteriaSection,
  isClosed,
  itemsById,
  paragraphs,
  section,
  type SourceItem,
  type SourceProject,
} from "../model/source.ts";
import { Entry, factLines, type States } from "./entry.ts";

const DEFAULT_LIST = "master";
/** What `update-subtask` adds to the details. */
const ADDED_INFO = /<info added on ([^<>]+)>([^]*?)<\/info added on \1>/g;
const SUBTASKS = z.union([
  z.array(z.unknown()),
  z.pipe(z.string(), z.transform((title) => [title])),
]);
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
  const notes: Note[] = [];
  const abouts: string[] = [];
  const items = lists.flatMap(([tag, record]) => {
    const list = new Entry(tag === DEFAULT_LIST ? name : `${name}, ${tag}`, record);
    const tasks = list.entries("tasks");
    const metadata = list.entry("metadata");
    metadata.skip("created", "updated", "lastModified", "version", "taskCount", "completedCount");
    metadata.skip("tags");
    const facts = [...metadata.facts(), ...list.facts()];
    if (facts.length > 0) abouts.push(`List ${tag}:\n${factLines(facts)}`);
    return tasks.flatMap((task) => readFamily(task, tag, notes));
  });
  holdBack(items);
  // Once a task is in progress, its subtasks are offered whatever it depends on.
  freeParts(items, { holdsParts: ({ state }) => state !== "doing", notes });
  if (isObject(json) && !Array.isArray(json.tasks)) {
    const rest = new Entry(name, json);
    rest.skip(...lists.map(([tag]) => tag));
    abouts.push(factLines(rest.facts()));
  }
  return { tool: "task-master", about: paragraphs(abouts), items, notes };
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
function readFamily(task: Entry, tag: string, notes: Note[]): SourceItem[] {
  const prefix = tag === DEFAULT_LIST ? "" : `${tag}/`;
  const subtasks = subtasksOf(task);
  const parent = readTask(task, prefix + task.id(), notes);
  parent.dependsOn = parent.dependsOn.map((id) => prefix + id);

  const idOf = (number: string) =>
    number.includes(".") ? prefix + number : `${parent.id}.${number}`;
  const siblings = new Set(subtasks.map(({ number }) => idOf(number)));
  const children = subtasks.map(({ entry, number }): SourceItem => {
    entry.skip("parentId", "parentTaskId");
    const child = readTask(entry, idOf(number), notes);
    const dependsOn = child.dependsOn.map((id) => {
      if (id.includes(".") || (siblings.has(idOf(id)) && id !== number)) return idOf(id);
      warnAbout(notes, child)(
        "converted",
        `depends on ${id}, which is no sibling; read as task ${id}`,
      );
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

/** Early versions wrote a subtask as its title alone, and some have no number but their place. */
function subtasksOf(task: Entry): { entry: Entry; number: string }[] {
  return task.list("subtasks", SUBTASKS).flatMap((value, index) => {
    if (value === null || value === "") return [];
    const record = typeof value === "string" ? { title: value } : value;
    const entry = new Entry(`${task.name}, subtasks[${index}]`, record);
    return { entry, number: entry.text("id")?.trim() ?? String(index + 1) };
  });
}

/** Task Master offers no subtask of a closed task, and takes only done for an end to waiting. */
function holdBack(items: readonly SourceItem[]): void {
  const byId = itemsById(items);
  for (const item of items) {
    const { parent = "", dependsOn } = item;
    const above = byId.get(parent)?.state;
    const cancelled = dependsOn.find((id) => byId.get(id)?.state === "dropped");
    if (above === "done" || above === "dropped" || above === "review") {
      item.heldBecause = `its parent ${parent} is ${above === "review" ? "in review" : above}`;
    } else if (cancelled) item.heldBecause = `it depends on ${cancelled}, which was dropped`;
  }
}

function readTask(task: Entry, id: string, notes: Note[]): SourceItem {
  const warn = warnAbout(notes, { id });
  const state = task.state(STATES, warn, "blocked");
  const comments: Comment[] = [];
  const details = task.text("details")?.replace(ADDED_INFO, (_, time, text) => {
    comments.push({ time, text });
    return "";
  });
  const updated = task.text("updatedAt");
  task.keep("Updated", updated);
  return {
    id,
    title: task.text("title") ?? "",
    state,
    priority: task.priority(warn),
    assignee: task.text("assignee"),
    created: task.text("createdAt"),
    finished: task.text("completedAt") ?? (isClosed(state) ? updated : undefined),
    tags: task.texts("tags"),
    dependsOn: task.texts("dependencies").flatMap((ids) => ids.split(/\s*,\s*/)),
    text: paragraphs([
      task.text("description"),
      section("Details", details?.trim()),
      section("Test strategy", task.text("testStrategy")),
      criteriaSection(task.texts("acceptanceCriteria"), state),
    ]),
    comments,
    facts: task.facts(),
  };
}
