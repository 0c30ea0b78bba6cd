import assert from "node:assert/strict";
import { connect } from "../../support/mcp.ts";
import { Project } from "../../support/project.ts";

const targets = (actions) => actions.map(({ code, target }) => `${code} ${target}`);
const addToLow = (project, block) => project.replace("BACKLOG.md", "### [ ] L4", `${block}\n\n$&`);

function damaged() {
  const project = Project.copy();
  project.replace("BACKLOG.md", "[ ] H5", "[x] H5");
  project.replace("BACKLOG.md", "## 🟡 MEDIUM\n", "$&\n> No open items.\n");
  project.replace("BACKLOG.md", /- K1 — .*\n/, "");
  addToLow(project, "### [ ] H3 — Another — 🟢\n- **Problem:** Mine.");
  addToLow(project, "### [x] M1 — A third — 🟢");
  project.replace("PROGRESS.md", /- \*\*2\.3.*\n/, "");
  project.replace("PROGRESS.md", /$/, "| 7.1 | Unplanned | 🔄 |\n");
  return project;
}

Deno.test("repair previews, mends all in one change, and is undone in one", async () => {
  const project = damaged();
  const start = project.snapshot();
  const preview = await project.call("repair");
  assert.deepEqual(targets(preview.fix.planned), [
    "ID_DUPLICATE H3",
    "ID_REUSED M1",
    "EMPTY_MARKER_STALE 🟡 MEDIUM",
    "ARCHIVE_WITHOUT_INDEX K1",
    "NOT_ARCHIVED H5",
    "NOT_ARCHIVED M1",
    "SCOPE_ROW_MISSING 2.3",
    "WIP_WITHOUT_PLAN 2.3",
    "WIP_WITHOUT_PLAN 7.1",
  ]);
  assert.deepEqual([preview.fix.applied, preview.changes, preview.verification.ok], [
    [],
    [],
    false,
  ]);
  assert.match(preview.warnings[0], /H3 is still named by H4, step 2.4; change it to H7/);
  assert.deepEqual(project.snapshot(), start);

  const result = await project.apply("repair", { planId: preview.planId });
  assert.deepEqual(result.fix, { planned: [], applied: preview.fix.planned, skipped: [] });
  assert.deepEqual([result.dryRun, result.verification], [false, { ok: true, messages: [] }]);
  assert.equal(result.changes[0].after, project.read("BACKLOG.md"));
  const show = (id) => project.call("backlog_show", { id });
  assert.equal(
    (await show("H7")).item.raw,
    "### [ ] H7 — Another — 🟢\n- **Problem:** Mine.\n- **Formerly:** H3",
  );
  assert.match((await show("M8")).archive.text, /Formerly:\*\* M1\n.*repaired by docs_repair/);
  assert.equal(project.read("PROGRESS.md").match(/\*\*2\.3 No double/g).length, 1);
  assert.deepEqual((await project.call("repair")).fix.planned, []);

  await project.apply("undo");
  assert.deepEqual(project.snapshot(), start);
});

Deno.test("repair has no cap on what it mends", async () => {
  const project = Project.copy();
  const blocks = Array.from({ length: 120 }, (_, n) => `### [x] L2 — Ticked ${n} — 🟢`);
  addToLow(project, blocks.join("\n\n"));
  const { fix, verification } = await project.apply("repair");
  assert.deepEqual([fix.applied.length, verification.ok], [240, true]);
});

