import assert from "node:assert/strict";
import fs from "node:fs";
import { PipelineProject, shellTest } from "../../pipeline/project.ts";
import { assertRefused, idsOf, planWith, readyIds } from "../../support/linked_plans.ts";
import { Project, run, STEPWELL } from "../../support/project.ts";

const AT = { now: () => new Date("2027-01-20T12:34:56Z") };
const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";
const phase = (...steps) => ({ op: "plan-phase", phase: "Phase 1", steps });
const stepStatuses = async (project) =>
  (await project.call("progress")).rows.map(({ step, status }) => step + status).join(" ");

Deno.test("start claims the best item and runs its step; asked again, it gives the same one", async () => {
  const project = await planWith([
    { text: "Why.", criteria: ["One", "Two"], tags: "api" },
    {},
    phase("1.1 First (H1)"),
  ]);
  const first = await project.apply("start", { assignee: "ada" });
  assert.deepEqual([first.id, first.resumed, first.step.step], ["H1", false, "1.1"]);
  assert.equal(await stepStatuses(project), "1.1🔄");
  await project.apply("note", { assignee: "ada", text: "Half way", tick: "1" }, AT);

  const before = project.snapshot();
  const again = await project.apply("start", { assignee: "ada", tags: "other" });
  assert.deepEqual([again.id, again.resumed], ["H1", true]);
  assert.deepEqual(again.item, {
    id: "H1",
    title: "An item",
    priority: "🟠",
    state: "doing",
    text: "Why.\n\n- **Tags:** api",
    criteria: [{ number: 1, text: "One", done: true }, { number: 2, text: "Two", done: false }],
    notes: [{ at: "2027-01-20T12:34Z", author: "ada", text: "Half way" }],
    check: [],
  });
  assert.equal((await project.apply("claim", { id: "H1", assignee: "ada" })).resumed, true);
  assert.deepEqual(project.snapshot(), before);
  assert.equal((await project.apply("start", { assignee: "bob" })).id, "H2");
});

Deno.test("start passes over an item that its holder has blocked or handed in", async () => {
  const project = await planWith([{}, {}, {}]);
  for (const [id, status] of [["H1", "blocked"], ["H2", "review"]]) {
    assert.equal((await project.apply("start", { assignee: "ada" })).id, id);
    await project.apply("update", { id, status });
  }
  assert.equal((await project.apply("start", { assignee: "ada" })).id, "H3");
  assert.equal((await project.apply("done", { assignee: "ada" })).id, "H3");
  await assertRefused(project, "done", { assignee: "ada" }, /ada holds several items: H2, H1/);
  await assertRefused(project, "done", { assignee: "bob" }, /bob holds no item/);
});

Deno.test("start and claim take the filters of ready, and a parent at any depth", async () => {
  const project = await planWith([{}, {}, { parent: "H2" }, { parent: "H3" }, { tags: "ui" }]);
  assert.deepEqual(idsOf((await project.call("ready", { parent: "H2" })).items), ["H4"]);
  for (const verb of ["start", "claim"]) {
    assert.equal((await project.call(verb, { parent: "H2" })).id, "H4");
    assert.equal((await project.call(verb, { tags: "ui" })).id, "H5");
    await assertRefused(project, verb, { priority: "low" }, /5 outside the filters/);
  }
});

Deno.test("without a name, each worktree is a worker of its own, and STEPWELL_ACTOR is one", async () => {
  const main = await (await planWith([{}, {}, {}])).commit();
  const other = await main.worktree("other");
  const start = async ({ root }, env) => {
    const args = [...STEPWELL, "start", "-y", "--json"];
    return JSON.parse((await run(Deno.execPath(), args, { cwd: root, env })).stdout);
  };
  const [here, there] = [await start(main), await start(other)];
  assert.deepEqual([here.id, there.id, (await start(other)).id], ["H1", "H2", "H2"]);
  assert.match(there.assignee, /^test \(project-\w+-[\da-f]{4}\)$/);
  const { item } = await main.call("show", { id: "H2" });
  assert.deepEqual([item.state, item.assignee, item.worktree], [
    "doing",
    there.assignee,
    other.root,
  ]);

  assert.equal((await start(main, { STEPWELL_ACTOR: "bot" })).assignee, "bot");
  const moved = await start(other, { STEPWELL_ACTOR: "bot" });
  assert.deepEqual([moved.id, moved.resumed, moved.worktree], ["H3", true, main.root]);
});

