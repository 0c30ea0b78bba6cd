import assert from "node:assert/strict";
import { planWith } from "../support/linked_plans.ts";

Deno.test("an ID may be typed in small letters, unless the plan has it so", async () => {
  const project = await planWith([{ title: "One" }, { title: "Two" }, { title: "Three" }]);
  await project.apply("update", { id: "h2", dependsOn: ["h1"] });
  await project.apply("batch", { operations: [{ op: "update", id: "h3", parent: "h2" }] });
  assert.match(project.read("BACKLOG.md"), /Depends on:\*\* H1\n[^]*Parent:\*\* H2\n/);
  project.replace("BACKLOG.md", "H3 —", "h3 —");
  assert.match(JSON.stringify(await project.call("show", { id: "h3" })), /"id":"h3"/);
});
