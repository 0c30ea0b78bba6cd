/** The results that the original stepwell's sample projects are known to give. */
import assert from "node:assert/strict";
import path from "node:path";
import { connect } from "./support/mcp.ts";
import { B, BA, P, PA } from "./support/plans.ts";
import { hasSamples, Project, SAMPLES } from "./support/project.ts";

function sampleTest(sample, name, check) {
  const fn = () => check(Project.copy(path.join(SAMPLES, sample)));
  Deno.test({ name: `${sample}: ${name}`, ignore: !hasSamples, fn });
}
const placed = (problems) =>
  problems.map(({ code, file, line }) => `${code} ${path.basename(file)}:${line}`);
const items = async (project, pick) => (await project.call("backlog")).items.map(pick);
const changed = (project, { changes }) =>
  changes.map(({ file }) => path.relative(project.root, file).replaceAll("\\", "/"));

const UI_POLISH = ["Phase 2 — UI-Polish"];
const OVERVIEW = {
  "clean-de": [[0, 3, 2, 1, 1, 0], [5, 9, 56], "2.1", UI_POLISH, "2.2", "🟠", 0],
  "table-first": [[0, 3, 2, 1, 1, 0], [5, 9, 56], "2.1", UI_POLISH, "2.2", "🟠", 0],
  "clean-en": [[0, 2, 0, 1, 1, 0], [3, 7, 43], "2.1", ["Phase 2 — UI Polish"], "2.2", "🟠", 0],
  "drift-de": [[1, 0, 0, 4, 1, 1], [1, 4, 25], "1.4", [], undefined, "🔴", 19],
  "real-project": [[0, 0, 4, 0, 0, 0], [24, 28, 86], "6.7", ["Phase 6"], "6.8", "🟡", 3],
};
for (const [sample, expected] of Object.entries(OVERVIEW)) {
  sampleTest(sample, "status", async (project) => {
    const status = await project.call("status");
    assert.deepEqual([
      Object.values(status.openByPriority),
      Object.values(status.doneQuote),
      status.runningSteps.map(({ step }) => step).join(),
      status.runningPhases,
      status.nextStep?.step,
      status.nextPriority,
      status.warnings.length,
    ], expected);
  });
}

sampleTest("clean-de", "items, index and archive", async (project) => {
  assert.deepEqual(
    await items(project, (item) => `${item.id} ${item.priority} ${item.span.start}`),
    ["H1 🟠 19", "H2 🟠 25", "L3 🟢 41", "T8 🔵 51", "R4 🟠 64", "U21 🟡 82", "U22 🟡 88"],
  );
  const show = (id) => project.call("backlog_show", { id });
  const [h1, t8, r4, s1] = await Promise.all(["H1", "T8", "R4", "S1"].map(show));
  assert.deepEqual(h1.item.span, { start: 19, end: 23 });
  assert.deepEqual([h1, t8, r4].map(({ item }) => item.title), [
    "Upload-Endpunkt ohne Größenlimit",
    "Fehlverhalten bei leerer DB abdecken",
    "Feldtest auf Zielgeräten",
  ]);
  assert.deepEqual([r4.item.location, t8.item.location], [
    "kein Code-Ort — Testprotokoll.",
    undefined,
  ]);
  assert.match(r4.item.section, /^OFFENE PUNKTE R-SERIE/);
  assert.deepEqual([s1.done.sha, s1.archive.priority, s1.archive.span, s1.archive.open], [
    "a1b2c3d",
    "🔴",
    { start: 8, end: 13 },
    false,
  ]);
  assert.match(s1.archive.doneLine, /^Commit `a1b2c3d`/);
  assert.deepEqual([(await show("S2")).done.sha, (await show("M7")).done.sha], [
    "b2c3d4e",
    "c3d4e5f",
  ]);
  assert.deepEqual(await show("h1"), await show("H1"));
  await assert.rejects(show("H999"), /unknown item id: H999/);
});

