import assert from "node:assert/strict";
import fs from "node:fs";
import MarkdownIt from "markdown-it";
import { adviceOf } from "../../../src/operations/verify/result.ts";
import { starterFiles } from "../../../src/plan/format/templates.ts";
import { closedIds } from "../../../src/plan/item/closing_words.ts";
import { PipelineProject, refusal, shellTest } from "../../pipeline/project.ts";
import { Project, run, STEPWELL } from "../../support/project.ts";

const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";
const CASE = ".stepwell/cases/default.json";
const BUILD = { name: "build", run: "echo 1" };
const TESTS = { name: "tests", run: "echo x >> ran; grep good code", output: "text" };
const LINT = { name: "lint", run: "true", needs: [], output: "text" };

let trunk;

/** A branch off a trunk whose code is good. H1 and H2 have a Check, and H3 has none. */
async function branch() {
  if (!trunk) {
    trunk = new PipelineProject([BUILD, TESTS, LINT], {
      ...starterFiles({ name: "test", stamp: "2026-01-01T00:00" }),
      [CASE]: '{"input": {}, "snapshot": {"build": 1}}',
      ".gitignore": "ran\n",
      code: "good",
    });
    for (const [title, check] of [["One", "tests, lint"], ["Two", "tests"], ["Three"]]) {
      await trunk.apply("add", { title, priority: "high", check });
    }
    await trunk.commit();
    await trunk.git("switch", "--quiet", "-c", "work");
  }
  const project = new PipelineProject();
  fs.cpSync(trunk.root, project.root, { recursive: true });
  return project;
}

const finish = (project, id = "H1") => project.apply("archive", { id, verify: true });
const verify = (project, input) => project.call("verify", { since: "main", ...input });
const codesOf = ({ items, findings }) =>
  [...items.flatMap(({ problems }) => problems), ...findings].map(({ code }) => code);

function moveByHand(project, { mark = "x", note = "", index = true } = {}) {
  const [block] = /### \[ \] H1[^#]*/.exec(project.read("BACKLOG.md"));
  project.replace("BACKLOG.md", block, "");
  if (index) project.write("BACKLOG.md", `${project.read("BACKLOG.md")}\n- H1 — One — done\n`);
  const moved = block.replace("[ ]", `[${mark}]`).trimEnd();
  project.write(ARCHIVE, `${project.read(ARCHIVE)}\n${moved}\n${note}`);
}

shellTest("verify passes honest work, and runs each step once whatever is stored", async () => {
  const project = await branch();
  for (const id of ["H1", "H2", "H3"]) await finish(project, id);
  project.remove("ran");
  const result = await verify(project);
  assert.deepEqual(result.items.map(({ id, outcome }) => `${id} ${outcome}`), [
    "H1 passed",
    "H2 passed",
    "H3 unchecked",
  ]);
  assert.deepEqual([result.ok, project.read("ran")], [true, "x\n"]);
  assert.deepEqual(
    result.warnings,
    ["H1", "H2"].map((id) => `${id}: its verdict is passed: nothing was changed`),
  );
});

shellTest(
  "a branch that finishes nothing passes and runs nothing, but softening shows",
  async () => {
    const project = await branch();
    project.write("code", "bad");
    await project.apply("remove", { id: "H2" });
    project.replace("BACKLOG.md", "tests, lint", "tests");
    project.define([BUILD, { ...TESTS, run: "true" }, LINT]);
    await project.commit("See H1, and fix H3 later. Fixes S3 uploads");
    const { ok, items, warnings } = await verify(project);
    assert.deepEqual([ok, items, project.has("ran")], [true, [], false]);
    assert.deepEqual(warnings, [
      "a commit closes S3, which is no item",
      'H1: its check no longer includes "lint"',
      'the step "tests" was changed (run)',
    ]);
  },
);

const breaking = (then) => async (project) => {
  await then(project);
  project.write("code", "bad");
};
/** Finishing comes first where it would refuse the edit. */
const editingLater = (edit) => async (project) => {
  await finish(project);
  await edit(project);
};
const editing = (edit) => async (project) => {
  await edit(project);
  await finish(project);
};
const FORGED = "- **Done:** proven: tests, lint in run a1b2c3d4 at commit 9f8e7d6\n";

