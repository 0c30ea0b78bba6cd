import assert from "node:assert/strict";
import { Project as Library, StepwellError } from "../../src/mod.ts";
import { Project } from "../support/project.ts";

Deno.test("the library takes a plan through its life", async () => {
  const folder = Project.of();
  const project = new Library(folder.root, { now: () => new Date(2027, 0, 2, 3, 4) });
  const dryRun = false;
  await project.init({ name: "Garden" });
  folder.replace("BACKLOG.md", "Open items\n", "Open items (As of: 2026-01-01T00:00)\n");
  assert.equal((await project.add({ title: "Beans", priority: "high" })).applied, false);
  const { id } = await project.add({ title: "Beans", priority: "high", tags: ["bed"], dryRun });
  await project.add({ title: "Peas", priority: "low", dryRun });
  await project.update({ id, status: "doing", position: 1, clear: ["tags"], dryRun });
  await project.planPhase({ phase: "Phase 1", steps: [{ step: "1.1", name: "Sow" }], dryRun });
  assert.match(folder.read("BACKLOG.md"), /As of: 2027-01-02T03:04/);
  assert.equal((await project.status()).nextStep.step, "1.1");
  assert.deepEqual((await project.backlog({ status: ["doing"], fields: ["id", "tags"] })).items, [{
    id,
  }]);
  assert.deepEqual((await project.call("ready")).items.map((item) => item.id), ["L1"]);

  await project.archive({ id, note: "Sown", dryRun });
  await project.remove({ id: "L1", dryRun });
  await project.updateProgress({ phase: "1", step: "1.1", status: "done", note: "Up", dryRun });
  assert.equal((await project.show(id)).archive.doneLine, "Sown");
  assert.equal((await project.phase("1")).verification, "Up");
  assert.equal((await project.progress({ status: "done" })).count, 2);
  assert.equal((await project.validate()).ok, true);
});

Deno.test("the library fails with a StepwellError that has a code and a hint", async () => {
  const project = new Library(Project.copy().root);
  const failures = {
    UNKNOWN_ITEM: () => project.show("H99"),
    USAGE: () => project.add({ title: "x", priority: "low", apply: true }),
  };
  for (const [code, call] of Object.entries(failures)) {
    await assert.rejects(
      call,
      (error) => error instanceof StepwellError && error.code === code && error.hint !== "",
    );
  }
});
