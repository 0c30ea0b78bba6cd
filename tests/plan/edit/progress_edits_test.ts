import assert from "node:assert/strict";
import { planPhase } from "../../../src/plan/edit/plan_phase.ts";
import { updateProgress } from "../../../src/plan/edit/update_progress.ts";
import {
  edit,
  lines,
  P,
  PA,
  phase,
  planOf,
  problemsOf,
  progress,
  textOf,
  warningsOf,
} from "../../support/plans.ts";
import { Project } from "../../support/project.ts";

const LOANS = phase("Phase 2 — Loans", "2.1 Form", "2.2 Rules");
const ROWS = ["| 2.1 | Form | 🔄 |", "| 2.2 | Rules | ⬜ |"];
const started = (blocks = [LOANS], rows = ROWS, more = {}) =>
  planOf({ [P]: progress(blocks, rows), [PA]: "# Archive\n", ...more });
const set = (plan, steps, status, more) =>
  edit(plan, updateProgress, { phase: "Phase 2", steps, status, ...more });
const steps = (...texts) => texts.map((text) => ({ step: text.slice(0, 3), name: text.slice(4) }));

Deno.test("progress update: the last step moves the block, with its verification", () => {
  const plan = set(started(), ["2.1", "2.2"], "✅", {
    note: "green",
    checkpoint: "ABCDEF1",
    title: "Lending",
  });
  assert.equal(textOf(plan, P), progress([], ["| 2.1 | Form | ✅ |", "| 2.2 | Rules | ✅ |"]));
  assert.equal(
    textOf(plan, PA),
    lines(
      "# Archive",
      "",
      "---",
      "",
      LOANS.replace("Loans", "Lending"),
      "",
      "**Verification:** green (checkpoint: abcdef1)",
    ),
  );
});

Deno.test("progress update: with shards, the phase gets a file of its own", () => {
  const plan = set(started([LOANS], ROWS, { "docs/archive/BACKLOG_ARCHIVE.p1.md": "" }), [
    "2.1",
    "2.2",
  ], "✅");
  assert.match(
    textOf(plan, "docs/archive/PROGRESS_ARCHIVE.p2.md"),
    /^# PROGRESS_ARCHIVE\.p2\.md — [^]*\n---\n\n### Phase 2/,
  );
  assert.equal(textOf(plan, PA), "# Archive\n");
});

Deno.test("progress update: a blocked step or a scope entry without a row keeps the phase open", () => {
  for (const rows of [[ROWS[0], "| 2.2 | Rules | ⛔ |"], [ROWS[0]]]) {
    const plan = set(started([LOANS], rows), ["2.1"], "✅");
    assert.deepEqual(problemsOf(plan), ["PHASE_MIDWAY 5"]);
  }
});

Deno.test("progress update: a missing scope entry joins the list, not the end of the block", () => {
  const block = (...entries) => `${phase("Phase 2", ...entries)}\n\n**Acceptance:** Tests pass.`;
  const plan = set(started([block("2.1 Form")]), ["2.2"], "🔄");
  assert.equal(
    textOf(plan, P),
    progress([block("2.1 Form", "2.2 Rules")], [ROWS[0], "| 2.2 | Rules | 🔄 |"]),
  );
});

Deno.test("progress update: starts a phase that was never planned", () => {
  const plan = edit(started(), updateProgress, {
    phase: "3",
    steps: ["3.1"],
    status: "🔄",
    title: "Fees",
  });
  assert.equal(
    textOf(plan, P),
    progress([LOANS, phase("Phase 3 — Fees", "3.1 Fees")], [...ROWS, "| 3.1 | Fees | 🔄 |"]),
  );
});

Deno.test("progress update: refusals", () => {
  const plan = started([LOANS], ["| 1.1 | Old | ✅ |", ...ROWS]);
  assert.throws(
    () => set(plan, ["2.1"], "✅", { phase: "Phase 9" }),
    /^StepwellError: unknown phase: Phase 9/,
  );
  assert.throws(() => set(plan, ["4.1"], "🔄", { phase: "Phase 3" }), /unknown step: 4\.1/);
  assert.throws(() => set(plan, ["1.1"], "🔄"), /unknown step: 1\.1/);
  assert.throws(() => set(plan, ["2.1", "2.1"], "✅"), /duplicate step: 2\.1/);
  assert.throws(() => set(plan, [], "✅"), /missing steps/);
  assert.throws(() => set(plan, ["2.1"], "✅", { checkpoint: "xyz" }), /invalid checkpoint: "xyz"/);
});

