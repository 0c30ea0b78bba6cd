/** A link is the later item's `Depends on`, or the earlier one's `Parent`. */
import type { ItemView } from "../../../plan/query/item_view.ts";
import { fold } from "../../../plan/format/vocabulary.ts";
import type { Link } from "../../../plan/lists/views.ts";
import type { GraphEdge } from "../../../plan/query/graph.ts";
import { call, type WebInput } from "../state/api.ts";
import { showItem } from "../state/data.ts";
import { notify } from "../state/notices.ts";
import { projectId } from "../state/route.ts";
import { updateFrom, write, writeTogether } from "../state/writes.ts";

export async function link(from: string, to: string, view: string | undefined): Promise<void> {
  const { item } = await showItem(named(to));
  if (item?.dependsOn.includes(from) || item?.children?.includes(from)) {
    notify({ message: `${to} already waits for ${from}` });
  } else await write("update", await linking(from, to), { message: `${to} now waits for ${from}` });
  await pointOutHidden([{ from, to }], view);
}

export async function unlink(edge: GraphEdge): Promise<void> {
  const inputs = await unlinking(edge);
  const also = inputs.some(({ parent }) => parent === "") ? ", which is no longer part of it" : "";
  const message = `${edge.to} no longer waits for ${edge.from}${also}`;
  await writeTogether(async (apply) => {
    for (const input of inputs.slice(1)) await apply("update", input);
    return apply("update", inputs[0]!);
  }, { message });
}

export async function reverse(edge: GraphEdge, view: string | undefined): Promise<void> {
  const { from, to } = edge;
  const inputs = await unlinking(edge);
  const also = inputs.some(({ parent }) => parent === "") ? ", and is no longer part of it" : "";
  await writeTogether(async (apply) => {
    for (const input of inputs) await apply("update", input);
    return apply("update", await linking(to, from));
  }, { message: `${from} now waits for ${to}${also}` });
  await pointOutHidden([{ from: to, to: from }], view);
}

/** Whether the link is, or also is, that of a child to its parent. */
export async function isParentLink({ from, to }: Link): Promise<boolean> {
  return (await showItem(named(from))).item?.parent === to;
}

/** An imported view can leave links out, and then a new one would seem not to have been made. */
export async function pointOutHidden(
  links: readonly Link[],
  view: string | undefined,
): Promise<void> {
  if (!view) return;
  const project = projectId.peek();
  const { views } = await call("view list", {});
  const hidden = views.find(({ name }) => fold(name) === fold(view))?.hiddenLinks
    ?.find(({ from, to }) => links.some((link) => link.from === from && link.to === to));
  if (!hidden) return;
  const reset = () => write("view update", { name: view, resetLinks: true }, { project });
  notify({
    message: `This view hides the link from ${hidden.from} to ${hidden.to}`,
    warnings: ["It was imported with links of its own."],
    actions: [{ label: "Show the plan’s links", run: reset }],
  });
}

/** The input of the `update` that makes `to` wait for `from`. */
export function linking(from: string, to: string): Promise<WebInput<"update">> {
  return updateFrom(named(to), ({ dependsOn }) => ({ dependsOn: [...dependsOn, from] }));
}

/** One arrow can stand for both a dependency and a parent, and both have to go. */
async function unlinking(edge: GraphEdge): Promise<WebInput<"update">[]> {
  const { from, to, kind } = edge;
  const isChild = kind === "parent" || await isParentLink(edge);
  const isNamed = kind === "dependency" ||
    (await showItem(named(to))).item?.dependsOn.includes(from);
  const others = ({ dependsOn }: ItemView) => ({
    dependsOn: dependsOn.filter((id) => id !== from),
  });
  return await Promise.all([
    ...isChild ? [updateFrom(named(from), () => ({ parent: "" }))] : [],
    ...isNamed ? [updateFrom(named(to), others)] : [],
  ]);
}

export function named(id: string): { id: string; project: string } {
  return { id, project: projectId.value! };
}
