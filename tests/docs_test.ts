import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { INPUTS_PATH, libraryInputs } from "../scripts/docs/library_inputs.ts";
import { reference, REFERENCE_PATH } from "../scripts/docs/reference.ts";
import { CATALOG } from "../src/catalog/mod.ts";
import { Project, REPOSITORY } from "./support/project.ts";

const pages = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"]
  .concat(
    fs.readdirSync(path.join(REPOSITORY, "docs")).filter((name) => name.endsWith(".md")).map((
      name,
    ) => `docs/${name}`),
  )
  .map((name) => ({ name, text: fs.readFileSync(path.join(REPOSITORY, name), "utf8") }));
const blocks = (name, language) =>
  [
    ...pages.find((page) => page.name === name).text.matchAll(
      new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``, "g"),
    ),
  ].map(([, text]) => text);

Deno.test("the reference is current; `deno task reference` renews it", async () => {
  assert.equal(fs.readFileSync(REFERENCE_PATH, "utf8"), await reference());
});

Deno.test("the library's input types are current; `deno task reference` renews them", async () => {
  assert.equal(fs.readFileSync(INPUTS_PATH, "utf8"), await libraryInputs());
});

Deno.test("every link in the docs leads to a file", () => {
  const broken = pages.flatMap(({ name, text }) =>
    [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) =>
      path.join(path.dirname(name), target)
    )
      .filter((target) => !fs.existsSync(path.join(REPOSITORY, target))).map((target) =>
        `${name}: ${target}`
      )
  );
  assert.deepEqual(broken, []);
});

Deno.test("every link to a section leads to a heading", () => {
  const anchors = new Set(
    pages.flatMap(({ name, text }) =>
      [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
        `${path.basename(name)}#${title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")}`
      )
    ),
  );
  const broken = pages.flatMap(({ name, text }) =>
    [...text.matchAll(/\]\((?!https?:)([^)#]*)(#[^)]+)/g)]
      .map(([, page, section]) => path.basename(page || name) + section)
      .filter((target) => !anchors.has(target)).map((target) => `${name}: ${target}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test("every command that the docs show exists", () => {
  const known = new Set(CATALOG.map(({ command }) => command?.split(" ")[0]));
  const unknown = pages.flatMap((
    { text },
  ) => [...text.matchAll(/(?:`|^\$ )stepwell ([a-z][a-z-]*)/gm)])
    .map(([, word]) => word).filter((word) => !known.has(word));
  assert.deepEqual(unknown, []);
});

Deno.test("the README shows the demo's real status", async () => {
  const { stdout } = await Project.copy().cli("status");
  assert.ok(blocks("README.md", "console").includes(`$ stepwell status\n${stdout}`), stdout);
});

/** Runs one line of a page, which must succeed, and gives what it prints. */
async function follow(project, line) {
  const [, ...args] = line.replace(/ +#.*/, "").match(/"[^"]*"|\S+/g).map((word) =>
    word.replaceAll('"', "")
  );
  const { code, stdout, stderr } = await project.cli(...args);
  assert.equal(code, 0, `${line}\n${stderr}`);
  return stdout;
}

const testOf = (name, check) =>
  `require("node:test")("${name}", () => require("assert")(${check}));`;

async function projectWithTests() {
  const project = Project.of({
    "package.json": '{ "scripts": { "test": "node --test" } }',
    "renew.js": "module.exports = (loan) => true;",
    "renew.test.js": testOf("a loan renews", 'require("./renew")({})'),
  });
  await project.git("init");
  return project;
}

/** What the reader does before `done`. */
function workBefore(line, project) {
  if (!line.startsWith("stepwell done")) return;
  project.write("renew.js", "module.exports = (loan) => !loan.hold;");
  project.write("hold.test.js", testOf("a hold blocks it", '!require("./renew")({ hold: 1 })'));
}

Deno.test("the README's first steps end with an item that is archived as proven", async () => {
  const project = await projectWithTests();
  const steps = blocks("README.md", "sh").find((text) => text.startsWith("stepwell init"));
  for (const line of steps.trim().split("\n")) {
    workBefore(line, project);
    await follow(project, line);
  }
  assert.equal((await project.call("show", { id: "M1" })).archive.open, false);
  const archive = project.read("docs/archive/BACKLOG_ARCHIVE.md");
  assert.match(archive, /Holds are read after the write[^]*proven: 1 new test fails without it/);
});

Deno.test("the first guide shows what its commands really print", async () => {
  const project = await projectWithTests();
  await follow(project, "stepwell init");
  const steps = blocks("docs/everyday.md", "console").join("").split(/^\$ /m).slice(1);
  const anywhere = (text) => text.replace(/\w+ \(\S+-\w{4}\)(, \d+ min)?/, "ACTOR");
  for (const step of steps) {
    const [line, ...shown] = step.split("\n");
    workBefore(line, project);
    assert.equal(anywhere(await follow(project, line)), anywhere(shown.join("\n")));
  }
  assert.equal((await project.call("show", { id: "M1" })).archive.open, false);
});

Deno.test("the format page's example is a valid plan", async () => {
  const files = ["BACKLOG.md", "PROGRESS.md", "docs/archive/BACKLOG_ARCHIVE.md"];
  const texts = blocks("docs/format.md", "markdown");
  const project = Project.fresh(
    Object.fromEntries(files.map((name, index) => [name, texts[index]])),
  );
  assert.deepEqual(await project.call("validate"), {
    findings: [],
    warnings: [],
    acknowledged: [],
    ok: true,
  });
  assert.equal((await project.call("status")).openTotal, 1);
});
