/** The files that each release wrote still open whole. Mend the code, not the fixture. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { envOf, unpack } from "../../scripts/released/packing.ts";
import { Project, run, STEPWELL } from "../support/project.ts";
import { assertHolds, RELEASED } from "./support.ts";

/** Each release went through the same steps, so only times and IDs differ. */
const RELEASES = {
  "1.0.0": {
    claimed: "2026-12-25T17:08:18.800Z",
    runs: { first: "d9cfc4e0", failed: "fbfbafb3", checked: "bd547432" },
  },
  "1.1.0": {
    claimed: "2027-01-01T06:37:40.813Z",
    runs: { first: "a720c7e7", failed: "f26edaf1", checked: "ae5aeba3" },
  },
};
const HISTORY_ENTRIES = 33;

function test(name, fn) {
  for (const [version, facts] of Object.entries(RELEASES)) {
    const folder = path.join(RELEASED, version, "garden");
    Deno.test(name.replace("a release", version), () => fn({ folder, ...facts }));
  }
}

function historyRecord({ folder }, entry) {
  const file = path.join(folder, "project", ".stepwell", "local", "history", `${entry}.json`);
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

test("a plan of a release opens with its archives, shards, claim, tags and views", async (release) => {
  const project = await unpack(release.folder);
  const before = project.snapshot();
  assertHolds(await project.call("validate"), { ok: true, findings: [] });
  assertHolds((await project.call("backlog")).items, [
    {
      id: "H2",
      title: "Sow the beans",
      priority: "🟠",
      location: "Süd bed",
      due: "2020-05-01",
      tags: ["soil"],
      dependsOn: ["K1"],
      check: ["weigh"],
      status: "doing",
      assignee: "ada",
      claimed: release.claimed,
    },
    { id: "M1", blockedBy: ["H2"], assignee: "cy" },
    { id: "L2", title: "Mend the fence", children: ["L3"] },
    { id: "L3", parent: "L2", assignee: undefined },
  ]);
  const ids = async (status) => (await project.call("backlog", { status })).items.map((i) => i.id);
  assert.deepEqual((await ids("done")).sort(), ["H1", "K1"]);
  assert.deepEqual(await ids("removed"), ["L1"]);
  const show = (id) => project.call("show", { id });
  assertHolds(await show("K1"), { done: { id: "K1" }, archive: { doneLine: "Dug" } });
  assertHolds(await show("H1"), { done: { id: "H1" }, archive: { title: "Weigh the seeds" } });
  assertHolds(await show("1"), { title: "Ground", goal: "A bed", verification: "It is level" });
  assertHolds(await show("2"), { title: "Seeds", rows: [{ step: "2.1", status: "✅" }] });
  assertHolds(await show("3"), {
    acceptance: "They sprout",
    rows: [{ step: "3.1", status: "🔄" }, { step: "3.2", status: "⬜" }],
  });
  assertHolds((await project.call("tag")).tags, [
    { name: "soil", color: "#92400e", description: "Needs digging", open: 1, archived: 1 },
  ]);
  assertHolds((await project.call("view")).views, [{
    name: "Spring",
    description: "Before May",
    dimension: "season",
    nodes: [{ id: "H2", x: 10, y: 20, note: "First" }, { id: "M1" }],
  }]);
  assert.deepEqual(project.snapshot(), before);

  await project.apply("release", { id: "H2", assignee: "ada" });
  await project.apply("reopen", { id: "H1" });
  await project.apply("remove", { id: "M1" });
  assert.match(project.read("docs/archive/BACKLOG_ARCHIVE.p3.md"), /M1 — Water the rows/);
  assertHolds(await project.call("validate"), { ok: true });
});

test("a project list of a release opens", async (release) => {
  const project = await unpack(release.folder);
  const { stdout } = await run(Deno.execPath(), [...STEPWELL, "projects", "--json"], {
    cwd: Project.of().root,
    env: envOf(project),
  });
  assertHolds(JSON.parse(stdout).projects, [{
    name: "Garden",
    status: "active",
    description: "Behind the house",
    startDate: "2020-03-01",
    targetDate: "2020-09-30",
    figures: { open: 4, done: 2 },
  }]);
});

test("the history of a release can be undone back to its first entry", async (release) => {
  const project = await unpack(release.folder);
  const { entries } = await project.call("history", { limit: 100 });
  assert.equal(entries.length, HISTORY_ENTRIES);
  assertHolds(entries.slice(0, 3), [
    { entry: 33, summary: "update M1", files: ["BACKLOG.md"] },
    { entry: 32, undoes: [31] },
    { entry: 31, undoneBy: 32 },
  ]);

  const expected = project.snapshot();
  for (let entry = HISTORY_ENTRIES; entry > 1; entry--) {
    for (const { path, before } of historyRecord(release, entry).files) {
      if (before === null) delete expected[path];
      else expected[path] = before;
    }
  }
  // The first entry stays, and 31 and 32 cancel each other.
  await project.apply("undo", { steps: HISTORY_ENTRIES - 3 });
  assert.deepEqual(project.snapshot(), expected);

  // Only the worktrees' ledger still knows that L1 to L3 were given out.
  assert.equal((await project.apply("add", { title: "Rake", priority: "low" })).id, "L4");
});

test("a claim that a release released does not count in another worktree", async (release) => {
  const project = await unpack(release.folder);
  const { summary, files: [{ before: whileClaimed }] } = historyRecord(release, 22);
  assert.equal(summary, "release L3");
  (await project.worktree("second")).write("BACKLOG.md", whileClaimed);
  assert.ok((await project.call("ready")).items.some(({ id }) => id === "L3"));
});

test("the runs, blobs, variance report and case of a release open", async (release) => {
  const project = await unpack(release.folder);
  assertHolds((await project.call("pipeline list")).runs, [
    { id: release.runs.checked, status: "ok", case: "default", counts: { ok: 3 } },
    { id: release.runs.failed, status: "failed", counts: { ok: 1, failed: 1 } },
    { id: release.runs.first, status: "ok", counts: { ok: 3 } },
  ]);
  const show = (unit) => project.call("pipeline show", { unit, run: release.runs.failed });
  assertHolds(await show("load"), { output: { seeds: [{ name: "pumpkin" }] }, log: "loaded 1\n" });
  assertHolds(await show("weigh[0]"), {
    output: { label: "one pumpkin", grams: 7 },
    unit: { reason: { code: "ASSERTION" }, assertions: [{ expr: "grams < 5", passed: false }] },
  });
  assertHolds(await project.call("pipeline show-variance"), {
    runs: 2,
    units: [{ name: "weigh[0]", outputs: [{ count: 2, output: { grams: 4 } }] }],
  });
  assertHolds((await project.call("pipeline cases")).cases, [
    { name: "default", snapshotUnits: 3 },
  ]);
  assertHolds(await project.call("pipeline check"), { passed: 1, failed: 0 });
  project.replace("steps/weigh.mjs", '"one "', '"a "');
  assertHolds(await project.call("pipeline check"), { passed: 0, failed: 1 });
});

test("the cache of a release serves, and its claimed item can be finished", async (release) => {
  const project = await unpack(release.folder);
  assertHolds(await project.call("pipeline run", { to: "load" }), { counts: { ok: 0, cached: 1 } });
  assertHolds((await project.call("pipeline proofs")).items, [
    { id: "H2", checks: [{ step: "weigh" }] },
  ]);
  await project.apply("archive", { id: "H2", verify: true });
  assert.match(
    (await project.call("show", { id: "H2" })).archive.doneLine,
    /^passed: .* \(weigh in run/,
  );
});

test("a flow of a release goes on where it stood", async (release) => {
  const project = await unpack(release.folder);
  assertHolds(await project.call("flow status"), {
    iteration: "sowing",
    agents: 2,
    status: "RUNNING",
    turn: "engineer",
    step: "CHANGES_REQUESTED",
    milestone: 1,
    totalMilestones: 2,
    reviewRound: 1,
    seq: 5,
    plan: { phase: "Phase 3", steps: ["3.1", "3.2"], step: "3.1" },
  });
  const { entries } = await project.call("flow log");
  assert.deepEqual(entries.map(({ seq }) => seq), [1, 2, 3, 4, 5]);
  assert.match(entries[4].action, /The rows are crooked/);

  await project.call("flow submit", { expectSeq: 5 });
  await project.call("flow approve");
  await project.call("flow advance", { allowDirty: true, verify: true });
  assertHolds((await project.call("show", { phase: "3" })).rows, [
    { step: "3.1", status: "✅" },
    { step: "3.2", status: "🔄" },
  ]);
});

test("a backup of a release restores byte for byte", async (release) => {
  const restored = Project.of();
  await restored.apply("import", { path: path.join(release.folder, "backup.json") });
  const backedUp = Object.entries((await unpack(release.folder)).snapshot())
    .filter(([name]) => /^(BACKLOG\.md|PROGRESS\.md|docs\/|\.stepwell\/)/.test(name));
  assert.deepEqual(restored.snapshot(), Object.fromEntries(backedUp));
});
