/** A link is the later item's `Depends on`, or the earlier one's `Parent`. */
import type { GraphEdge } from "../../../plan/query/graph.ts";
import type { WebInput } from "../state/api.ts";
import { project } from "../state/data.ts";
import { updateFrom, write, writeTogether } from "../state/writes.ts";

export async function link(from: string, to: string): Promise<void> {
  await write("update", await linking(from, to), { message: `${to} now waits for ${from}` });
}

export async function unlink(edge: GraphEdge): Promise<void> {
  await write("update", await unlinking(edge), {
    message: `${edge.to} no longer waits for ${edge.from}`,
  });
}

export async function reverse(edge: GraphEdge): Promise<void> {
  await writeTogether(async (apply) => {
    await apply("update", await unlinking(edge));
    return apply("update", await linking(edge.to, edge.from));
  }, { message: `${edge.from} now waits for ${edge.to}` });
}

/** The input of the `update` that makes `to` wait for `from`. */
export function linking(from: string, to: string): Promise<WebInput<"update">> {
  return updateFrom(named(to), ({ dependsOn }) => ({ dependsOn: [...dependsOn, from] }));
}

function unlinking({ from, to, kind }: GraphEdge): Promise<WebInput<"update">> {
  return kind === "parent"
    ? updateFrom(named(from), () => ({ parent: "" }))
    : updateFrom(named(to), ({ dependsOn }) => ({
      dependsOn: dependsOn.filter((id) => id !== from),
    }));
}

export function named(id: string): { id: string; project: string } {
  return { id, project: project.value?.id ?? "" };
}
