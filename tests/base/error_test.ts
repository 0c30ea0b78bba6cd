import assert from "node:assert/strict";
import { quote } from "../../src/base/error.ts";
import { Project } from "../support/project.ts";

Deno.test("a quoted value is never cut within a character", () => {
  assert.equal(quote("🌱".repeat(60)), `"${"🌱".repeat(39)}…`);
  assert.equal(quote(`a${"🌱".repeat(60)}`), `"a${"🌱".repeat(38)}…`);
});

Deno.test("nor is the criterion that a refusal shows", async () => {
  const project = Project.fresh();
  await project.apply("add", {
    title: "One",
    priority: "high",
    criteria: [`a${"🌱".repeat(150)}`],
  });
  const { hint } = await project.apply("done", { id: "H1" }).catch((error) => error);
  assert.ok(hint.startsWith(`Criterion 1 is "a${"🌱".repeat(99)}…".`), hint);
});
