import assert from "node:assert/strict";
import fs from "node:fs";
import { readProofs } from "../../src/proof/stored_runs.ts";
import { notProven } from "../../src/proof/evidence.ts";
import { proveFolder } from "../../src/proof/folder_runs.ts";
import { PipelineProject, refusal, shellTest } from "./project.ts";

const TESTS = { name: "tests", run: "grep -q good src/code", output: "text", needs: [] };
const FILES = { "src/code": "good", "src/other": "1", ".gitignore": "build/\n" };

async function prove({ root }: PipelineProject, { verify = false } = {}) {
  const evidence = await proveFolder(root, ["tests"], verify ? () => ({}) : undefined);
  if (!evidence.citation) throw notProven(evidence, { refusal: "no" });
  return evidence.citation;
}

async function stateOf({ root }: PipelineProject) {
  return (await readProofs(root, ["tests"]))[0]!.state;
}

for (const place of ["in git", "outside git"]) {
  const create = async (steps: object[] = [TESTS]) => {
    const project = new PipelineProject(steps, FILES);
    if (place === "in git") await project.commit();
    return project;
  };

  shellTest(`${place}, a proof holds for the content that it ran on and no other`, async () => {
    const project = await create();
    project.write('new "file"\né', "untracked");
    project.write("src/other", "edited");
    fs.symlinkSync("src/code", project.path("link"));
    assert.equal(await stateOf(project), "never-run");
    await project.pipeline("run");
    const relink = (target: string) => {
      project.remove("link");
      fs.symlinkSync(target, project.path("link"));
    };
    for (
      const [change, restore] of [
        [() => project.write("src/code", "food"), () => project.write("src/code", "good")],
        [() => project.write("src/added", ""), () => project.remove("src/added")],
        [() => project.remove("src/other"), () => project.write("src/other", "edited")],
        [() => relink("src/other"), () => relink("src/code")],
        [() => project.define([{ ...TESTS, run: "true" }]), () => project.define([TESTS])],
      ]
    ) {
      change!();
      assert.equal(await stateOf(project), "stale", String(change));
      restore!();
      assert.equal(await stateOf(project), "proven", String(restore));
    }
    for (const path of ["BACKLOG.md", "docs/archive/PROGRESS_ARCHIVE.p1.md", "build/out"]) {
      project.write(path, "no part of the tree");
    }
    assert.equal(await stateOf(project), "proven");
    await project.commit();
    assert.equal(await stateOf(project), "proven");
  });

  shellTest(
    `${place}, a file written during the run voids it, even if it is put back`,
    async () => {
      const run = "printf 2 > src/other; sleep 0.05; printf 1 > src/other";
      const project = await create([{ ...TESTS, run }]);
      assert.deepEqual((await project.pipeline("run")).changedFiles, ["src/other"]);
      assert.equal(await stateOf(project), "stale");
      project.define([{ ...TESTS, run }], { artifacts: ["src/other"] });
      await project.pipeline("run");
      assert.equal(await stateOf(project), "proven");
    },
  );
}

shellTest("a change that git is told to overlook, or in a nested repository, counts", async () => {
  const project = new PipelineProject([TESTS], { ...FILES, "vendor/lib": "1" });
  await project.git("-C", "vendor", "init");
  await project.git("-C", "vendor", "add", ".");
  await project.git("-C", "vendor", "commit", "-m", "Save");
  await project.commit();
  await project.git("update-index", "--assume-unchanged", "src/other");
  for (const path of ["src/other", "vendor/lib"]) {
    await project.pipeline("run");
    assert.equal(await stateOf(project), "proven");
    project.write(path, "2");
    assert.equal(await stateOf(project), "stale");
  }
});

shellTest("a project in a folder that its repository ignores still has a tree", async () => {
  const outer = new PipelineProject([TESTS], { ...FILES, "build/src/code": "good" });
  outer.write("build/.stepwell/pipeline.yaml", outer.read(".stepwell/pipeline.yaml"));
  await outer.commit();
  const inner = { root: outer.path("build") } as PipelineProject;
  await outer.pipeline("run", {}, { givenRoot: inner.root });
  assert.equal(await stateOf(inner), "proven");
  outer.write("build/src/code", "bad");
  assert.equal(await stateOf(inner), "stale");
});

shellTest("a cached result proves only the tree on which it was made", async () => {
  const project = new PipelineProject([{ ...TESTS, inputs: ["src/other"] }], FILES);
  await project.pipeline("run");
  assert.equal((await project.pipeline("check")).runs[0].counts.cached, 1);
  assert.equal(await stateOf(project), "proven");
  project.write("src/code", "bad");
  assert.deepEqual(await project.statuses(), { tests: "cached" });
  const error = await refusal(prove(project));
  assert.match(error.hint, /`stepwell pipeline check --to tests`/);
  await project.pipeline("check");
  assert.equal(await stateOf(project), "failing");
});

shellTest("resuming proves nothing that rests on an output from another tree", async () => {
  const project = new PipelineProject([
    { name: "build", run: "cat src/code", output: "text" },
    { name: "tests", run: "grep good", output: "text" },
  ], FILES);
  await project.pipeline("run");
  assert.equal((await project.pipeline("run", { from: "tests" })).steps[1].proves, false);
  assert.equal(await stateOf(project), "proven");
  project.write("src/code", "bad");
  assert.equal((await project.pipeline("run", { from: "tests" })).status, "ok");
  assert.equal(await stateOf(project), "stale");
});

shellTest("resuming proves a step whose needs are pure, and vouched for by the cache", async () => {
  const project = new PipelineProject([{
    name: "load",
    run: "cat src/other",
    inputs: ["src/other"],
    pure: true,
  }, {
    ...TESTS,
    needs: ["load"],
  }], { ...FILES, "src/code": "bad" });
  await project.pipeline("run");
  project.write("src/code", "good");
  await project.pipeline("run", { from: "tests" });
  assert.equal(await stateOf(project), "proven");
  project.write("src/other", "2");
  await project.pipeline("run", { from: "tests" });
  assert.equal(await stateOf(project), "stale");
});

shellTest("a later failure outweighs a pass, and one case's failure all others", async () => {
  const project = new PipelineProject(
    [{ ...TESTS, run: "[ ! -e build/flaky ] && grep -v 0" }],
    FILES,
  );
  await project.pipeline("run");
  project.write("build/flaky", "");
  await project.pipeline("run");
  assert.equal(await stateOf(project), "failing");
  project.remove("build/flaky");
  project.write(".stepwell/cases/a.json", '{"input": 0}');
  project.write(".stepwell/cases/b.json", '{"input": 1}');
  assert.equal((await project.pipeline("check")).passed, 1);
  assert.equal(await stateOf(project), "failing");
});

shellTest("proveFolder runs only when asked, and only what has not passed", async () => {
  const tests = { ...TESTS, run: `mkdir -p build; echo x >> build/ran; ${TESTS.run}` };
  const project = new PipelineProject([{ name: "other", run: "exit 1" }, tests], FILES);
  const error = await refusal(prove(project));
  assert.equal(error.message, 'no: the check "tests" has never run');
  assert.match(error.hint, /`stepwell pipeline run --to tests`/);
  assert.ok(!project.has("build"));
  assert.deepEqual(await prove(project, { verify: true }), await prove(project, { verify: true }));
  assert.equal(project.read("build/ran"), "x\n");
  project.write("src/code", "bad");
  assert.match(
    (await refusal(prove(project, { verify: true }))).message,
    /failed in run \w+ \(tests: exited with code 1\)/,
  );
});
