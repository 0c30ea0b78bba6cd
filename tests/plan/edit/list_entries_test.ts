import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";

Deno.test("an item takes just the tags that can be defined", async () => {
  const project = Project.fresh();
  const name = "`a` or `b`";
  await project.apply("tag add", { name });
  await project.apply("add", { title: "One", tags: [name] });
  assert.deepEqual((await project.call("backlog")).items[0].tags, [name]);
  for (const name of ["`a`", "—"]) {
    const refusal = { code: "INVALID_TEXT" };
    await assert.rejects(project.apply("tag add", { name }), refusal);
    await assert.rejects(project.apply("add", { title: "Two", tags: [name] }), refusal);
  }
});