sampleTest("clean-de", "rows and phases", async (project) => {
  const { rows } = await project.call("progress");
  assert.equal(rows.map(({ status }) => status).join(""), "✅✅✅✅✅⛔🔄⬜⬜");
  const show = (phase) => project.call("progress_show", { phase });
  const active = await show("UI-Polish");
  assert.deepEqual([active.name, active.span, active.scope.length], ["Phase 2", {
    start: 13,
    end: 24,
  }, 4]);
  assert.ok(active.goal && active.acceptance && !active.verification && !active.completedOn);
  assert.deepEqual([(await show("Phase 0")).completedOn, (await show("1")).completedOn], [
    "07/2026",
    "08/2026",
  ]);
});

sampleTest("clean-de", "writing", async (project) => {
  assert.deepEqual(changed(project, await project.call("archive", { id: "H1" })), [B, BA]);
  await project.apply("archive", { id: "H1" });
  assert.match(project.read(BA), /\n### \[x\] H1 — /);
  assert.doesNotMatch(project.read(B), /\n\n\n/);
  assert.match(project.read(B), /\n- M7 — .*\n- H1 — .* — erledigt\n\n---\n$/);
  await assert.rejects(project.call("archive", { id: "S1" }), /already archived/);
  await assert.rejects(project.call("archive", { id: "Q9" }), /unknown open item id: Q9/);
  const update = (step) =>
    project.call("progress-update", { phase: "Phase 2", step, status: "✅" });
  assert.deepEqual(changed(project, await update("2.1")), [P]);
  await assert.rejects(update("9.9"), /unknown step: 9\.9/);
});

sampleTest("clean-en", "reads, and writes English", async (project) => {
  assert.deepEqual(await items(project, ({ id, priority }) => id + priority), [
    "E1🟠",
    "E2🟠",
    "L3🟢",
    "T8🔵",
  ]);
  assert.deepEqual((await project.call("show", { id: "E1" })).item.span, { start: 17, end: 21 });
  const { done, archive } = await project.call("show", { id: "F1" });
  assert.deepEqual([done.summary, done.sha, archive.priority], [
    "Migration hardening",
    "a1b2c3d",
    "🔴",
  ]);
  await project.apply("archive", { id: "E1", note: "ok" });
  const step = ["2.0", "2.1", "2.2", "2.3"];
  await project.apply("progress-update", { phase: "2", step, status: "done", note: "green" });
  await project.apply("plan-phase", { phase: "Phase 3", steps: ["3.1 Next"] });
  assert.match(project.read(B), / — done \(ok\)\n/);
  assert.match(project.read(BA), /\n- \*\*Done:\*\* ok\n$/);
  assert.match(project.read(PA), /\n\*\*Verification:\*\* green\n$/);
  assert.match(project.read(P), /### Phase 3\n\n\*\*Scope \(Steps\):\*\*\n/);
});

sampleTest("drift-de", "everything loads, and validation fails", async (project) => {
  assert.deepEqual(await items(project, (i) => `${i.id} ${i.span.start} ${i.open} ${i.priority}`), [
    ...["K9 11 true 🔴", "H9 20 false 🟠", "L9 35 true 🟢", "L10 39 true 🟢", "L10 43 true 🟢"],
    ...["fix_me 47 true 🟢", "X1 58 true unknown", "T9 66 true 🔵"],
  ]);
  assert.equal((await project.call("show", { id: "Z8" })).done.sha, "x9y8z7a");
  const { findings, warnings, ok } = await project.call("validate");
  assert.equal(ok, false);
  assert.deepEqual(placed(findings), [
    "NOT_ARCHIVED BACKLOG.md:20",
    "ID_DUPLICATE BACKLOG.md:43",
    "ID_CONVENTION BACKLOG.md:47",
    "INDEX_WITHOUT_ARCHIVE BACKLOG.md:74",
    "INDEX_WITHOUT_ARCHIVE BACKLOG.md:75",
    "ARCHIVE_WITHOUT_INDEX BACKLOG_ARCHIVE.md:8",
    "WIP_WITHOUT_PLAN PROGRESS.md:20",
    "PLAN_WITHOUT_WIP PROGRESS.md:24",
    "DATE_LEGACY BACKLOG.md:1",
  ]);
  assert.deepEqual(placed(warnings), [
    "PRIO_MISSING BACKLOG.md:11",
    "PRIO_DUPLICATE BACKLOG.md:35",
    "PRIO_MISSING BACKLOG.md:39",
    "BLOCK_UNSTRUCTURED BACKLOG.md:39",
    "PRIO_MISSING BACKLOG.md:43",
    "PRIO_UNKNOWN BACKLOG.md:58",
    "PRIO_MISSING BACKLOG.md:66",
    "TITLE_EMPTY BACKLOG.md:66",
    "STATUS_UNKNOWN PROGRESS.md:18",
    "ROW_INCOMPLETE PROGRESS.md:19",
  ]);
  assert.deepEqual((await project.call("status")).warnings, [...findings, ...warnings]);
  assert.equal((await project.apply("archive", { id: "H9" })).verification.ok, true);
  assert.equal((await project.call("validate")).findings[0].code, "ID_DUPLICATE");
});

sampleTest("real-project", "items, index and phases", async (project) => {
  assert.deepEqual(
    await items(project, ({ id, span, section }) => `${id} ${span.start}-${span.end} ${section}`),
    ["T1 25-29 MITTEL", "T2 31-35 MITTEL", "T3 37-41 MITTEL", "T4 43-47 MITTEL"],
  );
  const priorities = {
    L1: "🟢",
    M1: "🟡",
    R1: "🟡",
    R2: "🟡",
    R3: "🟢",
    R4: "🟢",
    R5: "🔵",
    R6: "🟢",
  };
  for (const [id, priority] of Object.entries(priorities)) {
    const { done, archive } = await project.call("show", { id });
    assert.deepEqual([done.summary, done.sha, archive.priority], [
      archive.title,
      undefined,
      priority,
    ]);
  }
  const phases = await Promise.all(
    [..."123456"].map((phase) => project.call("progress_show", { phase })),
  );
  assert.deepEqual(phases.map(({ span }) => span.start), [10, 67, 105, 162, 187, 12]);
  assert.deepEqual(phases.map(({ verification }) => !!verification), [
    true,
    true,
    true,
    true,
    true,
    false,
  ]);
  assert.deepEqual([phases[5].title, phases[5].goal, phases[5].scope.length], ["", "", 7]);
  const { findings, warnings } = await project.call("validate");
  assert.deepEqual(
    placed([...findings, ...warnings]),
    [56, 57, 58].map((n) => `SCOPE_ROW_MISSING ${P}:${n}`),
  );
  const update = { phase: "Phase 6", step: "6.7", status: "✅" };
  assert.equal((await project.call("progress-update", update)).completedPhase, false);
});

sampleTest("table-first", "one update adds a row and finishes the phase", async (project) => {
  assert.deepEqual((await project.call("progress_show", { phase: "2" })).span, {
    start: 29,
    end: 40,
  });
  project.replace(P, /\| 2\.1 .*\n/, "");
  project.replace(P, /⬜ \|/g, "✅ |");
  const update = { phase: "Phase 2", step: "2.1", status: "✅", note: "Suite grün" };
  assert.equal((await project.call("progress-update", update)).completedPhase, false, "2.0 is ⛔");
  project.replace(P, "⛔ |", "✅ |");
  const { completedPhase, verification } = await project.apply("progress-update", update);
  assert.deepEqual([completedPhase, verification.ok], [true, true]);
  assert.match(project.read(P), /\n\| 2\.1 \| Strings-Modul anlegen \| ✅ \|\n/);
  assert.doesNotMatch(project.read(P), /### Phase 2|\*\*2\.3|\n\n\n/);
  assert.match(
    project.read(PA),
    /### Phase 2 — UI-Polish[^]*\*\*2\.3 .*\n\n\*\*Verifikation:\*\* Suite grün\n$/,
  );
});

sampleTest("real-project", "its sixth phase is finished over MCP", async (project) => {
  await using mcp = await connect({ cwd: project.root });
  const completed = [];
  for (const step of ["6.7", "6.8", "6.9", "6.10"]) {
    const update = { phase: "Phase 6", step, status: "✅", dryRun: false };
    completed.push((await mcp.call("progress_update", update)).completedPhase);
  }
  assert.deepEqual(completed, [false, false, false, true]);
  assert.match(project.read(PA), /\n### Phase 6\n/);
  assert.deepEqual(await project.cli("validate"), {
    code: 0,
    stdout: "✓ The plan is valid\n",
    stderr: "",
  });
});
