import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { beads, moveIn } from "../sources.ts";

Deno.test("the log has an import's comments and finishes on their own days, and invents none", async () => {
  const project = Project.fresh();
  const comments = [{ author: "mara", text: "Why?", created_at: "2020-01-02T08:15:00Z" }];
  await moveIn(
    project,
    beads(
      { id: "a", comments },
      { id: "b", status: "closed", closed_at: "2020-02-03T11:30:00Z" },
      { id: "c", status: "wontfix", closed_at: "2020-03-04T09:00:00Z" },
      { id: "d", status: "closed" },
    ),
  );
  const { events } = await project.call("log", { since: "2020-01-01" });
  const told = events.filter(({ kind }) => kind !== "added")
    .map(({ at, kind, id, actor }) => `${at.slice(0, 16)} ${kind} ${id} ${actor}`);
  assert.deepEqual(told.sort(), [
    "2020-01-02T08:15 noted M1 mara",
    "2020-02-03T11:30 finished M2 unknown",
    "2020-03-04T09:00 removed M3 unknown",
  ]);
});
