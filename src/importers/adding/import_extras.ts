/** Adds what a project has besides tasks: its description, tags and views. The plan's own stay. */
import { quote } from "../../base/error.ts";
import { endOfText } from "../../markdown/lines.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import { PROGRESS } from "../../plan/format/paths.ts";
import { findNamed } from "../../plan/lists/names.ts";
import type { TagDefinition } from "../../plan/lists/tags.ts";
import { showingOnly, type View } from "../../plan/lists/views.ts";
import type { Warn } from "../model/notes.ts";
import { linesOf, singleLine, type SourceProject, type SourceView } from "../model/source.ts";
import type { ProjectImport } from "./import_project.ts";
import { tagName } from "./item_text.ts";

/** Quotes what the source says of the whole project at the top of `PROGRESS.md`, the first time. */
export function keepAbout(
  revision: Revision,
  project: SourceProject,
  { isNew, warn }: { isNew: boolean; warn: Warn },
): void {
  if (!lacksAbout(revision, project)) return;
  if (isNew) return quoteAbout(revision, project);
  const { name = "the source" } = project;
  warn("leftOut", `PROGRESS.md lacks some of what ${name} now says besides its tasks`);
}

export function lacksAbout(revision: Revision, { about = "" }: SourceProject): boolean {
  const flat = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, "");
  return !flat(revision.plan.file(PROGRESS).text).includes(flat(about));
}

function quoteAbout(revision: Revision, { tool, name, about = "" }: SourceProject): void {
  const opening = `Imported from ${tool}${name ? `: ${singleLine(name)}` : ""}`;
  const quoted = [opening, "", ...linesOf(about)].map((line) => `> ${line}`.trimEnd());
  const file = revision.file(PROGRESS, "describe the imported project");
  const first = file.lines.findIndex(({ kind }) => ["h2", "h3", "rule"].includes(kind));
  file.insertParagraph(endOfText(file.lines, 0, first < 0 ? file.lines.length : first), quoted);
}

export function withTags(
  existing: readonly TagDefinition[],
  project: SourceProject,
  warn: Warn,
): TagDefinition[] {
  const tags = [...existing];
  for (const tag of project.tags ?? []) {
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
  for (const source of project.views ?? []) {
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
