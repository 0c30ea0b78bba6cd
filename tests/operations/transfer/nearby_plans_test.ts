import assert from "node:assert/strict";
import * as fc from "fast-check";
import { moveIn, refuses } from "../../importers/sources.ts";
import { Project } from "../../support/project.ts";

const OWN = "# Backlog\n\nAsk Mara first.\n\n## Soon\n\n- [ ] Buy clay\n  - Stoneware\n" +
  "- [ ] Build the kiln\n- [x] Find a shed\n";

Deno.test("init names the plans that it finds, until they are imported", async () => {
  const project = Project.of({ "TODO.md": "- [ ] a\n", ".kiro/specs/x/tasks.md": "- [ ] 1. b\n" });
  const { stdout } = await project.cli("init");
  assert.match(
    stdout,
    /tasks\.md +kiro +stepwell import --from kiro\n +TODO\.md +checklist +stepwell import TODO\.md/,
  );
  await moveIn(project, { path: "TODO.md" });
  assert.deepEqual((await project.call("init")).found.map(({ source }) => source), ["kiro"]);
});

Deno.test("init mentions a plan above, and bears a source that is broken", async () => {
  const project = Project.fresh({ "app/backlog.config.yml": "a: b: c" });
  const { planAbove, written } = await project.call("init", {}, { givenRoot: project.path("app") });
  assert.deepEqual([planAbove, written.length], [project.root, 4]);
});

Deno.test("a BACKLOG.md of one's own is warned of, converted in place, and brought back", async () => {
  const project = Project.of({ "BACKLOG.md": OWN });
  assert.equal((await project.call("init")).unread.count, 2);
  for (const command of ["validate", "status"]) {
    const [{ code, message }] = (await project.call(command)).warnings;
    assert.deepEqual([code, message.slice(0, 25)], ["TASKS_UNREAD", "2 open tasks are not read"]);
  }
  const before = project.snapshot();
  const { planId } = await project.call("import", { path: "BACKLOG.md" });
  assert.deepEqual(project.snapshot(), before);

  const { counts, titled } = await moveIn(project, { path: "BACKLOG.md", planId });
  assert.deepEqual([counts.open, counts.done, titled("Buy clay").tags], [2, 1, ["Soon"]]);
  assert.ok(project.read("BACKLOG.md").startsWith("# Backlog\n\nAsk Mara first.\n"));
  assert.doesNotMatch(project.read("BACKLOG.md"), /## Soon|^- \[/m);
  assert.deepEqual((await project.call("import", { path: "BACKLOG.md" })).changes, []);
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("converting starts the plan if need be, and keeps the file's line ends", async () => {
  const text = `\uFEFF${OWN.replaceAll("\n", "\r\n")}`;
  const project = Project.of({ "BACKLOG.md": text });
  assert.equal((await moveIn(project, {})).written.length, 4);
  assert.doesNotMatch(project.read("BACKLOG.md"), /^[^\uFEFF]|(?<!\r)\n/);
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), { "BACKLOG.md": text });
});

Deno.test("converting takes only the loose tasks of a plan, however often", async () => {
  const project = Project.fresh();
  await project.apply("add", { title: "Real", priority: "high", text: "- [ ] A criterion" });
  for (const id of ["H2", "H3"]) {
    project.replace("BACKLOG.md", /^## 🟠.*\n/m, "$&\n- [ ] Typed in\n");
    const { items } = await project.apply("import", { path: "BACKLOG.md" });
    assert.deepEqual(items.map(({ id, title }) => [id, title]), [[id, "Typed in"]]);
  }
  assert.match(
    project.read("BACKLOG.md"),
    /## 🟠 HIGH\n\n### \[ \] H1 — Real — 🟠\n+- \[ \] A criterion/,
  );
});

Deno.test("another import asks to convert a BACKLOG.md of one's own first", async () => {
  const project = Project.fresh({ "BACKLOG.md": OWN });
  await refuses(project, { content: "- [x] Dig\n" }, { hint: /stepwell import BACKLOG\.md/ });
});

Deno.test("converting any file keeps every word, and leaves a valid plan", async () => {
  const opening = fc.constantFrom(
    ...["", "- ", "- [ ] ", "- [x] ", "  - [ ] ", "\t- ", "1. [ ] ", "> ", "  ", "\n", "---\n"],
    ...[
      "# ",
      "## ",
      "### ",
      "## 🟠 ",
      "## Done\n",
      "## Notes\n",
      "\n**Bold**\n",
      "===\n",
      "- [ ] None\n",
    ],
  );
  await fc.assert(
    fc.asyncProperty(fc.array(opening, { maxLength: 10 }), async (openings) => {
      const lines = openings.map((start, index) => `${start}word${index}`);
      const project = Project.fresh({ "BACKLOG.md": `- [ ] First\n${lines.join("\n")}\n` });
      await project.apply("import", { path: "BACKLOG.md", force: true });
      assert.deepEqual((await project.call("validate")).findings, []);
      const everything = Object.values(project.snapshot()).join();
      assert.deepEqual(lines.filter((_, index) => !everything.includes(`word${index}`)), []);
    }),
    { seed: 3, numRuns: 40 },
  );
});
