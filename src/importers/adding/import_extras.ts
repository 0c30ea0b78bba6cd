/** Adds a project's tags and views to those that the plan has, and changes none of those. */
import { quote } from "../../base/error.ts";
import { findNamed } from "../../plan/lists/names.ts";
import type { TagDefinition } from "../../plan/lists/tags.ts";
import { showingOnly, type View } from "../../plan/lists/views.ts";
import type { Warn } from "../model/notes.ts";
import { singleLine, type SourceProject, type SourceView } from "../model/source.ts";
import type { ProjectImport } from "./import_project.ts";
import { tagName } from "./item_text.ts";

export function withTags(
  existing: readonly TagDefinition[],
  project: SourceProject,
  warn: Warn,
): TagDefinition[] {
  const tags = [...existing];
  for (const tag of project.tags) {
    const name = tagName(tag.name);
    const color = tag.color?.match(/^#[\da-f]{6}$/i)?.[0].toLowerCase();
    const { description } = tag;
    const known = findNamed(tags, name);
    if (name !== "" && !known) {
      tags.push({ name, color, description });
      if (tag.color && !color) {
        warn("leftOut", `tag ${quote(name)} loses its colour ${quote(tag.color)}`);
      }
    } else if (known?.color !== color || known?.description !== description) {
      const given = [tag.color, description].filter(Boolean).join(", ");
      if (given) {
        warn("source", `tag ${quote(tag.name)} stays as it is here; the source has ${given}`);
      }
    }
  }
  return tags;
}

export function withViews(
  existing: readonly View[],
  project: SourceProject,
  { imported, isNew, warn }: { imported: ProjectImport; isNew: boolean; warn: Warn },
): View[] {
  const views = [...existing];
  for (const source of project.views) {
    const wanted = singleLine(source.name);
    if (!isNew && findNamed(existing, wanted)) continue;
    let name = wanted;
    for (let number = 2; findNamed(views, name); number++) name = `${wanted} ${number}`;
    if (name !== wanted) {
      warn("converted", `view ${quote(wanted)} exists already, so this one is ${quote(name)}`);
    }
    views.push(viewOf({ ...source, name }, imported, warn));
  }
  return views;
}

function viewOf({ links, ...source }: SourceView, imported: ProjectImport, warn: Warn): View {
  const { ids } = imported;
  const nodes = source.nodes.flatMap((node) => {
    const id = ids.get(node.id);
    if (id) return { ...node, id };
    const note = node.note ? ` with its note: ${singleLine(node.note)}` : "";
    warn(
      "leftOut",
      `view ${quote(source.name)} holds ${node.id}, which is no task; left out${note}`,
    );
    return [];
  });
  const view = { ...source, nodes: [...new Map(nodes.map((node) => [node.id, node])).values()] };
  if (!links) return view;
  const wanted = links.map(({ from, to }) => ({ from: ids.get(from)!, to: ids.get(to)! }))
    .filter(({ from, to }) => from && to && from !== to);
  return showingOnly(view, { wanted, planned: imported.links });
}
