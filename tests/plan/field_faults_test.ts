/** What went wrong for users of the format before. The numbers name the kinds of fault. */
import assert from "node:assert/strict";
import { changeBetween } from "../../src/markdown/edit.ts";
import { addItem } from "../../src/plan/edit/add_item.ts";
import { planPhase } from "../../src/plan/edit/plan_phase.ts";
import { archiveItem, removeItem } from "../../src/plan/edit/retire_item.ts";
import { updateProgress } from "../../src/plan/edit/update_progress.ts";
import { citedIds } from "../../src/plan/progress/steps.ts";
import { transact } from "../../src/store/journal/transaction.ts";
import {
  B,
  BA,
  backlog,
  edit,
  lines,
  P,
  PA,
  phase,
  planOf,
  problemsOf,
  progress,
  textOf,
} from "../support/plans.ts";
import { Project } from "../support/project.ts";

const H1 = "### [ ] H1 — Leak — 🟠";
const NEW = { title: "New", priority: "🟠" };
const ONE = phase("Phase 1 — Pumps", "1.1 Seal");
const TWO = phase("Phase 2 — Pipes", "2.1 Solder");
const ROWS = ["| 1.1 | Seal | 🔄 |", "| 2.1 | Solder | 🔄 |"];
const crlf = (text) => text.replaceAll("\n", "\r\n");
const finish = (plan, number, more) =>
  edit(plan, updateProgress, {
    phase: `Phase ${number}`,
    steps: [`${number}.1`],
    status: "✅",
    ...more,
  });

Deno.test("1: finishing a phase among mixed line ends leaves its neighbour byte for byte", () => {
  const head = crlf("# T\n\n## Active Phases\n\n");
  const tail = `${crlf(TWO)}\n\n## Progress\r\n${ROWS[0]}\r\n${ROWS[1]}\n`;
  const plan = finish(planOf({ [P]: `${head}${ONE}\n${tail}` }), 1);
  assert.equal(textOf(plan, P), head + tail.replace("🔄", "✅"));
});

Deno.test("2: adding a row above the block and finishing it leaves no stray line", () => {
  const table = ["## Progress", "| 0.1 | Start | ✅ |"];
  const plan = finish(planOf({ [P]: lines(...table, "", "## Active Phases", "", ONE) }), 1);
  assert.equal(textOf(plan, P), lines(...table, "| 1.1 | Seal | ✅ |", "", "## Active Phases"));
});

Deno.test("3, 34: a stamp is renewed in its form, and its bracket kept or restored", () => {
  const titles = {
    "# B (As of: 260101/0000)": "# B (As of: 270314/0930)",
    "\uFEFF# B (Stand: 2026-01-01T00:00": "\uFEFF# B (Stand: 2027-03-14T09:30)",
    "# B, As of: 01/2026": "# B, As of: 03/2027",
    "# B (As of: 2026-01-01) v2": "# B (As of: 2027-03-14) v2",
    "# B (As of: <YYYY-MM-DDTHH:mm>)": "# B (As of: 2027-03-14T09:30)",
    "# B (As of: spring)": "# B (As of: spring)",
  };
  for (const [before, after] of Object.entries(titles)) {
    const plan = edit(planOf({ [B]: lines(before, "## 🟠 HIGH") }), addItem, NEW);
    assert.equal(textOf(plan).split("\n")[0], after);
  }
});

Deno.test("4: a moved block takes the line ends of the file it moves to", () => {
  const plan = planOf({
    [B]: backlog(H1, "- **A:** b"),
    [BA]: "# A\r\n",
    [P]: crlf(progress([ONE], [ROWS[0]])),
  });
  assert.doesNotMatch(textOf(edit(plan, archiveItem, { id: "H1" }), BA), /[^\r]\n/);
  assert.doesNotMatch(textOf(finish(plan, 1), PA), /\r/);
});

