/** An import that may have misread its source is written only if someone chooses so. */
import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";
import { beads, refuses } from "../sources.ts";

const LIST = "# To do\n\n- [ ] Buy clay\n- Sweep the floor\n";

Deno.test("--apply names the doubts and the ways on, fails, and writes nothing", async () => {
  const project = Project.of({ "TODO.md": LIST });
  const { code, stderr } = await project.cli("import", "--apply");
  assert.equal(code, 1);
  assert.match(stderr, /TODO.md:4 "Sweep the floor"[^]*--force[^]*stepwell plan --file TODO.md/);
  assert.deepEqual(Object.keys(project.snapshot()), ["TODO.md"]);
  assert.match((await project.cli("import")).stdout, /Sweep the floor[^]*--apply needs --force/);
  assert.match((await project.cli("import", "--apply", "--force")).stdout, /1 item \(1 open\)/);
});

Deno.test("a doubtful preview can be applied, unless the source has changed since", async () => {
  const project = Project.of({ "TODO.md": LIST });
  const { planId, isDoubtful } = await project.call("import");
  assert.equal(isDoubtful, true);
  project.write("TODO.md", `${LIST}- Mop it\n`);
  await refuses(project, { planId }, { code: "STALE_PLAN" });
  project.write("TODO.md", LIST);
  assert.equal((await project.apply("import", { planId })).counts.open, 1);
});

Deno.test("a later run is stopped only by doubts that are new", async () => {
  const project = Project.of({ "TODO.md": LIST });
  await project.apply("import", { force: true });
  assert.deepEqual((await project.apply("import")).written, []);
  project.write("TODO.md", `${LIST}- [ ] Fire\n`);
  assert.equal((await project.apply("import")).counts.open, 1);
  for (const more of ["- [?] Glaze\n", "- [ ] Glaze\n- Mop it\n"]) {
    project.write("TODO.md", `${LIST}- [ ] Fire\n${more}`);
    await refuses(project, {}, { code: "DOUBTFUL_IMPORT" });
  }
});

Deno.test("a tracker's unknown status is a doubt, and a link that leads nowhere is none", async () => {
  const project = Project.fresh();
  await refuses(project, { content: beads({ id: "a", status: "simmering" }) }, /"simmering"/);
  const dependencies = [{ depends_on_id: "gone", type: "blocks" }];
  const { warnings } = await project.apply("import", { content: beads({ id: "a", dependencies }) });
  assert.match(warnings.join("\n"), /gone/);
});

Deno.test("tasks that the file itself does not mark are a doubt, but for a flat list of work", async () => {
  const guessed = {
    "PLAN.md": "# Kiln\n\n## Phase 1: Dig\n\nGet clay.\n\n## Phase 2: Fire\n\nHeat it.\n",
    "TODO.md": "- Dig\n  - Sieve\n- Fire\n",
  };
  for (const [path, text] of Object.entries(guessed)) {
    const project = Project.of({ [path]: text });
    await refuses(project, {}, /no checkbox or status marks \d tasks/);
    assert.ok((await project.apply("import", { path, from: "checklist" })).counts.open > 1);
  }
  const marked = {
    "PLAN.md": "# Kiln\n\n## Task 1: Dig\n\nGet clay.\n\n## Task 2: Fire\n\nHeat it.\n",
    "TODO.md": "- Dig\n- Fire\n",
  };
  for (const [path, text] of Object.entries(marked)) {
    assert.equal((await Project.of({ [path]: text }).apply("import")).counts.open, 2);
  }
});

Deno.test("lists and tables that outweigh the tasks are a doubt", async () => {
  const rows = (count) => `| Was | Wer |\n| - | - |\n${"| Ton holen | Eva |\n".repeat(count)}`;
  const plan = (count) =>
    Project.of({ "PLAN.md": `# Ofen\n\n- [ ] Dig\n\n## Mehr\n\n${rows(count)}` });
  await refuses(plan(15), {}, /15 bullets and table rows are not read as tasks/);
  assert.equal((await plan(3).apply("import")).counts.open, 1);
});

Deno.test("a heading with an ID is a doubt in a section that explains, unless it has a status", async () => {
  const plan = (section, text) =>
    Project.of({ "PLAN.md": `# Kiln\n\n## ${section}\n\n### KD-1: Use gas\n\n${text}\n` });
  for (const section of ["Design decisions", "Risks"]) {
    await refuses(
      plan(section, "Wood is dear."),
      {},
      /Use gas" stands under "[^"]+", so it may be/,
    );
  }
  assert.equal((await plan("Work", "Wood is dear.").apply("import")).counts.open, 1);
  assert.equal((await plan("Risks", "**Status:** open").apply("import")).counts.open, 1);
});

Deno.test("a remark that ends a bare bullet gives its status, and an unclear DONE is a doubt", async () => {
  const list = (remark) => Project.of({ "TODO.md": `- Dig\n- Fire ${remark}\n` });
  const marks = {
    "-- DONE (in the old kiln (gas))": /2 items \(1 open, 1 done\)/,
    "— **COMPLETED** (twice)": /2 items \(1 open, 1 done\)/,
    "-- out of scope": /2 items \(1 open, 1 dropped\)/,
    "- cancelled orders": /2 items \(2 open\)/,
  };
  for (const [remark, counts] of Object.entries(marks)) {
    assert.match((await list(remark).cli("import", "--apply")).stdout, counts);
  }
  const someday = Project.of({
    "TODO.md": "# Kiln\n\n## Maybe\n\n- Dig\n- Fire -- out of scope\n",
  });
  assert.match((await someday.cli("import", "--apply")).stdout, /\(1 open, 1 dropped\)/);
  for (const remark of ["-- DONE but for the lids", "- NOT DONE", "FIXED in May"]) {
    await refuses(list(remark), {}, /in its title, but is not read as done/);
  }
});

Deno.test("bullets are a doubt where plain lines beside them may be the work", async () => {
  const doubts = {
    "TODO: dig\nTODO: buy\n- clay\n- sand\n": /"TODO: dig": it names work, but is no bullet/,
    "- [ ] Dig\n\n**FIXME:** the kiln leaks\n": /the kiln leaks": it names work/,
    "Dig\n\nBuy\n- clay\n- sand\n": /no checkbox or status marks 2 tasks/,
    "Buy\n- clay\n- sand\n\nFire the kiln\n": /no checkbox or status marks 2 tasks/,
  };
  for (const [text, doubt] of Object.entries(doubts)) {
    await refuses(Project.of({ "TODO.md": text }), {}, doubt);
  }
  const introduced = "# To do\n\nFor the spring.\n\n- Dig\n\nTODO:\n\n- Fire\n";
  assert.equal((await Project.of({ "TODO.md": introduced }).apply("import")).counts.open, 2);
});
