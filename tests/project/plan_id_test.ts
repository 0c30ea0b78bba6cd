import assert from "node:assert/strict";
import { planWith } from "../support/linked_plans.ts";

Deno.test("a planId depends on the dates that were given, and not on the clock", async () => {
  const project = await planWith([{}]);
  const idOf = async (name, input, month = 0) =>
    (await project.call(name, { id: "H1", ...input }, { now: () => new Date(2027, month) })).planId;
  assert.notEqual(
    await idOf("update", { due: "2027-05-01" }),
    await idOf("update", { due: "2027-05-02" }),
  );
  assert.notEqual(
    await idOf("note", { text: "At 2027-05-01 10:00" }),
    await idOf("note", { text: "At 2027-05-01 11:00" }),
  );
  for (const [name, input] of [["start", {}], ["note", { text: "Seen" }], ["done", {}]]) {
    assert.equal(await idOf(name, input, 1), await idOf(name, input, 2), name);
  }
});
