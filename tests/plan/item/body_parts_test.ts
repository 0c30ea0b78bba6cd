import assert from "node:assert/strict";
import * as fc from "fast-check";
import { addNote } from "../../../src/plan/edit/notes.ts";
import { revise } from "../../../src/plan/edit/revision.ts";
import { Plan } from "../../../src/plan/plan.ts";
import { assertRefused, planWith } from "../../support/linked_plans.ts";
import { Project, STEPWELL, TEST_ENV } from "../../support/project.ts";

const AT = { now: () => new Date("2027-01-20T12:34:56Z") };
const shown = async (project, id = "H1") => (await project.call("show", { id })).item;

Deno.test("criteria are the task-list lines as people type them, outside code and notes", async () => {
  const body = [
    "* [X] Star",
    "  + [ ] Nested",
    "1. [ ] Numbered",
    "```",
    "- [ ] Code",
    "```",
    "- [ ]",
    "- [link](x)",
    "- **Note:** Said:",
    "  - [ ] Quoted",
  ];
  for (const lineEnd of ["\n", "\r\n"]) {
    const project = await planWith([{ text: body.join("\n") }]);
    project.write("BACKLOG.md", project.read("BACKLOG.md").replaceAll("\n", lineEnd));
    const before = project.read("BACKLOG.md").replace(/As of.*/, "");
    const { criteria, ticked } = await shown(project);
    assert.deepEqual([criteria.map(({ text }) => text), ticked], [
      ["Star", "Nested", "Numbered"],
      "1/3",
    ]);
    await project.apply("update", { id: "H1", tick: "all", untick: "3" });
    assert.equal(
      project.read("BACKLOG.md").replace(/As of.*/, ""),
      before.replace("[ ] Nested", "[x] Nested"),
    );
  }
});

Deno.test("new fields and criteria go above the notes", async () => {
  const project = await planWith([{}]);
  await project.apply("note", { id: "H1", text: "First", assignee: "ada" }, AT);
  await project.apply("update", { id: "H1", tags: "a", criteria: ["One, with a comma"] });
  await project.apply("update", { id: "H1", criteria: ["Two"], tick: "2" });
  assert.equal(
    (await shown(project)).text,
    "- **Tags:** a\n- [ ] One, with a comma\n- [x] Two\n- **Note:** 2027-01-20 12:34 UTC · ada — First",
  );
});

Deno.test("any note reads back as given, and changes nothing else about the plan", async () => {
  const plan = new Plan(Object.entries((await planWith([{ criteria: ["a"] }, {}])).snapshot()));
  const line = fc.constantFrom(
    "",
    "text",
    "  indented",
    "```",
    "~~~",
    "<!--",
    "-->",
    "---",
    "## H",
    "### [ ] H9 — x — 🟠",
    "- **Status:** blocked",
    "- **Check:** x",
    "- [ ] box",
    "\\## y",
    "a — b · c",
    "<<<<<<< x",
    "> No open items.",
  );
  const text = fc.array(line, { minLength: 1, maxLength: 5 }).map((lines) => lines.join("\n"))
    .filter((text) => text.trim());
  const author = fc.constantFrom("ada", "a — b", "x · y", "*<b>*", "&#8212;");
  await fc.assert(
    fc.property(fc.array(fc.record({ text, author }), { minLength: 1, maxLength: 2 }), (notes) => {
      const after = revise(plan, { now: AT.now() }, (revision) => {
        for (const note of notes) addNote(revision, revision.items.get("H1"), note);
      }).plan;
      const item = after.items.get("H1");
      assert.deepEqual(
        item.notes.map(({ author, text }) => [author, text.trim()]),
        notes.map(({ author, text }) => [author, text.trim()]),
      );
      assert.deepEqual([[...after.items.keys()], item.criteria.length, { ...item.work }], [
        ["H1", "H2"],
        1,
        {},
      ]);
    }),
    { seed: 5, numRuns: 500 },
  );
});

