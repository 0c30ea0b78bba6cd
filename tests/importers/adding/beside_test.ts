import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";

const OWN = "# Progress\n\n### Week 1 — Start\n\n- [x] One\n- [ ] Two\n";

Deno.test("an import starts a plan beside files that only have the names of a plan's", async () => {
  for (
    const [path, files] of [
      ["PROGRESS.md", { "PROGRESS.md": OWN }],
      ["TODO.md", { "PROGRESS.md": "# Diary\n", "TODO.md": OWN }],
    ]
  ) {
    const project = Project.of(files);
    await project.apply("import", { path: project.path(path) });
    assert.ok((await project.call("backlog")).items.some(({ title }) => title === "Two"));
    assert.equal(project.read(path), OWN);
  }
});

Deno.test("an import does not paper over a plan that has lost a file", async () => {
  const project = Project.fresh({ "TODO.md": OWN });
  Deno.removeSync(project.path("BACKLOG.md"));
  await assert.rejects(project.apply("import", { path: project.path("TODO.md") }), {
    code: "MISSING_FILE",
  });
});