Deno.test("done archives with date and actor, finishes steps, and names what became ready", async () => {
  const project = await planWith([
    { criteria: ["One"] },
    { dependsOn: "H1" },
    { parent: "H2" },
    { dependsOn: ["H1", "H3"] },
    phase("1.1 Alone (H1)", "1.2 Shared (H1, H2)"),
  ]);
  const before = project.snapshot();
  await project.apply("start", { assignee: "ada" }, AT);
  const done = await project.apply("done", { assignee: "ada", tick: "1", note: "Works" }, AT);
  assert.deepEqual([done.ids, done.steps, idsOf(done.ready)], [["H1"], ["1.1"], ["H3"]]);
  assert.deepEqual(await readyIds(project), ["H3"]);
  assert.equal(await stepStatuses(project), "1.1✅ 1.2⬜");
  assert.ok(
    project.read(ARCHIVE).endsWith([
      "### [x] H1 — An item — 🟠",
      "",
      "- [x] One",
      "- **Assignee:** ada",
      "- **Claimed:** 2027-01-20T12:34:56.000Z",
      "- **Finished:** 2027-01-20 12:34 UTC · ada",
      "- **Done:** Works\n",
    ].join("\n")),
  );
  await project.apply("undo", { steps: 2 });
  assert.deepEqual(project.snapshot(), before);

  const all = await project.apply("done", { id: "H2", ids: ["H1", "H3"], tick: "all" });
  assert.deepEqual([all.steps.sort(), all.completedPhases], [["1.1", "1.2"], ["Phase 1"]]);
  assert.deepEqual(idsOf(all.ready), ["H4"]);
  assert.equal((await project.call("validate")).ok, true);
});

Deno.test("done refuses what is still open, force is recorded, and archive only warns", async () => {
  const plan = [
    {},
    { dependsOn: "H1", criteria: ["a", "b"] },
    { parent: "H2" },
    phase("1.1 It (H2)"),
  ];
  const open = "open criteria 1, 2, open dependency H1, open child H3";
  const project = await planWith(plan);
  await assertRefused(project, "done", { id: "H2" }, {
    message: `cannot finish H2: it has ${open}`,
  });
  await assertRefused(project, "done", { id: "H1", ids: ["H2"] }, /cannot finish H2/);
  await assertRefused(project, "done", { id: "H2", tick: "3" }, /H2 has no criterion "3"/);
  await project.apply("done", { id: "H2", force: true });
  assert.equal((await project.call("show", { id: "H2" })).archive.doneLine, `forced: ${open}`);

  const other = await planWith([...plan, {
    op: "progress-update",
    phase: "1",
    step: "1.1",
    status: "running",
  }]);
  const { warnings } = await other.apply("archive", { id: "H2" });
  assert.equal(warnings[0], `H2 is archived with ${open}.`);
  assert.match(warnings[1], /^Step 1.1 is still running/);
  assert.equal((await other.apply("archive", { id: "H3", ids: ["H1"] })).warnings, undefined);
});

shellTest("done runs a check when it is applied, once, and never in a preview", async () => {
  const project = new PipelineProject(
    [{ name: "tests", run: "echo x >> runs.log; test -f fixed", output: "text" }],
    { ...Project.fresh().snapshot(), ".gitignore": "runs.log\n" },
  );
  await project.apply("add", { title: "One", check: "tests", criteria: ["a"] });
  await project.apply("add", { title: "Two", check: "tests" });
  const { planId } = await project.call("done", { id: "M1", tick: "all" });
  assert.equal(project.has("runs.log"), false);
  await assert.rejects(project.apply("done", { id: "M1", tick: "all" }), { code: "NOT_PROVEN" });
  assert.equal((await project.call("show", { id: "M1" })).item.ticked, "0/1");
  await assert.rejects(project.apply("done", { id: "M2", force: true }), { code: "NOT_PROVEN" });

  project.write("fixed", "");
  fs.rmSync(project.path("runs.log"));
  const mayNotRun = { mayRunCommands: false };
  await assert.rejects(project.apply("done", { id: "M2" }, mayNotRun), { code: "NOT_PROVEN" });
  await project.apply("done", { id: "M1", tick: "all", planId });
  await project.apply("done", { id: "M2" });
  assert.equal(project.read("runs.log"), "x\n");
  assert.match(
    (await project.call("show", { id: "M2" })).archive.doneLine,
    /^passed: .* \(tests in run/,
  );
});

Deno.test("reopen takes back the date of done, and the item is ready", async () => {
  const project = await planWith([{ criteria: ["a"] }, phase("1.1 It (H1)")]);
  await project.apply("start");
  await project.apply("done", { tick: "all" });
  await project.apply("reopen", { id: "H1" });
  const { item } = await project.call("show", { id: "H1" });
  assert.deepEqual([item.state, item.text], ["ready", "- [x] a"]);
});
