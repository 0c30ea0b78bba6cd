/** Work that 1.1.0 finished keeps its meaning, and work that it left half done can go on. */
import assert from "node:assert/strict";
import path from "node:path";
import { envOf, unpack } from "../../scripts/released/packing.ts";
import { isWindows, run, STEPWELL } from "../support/project.ts";
import { assertHolds, RELEASED } from "./support.ts";

const RUNS = { byHand: "b34715d6", landed: "bbe936c4" };
const PROVEN = `proven: tests in run ${RUNS.byHand} at commit 50f1b6d`;

/** The stored pipelines need a POSIX shell. */
function test(name, fixture, fn) {
  Deno.test(name, { ignore: isWindows }, async () => {
    const project = await unpack(path.join(RELEASED, "1.1.0", fixture));
    const stepwell = async (...args) => {
      const place = { cwd: project.root, env: envOf(project) };
      const words = [...STEPWELL, ...args, "--json"];
      const { code, stdout, stderr } = await run(Deno.execPath(), words, place);
      assert.equal(code, 0, stdout + stderr);
      return JSON.parse(stdout);
    };
    await fn(project, stepwell);
  });
}

async function endingOf(project, id) {
  return (await project.call("show", { id })).archive.doneLine;
}

async function unverifiedCount(project) {
  return (await project.call("status")).unverified ?? 0;
}

test("the notes and endings of 1.1.0 read as they were written", "shop", async (project) => {
  const before = project.snapshot();
  assertHolds(await project.call("validate"), { ok: true, findings: [] });
  const endings = {
    H1: PROVEN,
    H2: `Rounds up; see the till; ${PROVEN}`,
    H3: "By hand; unverified: the printer is away",
    H4: `forced: open criterion 1; ${PROVEN}`,
    H5: `unverified: the check lint was dropped; ${PROVEN}`,
    H9: `proven: tests in run ${RUNS.landed}`,
    L1: "Nothing to check",
  };
  for (const [id, text] of Object.entries(endings)) assert.equal(await endingOf(project, id), text);
  assertHolds((await project.call("show", { id: "H7" })).archive, { state: "removed" });
  assertHolds((await project.call("show", { id: "H2" })).archive, {
    notes: [{ at: "2027-01-01T06:37Z", author: "test", text: "Prices are in cents" }],
    finished: { at: "2027-01-01T06:37Z", by: "test" },
  });
  assertHolds(await project.call("status"), {
    claims: [{ id: "H8", assignee: "ada" }],
    blocked: [{ id: "H11" }],
    toFinish: [{ id: "H6" }, { id: "H12" }],
  });
  const { events } = await project.call("log", { id: "H9" });
  assertHolds(events.find(({ kind }) => kind === "finished"), {
    text: endings.H9,
    commit: await project.git("rev-parse", "main"),
  });
  assert.deepEqual(project.snapshot(), before);
});

test("just the items that 1.1.0 finished unverified count as such", "shop", async (project) => {
  assert.equal(await unverifiedCount(project), 3);
  const counts = [];
  for (const id of ["H1", "H2", "H3", "H4", "H5"]) {
    await project.apply("reopen", { id });
    counts.push(await unverifiedCount(project));
  }
  assert.deepEqual(counts, [3, 3, 2, 2, 1]);
  // The last one was waived in its step's remark, which a proof now overrules.
  await project.apply("archive", { id: "H6", verify: true });
  assert.equal(await unverifiedCount(project), 0);
});

test("the runs that endings of 1.1.0 cite open, and outlast pruning", "shop", async (project) => {
  await project.apply("pipeline prune", { keep: 0 });
  for (const run of [RUNS.byHand, RUNS.landed]) {
    assertHolds((await project.call("pipeline show", { unit: "tests", run })).unit, {
      status: "ok",
    });
  }
});

test("an item that was started in 1.1.0 can be finished", "shop", async (project, stepwell) => {
  await stepwell("done", "H8", "--assignee", "ada", "--apply");
  assert.match(await endingOf(project, "H8"), /^passed: .* \(tests in run/);
  assertHolds((await project.call("show", { id: "H8" })).archive.notes, [
    { text: "The key is under the mat" },
  ]);
  assertHolds(await project.call("validate"), { ok: true });
});

test("a job that 1.1.0 parked can be read and approved", "shop", async (project, stepwell) => {
  assertHolds((await stepwell("work", "status")).jobs, [
    { id: "H9", stage: "landed", commit: await project.git("rev-parse", "main") },
    { id: "H10", stage: "parked", checks: [{ step: "tests", passed: true }] },
    { id: "H11", stage: "blocked", checks: [{ step: "tests", passed: false }] },
  ]);
  assertHolds((await stepwell("work", "diff", "H10")).files, [{ path: "src/parked" }]);

  assertHolds(await stepwell("work", "approve", "H10", "--apply"), { job: { stage: "landed" } });
  assert.equal(await project.git("show", "main:src/parked"), "parked");
  assert.match(await endingOf(project, "H10"), /^approved by a person; passed: .* \(tests in run/);
  assert.equal(await unverifiedCount(project), 3);
});

test("a job that 1.1.0 blocked goes on from its branch", "shop", async (project, stepwell) => {
  assert.match(JSON.stringify(await stepwell("work", "logs", "H11")), /attempt 1 of 1/);
  await project.apply("update", { id: "H11", status: "todo" });
  const agent = "grep -q BAD src/blocked && echo mended > src/blocked";
  assertHolds(
    (await stepwell("work", "H11", "--command", agent, "--expect", "passed", "--apply")).jobs,
    [
      { id: "H11", stage: "landed" },
    ],
  );
  assert.equal(await project.git("show", "main:src/blocked"), "mended");
  assert.match(await endingOf(project, "H11"), /^passed: .* \(tests in run/);
});

test("what 1.1.0 left unsent in a shared plan is sent", "team", async (project, stepwell) => {
  assertHolds(await stepwell("team", "status"), {
    unsent: ["add H4"],
    waiting: [{ id: "H2", branch: "waiting" }, { id: "H3", branch: "excused" }],
  });
  assertHolds(await stepwell("team", "sync", "--apply"), { sent: ["add H4"], archived: [] });
  await project.git("fetch", "--quiet", "origin");
  assert.match(await project.git("show", "origin/stepwell/plan:BACKLOG.md"), /H4 — Unsent/);
  assert.equal(
    await endingOf(project, "H1"),
    "landed in 028248d; Went well; proven: tests in run b0e63ca4 at commit 028248d",
  );
});

test(
  "items that wait to land since 1.1.0 keep their endings",
  "team",
  async (project, stepwell) => {
    const squash = async (branch) => {
      await project.git("merge", "--quiet", "--squash", branch);
      await project.commit(`Squash ${branch}`);
      await project.git("branch", "--quiet", "-D", branch);
      await project.git("push", "--quiet", "origin", "main");
      return await project.git("rev-parse", "--short=7", "main");
    };

    const first = await squash("waiting");
    assertHolds(await stepwell("team", "sync", "--apply"), { archived: [{ id: "H2" }] });
    assert.equal(
      await endingOf(project, "H2"),
      `landed in ${first}; Needs a second look; passed: its checks passed (tests in run cb7cade6 at commit d80ec86)`,
    );
    assert.equal(await unverifiedCount(project), 0);

    const second = await squash("excused");
    assertHolds(await stepwell("team", "sync", "--apply"), { archived: [{ id: "H3" }] });
    assert.equal(
      await endingOf(project, "H3"),
      `landed in ${second}; unverified: the check is wrong`,
    );
    assert.equal(await unverifiedCount(project), 1);
  },
);