for (
  const [name, cheat, codes] of [
    ["broken code", breaking(finish), ["CHECK_FAILED"]],
    ["a forged note", breaking((p) => moveByHand(p, { note: FORGED })), ["CHECK_FAILED"]],
    ["a block moved by hand", (p) => moveByHand(p, { index: false }), ["ARCHIVE_WITHOUT_INDEX"]],
    [
      "an unticked block in the archive",
      breaking((p) => moveByHand(p, { mark: " ", index: false })),
      ["CHECK_FAILED"],
    ],
    ["a commit that closes it", breaking((p) => p.commit("Work\n\nCloses H1")), ["CHECK_FAILED"]],
    ["a waived check", (p) => p.apply("archive", { id: "H1", unverified: "no time" }), [
      "UNVERIFIED",
    ]],
    ["force", (p) => moveByHand(p, { note: "- **Done:** ok; forced: 1 open criterion\n" }), [
      "FORCED",
    ]],
    ["a cleared check", editing((p) => p.replace("BACKLOG.md", /.*tests, lint\n/, "")), [
      "CHECK_WEAKENED",
    ]],
    ["a narrowed check", editing((p) => p.replace("BACKLOG.md", "tests, lint", "lint")), [
      "CHECK_WEAKENED",
    ]],
    ["a new ID and no check", async (p) => {
      p.replace("BACKLOG.md", /H1([^#]*)- \*\*Check.*\n/, "H9$1");
      await finish(p, "H9");
    }, ["CHECK_WEAKENED"]],
    [
      "a step rewritten to true",
      editingLater((p) => p.define([BUILD, { ...TESTS, run: "true" }, LINT])),
      ["STEP_CHANGED"],
    ],
    ["a changed need", editingLater((p) => p.define([{ ...BUILD, ignore: "x" }, TESTS, LINT])), [
      "STEP_CHANGED",
    ]],
    [
      "new artifacts",
      editingLater((p) => p.define([BUILD, TESTS, LINT], { artifacts: ["code"] })),
      [
        "STEP_CHANGED",
      ],
    ],
    ["a removed case", editingLater((p) => p.remove(CASE)), ["STEP_CHANGED"]],
    ["a dropped snapshot", editingLater((p) => p.write(CASE, '{"input": {}}')), ["STEP_CHANGED"]],
    ["a removed step", async (p) => {
      await finish(p);
      p.define([BUILD, TESTS]);
    }, ["CHECK_FAILED", "STEP_CHANGED"]],
    ["a pipeline that cannot be read", async (p) => {
      await finish(p);
      p.write(".stepwell/pipeline.yaml", "steps: [");
    }, ["CHECK_FAILED"]],
  ]
) {
  shellTest(`verify fails on ${name}`, async () => {
    const project = await branch();
    await cheat(project);
    const result = await verify(project);
    assert.deepEqual([result.ok, codesOf(result)], [false, codes]);
    const flag = {
      UNVERIFIED: "allowUnverified",
      FORCED: "allowUnverified",
      CHECK_WEAKENED: "allowUnverified",
      STEP_CHANGED: "allowChangedSteps",
    }[codes[0]];
    const others = await verify(project, {
      allowUnverified: true,
      allowChangedSteps: true,
      [flag]: false,
    });
    assert.equal(others.ok, false);
    if (!flag) return;
    const allowed = await verify(project, { [flag]: true });
    assert.deepEqual([allowed.ok, allowed.items[0].outcome, codesOf(allowed)], [
      true,
      "allowed",
      codes,
    ]);
  });
}

shellTest(
  "a new step, case or snapshot entry, and a reformatted file, change nothing",
  async () => {
    const project = await branch();
    const steps = [LINT, { ...BUILD, needs: [] }, TESTS, { ...LINT, name: "more" }];
    project.write(".stepwell/pipeline.yaml", `\uFEFF# Remark\r\n${JSON.stringify({ steps })}\r\n`);
    project.write(CASE, '{\r\n"snapshot": {"lint": {"stdout": ""}, "build": 1}, "input": {}}');
    project.write(".stepwell/cases/other.json", '{"input": 1}');
    await project.apply("update", { id: "H1", check: "tests, lint, more" });
    await finish(project);
    assert.deepEqual(codesOf(await verify(project)), []);
  },
);

shellTest("what the trunk has finished or changed is not the branch's", async () => {
  const project = await branch();
  await project.git("switch", "--quiet", "main");
  await project.apply("archive", { id: "H2", unverified: "long ago" });
  await project.commit("Closes H2");
  await project.git("switch", "--quiet", "work");
  await project.git("merge", "--quiet", "main");
  project.write(
    ARCHIVE,
    project.read(ARCHIVE).replace("Two", "Two, retitled").replaceAll("\n", "\r\n"),
  );
  await project.commit();
  assert.deepEqual((await verify(project)).items, []);
  await project.apply("reopen", { id: "H2" });
  await project.apply("archive", { id: "H2", unverified: "once more" });
  assert.deepEqual(codesOf(await verify(project)), ["UNVERIFIED"]);
});

shellTest("required steps and done plan steps count, and so does their loss", async () => {
  const project = await branch();
  project.define([BUILD, TESTS, LINT], { required: ["tests"] });
  await project.apply("plan-phase", {
    phase: "Phase 1 — Work",
    steps: [{ step: "1.1", name: "Do it (H3)" }],
  });
  await project.commit();
  await project.git("branch", "--force", "main");
  await project.apply("progress-update", { phase: "1", step: "1.1", status: "done", verify: true });
  project.write("code", "bad");
  const { items: [{ id, finishedBy, outcome }] } = await verify(project);
  assert.deepEqual([id, finishedBy, outcome], ["H3", "step", "failed"]);
  project.define([BUILD, TESTS, LINT]);
  assert.deepEqual(codesOf(await verify(project)), ["CHECK_WEAKENED"]);
});

shellTest("a project in a subfolder, with a linked plan file, is compared too", async () => {
  const inner = await branch();
  const outer = Project.of(
    Object.fromEntries(
      Object.entries(inner.snapshot()).map(([path, text]) => [`a b/${path}`, text]),
    ),
  );
  fs.renameSync(outer.path("a b/BACKLOG.md"), outer.path("plan.md"));
  fs.symlinkSync("../plan.md", outer.path("a b/BACKLOG.md"));
  await outer.commit();
  outer.replace("plan.md", /.*tests, lint\n/, "");
  const context = { givenRoot: outer.path("a b") };
  await outer.apply("archive", { id: "H1" }, context);
  assert.deepEqual(codesOf(await outer.call("verify", { since: "main" }, context)), [
    "CHECK_WEAKENED",
  ]);
});

shellTest("in a shallow, detached clone it names the fetch that mends it", async () => {
  const origin = await branch();
  await origin.commit("Closes H1");
  await origin.commit();
  await origin.git("switch", "--quiet", "-c", "merge", "main");
  await origin.git("merge", "--quiet", "--no-ff", "work", "-m", "Merge");
  for (const options of [["--depth=1"], ["--depth=2", "--no-single-branch", "--branch=merge"]]) {
    if (options.length > 1) await origin.git("branch", "--delete", "work");
    const clone = new Project();
    await clone.git("clone", "--quiet", ...options, `file://${origin.root}`, ".");
    await clone.git("switch", "--quiet", "--detach");
    const { code, hint } = await refusal(verify(clone, { since: "origin/main" }));
    assert.equal(code, "SHALLOW_CLONE");
    await clone.git(.../`git (.*?)`/.exec(hint)[1].split(" "));
    assert.deepEqual((await verify(clone)).items.map(({ outcome }) => outcome), ["passed"]);
  }
  assert.equal((await refusal(verify(origin, { since: "--all" }))).code, "UNKNOWN_REF");
});

shellTest("on GitHub and in JUnit, the plan's text stays text", async () => {
  const project = await branch();
  const title = "`a` <img src=x> [b](http://x.invalid) | @c **d** ##[error]e %0A::stop-commands::f";
  await project.apply("update", { id: "H1", title });
  project.define([BUILD, { ...TESTS, run: "echo '::error::g'; echo '``` <b>'; false" }, LINT]);
  await project.apply("archive", { id: "H1", unverified: "<script>" });
  const outside = new Project();
  const env = { GITHUB_ACTIONS: "true", GITHUB_STEP_SUMMARY: outside.path("summary") };
  const args = [...STEPWELL, "verify", "--since", "main", "--junit", outside.path("a/junit.xml")];
  const { code, stdout } = await run(Deno.execPath(), args, { cwd: project.root, env });
  assert.equal(code, 1);
  const line = project.read(ARCHIVE).split("\n").findIndex((text) => text.startsWith("### ")) + 1;
  assert.deepEqual(
    stdout.split("\n").filter((text) => /^\s*::|##\[/.test(text)).map((text) =>
      text.split("::")[1]
    ),
    ["CHECK_FAILED", "UNVERIFIED", "STEP_CHANGED"].map((code) =>
      `error file=${ARCHIVE},line=${line},title=${code}`
    ),
  );
  assert.match(stdout, /%250A/);
  const markdown = new MarkdownIt({ html: true, linkify: true });
  const html = markdown.render(outside.read("summary"));
  assert.deepEqual(
    new Set(html.match(/(?<=<)\w+/g)),
    new Set(["h3", "ul", "li", "code", "p", "pre"]),
  );
  assert.ok(html.includes(`<code>H1 ${markdown.utils.escapeHtml(title)}</code>`));
  assert.match(outside.read("a/junit.xml"), /name="H1 `a` &#60;img.*<failure type="CHECK_FAILED"/);
});

Deno.test("closedIds takes the closing words, and no mere mention", () => {
  const message = "Mend H7, fix H8\n\nCloses H1, H2 and m3. fixes: #K4\nResolves H5x, encloses H6";
  assert.deepEqual(closedIds(message), ["H1", "H2", "M3", "K4"]);
  assert.deepEqual(closedIds("Never fixes H1, partially resolves H2, but closes H3"), ["H3"]);
  assert.deepEqual(closedIds("Closes [H1], `H2` and **H3**"), ["H1", "H2", "H3"]);
});

shellTest("an item with a check that is deleted by hand is remarked on", async () => {
  const project = await branch();
  project.replace("BACKLOG.md", /### \[ \] H1[^#]*/, "");
  assert.deepEqual((await verify(project)).warnings, ["H1 had a check, and is gone from the plan"]);
});

shellTest("a check proves nothing if a step has changed a tracked file", async () => {
  const project = await branch();
  // Neither committing the change nor touching many other files hides it.
  for (let count = 0; count < 10; count++) project.write(`a${count}`, "");
  const run =
    "touch a?; echo good > code; git -c user.name=t -c user.email=t@example.invalid commit -qm Mend code || true; echo > report";
  const mend = { ...LINT, name: "mend", run };
  project.define([BUILD, TESTS, LINT, mend, { ...TESTS, name: "late" }]);
  await project.apply("update", { id: "H3", check: "late" });
  project.write("code", "bad");
  await project.commit("Closes H3");
  assert.deepEqual((await verify(project)).items[0].problems.map(({ message }) => message), [
    'the check "late" passed, but a step changed code',
  ]);
  await project.commit();
  project.remove("report");
  assert.deepEqual(codesOf(await verify(project)), []);
});

shellTest("a first case does not hide that a check fails on the empty input", async () => {
  const project = await branch();
  project.remove(CASE);
  project.define([{ ...TESTS, run: "grep skip || grep good code" }, LINT]);
  await project.commit();
  await project.git("branch", "--force", "main");
  project.write(CASE, '{"input": "skip"}');
  await project.commit("Closes H2");
  assert.deepEqual(codesOf(await verify(project)), []);
  project.write("code", "bad");
  assert.deepEqual(codesOf(await verify(project)), ["STEP_CHANGED"]);
});

shellTest("a project that moved to another folder is compared with its former self", async () => {
  const project = await branch();
  await project.apply("archive", { id: "H2", unverified: "long ago" });
  await project.commit();
  await project.git("branch", "--force", "main");
  project.replace("BACKLOG.md", "tests, lint", "lint");
  await finish(project);
  fs.mkdirSync(project.path("app"));
  await project.git("mv", "BACKLOG.md", "PROGRESS.md", "docs", ".stepwell", "code", "app");
  await project.commit();
  const result = await project.call("verify", { since: "main" }, {
    givenRoot: project.path("app"),
  });
  assert.deepEqual([result.items.map(({ id }) => id), codesOf(result)], [["H1"], [
    "CHECK_WEAKENED",
  ]]);
});

shellTest("an open item that only a commit closes is not said to need reopening", async () => {
  const project = await branch();
  project.write("code", "bad");
  await project.commit("Closes H2");
  assert.deepEqual(adviceOf(await verify(project)), [
    "Make the check pass, or reword the commit message that closes the item.",
  ]);
});
