/** A step is proven only where `pipeline check` would pass it. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { proveFolder } from "../../src/proof/folder_runs.ts";
import { readProofs } from "../../src/proof/stored_runs.ts";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { PipelineProject, shellTest } from "./project.ts";

const BUILD = {
  name: "build",
  run: "mkdir -p dist && cp app dist/",
  inputs: ["app"],
  output: "text",
};
const TESTS = { name: "tests", run: "grep -q good dist/app", output: "text" };
const PASSES = { name: "tests", run: "true", output: "text" };
const FILES = { app: "good", ".gitignore": "dist/\n" };
const PLAN = starterFiles({ name: "test", stamp: "2026-01-01T00:00" });

async function proofOf({ root }) {
  return (await readProofs(root, ["tests"]))[0];
}

async function assertState(project, state, reason = /./) {
  const proof = await proofOf(project);
  assert.equal(proof.state, state, proof.reason);
  assert.match(proof.reason, reason);
}

function writePlan(project, folder) {
  for (const [path, text] of Object.entries(PLAN)) project.write(`${folder}/${path}`, text);
}

shellTest("a cached build proves nothing, even one that was made on this tree", async () => {
  const project = new PipelineProject([BUILD, TESTS], { ...FILES, app: "bad" });
  await project.pipeline("check");
  project.write("dist/app", "good, built by hand on another branch");
  assert.deepEqual(await project.statuses(), { build: "cached", tests: "ok" });
  await assertState(project, "failing");
  const { failures } = await proveFolder(project.root, ["tests"], () => ({}));
  assert.equal(failures.length, 1);
  assert.match(failures[0].message, /^failed in run \w+ \(tests: exited with code 1\)$/);
  assert.equal(project.read("dist/app"), "bad");
});

shellTest("a result that rested on a cached build is not served to `check`", async () => {
  const project = new PipelineProject([BUILD, { ...TESTS, inputs: [] }], { ...FILES, app: "bad" });
  await project.pipeline("run");
  project.write("dist/app", "good");
  await project.pipeline("run");
  assert.equal((await project.pipeline("check")).failed, 1);
});

shellTest("a pure step is spared for the steps that need it, but not for itself", async () => {
  const load = { name: "load", run: "cat app", inputs: ["app"], pure: true, output: "text" };
  const project = new PipelineProject([load, { ...TESTS, run: "grep good" }], FILES);
  await project.pipeline("run");
  project.write("other", "");
  assert.equal((await project.pipeline("check", { to: "tests" })).runs[0].counts.cached, 1);
  await assertState(project, "proven");
  assert.equal((await readProofs(project.root, ["load"]))[0].state, "stale");
});

shellTest("a plain run proves no step that a snapshot speaks of, or that needs one", async () => {
  const project = new PipelineProject([{ name: "load", run: "echo 2" }, PASSES], {
    ".stepwell/cases/default.json": '{"input": {}, "snapshot": {"load": 1}}',
  });
  assert.equal((await project.pipeline("run")).status, "ok");
  await assertState(project, "stale", /did not compare the snapshot/);
  await project.pipeline("check");
  await project.pipeline("run");
  await assertState(project, "failing");
});

shellTest("every case must have passed, and another input neither proves nor fails", async () => {
  const project = new PipelineProject([{ ...PASSES, run: "grep -v 0" }], {
    ".stepwell/cases/a.json": '{"input": 1}',
    ".stepwell/cases/b.json": '{"input": 2}',
    "fine.json": "3",
    "wrong.json": "0",
  });
  await project.pipeline("run", { input: "fine.json" });
  await assertState(project, "stale", /none of the project's cases/);
  await project.pipeline("run");
  await assertState(project, "stale", /none of the project's cases/);
  await project.pipeline("check", { case: "a" });
  await assertState(project, "stale", /not yet for the case b$/);
  await project.pipeline("run", { case: "b" });
  await project.pipeline("run", { input: "wrong.json" });
  await assertState(project, "proven");
});

shellTest("resuming with the input that a case once had proves nothing", async () => {
  const path = ".stepwell/cases/default.json";
  const project = new PipelineProject([{ ...PASSES, run: "grep 1" }], { [path]: '{"input": 1}' });
  await project.pipeline("run");
  project.write(path, '{"input": 2}');
  assert.equal((await project.pipeline("run", { from: "tests" })).status, "ok");
  await assertState(project, "stale");
});

shellTest("a step must run a unit in at least one case", async () => {
  const project = new PipelineProject([{ ...PASSES, each: "$" }], {
    ".stepwell/cases/empty.json": '{"input": []}',
  });
  await project.pipeline("check");
  await assertState(project, "stale", /ran no unit/);
  project.write(".stepwell/cases/one.json", '{"input": [1]}');
  await project.pipeline("check");
  await assertState(project, "proven");
});

for (const place of ["in git", "outside git"]) {
  shellTest(`${place}, a mode, a link and an ignored case are part of the tree`, async () => {
    const ignored = ".stepwell/cases/default.json";
    const project = new PipelineProject([PASSES], {
      "test.sh": "app",
      ".gitignore": ".stepwell/\n",
      [ignored]: '{"input": 1}',
    });
    if (place === "in git") await project.commit();
    const script = project.path("test.sh");
    for (
      const [path, change] of [
        ["test.sh", () => fs.chmodSync(script, 0o755)],
        ["test.sh", () => (fs.rmSync(script), fs.symlinkSync("app", script))],
        [ignored, () => project.write(ignored, '{"input": 2}')],
      ]
    ) {
      await project.pipeline("run");
      if (place === "in git") await project.commit();
      await assertState(project, "proven");
      change();
      assert.deepEqual((await proofOf(project)).changedFiles, [path]);
    }
  });
}

shellTest("where git is told to overlook modes, committing still keeps a proof", async () => {
  const project = await new PipelineProject([PASSES], FILES).commit();
  await project.git("config", "core.fileMode", "false");
  project.write("app", "edited");
  fs.chmodSync(project.path("app"), 0o755);
  await project.pipeline("run");
  await project.commit();
  await assertState(project, "proven");
});

shellTest("the commit of a submodule counts, even where it is not checked out", async () => {
  const project = await new PipelineProject([PASSES], FILES).commit();
  fs.mkdirSync(project.path("lib"));
  const pin = (digit) =>
    project.git("update-index", "--add", "--cacheinfo", `160000,${digit.repeat(40)},lib`);
  await pin("1");
  await project.pipeline("run");
  await assertState(project, "proven");
  await pin("2");
  await assertState(project, "stale", /changed since: lib$/);
});

shellTest("no plan's bookkeeping voids a proof, but a plan that is test data does", async () => {
  const project = new PipelineProject([PASSES], { ...PLAN, "notes/BACKLOG.md": "" });
  for (const folder of ["packages/api", "tests/sample"]) writePlan(project, folder);
  fs.renameSync(project.path("PROGRESS.md"), project.path("notes/progress.txt"));
  fs.symlinkSync("notes/progress.txt", project.path("PROGRESS.md"));
  await project.commit();
  await project.pipeline("run");

  await project.git("worktree", "add", "--quiet", "inner");
  project.write("inner/app", "the code of another branch");
  writePlan(project, "packages/new");
  const item = { title: "More", priority: "low" };
  await project.apply("add", item, { givenRoot: project.path("packages/api") });
  await project.apply("tag add", { name: "urgent" });
  project.write(".stepwell/views.json", "{}");
  project.write("src/__pycache__/app.pyc", "");
  project.write("PROGRESS.md", "edited through the link");
  await assertState(project, "proven");

  project.write("notes/BACKLOG.md", "a lone file is no plan");
  project.write("tests/sample/BACKLOG.md", "");
  project.write("x__pycache__/a", "");
  await assertState(
    project,
    "stale",
    /changed since: notes\/BACKLOG.md, tests\/sample\/BACKLOG.md, x__pycache__\/a$/,
  );
});

shellTest("a pure step is run again once its script may no longer be run", async () => {
  const load = { name: "load", run: "./load", inputs: ["load"], pure: true };
  const project = new PipelineProject([load, PASSES], { load: "#!/bin/sh\necho 1" });
  fs.chmodSync(project.path("load"), 0o755);
  await project.pipeline("check");
  fs.chmodSync(project.path("load"), 0o644);
  await proveFolder(project.root, ["tests"], () => ({}));
  await assertState(project, "failing");
});

shellTest("an ignored file that a needed step lists as an input counts", async () => {
  const load = { name: "load", run: "grep good data/a", inputs: ["data", "*.md"], output: "text" };
  const project = new PipelineProject([load, PASSES], {
    ...PLAN,
    ".gitignore": "data/\n",
    "data/a": "good",
  });
  await project.commit();
  await project.pipeline("check");
  project.write("data/.a.swp", "");
  await project.apply("add", { title: "More" });
  await assertState(project, "proven");
  project.write("data/a", "bad");
  await assertState(project, "stale", /the input data has changed since$/);
  project.write("data/a", "good");
  await assertState(project, "proven");
  project.write("data/b", "");
  await assertState(project, "stale");
});

shellTest("an ignored input that the run itself makes does not count", async () => {
  const project = new PipelineProject([BUILD, { ...TESTS, inputs: ["dist"] }], FILES);
  project.write("dist/app", "old");
  await project.pipeline("check");
  project.remove("dist/app");
  await assertState(project, "proven");
});

shellTest("a declared variable counts once it has another value, or none", async () => {
  const name = "PROOF_RULES_MODEL";
  const project = new PipelineProject([{ ...PASSES, env: [name] }]);
  try {
    Deno.env.set(name, "small");
    await project.pipeline("check");
    await assertState(project, "proven");
    Deno.env.set(name, "large");
    await assertState(project, "stale", /the variable PROOF_RULES_MODEL has changed since$/);
    Deno.env.set(name, "");
    await project.pipeline("check");
  } finally {
    Deno.env.delete(name);
  }
  await assertState(project, "stale", /the variable PROOF_RULES_MODEL is not set now$/);
});

shellTest("a cached result is not served once the premise of a need has changed", async () => {
  const project = new PipelineProject([
    { ...BUILD, run: "mkdir -p dist && cp data/app dist/", inputs: ["data"] },
    { ...TESTS, inputs: [] },
  ], { ".gitignore": "dist/\ndata/\n", "data/app": "good" });
  await project.pipeline("check");
  project.write("data/app", "bad");
  assert.equal((await project.pipeline("check")).failed, 1);
});

shellTest("an ignored input counts although it was missing in the run", async () => {
  const project = new PipelineProject([{ ...PASSES, inputs: ["dist/settings"] }], FILES);
  await project.pipeline("check");
  project.write("dist/settings", "");
  await assertState(project, "stale", /the input dist\/settings has changed since$/);
});

shellTest("what lies behind a link counts, unless a run wrote it or it is a plan", async () => {
  const outside = new PipelineProject(undefined, { file: "1", "lib/code": "1", "deep/code": "1" });
  writePlan(outside, "lib");
  const project = new PipelineProject([{ ...PASSES, run: "echo $$ >> lib/log" }], {
    ...PLAN,
    ...FILES,
    "dist/app": "1",
  });
  for (
    const [target, link] of [
      [outside.path("file"), project.path("file")],
      [outside.path("lib"), project.path("lib")],
      ["../deep", outside.path("lib/deep")],
      [".", outside.path("lib/circle")],
      [project.root, outside.path("lib/back")],
      ["dist/app", project.path("ignored")],
      ["BACKLOG.md", project.path("todo")],
    ]
  ) fs.symlinkSync(target, link);
  await project.commit();
  await project.pipeline("run");
  await project.apply("add", { title: "More" });
  outside.write("lib/BACKLOG.md", "edited");
  for (const path of ["file", "lib/code", "lib/deep/code", "ignored"]) {
    await assertState(project, "proven");
    project.write(path, "2");
    const name = path.includes("/") ? path : `${path} (its target)`;
    assert.deepEqual((await proofOf(project)).changedFiles, [name]);
    project.write(path, "1");
  }
});

shellTest("a file under `artifacts` may be changed by a run alone", async () => {
  const project = new PipelineProject(undefined, {
    "src/code": "good",
    "src/stamp": "",
    ".stepwell/cases/a.json": '{"input": 1}',
    ".stepwell/cases/b.json": '{"input": 2}',
  });
  const run = "grep good src/code && echo $$ >> src/stamp && echo $$ >> src/report";
  project.define([{ ...PASSES, run, inputs: [] }], { artifacts: ["src/"] });
  await project.commit();
  await project.pipeline("check");
  await assertState(project, "proven");
  await project.commit();
  await project.pipeline("check", { junit: "src/junit.xml" });
  await assertState(project, "proven");
  project.write("src/new", "untracked source");
  await assertState(project, "stale", /changed since: src\/new$/);
  project.remove("src/new");
  project.write("src/stamp", "by hand");
  project.write("src/code", "bad");
  await assertState(project, "stale", /changed since: src\/code, src\/stamp$/);
  assert.equal((await project.pipeline("check")).failed, 2);
});

shellTest("a step is not proven while one that it needs has last failed", async () => {
  const build = { name: "build", run: "test ! -e dist/broken", output: "text" };
  const project = new PipelineProject([build, PASSES], FILES);
  await project.pipeline("check");
  project.write("dist/broken", "");
  await project.pipeline("run", { to: "build" });
  await assertState(project, "stale", /build, which it needs, has since failed/);
  project.remove("dist/broken");
  await project.pipeline("run", { to: "build" });
  await assertState(project, "proven");
});

shellTest("the last of very many files behind a link counts", async () => {
  const outside = new PipelineProject();
  for (let n = 0; n < 10_000; n++) fs.writeFileSync(outside.path(`f${n}`), "");
  outside.write("zoo/last", "1");
  const project = new PipelineProject([PASSES], { ...PLAN, ...FILES });
  fs.symlinkSync(outside.root, project.path("data"));
  await project.pipeline("run");
  await assertState(project, "proven");
  outside.write("zoo/last", "22");
  assert.deepEqual((await proofOf(project)).changedFiles, ["data/zoo/last"]);
});
