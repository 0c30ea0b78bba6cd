/** Small sources for the tests, and ways to look at what an import made of them. */
import assert from "node:assert/strict";
import { absolutePath } from "../../src/host/mod.ts";
import { statusFor } from "../../src/plan/item/state.ts";
import { readPlan } from "../../src/store/plan/load.ts";

export function beads(...issues) {
  return issues.map((issue) => `${JSON.stringify({ title: `Title of ${issue.id}`, ...issue })}\n`)
    .join("");
}

export function link(type, target) {
  return { depends_on_id: target, type };
}

export function roadmap(id, tasks, rest = {}) {
  return { version: 1, project: { id, name: `Name of ${id}` }, tasks, tags: [], ...rest };
}

export function view(name, ids, edges) {
  return {
    name,
    nodes: ids.map((taskId) => ({ taskId, x: 0, y: 0 })),
    edges: edges.map(([fromTaskId, toTaskId]) => ({ fromTaskId, toTaskId })),
  };
}

export function backlogTask(id, title, more = "", body = "") {
  return `---\nid: ${id}\ntitle: ${title}\n${more}\n---\n\n${body}\n`;
}

/** Imports in spite of any doubt, and checks that the plan is then free of findings and warnings. */
export async function moveIn(project, input) {
  const given = typeof input === "string" ? { content: input } : input;
  const result = await project.apply("import", { force: true, ...given });
  const { findings, warnings } = await project.call("validate");
  assert.deepEqual([...findings, ...warnings], []);
  const plan = readPlan(absolutePath(project.root));
  const items = result.items.map((item) => ({ ...item, state: asInSource(item.state) }));
  const ids = new Map(result.items.toReversed().map(({ sourceId, id }) => [sourceId, id]));
  const sourceIds = new Map(items.map(({ sourceId, id }) => [id, sourceId]));
  const item = (sourceId) => {
    const id = ids.get(sourceId);
    return plan.items.get(id) ?? plan.archived.get(id).value;
  };
  return {
    ...result,
    items,
    report: (result.warnings ?? []).join("\n"),
    states: Object.fromEntries(
      items.map(({ sourceId, state }) => [sourceId, state]),
    ),
    item,
    titled: (title) => item(result.items.find((made) => made.title === title).sourceId),
    byTitle: Object.fromEntries(items.map(({ title, state }) => [title, state])),
    sourceIdOf: (id) => sourceIds.get(id),
    dependenciesOf: (sourceId) => item(sourceId).dependsOn.map((id) => sourceIds.get(id)),
    parentOf: (sourceId) => sourceIds.get(item(sourceId).parent),
  };
}

/** The titles of the items that can be started now, sorted. */
export async function readyTitles(project) {
  const { items } = await project.call("ready", { limit: 1000 });
  return items.map(({ title }) => title).sort();
}

/** Finishes all that is ready, again and again. Gives the titles of each round. */
export async function rounds(project) {
  const all = [];
  for (let ready; (ready = (await project.call("ready", { limit: 1000 })).items).length > 0;) {
    all.push(ready.map(({ title }) => title).sort().join(" "));
    await project.apply("batch", { operations: ready.map(({ id }) => ({ op: "archive", id })) });
  }
  return all;
}

/** The import fails with such an error, and leaves the folder as it was. */
export async function refuses(project, input, error) {
  const before = project.snapshot();
  await assert.rejects(project.apply("import", input), error);
  assert.deepEqual(project.snapshot(), before);
}

/** What a source can say of an item. Whether it is ready follows from its links. */
function asInSource(state) {
  return state === "removed" ? "dropped" : statusFor(state);
}
