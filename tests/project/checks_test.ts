import assert from "node:assert/strict";
import { PipelineProject, refusal, shellTest } from "../pipeline/project.ts";

const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";
const PIPELINE = ".stepwell/pipeline.yaml";
const CLI = { surface: "cli" };
const step = (name, needs = []) => ({
  name,
  run: `test ! -e ${name}.broken`,
  needs,
  output: "text",
});
const STEPS = [step("build"), step("tests", ["build"]), step("lint")];

async function withItem(check, rest = {}) {
  const project = new PipelineProject();
  await project.call("init");
  project.define(STEPS, rest);
  await project.apply("add", { title: "Work", check });
  return project;
}

async function doneNote(project) {
  await project.apply("done", { id: "M1" });
  const note = /Done:\*\* (.*)/.exec(project.read(ARCHIVE))[1]
    .replace(/passed: .* \((\w+) in run \w+(.*)\)$/, "passed: $1$2");
  assert.equal(
    (await project.call("status")).unverified,
    note.includes("unverified") ? 1 : undefined,
  );
  return note;
}

shellTest("a required step applies to every item, by every way of finishing it", async () => {
  const project = await withItem(undefined, { required: ["lint"] });
  project.write("lint.broken", "");
  assert.equal((await project.pipeline("proofs")).items[0].checkState, "never-run");
  assert.equal((await refusal(project.apply("done", { id: "M1" }))).code, "NOT_PROVEN");
  project.replace("BACKLOG.md", "[ ] M1", "[x] M1");
  assert.match((await project.apply("repair")).fix.skipped[0].reason, /"lint" failed/);
  project.remove("lint.broken");
  assert.equal(await doneNote(project), "passed: lint");
  project.define(STEPS, { required: ["lnit"] });
  assert.match((await refusal(project.pipeline("run"))).message, /yaml:\d+: unknown step "lnit"/);
});

shellTest("a check that is dropped leaves a trace, and the item is unverified", async () => {
  for (
    const [check, updates, note, rest] of [
      ["tests", [{ clear: "check" }], "unverified: the check tests was dropped"],
      ["tests, lint", [{ check: "lint" }], "unverified: the check tests was dropped; passed: lint"],
      [
        "tests",
        [{ text: "- **Check:** build" }],
        "unverified: the check tests was dropped; passed: build",
      ],
      [
        "tests, lint",
        [{ check: [] }, { text: "- **Status:** doing" }],
        "unverified: the checks tests, lint were dropped",
      ],
      ["tests", [{ check: [] }, { check: "tests" }], "passed: tests"],
      ["tests, build", [{ check: "tests" }], "passed: tests"],
      ["tset", [{ check: "tests" }], "passed: tests"],
      ["lint", [{ check: [] }], "passed: lint", { required: ["lint"] }],
    ]
  ) {
    const project = await withItem(check, rest);
    for (const update of updates) await project.apply("update", { id: "M1", ...update });
    assert.equal(await doneNote(project), note);
  }
});

shellTest("done names a way back from a check that was a mistake, and it works", async () => {
  const project = await new PipelineProject().commit();
  await project.call("init");
  await project.apply("add", { title: "Work", check: "cat --typo", commit: true }, CLI);
  await project.apply("start", { id: "M1" });
  project.write("made", "");
  await project.apply("update", { id: "M1", check: "ls made" }, CLI);
  const { verdict, warnings } = await project.apply("done", { id: "M1" });
  assert.equal(verdict, "unverified");
  assert.match(warnings.join(), /`stepwell reopen M1 -y`, delete the item's line of dropped/);
  await project.apply("reopen", { id: "M1" });
  project.replace("BACKLOG.md", /.*Dropped check.*\n/, "");
  assert.equal((await project.apply("done", { id: "M1" })).verdict, "proven");
});

shellTest("one batch cannot clear a check and finish the item without a trace", async () => {
  const project = await withItem("tests");
  const operations = [{ op: "update", id: "M1", check: [] }, { op: "archive", id: "M1" }];
  await project.apply("batch", { operations });
  assert.match(project.read(ARCHIVE), /Dropped check:\*\* tests\n.*Done:\*\* unverified: /);
});

shellTest("init, add --check and done give a passed item in an empty repository", async () => {
  const project = await new PipelineProject().commit();
  await project.call("init");
  const input = { title: "Work", check: "echo a,b | grep -q a,b", commit: true };
  const { changes, planId } = await project.call("add", input, CLI);
  assert.deepEqual([changes.length, project.has(PIPELINE)], [2, false]);
  await project.apply("add", { ...input, planId }, CLI);
  assert.equal(await project.git("status", "--porcelain"), "");
  assert.match(await doneNote(project), /^passed: echo at commit /);
});

Deno.test("a command becomes one step, with a name of its own", async () => {
  const project = await withItem();
  project.write(PIPELINE, `# Mine\r\n${project.read(PIPELINE).replaceAll("\n", "\r\n")}`);
  const before = project.read(PIPELINE);
  for (
    const [check, names] of [
      ["lint,npm test", ["lint", "tests-2"]],
      [["npm test", "npm run lint:css", "pytest"], ["tests-2", "lint-css", "pytest"]],
      [["./scripts/smoke.sh", "[ -f 'a, b' ]", "later"], ["smoke", "check", "later"]],
    ]
  ) {
    const { id } = await project.apply("add", { title: "More" });
    await project.apply("update", { id, check }, CLI);
    assert.deepEqual((await project.call("backlog")).items.at(-1).check, names);
  }
  assert.ok(project.read(PIPELINE).startsWith(before));
  await project.apply("undo");
  assert.doesNotMatch(project.read(PIPELINE), /smoke/);
});

Deno.test("only the command line turns a command into a step", async () => {
  const project = await withItem();
  const before = project.snapshot();
  for (const surface of ["mcp", "web", "library"]) {
    const call = project.apply("add", { title: "More", check: ["touch x"] }, { surface });
    assert.match((await refusal(call)).message, /names no step/);
  }
  assert.deepEqual(project.snapshot(), before);
  await project.apply("add", { title: "More", check: "pytest" }, { surface: "mcp" });
  await project.apply("add", { title: "More", text: "- **Check:** touch x" }, CLI);
  assert.equal((await refusal(project.apply("done", { id: "M3" }, CLI))).code, "NOT_PROVEN");
  assert.deepEqual([project.read(PIPELINE), project.has("x")], [before[PIPELINE], false]);
});

shellTest("when done has run a check that fails, it shows the end of the output", async () => {
  const project = await withItem();
  await project.apply("update", { id: "M1", check: "echo expected 3, got 4; false" }, CLI);
  const { hint } = await refusal(project.apply("done", { id: "M1" }));
  assert.match(
    hint,
    /^│ expected 3, got 4\n +The whole log: stepwell pipeline show echo \w+\n +Mend the cause/,
  );
});
