import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";

const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";

async function assertValid(project) {
  const { findings, warnings } = await project.call("validate");
  assert.deepEqual([...findings, ...warnings.filter(({ code }) => !/^PHASE_/.test(code))], []);
}

Deno.test("reopen is the reverse of archive and of remove, in either line end", async () => {
  const context = { now: () => new Date(2026, 11, 14, 9, 30) };
  for (const [name, end] of [["archive", "\n"], ["remove", "\n"], ["archive", "\r\n"]]) {
    const project = Project.copy();
    for (const [path, text] of Object.entries(project.snapshot())) {
      project.write(path, text.replaceAll("\n", end));
    }
    const start = project.snapshot();
    await project.apply(name, { id: "L4", note: "why" }, context);
    const { id, section, verification } = await project.apply("reopen", { id: "L4" }, context);
    assert.deepEqual([id, section, verification.ok], ["L4", "LOW", true]);
    assert.deepEqual(project.snapshot(), start);
  }
});

Deno.test("reopen takes any block out, and leaves one rule between the others", async () => {
  const project = Project.copy();
  for (const id of ["M1", "H1", "M2", "L1", "H2", "K1"]) {
    await project.apply("reopen", { id });
    await assertValid(project);
    const { item, archive, done } = await project.call("backlog_show", { id });
    assert.deepEqual([item.open, archive, done], [true, undefined, undefined]);
    assert.doesNotMatch(item.text, /\*\*(Done|Removed):/);
    assert.doesNotMatch(project.read(ARCHIVE), /---\s+---|\n\n\n|[^-]\n\n###/);
  }
  assert.match(project.read(ARCHIVE), /oldest first.\n\n---\n$/);
});

Deno.test("reopen drops a done stamp, sets the status asked for, and in todo drops a claim", async () => {
  const project = Project.copy();
  project.replace("BACKLOG.md", "same tool — 🔴", "$& *(done 2026-12-01)* *(urgent)*");
  project.replace("BACKLOG.md", "Assignee:** agent-1\n", "$&- **Claimed:** 2026-12-01T09:00Z\n");
  await project.apply("archive", { id: "K2" });
  await project.apply("reopen", { id: "K2", status: "review" });
  const { item } = await project.call("backlog_show", { id: "K2" });
  assert.match(item.raw, /^### \[ \] K2 — .* — 🔴 \*\(urgent\)\*\n/);
  assert.deepEqual([item.status, item.assignee], ["review", "agent-1"]);
  assert.doesNotMatch(item.text, /2026-12-01/);
  await project.apply("archive", { id: "K2" });
  await project.apply("reopen", { id: "K2" });
  const { text } = (await project.call("backlog_show", { id: "K2" })).item;
  assert.doesNotMatch(text, /Claimed|Assignee/);
  await assertValid(project);
});

async function withPhases() {
  const project = Project.fresh();
  for (const number of [1, 2]) {
    await project.apply("add", { title: `Item ${number}`, priority: "high" });
    const steps = [{ step: `${number}.1`, name: `Do it (H${number})` }];
    await project.apply("plan-phase", { phase: `Phase ${number} — Work`, steps });
  }
  return project;
}

Deno.test("reopen is the reverse of done, for the step, the phase and the claim too", async () => {
  const now = new Date();
  const context = { now: () => now };
  const project = await withPhases();
  for (const [id, status] of [["H2", "todo"], ["H1", "todo"], ["H1", "doing"]]) {
    if (status === "doing") await project.apply("start", { id }, context);
    const state = async () => {
      const { item } = await project.call("show", { id });
      const files = ["PROGRESS.md", "docs/archive/PROGRESS_ARCHIVE.md"];
      return [item.raw.split("\n").sort(), ...files.map((path) => project.read(path))];
    };
    const before = await state();
    await project.apply("done", { id }, context);
    assert.match(project.read("docs/archive/PROGRESS_ARCHIVE.md"), /### Phase/);
    await project.apply("reopen", { id, status }, context);
    assert.deepEqual(await state(), before);
    await assertValid(project);
  }
});

Deno.test("a reopened phase keeps how it was verified, and can be verified anew", async () => {
  const project = await withPhases();
  const finish = (note) => project.apply("progress-update", { step: "1.1", status: "done", note });
  await finish("by eye");
  await project.apply("done", { id: "H1" });
  await project.apply("reopen", { id: "H1" });
  await finish("by test");
  assert.match(
    project.read("docs/archive/PROGRESS_ARCHIVE.md"),
    /Verification \(until [\d-]+\):\*\* by eye\n\n\*\*Verification:\*\* by test/,
  );
});

Deno.test("reopen clears a tick that was made by hand", async () => {
  const project = Project.copy();
  project.replace("BACKLOG.md", "[ ] L2", "[x] L2");
  await project.apply("reopen", { id: "L2" });
  assert.equal((await project.call("show", { id: "L2" })).item.state, "ready");
  await assertValid(project);
});

Deno.test("reopen takes the ID out of any form of index line", async () => {
  const table = (row) => `| Date | Item | Commit |\n|---|---|---|\n${row}`;
  const cases = [
    [
      table("| Q1 | L1–L7 small fixes, as L3 | `abc` |"),
      "L4",
      /\| Q1 \| L1–L3, L5–L7 small fixes, as L3 \| `abc` \|/,
    ],
    [table("| May | **L1..7** fixes | `abc` |"), "L1", /\| \*\*L2–L7\*\* fixes \|/],
    [table("| May | L1-L6, L7 - 12 tests | `abc` |"), "L7", /\| L1–L6 - 12 tests \|/],
    [
      "| Item | Commit |\n|---|---|\n| L1/L2 one | a |\n| L3–L7 two | b |",
      "L2",
      /\| L1 one \| a \|/,
    ],
    [table("| a | L1 one | x |\n| b | L2–L7 rest | y |"), "L1", /---\|\n\| b \|/],
    ["- L1–L7 — Small\n  fixes — done (abc)", "L3", /- L1, L2, L4–L7 — Small\n {2}fixes — done/],
    ["- L1 — Wrapped\n  line — done\n- L2–L7 — Rest — done", "L1", /Index\n\n- L2–L7/],
  ];
  for (const [index, id, expected] of cases) {
    const blocks = [1, 2, 3, 4, 5, 6, 7].map((n) => `\n---\n\n### [x] L${n} — Fix — 🟢\n`);
    const project = Project.fresh({
      "BACKLOG.md": `# Backlog\n\n## ✅ Done Index\n\n${index}\n`,
      [ARCHIVE]: `# Archive\n${blocks.join("")}`,
    });
    await project.apply("reopen", { id });
    assert.match(project.read("BACKLOG.md"), expected);
    await assertValid(project);
  }
});

Deno.test("reopen takes block and line out of a shard", async () => {
  const project = Project.copy();
  project.write("docs/archive/BACKLOG_ARCHIVE.old.md", "# Old\n");
  for (const id of ["H5", "H6"]) await project.apply("archive", { id });
  for (const id of ["H6", "H5"]) {
    await project.apply("reopen", { id });
    assert.doesNotMatch(project.read("docs/archive/BACKLOG_ARCHIVE.p2.md"), new RegExp(id));
    await assertValid(project);
  }
  await project.apply("archive", { id: "H5" });
  await assertValid(project);
});

Deno.test("reopen says why it cannot", async () => {
  const project = Project.copy();
  project.replace("BACKLOG.md", /$/, "- H9 — Lost — done\n");
  project.replace(ARCHIVE, "[x] M1", "[x] M2");
  const reasons = { H5: /is in BACKLOG/, H9: /no archive/, M2: /two archived/, X1: /unknown item/ };
  for (const [id, message] of Object.entries(reasons)) {
    await assert.rejects(project.apply("reopen", { id }), { message });
  }
});

Deno.test("an item comes back whole", async () => {
  const project = Project.fresh();
  project.replace("BACKLOG.md", "## ✅", "## Someday\n\n> No open items.\n\n---\n\n$&");
  await project.apply("add", {
    title: "Whole",
    priority: "high",
    section: "Someday",
    status: "doing",
    assignee: "ada",
    tags: ["ui"],
    append: "- **Done:** the first half",
  });
  const body = async () => (await project.call("backlog_show", { id: "H1" })).item.raw;
  const before = await body();
  for (const note of [undefined, "shipped"]) {
    await project.apply("archive", { id: "H1", note });
    const { section } = await project.apply("reopen", { id: "H1", status: "doing" });
    assert.deepEqual([section, await body()], ["Someday", before]);
  }

  await project.apply("archive", { id: "H1" });
  await project.apply("tag add", { name: "ui" });
  await project.apply("tag rename", { name: "ui", to: "frontend" });
  project.replace("BACKLOG.md", "## Someday", "## Never");
  const { section, warnings } = await project.apply("reopen", { id: "H1", status: "doing" });
  assert.deepEqual([section, await body()], ["HIGH", before.replace("** ui", "** frontend")]);
  assert.match(warnings[0], /"Someday" is gone/);
});
