/** Plans the import of one project's items. It reads and writes nothing. */
import { addItem } from "../../plan/edit/add_item.ts";
import { setField } from "../../plan/edit/item_fields.ts";
import { addNote } from "../../plan/edit/notes.ts";
import { archiveItem, removeItem } from "../../plan/edit/retire_item.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import { appendText } from "../../plan/edit/update_item.ts";
import { PRIORITY_ICONS, type PriorityIcon } from "../../plan/format/vocabulary.ts";
import type { Link } from "../../plan/lists/views.ts";
import { type Note, type Warn, warnAbout } from "../model/notes.ts";
import { isClosed, type ItemState, type SourceItem, type SourceProject } from "../model/source.ts";
import type { Recognition } from "./earlier_imports.ts";
import { bodyOf, fit, titleOf } from "./item_text.ts";
import { type ItemLinks, resolveLinks } from "./links.ts";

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

interface Importing extends Recognition {
  /** Gives each item its ID before any is added, so that links can name all of them. */
  nextId(priority: PriorityIcon): string;
  notes: Note[];
}

export function importProject(
  revision: Revision,
  project: SourceProject,
  { known, earlierIds, originOf, nextId, notes }: Importing,
): ProjectImport {
  const sources = project.items.filter((source) => !known.has(source));
  const added = new Map(sources.map((source) => [source, nextId(priorityOf(source))]));
  const ids = new Map<string, string>();
  for (const source of project.items) {
    const first = ids.get(source.id);
    if (!first) ids.set(source.id, added.get(source) ?? known.get(source)!.id);
    else if (added.has(source)) {
      warnAbout(notes, source)("source", `is the ID of several tasks; links lead to ${first}`);
    }
  }
  for (const [sourceId, id] of earlierIds) if (!ids.has(sourceId)) ids.set(sourceId, id);
  const links = resolveLinks({ plan: revision.plan, added, ids, notes });

  const states = new Map<SourceItem, ItemState>();
  for (const source of sources.toSorted((a, b) => turnOf(a) - turnOf(b))) {
    const placing = { id: added.get(source)!, origin: originOf(source), links: links.get(source)! };
    states.set(source, addOne(revision, source, { ...placing, warn: warnAbout(notes, source) }));
  }

  const linked = [...added].map(([source, id]) => ({ id, ...links.get(source)! }));
  return {
    items: [...added].map(([source, id]) => (
      { id, sourceId: source.id, title: titleOf(source), state: states.get(source)! }
    )),
    ids,
    links: [...known.values(), ...linked]
      .flatMap(({ id, dependsOn }) => dependsOn.map((from) => ({ from, to: id }))),
  };
}

/** Gives the state that the item ends up in. */
function addOne(
  revision: Revision,
  source: SourceItem,
  { id, origin, links, warn }: { id: string; origin: string; links: ItemLinks; warn: Warn },
): ItemState {
  const { title, tracking, note, finished, comments, text, facts } = fit(source, warn);
  const { dependsOn, parent, heldBecause = source.heldBecause } = links;
  if (heldBecause && tracking.status === "todo") {
    tracking.status = "blocked";
    facts.unshift(["Blocked because", heldBecause]);
    warn("heldBack", `is blocked: ${heldBecause}`);
  }
  const priority = priorityOf(source);
  let item = addItem(revision, { id, title, priority, ...tracking, dependsOn, parent });
  item = setField(revision, item, { key: "source", value: origin });
  item = appendText(revision, item, bodyOf(text, facts.concat(links.facts)));
  for (const comment of comments) item = addNote(revision, item, comment);
  const closing = { id, note, finished: finished ? { at: finished } : undefined };
  if (source.state === "done") archiveItem(revision, closing);
  if (source.state === "dropped") removeItem(revision, closing);
  return tracking.status ?? source.state;
}

function priorityOf(source: SourceItem): PriorityIcon {
  return source.priority ?? "🟡";
}

/** Closed items pass through first, then the sections fill from the top: few lines must move. */
function turnOf(source: SourceItem): number {
  return isClosed(source.state) ? -1 : PRIORITY_ICONS.indexOf(priorityOf(source));
}
