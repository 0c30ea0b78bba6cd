/** What stepwell writes is what the usual formatters would leave. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { format, getFileInfo, resolveConfig } from "prettier";
import { jsonText } from "../src/base/json.ts";
import { EMPTY_PIPELINE, withStep } from "../src/pipeline/definition/add_step.ts";
import { parsePipeline } from "../src/pipeline/definition/definition.ts";
import { Project, run } from "./support/project.ts";

async function assertPrettier(project, label) {
  for (const name of fs.readdirSync(project.root, { recursive: true })) {
    const filepath = project.path(name);
    if (!fs.statSync(filepath).isFile() || !(await getFileInfo(filepath)).inferredParser) continue;
    const text = project.read(name);
    const options = { ...await resolveConfig(filepath), filepath };
    assert.equal(text, await format(text, options), `${name} after ${label}`);
  }
}

Deno.test("Prettier and deno fmt change nothing, from init through every verb", async () => {
  const project = new Project();
  const long = "A line that goes on. ".repeat(6).trim();
  const verbs = [
    ["init", {}],
    ["add", { title: long, text: "Why.", tags: ["a"], criteria: ["One"] }],
    ["add", { title: "Second", text: "**Bold** start", append: "More." }],
    ["add", { title: "Third", tags: ["a"], append: "Prose below a field." }],
    ["update", { id: "M3", clear: ["tags"] }],
    ["plan-phase", { phase: "Phase 1 — Go", goal: long, steps: [`1.1 ${long}`] }],
    ["start", { id: "M1" }],
    ["note", { text: "Two\n\nparagraphs" }],
    ["note", { text: long }],
    ["update", { id: "M1", text: "Other words." }],
    ["done", { tick: ["all"], note: long }],
    ["progress-update", { phase: "1", step: "1.1", status: "done", note: "Green" }],
    ["remove", { id: "M2", note: "Not needed" }],
    ["reopen", { id: "M1" }],
    ["tag add", { name: "b" }],
    ["view add", { name: "Mine", items: ["M1"] }],
    ["pipeline init", {}],
    ["pipeline add-step", { name: "unit", run: "npm test", needs: [] }],
    ["flow init", {}],
    ["flow submit-plan", { total: 2 }],
    ["setup github", {}],
    ["setup gemini", {}],
  ];
  for (const [verb, input] of verbs) {
    await project.apply(verb, input);
    await assertPrettier(project, verb);
  }
  const deno = ["fmt", "--check", "--no-config", "--ignore=.stepwell/local"];
  const { code, stderr } = await run(Deno.execPath(), deno, { cwd: project.root });
  assert.equal(code, 0, stderr);
});

Deno.test("a table that a formatter has padded stays as it would pad it", async () => {
  const project = new Project();
  await project.apply("init");
  const bare = project.read("PROGRESS.md").replace("<!-- prettier-ignore -->\n", "")
    .replace("| --- | --- | --- |", "| --: | --- | :-: |");
  project.write("PROGRESS.md", await format(bare, { parser: "markdown" }));
  const steps = ["10.1 A name that is longer than all before it", "10.2 日本 | x"];
  await project.apply("plan-phase", { steps });
  await assertPrettier(project, "a longer name");
  await project.apply("progress-update", { phase: "10", step: "10.2", status: "running" });
  await assertPrettier(project, "a status");
});

Deno.test("a new pipeline suits a Prettier with its own indent, quotes and width", async () => {
  const style = { parser: "yaml", tabWidth: 4, singleQuote: true, printWidth: 40 };
  const command = "echo a: b && echo a command that is longer than a line may be";
  for (const hasSample of [false, true]) {
    const project = new Project();
    await project.apply("init");
    if (hasSample) await project.apply("pipeline init");
    const assertKept = async () => {
      const text = project.read(".stepwell/pipeline.yaml");
      assert.equal(await format(text, style), text);
    };
    if (hasSample) await assertKept();
    await project.apply("pipeline add-step", { name: "unit", run: command, needs: [] });
    await assertKept();
  }
});

Deno.test("a list in JSON is on one line just where Prettier has it so", async () => {
  for (let length = 60; length < 72; length++) {
    const list = ["x".repeat(length), "["];
    const text = jsonText({ a: list, none: [], objects: [{ list }], z: list });
    assert.equal(text, await format(text, { parser: "json" }));
  }
});

Deno.test("a new step expects text of a test command, and JSON of any other", () => {
  const outputOf = (run, more = {}) =>
    parsePipeline(withStep(EMPTY_PIPELINE, { name: "a", run, ...more })).steps[0].output;
  const tests = ["npm test", "npm run test:unit", "node --test", "uv run pytest", "./gradlew test"];
  for (const run of tests) assert.equal(outputOf(run), "text", run);
  for (const run of ["python3 rank.py test", "node test.js"]) assert.equal(outputOf(run), "json");
  assert.equal(outputOf("npm test", { output: "json" }), "json");
});
