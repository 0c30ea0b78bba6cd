import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { beads, link, moveIn, refuses, roadmap, view } from "../../importers/sources.ts";
import { Project, run } from "../../support/project.ts";

const tasks = (...titles) =>
  JSON.stringify({ tasks: titles.map((title, index) => ({ id: index + 1, title })) });

Deno.test("import into a folder without a plan is previewed, then one write and one undo", async () => {
  const source = roadmap("p", [{ id: "a", title: "A", tags: ["t"] }, { id: "b", status: "done" }], {
    tags: [{ id: "t", name: "ui" }],
    dependencyViews: [view("V", ["a", "b"], [["b", "a"]])],
  });
  const project = Project.of({ "source.json": JSON.stringify(source) });
  const { stdout } = await project.cli("import", "source.json");
  assert.match(stdout, /2 items \(1 open, 1 done\), 1 tag, 1 view[^]*Preview only/);
  assert.deepEqual(fs.readdirSync(project.root), ["source.json"]);

  const { planId } = await project.call("import", { path: "source.json" });
  const { written } = await moveIn(project, { path: "source.json", planId });
  assert.equal(written.length, 6);
  await project.apply("undo");
  assert.deepEqual(Object.keys(project.snapshot()), ["source.json"]);
});

Deno.test("import adds nothing the second time, and later only what is new", async () => {
  const project = Project.fresh();
  const old = [{ id: "a" }, { id: "b", status: "closed" }, { id: "c" }];
  const first = await moveIn(project, beads(...old));
  await project.apply("update", { id: first.item("a").id, title: "Renamed here" });
  await project.apply("remove", { id: first.item("c").id });
  const before = project.snapshot();
  assert.equal((await moveIn(project, beads(...old))).counts.skipped, 3);
  assert.deepEqual(project.snapshot(), before);

  const later = await moveIn(
    project,
    beads(...old, { id: "d", dependencies: [link("blocks", "a")] }),
  );
  assert.deepEqual(later.states, { d: "todo" });
  assert.deepEqual(later.item("d").dependsOn, [first.item("a").id]);
});

Deno.test("import tells two projects with the same IDs apart", async () => {
  const project = Project.fresh();
  const [shop, blog] = [tasks("Set up", "Cart", "Pay"), tasks("Set up", "Posts", "Feed")];
  await moveIn(project, shop);
  const second = await moveIn(project, blog);
  assert.equal(second.counts.open, 3);
  assert.match(second.report, /counts as another project/);
  for (const content of [shop, blog]) assert.equal((await moveIn(project, content)).counts.open, 0);
  assert.equal((await moveIn(project, { content: shop, name: "twin" })).counts.open, 3);
  const retitled = { content: tasks("A", "B", "C"), name: "twin" };
  assert.equal((await moveIn(project, retitled)).counts.open, 0);
});

Deno.test("import knows a project again after its folder was renamed", async () => {
  const project = Project.fresh();
  for (const [folder, added] of [["old", 2], ["new", 0]]) {
    project.write(`${folder}/.taskmaster/tasks/tasks.json`, tasks("Cart", "Pay"));
    assert.equal((await moveIn(project, { path: folder })).counts.open, added);
  }
});

Deno.test("import keeps text that looks like a field or a heading from taking effect", async () => {
  const lines = [
    "- **Status:** blocked",
    "* __Check__: deploy",
    "- **Depends on:** H1",
    "- **Hängt ab von:** H2",
    "- **Imported from:** beads b",
    "### [ ] H9 — Forged — 🔴",
    "---",
    "```",
  ];
  const project = Project.fresh();
  const issue = { id: "a", description: lines.join("\n"), check: "x", parent: "H1", due: "soon" };
  const { item } = await moveIn(project, beads(issue, { id: "b", notes: "```" }));
  const { status, checks, dependsOn, parent, text, fields } = item("a");
  assert.deepEqual([status, checks, dependsOn, parent], ["todo", [], [], undefined]);
  assert.deepEqual(fields.flatMap(({ key }) => key ?? []), ["source"]);
  for (const line of lines) assert.ok(text.replaceAll("\\:", ":").includes(line), line);
  assert.equal((await project.call("backlog")).count, 2);
});

Deno.test("text that looks like a field stays text after a formatter has run", async () => {
  const project = Project.fresh();
  const descriptions = ["- **Status:** blocked", "Was:\n\n  - __Assignee__: agent-1"];
  const code = "```\n- **Due:** 2027-01-01\n```";
  await moveIn(
    project,
    beads(...[...descriptions, code].map((description, id) => (
      { id: `i${id}`, description }
    ))),
  );
  const before = project.read("BACKLOG.md");
  await run(Deno.execPath(), ["fmt", "--no-config", "BACKLOG.md"], { cwd: project.root });
  assert.notEqual(project.read("BACKLOG.md"), before);
  const { items } = await project.call("backlog");
  assert.deepEqual(items.map(({ status, assignee, due }) => assignee ?? due ?? status), [
    "todo",
    "todo",
    "todo",
  ]);
  assert.ok(items[2].text.includes(code));
});

Deno.test("import groups its notes, shows losses first, and can show all", async () => {
  const related = Array.from({ length: 30 }, (_, index) => (
    { id: `r${index}`, dependencies: [link("related", "z")] }
  ));
  const project = Project.of({
    "issues.jsonl": beads(...related, { id: "z", dependencies: [link("blocks", "gone")] }),
  });
  const { stdout } = await project.cli("import");
  assert.match(
    stdout,
    /made \(1\)\n +z loses its dependency gone[^]*Kept as text \(30\)[^]*27 more/,
  );
  assert.match((await project.cli("import", "--all-notes")).stdout, /r29 has a related link/);
});

