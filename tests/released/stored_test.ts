/** The files that 1.0.0 wrote still open whole. Mend the code, not the fixture. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { configFolder } from "../../scripts/released/checkout.ts";
import { unpackStored } from "../../scripts/released/stored.ts";
import { Project, REPOSITORY, run, STEPWELL } from "../support/project.ts";

const STORED = path.join(REPOSITORY, "fixtures", "released", "1.0.0", "stored");
const RUNS = { checked: "bd547432", failed: "fbfbafb3", first: "d9cfc4e0" };
const HISTORY_ENTRIES = 33;

/** Objects may have gained keys, but a list must have just these elements. */
function assertHolds(actual, expected) {
  const cut = (value, like) => {
    if (Array.isArray(value)) return value.map((element, at) => cut(element, like?.[at]));
    if (!value || typeof value !== "object" || typeof like !== "object") return value;
    return Object.fromEntries(Object.keys(like).map((key) => [key, cut(value[key], like[key])]));
  };
  assert.deepEqual(cut(actual, expected), expected);
}

function historyRecord(entry) {
  const file = path.join(STORED, "project", ".stepwell", "local", "history", `${entry}.json`);
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

Deno.test("a plan of 1.0.0 opens with its archives, shards, claim, tags and views", async () => {
  const project = await unpackStored(STORED);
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
      claimed: "2026-12-25T17:08:18.800Z",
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

Deno.test("a project list of 1.0.0 opens", async () => {
  const project = await unpackStored(STORED);
  const { stdout } = await run(Deno.execPath(), [...STEPWELL, "projects", "--json"], {
    cwd: Project.of().root,
    env: { STEPWELL_CONFIG_DIR: configFolder(project) },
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

Deno.test("the history of 1.0.0 can be undone back to its first entry", async () => {
  const project = await unpackStored(STORED);
  const { entries } = await project.call("history", { limit: 100 });
  assert.equal(entries.length, HISTORY_ENTRIES);
  assertHolds(entries.slice(0, 3), [
    { entry: 33, summary: "update M1", files: ["BACKLOG.md"] },
    { entry: 32, undoes: [31] },
    { entry: 31, undoneBy: 32 },
  ]);

  const expected = project.snapshot();
  for (let entry = HISTORY_ENTRIES; entry > 1; entry--) {
    for (const { path, before } of historyRecord(entry).files) {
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

Deno.test("a claim that 1.0.0 released does not count in another worktree", async () => {
  const project = await unpackStored(STORED);
  const { summary, files: [{ before: whileClaimed }] } = historyRecord(22);
  assert.equal(summary, "release L3");
  (await project.worktree("other")).write("BACKLOG.md", whileClaimed);
  assert.ok((await project.call("ready")).items.some(({ id }) => id === "L3"));
});

Deno.test("the runs, blobs, variance report and case of 1.0.0 open", async () => {
  const project = await unpackStored(STORED);
  assertHolds((await project.call("pipeline list")).runs, [
    { id: RUNS.checked, status: "ok", case: "default", counts: { ok: 3 } },
    { id: RUNS.failed, status: "failed", counts: { ok: 1, failed: 1 } },
    { id: RUNS.first, status: "ok", counts: { ok: 3 } },
  ]);
  const show = (unit) => project.call("pipeline show", { unit, run: RUNS.failed });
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

Deno.test("a proof and the cache of 1.0.0 still count", async () => {
  const project = await unpackStored(STORED);
  assertHolds((await project.call("pipeline proofs")).items, [
    { id: "H2", state: "proven", checks: [{ step: "weigh", run: RUNS.checked }] },
  ]);
  await project.apply("archive", { id: "H2" });
  assert.ok((await project.call("show", { id: "H2" })).archive.doneLine.includes(RUNS.checked));

  assertHolds(await project.call("pipeline run", { to: "load" }), { counts: { ok: 0, cached: 1 } });
});

Deno.test("a flow of 1.0.0 goes on where it stood", async () => {
  const project = await unpackStored(STORED);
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
  await project.call("flow advance", { allowDirty: true });
  assertHolds((await project.call("show", { phase: "3" })).rows, [
    { step: "3.1", status: "✅" },
    { step: "3.2", status: "🔄" },
  ]);
});

Deno.test("a backup of 1.0.0 restores byte for byte", async () => {
  const restored = Project.of();
  await restored.apply("import", { path: path.join(STORED, "backup.json") });
  const backedUp = Object.entries((await unpackStored(STORED)).snapshot())
    .filter(([name]) => /^(BACKLOG\.md|PROGRESS\.md|docs\/|\.stepwell\/)/.test(name));
  assert.deepEqual(restored.snapshot(), Object.fromEntries(backedUp));
});
