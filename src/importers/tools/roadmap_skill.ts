/** Reads a project file or a backup of roadmap-skill. */
import { quote } from "../../base/error.ts";
import { isObject } from "../../base/json.ts";
import { type Note, warnAbout } from "../model/notes.ts";
import {
  brokenSource,
  itemsById,
  paragraphs,
  type SourceItem,
  type SourceProject,
  type SourceTag,
  type SourceView,
} from "../model/source.ts";
import { Entry, factLines, type States } from "./entry.ts";

const STATES: States = { todo: "todo", "in-progress": "doing", review: "review", done: "done" };

export function isRoadmapSkill(json: unknown): boolean {
  return isObject(json) &&
    (Array.isArray(json.projects) || (isObject(json.project) && "id" in json.project));
}

export function readRoadmapSkill(name: string, json: unknown): SourceProject[] {
  if (!isObject(json) || !(json.project || json.projects)) {
    throw brokenSource(name, 'it has neither "project" nor "projects", as roadmap-skill writes');
  }
  const file = new Entry(name, json);
  return (json.projects ? file.entries("projects") : [file]).map(readProject);
}

function readProject(file: Entry): SourceProject {
  const head = new Entry(`${file.name}, project`, file.take("project"));
  const notes: Note[] = [];
  const tags = new Map(
    file.entries("tags").map((tag): [string, SourceTag] => {
      const id = tag.id();
      const name = tag.text("name") ?? id;
      return [id, { name, color: tag.text("color"), description: tag.text("description") }];
    }),
  );
  const items = file.entries("tasks").map((task) => readTask(task, tags, notes));
  const byId = itemsById(items);
  const views = file.entries("dependencyViews").map((view) => readView(view, byId, notes));
  const milestones = file.entries("milestones").map(describeMilestone);
  file.skip("version");
  head.skip("createdAt", "updatedAt");
  return {
    tool: "roadmap-skill",
    id: head.text("id"),
    name: head.text("name"),
    about: paragraphs([
      head.text("description"),
      factLines([...head.facts(), ...file.facts()]),
      ...milestones,
    ]),
    items,
    tags: [...tags.values()],
    views,
    notes,
  };
}

function readTask(task: Entry, tags: Map<string, SourceTag>, notes: Note[]): SourceItem {
  const id = task.id();
  const warn = warnAbout(notes, { id });
  task.skip("projectId");
  return {
    id,
    title: task.text("title") ?? "",
    state: task.state(STATES, warn),
    priority: task.priority(warn),
    assignee: task.text("assignee"),
    due: task.text("dueDate"),
    created: task.text("createdAt"),
    finished: task.text("completedAt"),
    tags: task.texts("tags").flatMap((tagId) => {
      const tag = tags.get(tagId);
      if (tag) return tag.name;
      task.keep("Unknown tag", tagId);
      warn(
        "keptAsText",
        `has the tag ${quote(tagId)}, which its project does not define; kept as text`,
      );
      return [];
    }),
    dependsOn: [],
    text: task.text("description") ?? "",
    facts: task.facts(),
  };
}

/** Links exist only inside a view there; here they become the items' own. */
function readView(view: Entry, items: Map<string, SourceItem>, notes: Note[]): SourceView {
  const name = view.text("name") ?? view.id();
  const links = view.entries("edges")
    .map((edge) => ({ from: edge.text("fromTaskId") ?? "", to: edge.text("toTaskId") ?? "" }));
  for (const { from, to } of links) {
    const waiting = items.get(to);
    const message = `view ${quote(name)} links ${from} to ${to}, which is no task; left out`;
    if (waiting) waiting.dependsOn.push(from);
    else notes.push({ kind: "lostLink", message });
  }
  return {
    name,
    description: view.text("description"),
    dimension: view.text("dimension"),
    links,
    nodes: view.entries("nodes").map((node) => ({
      id: node.text("taskId") ?? "",
      x: coordinate(node.text("x")),
      y: coordinate(node.text("y")),
      collapsed: node.take("collapsed") === true || undefined,
      note: node.text("note"),
    })),
  };
}

function coordinate(text: string | undefined): number | undefined {
  return Number.isFinite(Number(text)) ? Number(text) : undefined;
}

function describeMilestone(milestone: Entry): string {
  milestone.skip("id", "projectId", "createdAt", "updatedAt");
  return paragraphs([
    `Milestone: ${milestone.text("title") ?? ""}`,
    milestone.text("description"),
    factLines(milestone.facts()),
  ]);
}
