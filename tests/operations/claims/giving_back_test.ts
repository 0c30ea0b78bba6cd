import assert from "node:assert/strict";
import { assertRefused, planWith, readyIds } from "../../support/linked_plans.ts";

Deno.test("release without an ID gives back the item that you hold, and no other", async () => {
  const project = await planWith([{}, {}]);
  await project.apply("start", { assignee: "bob" });
  await assertRefused(project, "release", {}, /holds no item/);
  await project.apply("start");
  assert.equal((await project.apply("release")).id, "H2");
  assert.deepEqual(await readyIds(project), ["H2"]);
});

Deno.test("the status todo on a claimed item says that the claim stays", async () => {
  const project = await planWith([{}]);
  await project.apply("start", { assignee: "ada" });
  const { warnings } = await project.apply("update", { id: "H1", status: "todo" });
  assert.match(warnings[0], /^H1 is still claimed by ada/);
  await project.apply("update", { id: "H1", clear: "assignee" });
  assert.deepEqual(await readyIds(project), ["H1"]);
});

Deno.test("start says so when the item that you hold has come to wait for another", async () => {
  const project = await planWith([{}, {}]);
  await project.apply("start", { assignee: "ada" });
  await project.apply("update", { id: "H1", addDependsOn: "H2" });
  const { id, warnings } = await project.apply("start", { assignee: "ada" });
  assert.equal(id, "H1");
  assert.match(warnings[0], /^H1 cannot be finished before H2\./);
  const { stdout } = await project.cli("start", "--assignee", "ada", "-y");
  assert.match(stdout, /Resumed H1.*\nnote: H1 cannot be/);
  await project.apply("update", { id: "H1", clear: "dependsOn", defer: "2999-01-01" });
  const deferred = await project.apply("start", { assignee: "ada" });
  assert.match(deferred.warnings[0], /^H1 is deferred until 2999-01-01\./);
});

Deno.test("start and done name the worktree that has the item", async () => {
  const main = await (await planWith([{}])).commit();
  const other = await main.worktree("other");
  await other.apply("start");
  await assertRefused(main, "start", { id: "H1" }, ({ hint }) => /run in that worktree/.test(hint));
  await other.apply("done");
  const { warnings } = await main.call("done", { id: "H1" });
  assert.equal(warnings[0], `H1 is already finished in the worktree ${other.root}.`);
});

Deno.test("a script's blank ID does not finish the item that is held", async () => {
  const project = await planWith([{}]);
  await project.apply("start");
  await assertRefused(project, "done", { id: "" }, /the ID is blank/);
  assert.equal((await project.apply("done", { id: "" }, { mayFillPlaceholders: true })).id, "H1");
});

Deno.test("start with an ID says that another item is still held", async () => {
  const project = await planWith([{}, {}]);
  assert.deepEqual((await project.apply("start", { id: "H1" })).warnings ?? [], []);
  assert.match((await project.apply("start", { id: "H2" })).warnings[0], /^You also hold H1/);
});

Deno.test("done does not take along an item whose heading is damaged", async () => {
  for (const damaged of ["### H2", "[ ] H2", "- [ ] H2", "H2"]) {
    const project = await planWith([{}, {}]);
    project.write("BACKLOG.md", project.read("BACKLOG.md").replace("### [ ] H2", damaged));
    assert.ok(
      (await project.call("validate")).warnings.some(({ code }) => code === "ITEM_AMBIGUOUS"),
    );
    await assertRefused(project, "done", { id: "H1" }, /H2 — .* looks like another item/);
  }
  const project = await planWith([{}, { text: "- H1 — Item 1 — 🟠" }]);
  assert.equal((await project.apply("done", { id: "H2" })).applied, true);
});

Deno.test("ready does not pass off a checklist that it cannot read as an empty plan", async () => {
  const project = await planWith([{}]);
  project.write("BACKLOG.md", "# Tasks\n\n- [ ] Buy clay\n");
  assert.match((await project.call("ready")).damage[0], /open tasks that are not read/);
});

async function planWithStep() {
  const project = await planWith([{}, {}]);
  await project.apply("plan-phase", { phase: "1", steps: [{ step: "1.1", name: "Do (H1, H2)" }] });
  return project;
}
const isRunning = (project) => /Do \(H1, H2\) *\| 🔄/.test(project.read("PROGRESS.md"));

Deno.test("release sets back the step that start set running, once nobody works on it", async () => {
  const project = await planWithStep();
  const files = () => ["BACKLOG.md", "PROGRESS.md"].map((path) => project.read(path));
  const before = files();
  const { item } = await project.apply("start", { id: "H1", assignee: "ada" });
  assert.doesNotMatch(item.text, /Started step/);
  await project.apply("start", { id: "H2", assignee: "bob" });
  await project.apply("release", { id: "H1" });
  assert.equal(isRunning(project), true);
  await project.apply("release", { id: "H2" });
  assert.deepEqual(files(), before);
});

Deno.test("so does remove, and a new text in between changes nothing", async () => {
  const project = await planWithStep();
  await project.apply("start", { id: "H1" });
  await project.apply("update", { id: "H1", text: "Other words." });
  await project.apply("remove", { id: "H1" });
  assert.equal(isRunning(project), false);
  assert.doesNotMatch(project.read("docs/archive/BACKLOG_ARCHIVE.md"), /Started step/);
});

Deno.test("a step that was set running by hand outlasts a release", async () => {
  const project = await planWithStep();
  await project.apply("progress-update", { step: "1.1", status: "🔄" });
  await project.apply("start", { id: "H1" });
  await project.apply("release", { id: "H1" });
  assert.equal(isRunning(project), true);
});

Deno.test("an unset variable for the ID starts and notes nothing", async () => {
  const project = await planWith([{}]);
  await assertRefused(project, "start", { id: "" }, /the ID is blank/);
  await project.apply("start");
  await assertRefused(project, "note", { id: "", text: "Seen" }, /the ID is blank/);
});

Deno.test("clearing the assignee gives back the item and its step", async () => {
  const phase = { op: "plan-phase", phase: "Phase 1", steps: ["1.1 Sow (H1)"] };
  const project = await planWith([{}, phase]);
  const before = project.read("PROGRESS.md");
  await project.apply("start", { assignee: "ada" });
  assert.notEqual(project.read("PROGRESS.md"), before);
  await project.apply("update", { id: "H1", clear: "assignee" });
  assert.equal(project.read("PROGRESS.md"), before);
  assert.deepEqual(await readyIds(project), ["H1"]);
});