Deno.test("repair drops an identical twin rather than renumber it", async () => {
  const project = Project.copy();
  const start = project.snapshot();
  project.replace("BACKLOG.md", /### \[ \] L2[^#]*/, "$&$&");
  await project.apply("repair");
  assert.deepEqual(project.snapshot(), start);
});

Deno.test("repair invents nothing: it skips with the reason, and does the rest", async () => {
  const cases = [
    ["BACKLOG.md", "[ ] L2", "[~] L2", /\[~\] need not mean done/],
    ["BACKLOG.md", "2026-12-14T09:30", "12/2026", /old-style stamp/],
    ["BACKLOG.md", /$/, "- H9 — Lost — done\n", /in no archive/],
    ["BACKLOG.md", "L2 — Export loans as CSV", "L1 — Native phone app", /may be one item/],
    ["BACKLOG.md", /\[ \] L2.*\n/, "[x] L2 — CSV — 🟢\n- **Check:** tests\n", /pipeline/],
    ["docs/archive/BACKLOG_ARCHIVE.md", "[ ] L1", "[x] L1", /calls it removed/],
    ["PROGRESS.md", "(K1) | ✅", "(K1) | 🔄", /Phase 1 is archived/],
    ["PROGRESS.md", /$/, "| 7.1 | A | ✅ |\n| 7.2 | B | 🔄 |\n", /seems lost/],
  ];
  for (const [file, from, to, reason] of cases) {
    const project = Project.copy();
    project.replace(file, from, to);
    project.replace("BACKLOG.md", "[ ] T2", "[X] T2");
    const { fix } = await project.apply("repair");
    assert.deepEqual(targets(fix.applied), ["NOT_ARCHIVED T2"]);
    assert.equal(fix.skipped.length, 1);
    assert.equal(fix.skipped[0].target, "");
    assert.match(fix.skipped[0].reason, reason);
  }
});

Deno.test("repair archives an item with an unproven check only for a stated reason", async () => {
  const project = Project.copy();
  addToLow(project, "### [x] L9 — Checked — 🟢\n- **Check:** tests");
  assert.equal((await project.apply("repair")).entry, undefined);
  await project.apply("repair", { unverified: "no runner" });
  const { archive } = await project.call("backlog_show", { id: "L9" });
  assert.match(archive.doneLine, /unverified: no runner/);
});

Deno.test("repair keeps no half of a remedy that fails", async () => {
  const project = Project.fresh({
    "BACKLOG.md":
      "## 🟢 LOW\n\n### [x] L1 — A — 🟢\n\n### [ ] L2 — B — 🟢\n\n### [ ] L2 — C — 🟢\n",
  });
  const { fix, written } = await project.apply("repair");
  assert.match(fix.skipped[0].reason, /no Done Index/);
  assert.deepEqual([targets(fix.applied), written.length], [["ID_DUPLICATE L2"], 1]);
  assert.match(project.read("BACKLOG.md"), /\[x\] L1/);
});

Deno.test("repair finishes a merge and mends the rest in the same change", async () => {
  const project = Project.copy();
  const finish = (step) => project.apply("progress-update", { phase: "3", step, status: "done" });
  await finish("3.2");
  await project.commit();
  await project.git("checkout", "-q", "-b", "other");
  await finish("3.1");
  await project.commit();
  await project.git("checkout", "-q", "main");
  await finish("3.3");
  project.replace("PROGRESS.md", /- \*\*2\.5.*\n/, "");
  await project.commit();
  await project.git("merge", "-q", "--no-edit", "other");
  const merged = project.snapshot();
  const { fix, verification } = await project.apply("repair");
  assert.deepEqual(targets(fix.applied), ["PLAN_WITHOUT_WIP Phase 3", "SCOPE_ROW_MISSING 2.5"]);
  assert.equal(verification.ok, true);
  assert.match(project.read("docs/archive/PROGRESS_ARCHIVE.md"), /Phase 3/);
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), merged);
});

Deno.test("repair shows a person its diff, and fails only if findings outlast an apply", async () => {
  const project = damaged();
  project.replace("BACKLOG.md", /$/, "- H9 — Lost — done\n");
  const preview = await project.cli("repair");
  assert.equal(preview.code, 0);
  assert.match(preview.stdout, /skipped INDEX_WITHOUT_ARCHIVE[^]*^\+- \*\*Formerly:\*\* H3$/m);
  const applied = await project.cli("repair", "--apply");
  assert.equal(applied.code, 1);
  assert.match(applied.stdout, /Repaired 9 problems; 1 finding left/);
});

Deno.test("the three tools are in the default set, and cost an agent little", async () => {
  await using server = await connect();
  const names = ["docs_undo", "backlog_reopen", "docs_repair"];
  const tools = (await server.client.listTools()).tools.filter(({ name }) => names.includes(name));
  assert.equal(tools.length, 3);
  assert.ok(JSON.stringify(tools).length <= 1500, JSON.stringify(tools));
});