Deno.test("5: an edit between plan and write is never overwritten", async () => {
  const project = Project.fresh();
  const before = project.read(B);
  const { planId } = await project.call("add", NEW);
  project.write(B, `${before}\nBy hand.\n`);
  await assert.rejects(project.apply("add", { ...NEW, planId }), /^StepwellError: stale plan:/);
  const change = changeBetween({ path: B, description: "", before, after: "# Lost\n" });
  await assert.rejects(
    transact(project.root, (commit) => commit([change], { summary: "" })),
    /stale plan:/,
  );
  assert.equal(project.read(B), `${before}\nBy hand.\n`);
});

Deno.test("6: a bare number names its phase, and no phantom block is made", () => {
  const plan = planOf({ [P]: progress([ONE], [ROWS[0], "| 2.1 | Solder | ⬜ |"]) });
  const start = (phase, step) => edit(plan, updateProgress, { phase, steps: [step], status: "🔄" });
  assert.equal(textOf(start("1", "1.1"), P), textOf(plan, P));
  assert.throws(() => start("2", "2.1"), /unknown phase: 2/);
});

Deno.test("7: the placeholder goes with the first item and returns after the last", () => {
  for (
    const [locale, placeholder] of [["en", "> No open items."], ["de", "> Keine offenen Items."]]
  ) {
    const count = (plan) => textOf(plan).split(placeholder).length - 1;
    const added = edit(planOf({}, locale), addItem, NEW);
    assert.deepEqual([count(added), count(edit(added, removeItem, { id: "H1" }))], [4, 5]);
  }
});

Deno.test("8: neither the ID nor the word for done is doubled", async () => {
  const project = Project.fresh();
  const { warnings } = await project.apply("add", { ...NEW, title: "H1 — Leak" });
  assert.match(warnings[0], /started with H1/);
  await project.apply("archive", { id: "H1", note: "done in `4be91c7`" });
  assert.match(project.read(B), /\n- H1 — Leak — done in `4be91c7`\n/);
});

