/** Recognises what an earlier run has imported, by the field "Imported from". */
import { quote } from "../../base/error.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Note } from "../model/notes.ts";
import {
  isClosed,
  isListTool,
  singleLine,
  type SourceItem,
  type SourceProject,
} from "../model/source.ts";
import { hasSameTitle, type Imported, oneWord, pair } from "./pairing.ts";

/** `backlog-md TASK-2 (Seed Library)`: the tool, its ID and the project. */
const ORIGIN = /^(\S+) (\S+)(?: \((.*)\))?$/;

export interface Recognition {
  /** Whether nothing of this project is in the plan yet. */
  isNew: boolean;
  /** The items of the source that are in the plan already. */
  known: Map<SourceItem, Item>;
  /** stepwell's IDs by the source's, for links to tasks that this run's source leaves out. */
  earlierIds: Map<string, string>;
  /** The field's value for an item of this project. */
  originOf(item: SourceItem): string;
  /** What has changed in the source since. */
  notes: Note[];
}

/**
 * Most tools number each project's tasks from 1, and a project can be renamed or moved. So unless
 * it has an ID, or the caller gives its `name`, a project is known by its titles.
 */
export function recognise(plan: Plan, project: SourceProject, name?: string): Recognition {
  // What is converted in place leaves the file, so all that the file still has is new.
  const earlier = project.inPlace ? new Map<string, Imported>() : importsFrom(plan, project);
  const certain = name ?? project.id;
  const own = singleLine(certain ?? project.name ?? "");
  const label = certain === undefined ? labelByTitles(project, earlier, own) : own;
  const imported = earlier.get(label) ?? new Map<string, Item[]>();
  const known = pair(project, imported);
  const notes = changesSince(project, { known, imported, plan });
  if (imported.size === 0 && label !== own) {
    const message = "an earlier import had the same IDs for other titles, so this counts as " +
      `another project; if it is not, give --name ${quote(own)}`;
    notes.push({ kind: "guessed", message });
  }
  const lasting = isListTool(project.tool) ? [] : [...imported];
  return {
    isNew: imported.size === 0,
    known,
    earlierIds: new Map(lasting.map(([id, [item]]) => [id, item!.id])),
    originOf: ({ id }) => `${project.tool} ${oneWord(id)}${label && ` (${label})`}`,
    notes,
  };
}

function changesSince(
  { tool }: SourceProject,
  { known, imported, plan }: { known: Map<SourceItem, Item>; imported: Imported; plan: Plan },
): Note[] {
  const notes: Note[] = [];
  const isOpen = (item: Item) => item.open && plan.items.get(item.id) === item;
  for (const [source, item] of known) {
    const named = `${item.id} ${quote(item.title)}`;
    if (isClosed(source.state) && isOpen(item)) {
      const command = `stepwell ${source.state === "done" ? "done" : "remove"} ${item.id}`;
      notes.push({
        kind: "finishedSince",
        message: `${named} is ${source.state} in the source: \`${command}\``,
      });
    } else if (isListTool(tool) && tool !== "checklist" && !hasSameTitle(source, item)) {
      const message = `${named} is taken for ${source.id}, which reads ${quote(source.title)}`;
      notes.push({ kind: "changedSince", message });
    }
  }
  const paired = new Set(known.values());
  for (const item of isListTool(tool) ? [...imported.values()].flat() : []) {
    if (paired.has(item) || !isOpen(item)) continue;
    const message = `${item.id} ${quote(item.title)} is no longer in the list, or was reworded`;
    notes.push({ kind: "changedSince", message });
  }
  return notes;
}

function importsFrom(plan: Plan, { tool, name }: SourceProject): Map<string, Imported> {
  const projects = new Map<string, Imported>();
  for (const { backlog } of [{ backlog: plan.backlog }, ...plan.itemArchives]) {
    for (const item of backlog.items) {
      const [, from, id = "", label = ""] = ORIGIN.exec(item.value("source") ?? "") ?? [];
      // One file may have been read as a spec before.
      const isSameFile = isListTool(from) && isListTool(tool) && label === name &&
        /\.\w+$/.test(label);
      if (from !== tool && !isSameFile) continue;
      const imported: Imported = projects.get(label) ?? new Map();
      projects.set(label, imported.set(id, [...imported.get(id) ?? [], item]));
    }
  }
  return projects;
}

function labelByTitles(
  project: SourceProject,
  earlier: Map<string, Imported>,
  own: string,
): string {
  const isChecklist = project.tool === "checklist";
  if (isChecklist && earlier.has(own)) return own;
  const likeness = (label: string) => {
    const imported: Imported = earlier.get(label) ?? new Map();
    const pairs = [...pair(project, imported)];
    if (pairs.length === 0) return label === own ? 0.5 : 0;
    const alike = pairs.filter(([source, item]) =>
      hasSameTitle(source, item) || (label === own && hasSameBirth(source, item))
    );
    // A checklist's tasks pair only by their titles, so it takes most of the earlier ones.
    return alike.length / (isChecklist ? imported.size : pairs.length);
  };
  // The features of one repository share much of their wording, so their names keep them apart.
  const isFeature = isListTool(project.tool) && !isChecklist && own !== "";
  const others = [...earlier.keys()].filter((label) =>
    !isFeature || label === "" || label.startsWith(`${own} `)
  );
  const [best] = [...new Set([own, ...others])]
    .map((label) => ({ label, likeness: likeness(label) }))
    // Half the titles are enough under the same name, but not under another.
    .filter(({ label, likeness }) => label === own ? likeness >= 0.5 : likeness > 0.5)
    .sort((a, b) => b.likeness - a.likeness);
  if (best) return best.label;
  for (let number = 2;; number++) {
    const label = `${own || "project"} ${number}`;
    if (!earlier.has(label)) return label;
  }
}

function hasSameBirth({ created }: SourceItem, item: Item): boolean {
  return item.fields.some(({ label, value }) => label === "Created" && value === created);
}
