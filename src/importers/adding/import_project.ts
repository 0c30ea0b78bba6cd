/** Plans the import of one project's items. It reads and writes nothing. */
import { endOfText } from "../../markdown/lines.ts";
import { addItem } from "../../plan/edit/add_item.ts";
import { setField } from "../../plan/edit/item_fields.ts";
import { archiveItem, removeItem } from "../../plan/edit/retire_item.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import { appendText } from "../../plan/edit/update_item.ts";
import { PROGRESS } from "../../plan/format/paths.ts";
import { PRIORITY_ICONS, type PriorityIcon } from "../../plan/format/vocabulary.ts";
import type { Link } from "../../plan/lists/views.ts";
import {
  isClosed,
  type ItemState,
  linesOf,
  singleLine,
  type SourceItem,
  type SourceProject,
} from "../source.ts";
import type { Recognition } from "./earlier_imports.ts";
import { bodyOf, fit, titleOf } from "./item_text.ts";
import { resolveLinks } from "./links.ts";

/** An item that an import adds. */
export interface ImportedItem {
  id: string;
  /** Its ID in the other tool. */
  sourceId: string;
  title: string;
  /** `done` and `dropped` ones go straight to the archive. */
  state: ItemState;
}

export interface ProjectImport {
  items: ImportedItem[];
  /** stepwell's IDs by the source's, those of earlier runs included. */
  ids: Map<string, string>;
  /** The links between its items that the plan now has. */
  links: Link[];
}

/** `nextId` gives each item its ID before any is added, so that links can name all of them. */
export function importProject(
  revision: Revision,
  project: SourceProject,
  { known, originOf, isNew, nextId }: Recognition & { nextId(priority: PriorityIcon): string },
): ProjectImport {
  const warn = ({ id }: SourceItem, message: string) =>
    void revision.warnings.push(`${id} ${message}`);
  const sources = project.items.filter((source) => !known.has(source));
  const added = new Map(sources.map((source) => [source, nextId(priorityOf(source))]));
  const ids = new Map<string, string>();
  for (const source of project.items) {
    const first = ids.get(source.id);
    if (!first) ids.set(source.id, added.get(source) ?? known.get(source)!.id);
    else if (added.has(source)) warn(source, `is the ID of several tasks; links lead to ${first}`);
  }
  const links = resolveLinks({ plan: revision.plan, added, ids, warn });

  for (const source of sources.toSorted((a, b) => turnOf(a) - turnOf(b))) {
    const id = added.get(source)!;
    const { title, tracking, note, facts } = fit(source, (message) => warn(source, message));
    const { facts: dropped, ...linking } = links.get(source)!;
    let item = addItem(revision, {
      id,
      title,
      priority: priorityOf(source),
      ...tracking,
      ...linking,
    });
    item = setField(revision, item, { key: "source", value: originOf(source) });
    appendText(revision, item, bodyOf(source.text, facts.concat(dropped)));
    if (source.state === "done") archiveItem(revision, { id, note });
    if (source.state === "dropped") removeItem(revision, { id, note });
  }
  for (const parent of waitingParents(sources, project)) {
    warn(parent, "waits for other tasks, but here its children do not; link those that must");
  }
  if (isNew) describeProject(revision, project);

  const linked = [...added].map(([source, id]) => ({ id, ...links.get(source)! }));
  return {
    items: [...added].map(([source, id]) => (
      { id, sourceId: source.id, title: titleOf(source), state: source.state }
    )),
    ids,
    links: [...known.values(), ...linked]
      .flatMap(({ id, dependsOn }) => dependsOn.map((from) => ({ from, to: id }))),
  };
}

/** Other tools hold a child back with its parent. Here it could be claimed at once. */
function waitingParents(sources: readonly SourceItem[], { items }: SourceProject): SourceItem[] {
  const open = new Map(
    items.filter(({ state }) => !isClosed(state)).map((item) => [item.id, item]),
  );
  const parents = sources.flatMap(({ id, state, parent: parentId = "", dependsOn }) => {
    const parent = state === "todo" ? open.get(parentId) : undefined;
    const isMissed = (other: string) =>
      open.has(other) && other !== id && open.get(other)!.parent !== parentId &&
      !dependsOn.includes(other);
    return parent?.dependsOn.some(isMissed) ? parent : [];
  });
  return [...new Set(parents)];
}

function priorityOf(source: SourceItem): PriorityIcon {
  return source.priority ?? "🟡";
}

/** Closed items pass through first, then the sections fill from the top: few lines must move. */
function turnOf(source: SourceItem): number {
  return isClosed(source.state) ? -1 : PRIORITY_ICONS.indexOf(priorityOf(source));
}

/** What the source says of the whole project is quoted at the top of `PROGRESS.md`. */
function describeProject(revision: Revision, { tool, name, about }: SourceProject): void {
  if (!about) return;
  const opening = `Imported from ${tool}${name ? `: ${singleLine(name)}` : ""}`;
  const quoted = [opening, "", ...linesOf(about)]
    .map((line) => `> ${line}`.trimEnd());
  const { lines } = revision.plan.file(PROGRESS);
  if (lines.map(({ text }) => text).join("\n").includes(quoted.join("\n"))) return;
  const file = revision.file(PROGRESS, "describe the imported project");
  const first = file.lines.findIndex(({ kind }) => ["h2", "h3", "rule"].includes(kind));
  file.insertParagraph(endOfText(file.lines, 0, first < 0 ? file.lines.length : first), quoted);
}