Deno.test("9: a title that holds the phase's name is not prefixed again", () => {
  const plan = finish(planOf({ [P]: progress([ONE], [ROWS[0]]) }), 1, {
    title: "Phase 1 — Valves",
  });
  assert.match(textOf(plan, PA), /\n### Phase 1 — Valves\n/);
});

Deno.test("10, 24: phases come and go in a fresh project without changing its spacing", () => {
  let plan = planOf();
  const before = textOf(plan, P);
  for (const number of [1, 2, 3]) {
    const steps = [{ step: `${number}.1`, name: "Work" }];
    plan = edit(plan, planPhase, { phase: `Phase ${number}`, steps });
    assert.match(textOf(plan, P), /## Active Phases\n\n### Phase \d\n[^]*\*\*\n\n---\n/);
    plan = finish(plan, number);
  }
  assert.equal(textOf(plan, P), before + lines(...[1, 2, 3].map((n) => `| ${n}.1 | Work | ✅ |`)));
});

Deno.test("11, 13: several steps are previewed, checked first, and say whether they were applied", async () => {
  const project = Project.copy();
  const before = project.snapshot();
  const update = { phase: "2", step: ["2.3", "2.4"], status: "done" };
  const preview = await project.call("progress-update", { ...update, detail: "summary" });
  assert.deepEqual([preview.applied, preview.changes.length, preview.detail], [
    false,
    1,
    "summary",
  ]);
  await assert.rejects(
    project.apply("progress-update", { ...update, step: ["2.3", "2.9"] }),
    /unknown step: 2\.9/,
  );
  assert.deepEqual(project.snapshot(), before);
  const { applied, steps } = await project.apply("progress-update", update);
  assert.deepEqual([applied, steps], [true, ["2.3", "2.4"]]);
});

Deno.test("12: a batch that ends a phase at its first step archives once, and can be repeated", async () => {
  const rows = ["| 1.1 | a | ✅ |", "| 1.2 | b | 🔄 |"];
  const project = Project.fresh({ [P]: progress([phase("Phase 1", "1.1 a", "1.2 b")], rows) });
  const update = { phase: "Phase 1", step: ["1.2", "1.1"], status: "✅" };
  const first = await project.apply("progress-update", update);
  const again = await project.apply("progress-update", update);
  assert.deepEqual([first.completedPhase, first.verification.ok], [true, true]);
  assert.deepEqual([again.written, again.verification.ok], [[], true]);
  assert.equal(project.read(PA).split("### Phase 1").length, 2);
});

Deno.test("14, 15, 18, 19: rows are checked against active blocks, and normal states pass", async () => {
  const project = Project.fresh({
    [P]: progress([phase("Phase 1", "1.1 a", "1.2 b"), TWO], [
      ...[
        "| 0.1 | x | ✅ |",
        "| 1.1 | a | ✅ |",
        "| 1.2 | b | ⬜ |",
        "| 1.3 | c | ⬜ |",
        "| 2.1 | d | ⬜ |",
      ],
    ]),
    [PA]: `${phase("Phase 0")}\n`,
  });
  const { ok, warnings } = await project.call("validate");
  assert.deepEqual([ok, warnings.map(({ code }) => code)], [true, [
    "SCOPE_ROW_MISSING",
    "PHASE_PLANNED",
    "PHASE_MIDWAY",
  ]]);
  project.write(P, `${project.read(P)}| 1.1 | again | ⬜ |\n`);
  assert.deepEqual(
    (await project.call("validate")).findings.map(({ code, line }) => [code, line]),
    [["STEP_DUPLICATE", 29]],
  );
});

Deno.test("16, 17, 21: an index of tables and bullets, with ranges, over untidy archives", () => {
  const index = lines(
    ...["## DONE INDEX (details in the archive)", "", "| Date | Item | Commit |", "|---|---|---|"],
    ...[
      "| May | L1–L3 Cleanup | `a1b2c3d` |",
      "| June | H1, H2/H3 Auth | |",
      "| July | M1 - 12 tests | |",
    ],
    ...[
      "",
      "| Item | Commit |",
      "|---|---|",
      "| K1 Crash | `b2c3d4e` |",
      "> Newer ones:",
      "- T1 — Test — done",
    ],
  );
  const ids = ["L1", "L2", "L3", "H1", "H2", "H3", "M1", "K1", "T1"];
  const archive = lines(...ids.map((id) => `### [x] ${id}\nOld prose.`), "### [ ] R1 — Dropped");
  const plan = planOf({ [B]: index, [BA]: archive });
  assert.deepEqual(plan.backlog.entries.map(({ id }) => id), ids);
  assert.deepEqual([plan.indexed.get("L2").value.summary, plan.indexed.get("K1").value.sha], [
    "Cleanup",
    "b2c3d4e",
  ]);
  assert.deepEqual(problemsOf(plan), []);
});

Deno.test("20, 22: a marker accepts one code at one place", async () => {
  const project = Project.fresh({
    [B]:
      backlog("### [ ] R1-A — Kept — 🟠 *(Accepted: id_convention)*", "### [ ] R1-B — New — 🟠") +
      "- H1 — From before — done (accepted: INDEX_WITHOUT_ARCHIVE, ID_CONVENTION)\n",
  });
  const { findings, acknowledged } = await project.call("validate");
  assert.deepEqual(findings.map(({ line }) => line), [6]);
  assert.deepEqual(acknowledged.map(({ code }) => code), [
    "ID_CONVENTION",
    "INDEX_WITHOUT_ARCHIVE",
  ]);
});

Deno.test("23: a byte-order mark hides no heading, and stays", () => {
  const plan = edit(planOf({ [B]: "\uFEFF## 🟠 HIGH\n" }), addItem, { ...NEW, section: "HIGH" });
  assert.equal(textOf(plan), "\uFEFF## 🟠 HIGH\n\n### [ ] H1 — New — 🟠\n");
});

Deno.test("25, 26: no plan is one neutral notice with templates; half a plan is an error", async () => {
  const empty = Project.of();
  const { warnings, templates } = await empty.call("status", { include: ["templates"] });
  assert.deepEqual(warnings.map(({ code }) => code), ["PROJECT_NOT_INITIALIZED"]);
  assert.deepEqual(Object.keys(templates), [
    "backlog",
    "progress",
    "backlog-archive",
    "progress-archive",
  ]);
  const half = Project.of({ [B]: backlog(H1) });
  await assert.rejects(half.call("status"), /missing required file: PROGRESS.md/);
  assert.equal((await half.call("backlog")).count, 1);
  assert.deepEqual([empty, half].map(({ root }) => [...Deno.readDirSync(root)].length), [0, 1]);
});

Deno.test("29, 30, 31: shards count for lookup, hashes and IDs, and take the current phase's items", async () => {
  const shard = "docs/archive/BACKLOG_ARCHIVE.p3.md";
  const project = Project.fresh({
    [P]: progress([], [
      "| 3.1 | a | ✅ |",
      "| 4.1 | b | ✅ |",
      "| 5.1 | c | ⬜ |",
      "| — | late | ✅ |",
    ]),
    [shard]: lines("### [x] H8 — Old — 🟠", "", "## ✅ Done Index", "", "- H8 — Old — done"),
  });
  assert.equal((await project.call("show", { id: "H8" })).done.line, 5);
  assert.match((await project.call("status")).hashes[shard], /^[0-9a-f]{64}$/);
  assert.equal((await project.apply("add", NEW)).id, "H9");
  const { written } = await project.apply("archive", { id: "H9" });
  assert.equal(written[1], project.path("docs/archive/BACKLOG_ARCHIVE.p4.md"));
  assert.deepEqual(await project.call("validate"), {
    findings: [],
    warnings: [],
    acknowledged: [],
    ok: true,
  });
});

Deno.test("33: phases enter the archive in the order in which they end", () => {
  const plan = finish(finish(planOf({ [P]: progress([ONE, TWO], ROWS) }), 2), 1);
  assert.deepEqual(plan.file(PA).progress.phases.map(({ number }) => number), ["2", "1"]);
});

Deno.test("37: status falls back to a planned phase, and brings the step's item", async () => {
  const project = Project.fresh({
    [B]: backlog(H1, "- **Fix:** Seal it."),
    [P]: progress([phase("Phase 1 — Pumps", "1.1 Seal (H1/1)")], ["| 1.1 | Seal | ⬜ |"]),
  });
  const { item, ...scope } =
    (await project.call("status", { include: ["nextStepScope"] })).nextStepScope;
  const texts = { goal: "", acceptance: "", scope: "**1.1 Seal (H1/1)**" };
  assert.deepEqual(scope, {
    phase: "Phase 1",
    phaseTitle: "Pumps",
    step: "1.1",
    name: "Seal",
    ...texts,
  });
  assert.equal(item.raw, `${H1}\n- **Fix:** Seal it.`);
  const cited = (name) => citedIds({ step: "1.1", name }).join();
  assert.deepEqual(["a (R5)", "(H52, T10) b", "[T7/M16] c", "d (h9)", "e (utf8 only)"].map(cited), [
    "R5",
    "H52,T10",
    "T7,M16",
    "H9",
    "",
  ]);
});

Deno.test("38, 39: chosen fields, with blockers and files", async () => {
  const fields = ["id", "files", "blockedBy", "ready"];
  const { items } = await Project.copy().call("backlog", { fields, section: "MEDIUM", limit: 2 });
  assert.deepEqual(items, [
    { id: "M3", files: [], blockedBy: ["H5"], ready: false },
    { id: "M4", files: ["web/desk/"], blockedBy: ["M3", "H5"], ready: false },
  ]);
});
