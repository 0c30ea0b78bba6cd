/** The items and their links, of the whole plan or of a part. */
import { StepwellError, unknownItem } from "../../base/error.ts";
import { addTo, groupBy } from "../../base/groups.ts";
import { BACKLOG } from "../format/paths.ts";
import type { Priority } from "../format/vocabulary.ts";
import { brokenHeadingIn, withoutOther } from "../item/broken_heading.ts";
import { hasEnded, type ItemEntry, type Status, statusFor } from "../item/state.ts";
import { type Link, linkKey, type View, type ViewNode } from "../lists/views.ts";
import { findItem, type Plan } from "../plan.ts";
import { type Structure, structureOf } from "./graph_structure.ts";
import { type Reading, stateOfId } from "./readiness.ts";

/** An item in a graph. In a view it also has its position and note. */
export interface GraphNode extends ViewNode, ItemEntry {
  priority: Priority;
  status: Status;

  /** The open items that it directly waits for, whether or not the graph shows them. */
  blockers: string[];
  assignee?: string;
  /** The other worktree in which it is held. */
  worktree?: string;
}

export interface GraphEdge extends Link {
  /** `parent` leads from a child to its parent; `view` exists in that view alone. */
  kind: "dependency" | "parent" | "view";
}

export interface Graph extends Structure {
  nodes: GraphNode[];
  edges: GraphEdge[];
  /** The open items that others directly wait for, those that hold up most first. */
  blockers: { id: string; blocks: string[] }[];
  /** Items that wait for each other, as only an edit by hand or a merge can leave them. */
  cycles: string[][];
}

interface GraphScope {
  view?: View;
  /** Keeps this item, all that it waits for, and all that waits for it. */
  id?: string;
}

export function graphOf(reading: Reading, { view, id }: GraphScope = {}): Graph {
  const { plan, readiness: { dependencies } } = reading;
  let places = (view?.nodes ?? wholePlan(plan, id)).filter((place) => plan.knows(place.id));
  places = [...new Map(places.map((place) => [place.id, place])).values()];
  let edges = edgesAmong(plan, places, view);
  // A view shows the links that it was given, and so its order follows those alone.
  let inherited = view
    ? []
    : places.flatMap(({ id: to }) => dependencies.inheritedBy(to).map((from) => ({ from, to })));
  if (id !== undefined) {
    if (!places.some((place) => place.id === id)) throw notInGraph(plan, id, view);
    const related = relativesOf(id, [...edges, ...inherited]);
    places = places.filter((place) => related.has(place.id));
    const isWithin = ({ from, to }: Link) => related.has(from) && related.has(to);
    edges = edges.filter(isWithin);
    inherited = inherited.filter(isWithin);
  }
  const nodes = places.map((place) => nodeOf(reading, place));
  const structure = structureOf(
    nodes.map(({ id, state }) => ({ id, isDone: hasEnded(state) })),
    [...edges, ...inherited],
  );
  const ordered = new Set(structure.order);
  const stuck = new Set(nodes.map(({ id }) => id).filter((id) => !ordered.has(id)));
  const cycles = (stuck.size > 0 ? dependencies.loops() : []).flatMap((loop) => {
    const start = [...loop].find((id) => stuck.has(id));
    return start === undefined ? [] : [dependencies.path(start, start, loop)!];
  }).filter((cycle) =>
    !cycle.some((id) => brokenHeadingIn(plan.items.get(id)!, plan.file(BACKLOG)))
  );
  return { nodes, edges, ...structure, blockers: blockersAmong(nodes), cycles };
}

/** The items of `BACKLOG.md`, after the archived ones that they name. */
function wholePlan(plan: Plan, focus: string | undefined): ViewNode[] {
  const named = [...plan.items.values()].flatMap(({ dependsOn, parent }) =>
    dependsOn.concat(parent ?? [])
  );
  return named.concat(focus ?? []).filter((id) => !plan.items.has(id))
    .concat([...plan.items.keys()]).map((id) => ({ id }));
}

function edgesAmong(plan: Plan, places: readonly ViewNode[], view: View | undefined): GraphEdge[] {
  const ids = new Set(places.map(({ id }) => id));
  const passed = new Set(view?.hiddenLinks?.map(linkKey));
  const edges: GraphEdge[] = [];
  const add = (edge: GraphEdge) => {
    const isWithin = ids.has(edge.from) && ids.has(edge.to);
    if (isWithin && passed.size < passed.add(linkKey(edge)).size) edges.push(edge);
  };
  for (const id of ids) {
    const open = plan.items.get(id);
    const item = open ? withoutOther(open, plan.file(BACKLOG)) : plan.findArchived(id);
    for (const from of item?.dependsOn ?? []) add({ from, to: id, kind: "dependency" });
    if (item?.parent) add({ from: id, to: item.parent, kind: "parent" });
  }
  for (const { from, to } of view?.extraLinks ?? []) add({ from, to, kind: "view" });
  return edges;
}

function nodeOf(reading: Reading, { id, x, y, collapsed, note }: ViewNode): GraphNode {
  const { plan, readiness } = reading;
  const item = findItem(plan, id);
  const { state, holder } = stateOfId(reading, id);
  return {
    id,
    title: item?.title ?? plan.indexed.get(id)!.value.summary,
    priority: item?.priority ?? "unknown",
    state,
    status: statusFor(state),
    blockers: readiness.blockersOf(id),
    assignee: holder?.assignee ?? item?.assignee,
    worktree: holder?.worktree,
    x,
    y,
    collapsed,
    note,
  };
}

function blockersAmong(nodes: readonly GraphNode[]): Graph["blockers"] {
  const held = new Map<string, string[]>();
  for (const { id, blockers } of nodes) {
    for (const blocker of blockers) addTo(held, blocker, id);
  }
  return Array.from(held, ([id, blocks]) => ({ id, blocks }))
    .sort((a, b) => b.blocks.length - a.blocks.length);
}

function relativesOf(id: string, edges: readonly Link[]): Set<string> {
  const reach = (near: keyof Link, far: keyof Link) => {
    const next = groupBy(edges, (edge) => edge[near]);
    const seen = new Set([id]);
    for (const current of seen) for (const edge of next.get(current) ?? []) seen.add(edge[far]);
    return seen;
  };
  return new Set([...reach("from", "to"), ...reach("to", "from")]);
}

function notInGraph(plan: Plan, id: string, view: View | undefined): StepwellError {
  return view && plan.knows(id)
    ? new StepwellError("UNKNOWN_ITEM", `${id} is not in the view ${view.name}`, {
      hint: "Leave the view out, or add the item with `stepwell view update`.",
    })
    : unknownItem(id, plan);
}