Deno.test("plan phase: adds a block, or steps to an active one", () => {
  let plan = edit(started(), planPhase, {
    phase: "Phase 2",
    steps: steps("2.3 a | b"),
    goal: "Lend.",
  });
  plan = edit(plan, planPhase, { phase: "3 - Fees", steps: steps("3.1 Due"), acceptance: "Paid." });
  assert.equal(
    textOf(plan, P),
    progress([
      `${LOANS.replace("\n", "\n\n**Goal:** Lend.\n")}\n- **2.3 a | b**`,
      phase("Phase 3 — Fees\n\n**Acceptance:** Paid.", "3.1 Due"),
    ], [...ROWS, "| 2.3 | a \\| b | ⬜ |", "| 3.1 | Due | ⬜ |"]),
  );
});

Deno.test("plan phase: starts the table if there is only its heading", () => {
  const before = planOf({ [P]: lines("## Active Phases", "", "## Progress") });
  const plan = edit(before, planPhase, { phase: "Phase 1", steps: steps("1.1 a") });
  assert.match(
    textOf(plan, P),
    /## Progress\n\n\| # \| Step \| Status \|\n\|( --- \|){3}\n\| 1\.1 \| a \| ⬜ \|\n$/,
  );
});

Deno.test("plan phase: refusals", () => {
  const plan = started([LOANS, "### Phase 4"], ROWS, { [PA]: "### Phase 1 — Old\n" });
  const refuses = (phase, given, message) =>
    assert.throws(() => edit(plan, planPhase, { phase, steps: steps(...given) }), message);
  refuses("Someday", ["3.1 a"], /invalid phase/);
  refuses("Phase 1 — Again", ["1.9 a"], /already archived/);
  refuses("Phase 3", [], /missing steps/);
  refuses("Phase 3", ["3.1"], /missing name/);
  refuses("Phase 3", ["3.1 a", "3.1 b"], /duplicate step: 3\.1/);
  refuses("Phase 3", ["4.1 a"], /not of Phase 3/);
  refuses("Phase 2", ["2.1 a"], /already exists/);
  refuses("Phase 4", ["4.1 a"], /no scope label/);
});

Deno.test("progress update: a step finished unverified says so beside its scope entry", async () => {
  const project = Project.copy();
  await project.apply("update", { id: "K2", check: "tests" });
  const update = { phase: "2", step: "2.3", status: "done" };
  await assert.rejects(project.apply("progress-update", update), /pipeline|passing run/);
  await project.apply("progress-update", { ...update, unverified: "CI is down" });
  assert.match(project.read(P), /\(K2\)\*\* — K2: unverified: CI is down\n/);
  assert.equal((await project.call("status")).unverified, 1);
});

Deno.test("progress update: a status beyond the third cell is respected, and never overwritten", () => {
  const plan = started([LOANS], [ROWS[0], "| 2.2 | parse `a|b` | ⬜ |"]);
  assert.throws(() => set(plan, ["2.2"], "🔄"), /not in the third cell/);
  assert.equal(set(plan, ["2.1"], "✅").progress.phases.length, 1);
});

Deno.test("progress update: a status that is not understood is named when it stops counting", () => {
  const plan = started([LOANS], ["| **2.1** | Form | 🔄 |", "| 2.2 | Rules | half |"]);
  const warned = (step) =>
    warningsOf(plan, updateProgress, { phase: "2", steps: [step], status: "✅" });
  assert.match(warned("2.1"), /Step 2\.2 has an unknown status/);
  assert.match(warned("2.2"), /replaces "half"/);
});

Deno.test("progress update: a mistyped phase or a step that several rows have is refused", () => {
  const plan = started([LOANS], [...ROWS, "| — | a | ✅ |", "| — | b | ⬜ |"]);
  assert.throws(() => set(plan, ["2.7"], "🔄", { phase: "Phse 2" }), /unknown phase: Phse 2/);
  assert.throws(() => set(plan, ["—"], "🔄"), /several rows/);
});

Deno.test("a step's number implies its phase, but never starts one by a slip", async () => {
  const project = Project.fresh();
  await project.apply("plan-phase", { steps: ["4.1 Form", "4.2 Rules"] });
  await project.apply("progress-update", { step: "4.1", status: "running" });
  assert.deepEqual((await project.call("status")).runningPhases, ["Phase 4"]);
  for (const step of ["9.1", "4.3"]) {
    await assert.rejects(project.apply("progress-update", { step, status: "running" }), {
      code: "UNKNOWN_STEP",
    });
  }
  const finish = () => project.apply("progress-update", { step: "4.1,4.2", status: "done" });
  assert.deepEqual([(await finish()).completedPhase, (await finish()).completedPhase], [
    true,
    false,
  ]);
  await assert.rejects(project.apply("plan-phase", { steps: ["Form"] }), { code: "INVALID_STEP" });
});
