import { StepwellError, unknownItem } from "../../base/error.ts";
import type { Plan } from "../plan.ts";
import { withValues } from "./names.ts";

/** `from` must be finished before `to`. */
export interface Link {
  from: string;
  to: string;
}

/** An item's place in a view. */
export interface ViewNode {
  id: string;
  x?: number;
  y?: number;
  collapsed?: boolean;
  note?: string;
}

/** A named subset of the items. It shows the plan's own links between them. */
export interface View {
  name: string;
  description?: string;
  /** A free label for what it is cut by, such as "release". */
  dimension?: string;
  nodes: ViewNode[];
  /** Links of the plan that it leaves out. */
  hiddenLinks?: Link[];
  /** Links that only it has. They hold nothing up. */
  extraLinks?: Link[];
}

interface ViewEdit {
  description?: string;
  dimension?: string;
  /** IDs to add. */
  items?: readonly string[];
  /** Nodes to add or change. */
  nodes?: readonly ViewNode[];
  /** IDs to take out. */
  remove?: readonly string[];
  /** Drops its hidden and extra links. */
  resetLinks?: boolean;
  /** Drops the positions that its nodes had. */
  resetLayout?: boolean;
}

export function linkKey({ from, to }: Link): string {
  return `${from} ${to}`;
}

/** The view with exactly the `wanted` links, in a plan that has the `planned` ones. */
export function showingOnly(
  view: View,
  { wanted, planned }: { wanted: readonly Link[]; planned: readonly Link[] },
): View {
  const without = (links: readonly Link[], others: readonly Link[]) => {
    const keys = new Set(others.map(linkKey));
    return links.filter((link) => !keys.has(linkKey(link))).map(({ from, to }) => ({ from, to }));
  };
  return withoutLooseLinks({
    ...view,
    hiddenLinks: without(planned, wanted),
    extraLinks: without(wanted, planned),
  });
}

/** Changes what the edit names, and nothing else. */
export function editView(view: View, edit: ViewEdit, plan: Plan): View {
  const { description, dimension, items = [], remove = [] } = edit;
  const nodes = new Map(view.nodes.map((node): [string, ViewNode] => {
    const { x: _x, y: _y, ...unplaced } = node;
    return [node.id, edit.resetLayout ? unplaced : node];
  }));
  for (const node of [...items.map((id) => ({ id })), ...edit.nodes ?? []]) {
    const { id } = node;
    if (!nodes.has(id) && !plan.knows(id)) throw unknownItem(id, plan);
    nodes.set(id, withValues(nodes.get(id) ?? { id }, node));
  }
  for (const id of new Set(remove)) {
    if (nodes.delete(id)) continue;
    throw new StepwellError("UNKNOWN_ITEM", `${id} is not in the view ${view.name}`, {
      hint: "`stepwell view` lists the items of each view.",
    });
  }
  return withoutLooseLinks({
    ...withValues(view, { description, dimension, nodes: [...nodes.values()] }),
    ...(edit.resetLinks && { hiddenLinks: [], extraLinks: [] }),
  });
}

function withoutLooseLinks(view: View): View {
  const ids = new Set(view.nodes.map(({ id }) => id));
  const within = (links: Link[] = []) => {
    const kept = links.filter(({ from, to }) => ids.has(from) && ids.has(to));
    return kept.length > 0 ? kept : undefined;
  };
  return { ...view, hiddenLinks: within(view.hiddenLinks), extraLinks: within(view.extraLinks) };
}