Deno.test("a new description keeps fields, criteria and notes; a whole body says what went", async () => {
  const project = await planWith([{}, { text: "Old.", dependsOn: "H1", criteria: ["a"] }]);
  await project.apply("update", { id: "H2", status: "doing", assignee: "ada" });
  await project.apply("note", { assignee: "ada", text: "Two\nlines" }, AT);
  const before = await shown(project, "H2");
  assert.equal((await project.apply("update", { id: "H2", text: "New." })).warnings, undefined);
  assert.equal((await shown(project, "H2")).text, before.text.replace("Old.", "New."));

  const { warnings } = await project.apply("update", { id: "H2", text: "All.\n- **Tags:** x" });
  assert.equal((await shown(project, "H2")).text, "All.\n- **Tags:** x");
  assert.match(warnings[0], /drops Depends on: H1; Status: doing; Assignee: ada\./);
  assert.match(warnings[1], /replaces "New.", "- \[ \] a", "- \*\*Note:/);
});

Deno.test("one tag or dependency is added or taken off without the list", async () => {
  const project = await planWith([{}, {}, { tags: ["a", "B"], dependsOn: "H1" }]);
  await project.apply("update", {
    id: "H3",
    addTags: ["c", "A"],
    removeTags: "b",
    addDependsOn: "H2",
    removeDependsOn: "H1",
  });
  const { tags, dependsOn } = await shown(project, "H3");
  assert.deepEqual([tags, dependsOn], [["a", "c"], ["H2"]]);
  await assertRefused(project, "update", { id: "H3", removeTags: "z" }, /H3 has no tag "z"/);
});

Deno.test("long text comes from stdin or a file, and a repeated --append keeps each value", async () => {
  const project = await planWith([{}]);
  project.write("more.md", "\uFEFFFrom\r\na file\r\n");
  const piped = async (text, ...args) => {
    const options = {
      cwd: project.root,
      env: TEST_ENV,
      stdin: "piped",
      stdout: "null",
      stderr: "null",
    };
    const child = new Deno.Command(Deno.execPath(), { args: [...STEPWELL, ...args], ...options })
      .spawn();
    await ReadableStream.from([new TextEncoder().encode(text)]).pipeTo(child.stdin);
    return (await child.status).code;
  };
  const appends = ["--append", "- one", "--append", "- two", "--append-file", "more.md"];
  assert.equal(await piped("Piped\n", "update", "H1", "--text", "-", ...appends, "-y"), 0);
  assert.equal(await piped("", "update", "H1", "--text", "-", "-y"), 2);
  assert.equal((await shown(project)).text, "Piped\n\n- one\n- two\n\nFrom\na file");
});

Deno.test("a doubled ID stops every write to it, and every reader names the damage", async () => {
  const project = await planWith([{ title: "One" }, { title: "Two" }]);
  project.replace("BACKLOG.md", "H2 — Two", "H1 — Two");
  for (const verb of ["update", "archive", "remove", "note", "done", "claim", "start", "release"]) {
    await assertRefused(project, verb, { id: "H1", text: "x" }, { code: "ID_DUPLICATE" });
  }
  const conflicted = Project.copy();
  conflicted.replace("BACKLOG.md", "### [ ] H3", "<<<<<<< ours\n### [ ] H3");
  const readers = {
    backlog: {},
    ready: {},
    graph: {},
    show: { id: "H1" },
    search: { query: "one" },
  };
  for (const [name, input] of Object.entries(readers)) {
    assert.match((await project.call(name, input)).damage[0], /two items have the ID H1/, name);
    assert.match((await conflicted.call(name, input)).damage[0], /merge conflict/, name);
  }
  assert.match((await project.cli("show", "H1")).stderr, /^damaged plan: two items/);
});

Deno.test("a criterion takes in its indented lines, and indented code is none", async () => {
  const text = "- [ ] Short\n  but long\n\n    - [ ] Nested\n\nExample:\n\n    x\n    - [ ] Code";
  const project = await planWith([{ text }]);
  const { criteria } = await shown(project);
  assert.deepEqual(criteria.map(({ text }) => text), ["Short but long", "Nested"]);
});

Deno.test("a criterion that is given with its box gets no second one", async () => {
  const project = await planWith([{ criteria: ["- [ ] One", "[ ] Two"] }]);
  assert.equal((await shown(project)).text, "- [ ] One\n- [ ] Two");
});

Deno.test("a criterion outlives the line that it hung from", async () => {
  const project = await planWith([{ text: "- Goals\n    - [ ] One\n      - [x] Two" }]);
  const { warnings } = await project.apply("update", { id: "H1", text: "New." });
  assert.equal((await shown(project)).text, "New.\n\n- [ ] One\n  - [x] Two");
  assert.deepEqual(warnings, ['The new text of H1 replaces "- Goals"; undo brings that back.']);
});

Deno.test("an empty text says what it erased, even one line", async () => {
  const project = await planWith([{ text: "Why." }]);
  const { warnings } = await project.apply("update", { id: "H1", text: "" });
  assert.deepEqual(warnings, ['The new text of H1 replaces "Why."; undo brings that back.']);
});

Deno.test("reopen keeps what done recorded, as a note of that time", async () => {
  const project = await planWith([{}]);
  await project.apply("done", { id: "H1", assignee: "ada", note: "Holds come first" }, AT);
  await project.apply("reopen", { id: "H1" });
  assert.deepEqual((await shown(project)).notes, [
    { at: "2027-01-20T12:34Z", author: "ada", text: "Done: Holds come first" },
  ]);
});

Deno.test("a note that only ticks reports the ticks, and no note", async () => {
  const project = await planWith([{ criteria: ["One", "Two"] }]);
  const { verification } = await project.apply("note", { id: "H1", tick: "1" });
  assert.deepEqual(verification.messages, ["H1 has 1/2 criteria ticked"]);
});
