import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";

const add = async (project, more) =>
  (await project.apply("add", { title: "New", priority: "high", ...more })).id;

Deno.test("add steps over an ID that any of the plan's files names", async () => {
  const namings = [
    ["BACKLOG.md", "\n## Later\n\n### [ ] L1 — Waiter — 🟢\n- **Depends on:** H1\n"],
    ["BACKLOG.md", "\n<!-- __H1__ was reverted -->\n"],
    ["PROGRESS.md", "| 1.1 | Do it (H1/2) | ⬜ |\n"],
    ["PROGRESS.md", "| 1.1 | Do it (h1) | ⬜ |\n"],
    ["docs/archive/PROGRESS_ARCHIVE.md", "\nSee docs/H1.md.\n"],
    [".stepwell/views.json", '{"views": [{"name": "Map", "nodes": [{"id": "H1"}]}]}'],
  ];
  for (const [path, text] of namings) {
    const project = Project.fresh();
    project.write(path, (project.snapshot()[path] ?? "") + text);
    assert.equal(await add(project), "H2", text);
  }
});

Deno.test("a named ID does not move the series on, and can still be asked for", async () => {
  const project = Project.fresh();
  await add(project, { text: "Decode H264, unlike H3, OH2 and H2O." });
  const ids = [await add(project), await add(project), await add(project, { id: "H3" })];
  assert.deepEqual(ids, ["H2", "H4", "H3"]);
});
