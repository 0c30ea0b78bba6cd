/** Recognises what an earlier run has imported, by the field "Imported from". */
import { quote } from "../../base/error.ts";
import type { Item } from "../../plan/item/item.ts";
import type { Plan } from "../../plan/plan.ts";
import { singleLine, type SourceItem, type SourceProject } from "../source.ts";
import { titleOf } from "./item_text.ts";

/** `backlog-md TASK-2 (Seed Library)`: the tool, its ID and the project. */
const ORIGIN = /^(\S+) (\S+)(?: \((.*)\))?$/;

/** One project's items in the plan, by their ID in the source. */
type Imported = Map<string, Item[]>;

export interface Recognition {
  /** Whether nothing of this project is in the plan yet. */
  isNew: boolean;
  /** The items of the source that are in the plan already. */
  known: Map<SourceItem, Item>;
  /** The field's value for an item of this project. */
  originOf(item: SourceItem): string;
  warning?: string;
}

/**
 * Most tools number each project's tasks from 1, and a project can be renamed or moved. So unless
 * it has an ID, or the caller gives its `name`, a project is known by its titles.
 */
export function recognise(plan: Plan, project: SourceProject, name?: string): Recognition {
  const earlier = importsFrom(plan, project.tool);
  const certain = name ?? project.id;
  const own = singleLine(certain ?? project.name ?? "");
  const label = certain === undefined ? labelByTitles(project, earlier, own) : own;
  const imported = earlier.get(label);
  return {
    isNew: !imported,
    known: imported ? pair(project.items, imported) : new Map(),
    originOf: ({ id }) => `${project.tool} ${oneWord(id)}${label && ` (${label})`}`,
    warning: imported || label === own ? undefined : "an earlier import had the same IDs for " +
      `other titles, so this counts as another project; if it is not, give --name ${quote(own)}`,
  };
}

function importsFrom(plan: Plan, tool: string): Map<string, Imported> {
  const projects = new Map<string, Imported>();
  for (const { backlog } of [{ backlog: plan.backlog }, ...plan.itemArchives]) {
    for (const item of backlog.items) {
      const [, from, id = "", label = ""] = ORIGIN.exec(item.value("source") ?? "") ?? [];
      if (from !== tool) continue;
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
  const likeness = (label: string) => {
    const pairs = [...pair(project.items, earlier.get(label) ?? new Map())];
    if (pairs.length === 0) return label === own ? 0.5 : 0;
    const alike = pairs.filter(([source, item]) =>
      item.title === titleOf(source) || (label === own && hasSameBirth(source, item))
    );
    return alike.length / pairs.length;
  };
  const [best] = [...new Set([own, ...earlier.keys()])]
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

/** An ID can repeat within a source: there equal titles pair first, and then the rest in order. */
function pair(sources: readonly SourceItem[], imported: Imported): Map<SourceItem, Item> {
  const pairs = new Map<SourceItem, Item>();
  const taken = new Set<Item>();
  for (const needsTitle of [true, false]) {
    for (const source of sources.filter((source) => !pairs.has(source))) {
      const item = imported.get(oneWord(source.id))
        ?.find((item) => !taken.has(item) && (!needsTitle || item.title === titleOf(source)));
      if (!item) continue;
      pairs.set(source, item);
      taken.add(item);
    }
  }
  return pairs;
}

function oneWord(id: string): string {
  return id.toWellFormed().replace(/[\s%]/g, encodeURIComponent);
}
