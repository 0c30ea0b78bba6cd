import assert from "node:assert/strict";
import { Project } from "./project.ts";

/** A call's context on a fixed day. */
export const ON_20_JANUARY = { now: () => new Date(2027, 0, 20, 12) };

/** A fresh project after these operations. One without an `op` adds a high item. */
export async function planWith(operations, locale = "en") {
  const project = Project.fresh({}, locale);
  await project.apply("batch", {
    operations: operations.map((given) =>
      given.op ? given : { op: "add", title: "An item", priority: "high", ...given }
    ),
  });
  return project;
}

export function times(count, make = () => ({})) {
  return Array.from({ length: count }, (_, index) => make(index + 1));
}

export function idsOf(list) {
  return list.map(({ id }) => id);
}

export async function listed(project, filter) {
  return idsOf((await project.call("backlog", filter, ON_20_JANUARY)).items);
}

export async function readyIds(project) {
  return idsOf((await project.call("ready")).items);
}

/** The write must fail like this, and change nothing. */
export async function assertRefused(project, name, input, expected) {
  const before = project.snapshot();
  await assert.rejects(project.apply(name, input), expected);
  assert.deepEqual(project.snapshot(), before);
}
