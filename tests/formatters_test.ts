/** What stepwell writes is what the usual formatters would leave, or is kept from them. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { format, getFileInfo, resolveConfig } from "prettier";
import { CLIENTS } from "../src/agents/clients/mod.ts";
import { jsonText } from "../src/base/json.ts";
import { EMPTY_PIPELINE, withStep } from "../src/pipeline/definition/add_step.ts";
import { parsePipeline } from "../src/pipeline/definition/definition.ts";
import { differsInOwnFiles } from "../src/proof/roles/formatter_ignores.ts";
import { isWindows, Project, run } from "./support/project.ts";

async function assertPrettier(project, label) {
  for (const name of fs.readdirSync(project.root, { recursive: true })) {
    const filepath = project.path(name);
    if (!fs.statSync(filepath).isFile() || /^\.git[\\/]/.test(name)) continue;
    const ignorePath = project.path(".prettierignore");
    if (!(await getFileInfo(filepath, { ignorePath })).inferredParser) continue;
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

const LONG = "A line that goes on - and on, with `some code` in it. ".repeat(3).trim();
const OWN_STYLE = { tabWidth: 4, singleQuote: true, proseWrap: "always", printWidth: 60 };
const indented = (value, indent = 4) => `${JSON.stringify(value, undefined, indent)}\n`;

async function writeEverything(project) {
  await project.apply("init");
  await project.apply("add", { title: "One", text: `${LONG}\n\n* A star` });
  await project.apply("tag add", { name: "b" });
  await project.apply("flow init");
  for (const name of [...Object.keys(CLIENTS), "github"]) await project.apply(`setup ${name}`);
}

Deno.test("a Prettier with a style of its own accepts all that init and setup write", async () => {
  const files = { ".prettierrc": indented(OWN_STYLE), "AGENTS.md": "# Rules\n\nBe kind.\n" };
  const project = Project.of({ ...files, ".prettierignore": "dist\n" });
  await writeEverything(project);
  await assertPrettier(project, "setup");
  assert.match(project.read(".prettierignore"), /^dist\n\n# stepwell/);
  assert.doesNotMatch(project.read(".prettierignore"), /AGENTS/);
  for (const verb of ["init", "setup claude", "setup github"]) {
    const { written, ignoredIn } = await project.apply(verb);
    assert.deepEqual([written, ignoredIn], [[], undefined]);
  }
  for (const name of [...Object.keys(CLIENTS), "github"]) {
    await project.apply(`setup ${name}`, { remove: true });
  }
  assert.match(project.read(".prettierignore"), /^dist\n[^]*BACKLOG[^]*stateful-spec\S*\n$/);
});

Deno.test("a hook is a sign of Prettier, also above the project, and undo takes the list back", async () => {
  const top = await Project.of({ ".pre-commit-config.yaml": "- id: prettier\n", "app/a": "" })
    .commit();
  const inApp = { givenRoot: top.path("app") };
  for (const [verb, input] of [["init", {}], ["import", { content: "- [ ] Buy clay\n" }]]) {
    await top.apply(verb, input, inApp);
    assert.match(top.read(".prettierignore"), /^\/app\/BACKLOG\.md$/m);
    await top.apply("undo", {}, inApp);
    assert.equal(await top.git("status", "--porcelain"), "");
  }
  assert.equal((await new Project().apply("init")).ignoredIn, undefined);
});

Deno.test("a folder's name is no pattern in the entries for a project in it", async () => {
  const scripts = { lint: "prettier --ignore-path .gitignore --check ." };
  const style = { ".prettierrc": indented({ tabWidth: 4 }) };
  const deno = { "deno.json": '{ "fmt": { "useTabs": true } }\n' };
  const folder = "[id] (a){b,c}";
  for (const files of [style, { ...style, "package.json": indented({ scripts }) }, deno]) {
    const top = await Project.of({ ...files, [`${folder}/a`]: "" }).commit();
    const apply = (verb, input = {}) => top.apply(verb, input, { givenRoot: top.path(folder) });
    await apply("init");
    await apply("add", { title: "One", text: `${LONG}\n\n* A star` });
    await apply("setup claude");
    if (files === deno) {
      const { code, stderr } = await run(Deno.execPath(), ["fmt", "--check"], { cwd: top.root });
      assert.equal(code, 0, stderr);
    } else await assertPrettier(top, "setup");
    assert.equal((await apply("init")).ignoredIn, undefined);
    if (files !== style) continue;
    const texts = [undefined, top.read(".prettierignore")];
    assert.ok(differsInOwnFiles(".prettierignore", { texts, prefix: folder }));
  }
});

Deno.test("a Prettier that goes by .gitignore is told in its settings, or else the user is", async () => {
  const scripts = { lint: "prettier --ignore-path .gitignore --check ." };
  const manifest = { "package.json": indented({ scripts }) };
  const project = Project.of({ ...manifest, ".prettierrc": '{ "tabWidth": 4 }\n' });
  await writeEverything(project);
  await assertPrettier(project, "setup");
  assert.equal(project.snapshot()[".prettierignore"], undefined);
  assert.match((await Project.of(manifest).apply("init")).warnings[0], /have it ignore BACKLOG.md/);
});

Deno.test("deno fmt with settings accepts all files, those settings included", async () => {
  const fmt = '{ "useTabs": true, "singleQuote": true, "lineWidth": 100, "exclude": ["a"] }';
  const project = Project.of({ "deno.json": `{ "fmt": ${fmt} }\n`, "AGENTS.md": "# Rules\n" });
  await writeEverything(project);
  const { code, stderr } = await run(Deno.execPath(), ["fmt", "--check"], { cwd: project.root });
  assert.equal(code, 0, stderr);
});

Deno.test("Biome and dprint get entries in the spelling of their version", async () => {
  const settingsAfter = async (name, settings) => {
    const project = Project.of({ [name]: indented(settings) });
    await project.apply("init");
    return JSON.parse(project.read(name));
  };
  const off = { formatter: { enabled: false } };
  const [own, added] = (await settingsAfter("biome.json", { overrides: [{}] })).overrides;
  assert.deepEqual([own, added], [{}, { includes: ["BACKLOG.md"], ...off }]);
  const old = await settingsAfter("biome.json", { $schema: "biomejs.dev/schemas/1.9.4/a.json" });
  assert.deepEqual(old.overrides[0], { include: ["BACKLOG.md"], ...off });
  const { excludes } = await settingsAfter("dprint.json", { excludes: ["dist"] });
  assert.deepEqual(excludes.slice(0, 2), ["dist", "BACKLOG.md"]);
});

Deno.test("only entries for stepwell's own files leave the harness as it was", () => {
  const isSame = (path, ...texts) => differsInOwnFiles(path, { texts, prefix: "app/" });
  assert.ok(isSame(".prettierignore", undefined, "# stepwell writes these\n/app/BACKLOG.md\n"));
  assert.ok(isSame("app/.prettierignore", "dist\n", "dist\n\n/.mcp.json\n"));
  assert.ok(!isSame(".prettierignore", undefined, "# stepwell writes these\n/app/src/**\n"));
  assert.ok(!isSame(".prettierignore", "", "/BACKLOG.md\n"));
  const biome = (includes, more) =>
    indented({ ...more, overrides: [{ includes, formatter: { enabled: false } }] });
  assert.ok(isSame("app/biome.json", "{}", biome(["BACKLOG.md"])));
  assert.ok(!isSame("app/biome.json", "{}", biome(["BACKLOG.md", "src/**"])));
  assert.ok(!isSame("app/biome.json", "{}", biome(["BACKLOG.md"], { linter: {} })));
  assert.ok(!isSame(".prettierrc", "semi: true\n", "semi: false\n"));
});

Deno.test({
  name: "the first done is not held up by the list that init has left uncommitted",
  ignore: isWindows,
  async fn() {
    const project = Project.of({ "bin/prettier": "#!/bin/sh\ngrep -q BACKLOG .prettierignore\n" });
    project.write(".prettierrc", "{}\n");
    fs.chmodSync(project.path("bin/prettier"), 0o755);
    await project.commit();
    await project.apply("init");
    const run = `PATH=bin:$PATH prettier --check .`;
    await project.apply("pipeline add-step", { name: "style", run, needs: [], output: "text" });
    for (const title of ["Honest", "Hiding"]) await project.apply("add", { title, check: "style" });
    await project.apply("start", { id: "M1" });
    project.write("a.js", "export {};\n");
    assert.equal((await project.apply("done", { id: "M1" })).verdict, "passed");

    await project.apply("start", { id: "M2" });
    project.replace(".prettierignore", /$/, "/a.js\n");
    await assert.rejects(project.apply("done", { id: "M2" }), /\.prettierignore was changed/);
  },
});

Deno.test("a plan that is rewrapped all the same gives the same results", async () => {
  const project = new Project();
  const verbs = [
    ["init", {}],
    ["pipeline add-step", { name: "unit", run: "npm test", needs: [] }],
    ["add", {
      title: "One",
      tags: [LONG.slice(0, 19), "a tag with a long name"],
      criteria: [LONG],
    }],
    ["add", { title: "Two", check: "unit" }],
    ["start", { id: "M1", as: "an agent that goes by a long name, in a folder" }],
    ["note", { id: "M1", text: `${LONG}\nA second line` }],
    ["archive", { id: "M2", note: LONG, unverified: LONG }],
  ];
  for (const [verb, input] of verbs) await project.apply(verb, input);
  const results = async () => {
    const { unverified, claims } = await project.call("status");
    const { items } = await project.call("backlog");
    return {
      unverified,
      holders: claims.map(({ assignee }) => assignee),
      tags: items.map(({ tags }) => tags),
      events: (await project.call("log")).events.map(({ id, kind }) => `${id} ${kind}`).sort(),
    };
  };
  const [files, before] = [project.snapshot(), await results()];
  assert.equal(before.unverified, 1);
  for (let printWidth = 50; printWidth <= 120; printWidth += 2) {
    for (const [name, text] of Object.entries(files).filter(([name]) => name.endsWith(".md"))) {
      project.write(
        name,
        await format(text, { parser: "markdown", proseWrap: "always", printWidth }),
      );
    }
    assert.deepEqual(await results(), before, `at ${printWidth} columns`);
  }
});