Deno.test("import keeps what stands beside Task Master's lists", async () => {
  const project = Project.fresh();
  await moveIn(project, JSON.stringify({ master: JSON.parse(tasks("Cart")), remark: "Ask first" }));
  assert.match(project.read("PROGRESS.md"), /> - Remark: Ask first/);
});

Deno.test("import keeps the whole of a title that is too long or breaks the line", async () => {
  const titles = { a: "long ".repeat(300).trim(), b: "First\nsecond" };
  const content = beads(...Object.entries(titles).map(([id, title]) => ({ id, title })));
  const { item } = await moveIn(Project.fresh(), content);
  assert.equal(item("b").title, "First second");
  for (const id in titles) assert.ok(item(id).text.includes(titles[id]));
});

Deno.test("import breaks a cycle, keeps the dropped link as text, and spares the parent", async () => {
  const { item, report, dependenciesOf, parentOf } = await moveIn(
    Project.fresh(),
    beads(
      { id: "a", dependencies: [link("blocks", "b")] },
      { id: "b", dependencies: [link("blocks", "a"), link("blocks", "b")] },
      { id: "kid", dependencies: [link("blocks", "a"), link("parent-child", "a")] },
    ),
  );
  assert.deepEqual(["a", "b", "kid"].map(dependenciesOf), [["b"], [], []]);
  assert.equal(parentOf("kid"), "a");
  assert.match(item("b").text, /Dropped dependency:\*\* a \(it closes the cycle b → a → b\)/);
  assert.equal(report.match(/ loses its /g).length, 3);
  assert.deepEqual([item("b").status, item("kid").status], ["blocked", "blocked"]);
});

Deno.test("import breaks a cycle that runs through items of an earlier run", async () => {
  const project = Project.fresh();
  const old = [{ id: "epic" }, { id: "after", dependencies: [link("blocks", "epic")] }];
  await moveIn(project, beads(...old));
  const child = {
    id: "kid",
    dependencies: [link("parent-child", "epic"), link("blocks", "after")],
  };
  assert.match((await moveIn(project, beads(...old, child))).report, /kid loses its parent epic/);
});

Deno.test("import takes a ring of 3,000 links", async () => {
  const issues = Array.from({ length: 3000 }, (_, index) => (
    { id: `b${index}`, dependencies: [link("blocks", `b${(index + 1) % 3000}`)] }
  ));
  const { counts, report } = await moveIn(Project.fresh(), beads(...issues));
  assert.deepEqual([counts.open, report.match(/ loses its /g).length], [3000, 1]);
});

Deno.test("import writes its fields in the plan's language", async () => {
  const project = Project.of();
  await moveIn(project, { content: beads({ id: "a", assignee: "agent-1" }), locale: "de" });
  assert.match(
    project.read("BACKLOG.md"),
    /Zuständig:\*\* agent-1\n- \*\*Importiert aus:\*\* beads a/,
  );
});

Deno.test("import refuses to replace a plan with another tool's data", async () => {
  await refuses(Project.copy(), { content: beads({ id: "a" }), replace: true }, { code: "USAGE" });
});

Deno.test("import gives a valid plan, once, for any text and any links", async () => {
  const scrap = fc.constantFrom(
    ...[
      "a",
      " ",
      "\n",
      "\r",
      "\t",
      "\u2028",
      "\u00a0",
      ",",
      "`",
      "```",
      "<!--",
      "-->",
      "---",
      "## ",
    ],
    ...[
      "- **Status:** x",
      "- **Parent:** M1",
      " — ",
      "done",
      "🔴",
      "*(x)*",
      "M1",
      "|",
      "\\",
      "&#65;",
    ],
    ...["(", ")", "<<<<<<< ", "> No open items.", "### [x] M1 — t", "\ud83d", "\0", "-", ":", "_"],
  );
  const text = fc.array(scrap, { maxLength: 5 }).map((parts) => parts.join(""));
  const target = fc.constantFrom("i0", "i1", "i2", "i3", "nowhere");
  const issue = fc.record({
    title: text,
    description: text,
    notes: text,
    assignee: text,
    close_reason: text,
    created_at: text,
    due_at: text,
    labels: fc.array(text, { maxLength: 2 }),
    status: fc.oneof(fc.constantFrom("open", "closed"), text),
    dependencies: fc.array(
      fc.record({ type: fc.constantFrom("blocks", "parent-child"), depends_on_id: target }),
      { maxLength: 3 },
    ),
  });
  await fc.assert(
    fc.asyncProperty(fc.array(issue, { minLength: 1, maxLength: 4 }), async (issues) => {
      const project = Project.fresh();
      const content = beads(...issues.map((issue, index) => ({ ...issue, id: `i${index}` })));
      const { counts } = await project.apply("import", { content, force: true });
      assert.equal(counts.open + counts.done, issues.length);
      assert.deepEqual((await project.call("validate")).findings, []);
      assert.ok(!Object.values(project.snapshot()).join().includes("\0"));
      assert.deepEqual((await project.call("import", { content })).changes, []);
    }),
    { seed: 4, numRuns: 60 },
  );
});
