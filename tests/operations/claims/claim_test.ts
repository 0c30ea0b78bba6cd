import assert from "node:assert/strict";
import { assertRefused, planWith, readyIds, times } from "../../support/linked_plans.ts";
import { Project } from "../../support/project.ts";

const itemsOf = (project) => project.read("BACKLOG.md").replace(/^.*/, "");

Deno.test("claim previews, then takes the best item, and release gives it back", async () => {
  const project = Project.copy();
  const before = itemsOf(project);
  const { id, planId } = await project.call("claim", { assignee: "agent-3" });
  assert.equal(id, "H5");
  assert.equal(itemsOf(project), before);

  const now = () => new Date("2027-01-05T10:00:00Z");
  const { item, step } = await project.apply("claim", { assignee: "agent-3", planId }, { now });
  assert.match(item.text, /doing\n.*agent-3\n- \*\*Claimed:\*\* 2027-01-05T10:00:00.000Z$/);
  assert.deepEqual(step, {
    step: "3.1",
    name: "Mail queue (H5)",
    phase: "Phase 3 — Reminders",
    goal: "Tools come back on time without anyone making phone calls.",
  });
  const { claims } = await project.call("status", {}, { now: () => new Date("2027-01-05T11:30Z") });
  assert.deepEqual([claims[0].id, claims[0].ageMinutes], ["H5", 90]);

  await assertRefused(project, "release", { id: "H5", assignee: "other" }, /claimed by agent-3/);
  await project.apply("release", { id: "H5" });
  assert.equal(itemsOf(project), before);
  await assertRefused(project, "release", { id: "H5" }, /H5 is not claimed/);
});

Deno.test("claim gives the done notes of what the item depended on", async () => {
  const project = await planWith([
    { title: "Schema" },
    { title: "Cache" },
    { dependsOn: "H1,H2" },
    { op: "archive", id: "H1", note: "Times are UTC" },
    { op: "remove", id: "H2", note: "Not needed" },
  ]);
  assert.deepEqual((await project.apply("claim", { assignee: "a" })).doneNotes, [
    { id: "H1", title: "Schema", state: "done", note: "Times are UTC" },
    { id: "H2", title: "Cache", state: "removed", note: "Not needed" },
  ]);
});

Deno.test("claim says why it cannot have a given item", async () => {
  const project = Project.copy();
  await project.apply("update", { id: "H5", assignee: "agent-9" });
  for (
    const [id, why] of [
      ["K2", /K2 is claimed by agent-1/],
      ["H4", /H4 waits for K2, H3/],
      ["H6", /H6 has the status blocked/],
      ["H5", /H5 is assigned to agent-9/],
      ["H1", /already archived/],
      ["H99", /unknown open item id/],
    ]
  ) await assertRefused(project, "claim", { id, assignee: "agent-3" }, why);
  await assertRefused(project, "claim", { assignee: " " }, /missing assignee/);
  assert.equal((await project.call("claim", { assignee: "agent-1" })).id, "M6");
  assert.equal((await project.call("claim", { assignee: "agent-9" })).id, "H5");
});

Deno.test("with nothing ready, claim says why and exits 1", async () => {
  const project = await planWith([{ status: "blocked" }, { dependsOn: "H1" }]);
  const { code, stderr } = await project.cli("claim", "--assignee", "a", "--apply");
  assert.equal(code, 1);
  assert.match(stderr, /nothing is ready: 1 blocked, 1 waiting for others/);
});

Deno.test("20 processes in two worktrees claim 10 items, none twice", async () => {
  const main = await (await planWith(times(10))).commit();
  const trees = [main, await main.worktree("second")];
  const runs = await Promise.all(
    times(20, (n) => trees[n % 2].cli("claim", "--assignee", `agent-${n}`, "--apply", "--json")),
  );
  const won = runs.filter(({ code }) => code === 0).map(({ stdout }) => JSON.parse(stdout).id);
  assert.deepEqual(won.sort(), times(10, (n) => `H${n}`).sort());
  for (const { code, stderr } of runs.filter(({ code }) => code !== 0)) {
    assert.deepEqual([code, /nothing is ready: 10 claimed/.test(stderr)], [1, true], stderr);
  }
  assert.equal(trees.map(itemsOf).join("").match(/\*\*Claimed:/g).length, 10);
});

Deno.test("what another worktree has claimed or finished is not ready here", async () => {
  const main = await (await planWith(times(4))).commit();
  const other = await main.worktree("other");
  await other.apply("claim", { assignee: "a" });
  await other.apply("archive", { id: "H2" });
  await other.apply("update", { id: "H3", status: "doing" });
  assert.deepEqual(await readyIds(main), ["H4"]);
  await other.commit();
  assert.deepEqual(await readyIds(main), ["H4"]);
  await assertRefused(main, "claim", { id: "H1", assignee: "b" }, /claimed by a in the worktree/);
  await assertRefused(
    main,
    "claim",
    { id: "H2", assignee: "b" },
    /already finished in the worktree/,
  );
  await assertRefused(main, "release", { id: "H1" }, /claimed by a in the worktree/);
  await other.apply("release", { id: "H1" });
  assert.deepEqual(await readyIds(main), ["H1", "H4"]);
});

Deno.test("a released claim is free in every worktree, until the release is undone", async () => {
  const main = await (await planWith(times(1))).commit();
  const older = await main.worktree("older");
  await main.apply("claim", { assignee: "a" });
  const heir = await (await main.commit()).worktree("heir");
  const ready = () => Promise.all([main, older, heir].map(readyIds));
  assert.deepEqual(await ready(), [[], [], []]);
  await main.apply("release", { id: "H1" });
  assert.deepEqual(await ready(), [["H1"], ["H1"], ["H1"]]);
  await main.apply("undo");
  assert.deepEqual(await ready(), [[], [], []]);
  await main.apply("batch", { operations: [{ op: "release", id: "H1" }] });
  const operations = times(2, () => ({ op: "claim", assignee: "b" }));
  await assertRefused(heir, "batch", { operations }, /operation 2 \(claim\): nothing is ready/);
  await heir.apply("claim", { assignee: "b" });
  assert.deepEqual(await ready(), [[], [], []]);
});

Deno.test("an inherited copy does not block what was cleared by hand or reopened", async () => {
  const main = await planWith([{ status: "doing", assignee: "a" }, {}, {
    op: "archive",
    id: "H2",
  }]);
  await (await main.commit()).worktree("heir");
  await main.apply("update", { id: "H1", clear: "status,assignee" });
  await main.apply("reopen", { id: "H2" });
  assert.deepEqual(await readyIds(main), ["H1", "H2"]);
});
