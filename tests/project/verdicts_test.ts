/** Who accepts which verdict, and where it shows. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { PipelineProject, refusal, shellTest } from "../pipeline/project.ts";
import { connect } from "../support/mcp.ts";
import { Project, run, STEPWELL } from "../support/project.ts";
import { Team, teamTest } from "../team/support.ts";

const RUN = 'for test in tests/*; do sh "$test" || exit 1; done';
const TESTS = { name: "tests", run: RUN, output: "text" };
const CODE = { code: "old\n", "tests/old.sh": "grep -q old code\n" };
const CLI = { surface: "cli" };
const PAGE = { surface: "web", mayRunCommands: false };

/** A change for each verdict. */
const WORK = {
  proven: { code: "old new\n", "tests/new.sh": "grep -q new code\n" },
  passed: { code: "old new\n" },
  altered: { code: "new\n", "tests/old.sh": "grep -q new code\n" },
};

/** H1 is started on a branch, and these files are its work. */
async function withWork(work, { item, files, steps = [TESTS], pipeline } = {}) {
  const project = new PipelineProject(undefined, {
    ...Project.fresh().snapshot(),
    ...CODE,
    ...files,
  });
  project.define(steps, pipeline);
  await project.apply("add", { title: "Renew", priority: "high", check: "tests", ...item });
  await project.commit();
  await project.git("switch", "--quiet", "-c", "work");
  await project.apply("start");
  for (const [name, text] of Object.entries(work)) project.write(name, text);
  return project;
}

const done = (project, input, context) => project.apply("done", { id: "H1", ...input }, context);
const verify = (project) => project.call("verify", { since: "main" });
const expectOf = async (project) => (await project.call("show", { id: "H1" })).item.expect;

shellTest("done finishes proven work, and every view has its verdict", async () => {
  const project = await withWork(WORK.proven);
  const before = project.snapshot();
  assert.equal((await project.call("done")).verdict, undefined);
  assert.equal((await project.call("done", { verify: true })).verdict, "proven");
  assert.deepEqual(project.snapshot(), before);
  const { verdict, basis, warnings } = await done(project);
  assert.deepEqual([verdict, basis, warnings], [
    "proven",
    "the check tests fails without it",
    undefined,
  ]);
  const views = [
    (await project.call("show", { id: "H1" })).archive,
    (await project.call("backlog", { state: "done" })).items[0],
    (await project.call("search", { query: "renew" })).results[0],
    (await verify(project)).items[0],
  ];
  assert.deepEqual(views.map(({ verdict }) => verdict), Array(4).fill("proven"));
  assert.match((await project.cli("export", "--format", "csv")).stdout, /^"H1",[^]*,"proven"$/m);

  assert.equal((await project.call("work clean")).folders.length, 1);
  const { folders } = await project.apply("work clean");
  assert.deepEqual(folders.map(fs.existsSync), [false]);
});

shellTest("work that only passes is finished, with a word on what would prove it", async () => {
  const project = await withWork(WORK.passed);
  const { verdict, warnings } = await done(project);
  assert.deepEqual([verdict, warnings], ["passed", [
    "A test that fails without the change would prove it.",
  ]]);
  const result = await verify(project);
  assert.deepEqual([result.ok, result.items[0].verdict], [true, "passed"]);
  assert.match(result.warnings[0], /^H1: its verdict is passed/);
});

shellTest(
  "altered work is refused everywhere, in each caller's terms, until it is expected",
  async () => {
    const project = await withWork(WORK.altered);
    const before = project.snapshot();
    for (
      const [command, input, context, hint] of [
        ["done", {}, CLI, /`stepwell done H1 --expect altered`/],
        ["done", { quick: true }, { surface: "mcp" }, /`expect: "altered"`/],
        ["done", {}, PAGE, /set the Expect of H1 to altered/],
        ["done", {}, { hasOnlyLoopTools: true }, /set its status to blocked\.$/],
        ["archive", {}, CLI, /--expect altered/],
        ["archive", { verify: true }, CLI, /--expect altered/],
      ]
    ) {
      const error = await refusal(project.apply(command, { id: "H1", ...input }, context));
      assert.match(error.message, /^cannot finish H1: its verdict is altered: .*tests\/old\.sh/);
      assert.match(error.hint, hint);
    }
    assert.deepEqual(project.snapshot(), before);
    assert.equal((await done(project, { expect: "altered" })).verdict, "altered");
    // A branch cannot grant that to itself.
    const { ok, items: [{ problems }] } = await verify(project);
    assert.deepEqual([ok, problems.map(({ code }) => code)], [false, ["ALTERED"]]);

    const agreed = await withWork(WORK.altered, { item: { expect: "altered" } });
    assert.equal((await done(agreed)).verdict, "altered");
    assert.equal((await verify(agreed)).ok, true);
  },
);

shellTest(
  "an item that expects a proof takes no less, from done, the board or verify",
  async () => {
    const project = await withWork(WORK.passed, { item: { expect: "proven" } });
    for (const context of [CLI, PAGE]) {
      assert.match(
        (await refusal(done(project, {}, context))).message,
        /passed, and it must be proven/,
      );
    }
    await project.commit("Closes H1");
    assert.deepEqual((await verify(project)).items[0].problems.map(({ code }) => code), [
      "NOT_PROVEN",
    ]);
    const { verdict, warnings } = await done(project, { expect: "passed" });
    assert.deepEqual([verdict, warnings], ["passed", undefined]);
    assert.match((await verify(project)).items[0].problems[0].message, /Expect was lowered/);
  },
);

shellTest("--quick, archive and the board record at most passed, and run no more", async () => {
  const counter = new Project();
  const steps = [{ ...TESTS, run: `echo >> ${counter.path("runs")}; ${RUN}` }];
  const project = await withWork(WORK.proven, { steps });
  for (
    const [command, input, context] of [["done", { quick: true }], ["archive"], ["done", {}, PAGE]]
  ) {
    assert.equal((await project.apply(command, { id: "H1", ...input }, context)).verdict, "passed");
    await project.apply("undo");
  }
  assert.equal(counter.read("runs"), "\n");
  assert.match((await project.cli("pipeline", "proofs")).stdout, /^H1 passing/);
  const operations = [{ op: "archive", id: "H1" }];
  assert.equal((await project.apply("batch", { operations, verify: true })).verdict, "proven");
});

shellTest("archive records an open criterion as forced, and verify fails on it", async () => {
  const project = await withWork(WORK.proven, { item: { criteria: ["It renews"] } });
  await project.apply("archive", { id: "H1", verify: true });
  const { ok, items: [{ problems }] } = await verify(project);
  assert.deepEqual([ok, problems[0].message], [
    false,
    "it was finished by force: open criterion 1",
  ]);
});

Deno.test("Expect is set, changed and cleared like any field, and takes only a verdict", async () => {
  const project = Project.fresh();
  await project.apply("add", { title: "Renew", priority: "high", expect: "Passed" });
  assert.equal(await expectOf(project), "passed");
  await project.apply("batch", { operations: [{ op: "update", id: "H1", expect: "proven" }] });
  assert.equal(await expectOf(project), "proven");
  const { message } = await refusal(project.apply("update", { id: "H1", expect: "green" }));
  assert.match(message, /expect/);
  assert.match((await refusal(done(project))).message, /verdict is unchecked/);
  project.replace("BACKLOG.md", "proven", "green");
  assert.match((await project.call("validate")).warnings[0].message, /"green".*so proven counts/);
  await project.apply("update", { id: "H1", expect: "" });
  assert.equal(await expectOf(project), undefined);
});

shellTest("an agent that works alone cannot lower or waive what an item expects", async () => {
  const project = await withWork(WORK.passed, { item: { expect: "proven" } });
  const before = project.snapshot();
  await using mcp = await connect({ args: ["mcp", "--tools", "loop"], cwd: project.root });
  for (
    const [tool, input, unshown] of [
      ["backlog_done", { expect: "passed" }, "expect"],
      ["backlog_done", { quick: true }, "quick"],
      ["backlog_done", { unverified: "no time" }, "unverified"],
      ["backlog_update", { expect: "altered" }, "expect"],
      ["backlog_update", { clear: ["expect"] }],
      ["backlog_update", { text: "- **Expect:** passed" }],
      ["backlog_update", { text: "- **Status:** doing" }],
      ["backlog_add", { id: undefined, title: "Copy", expect: "altered" }, "expect"],
      ["docs_batch", { operations: [{ op: "add", title: "Copy", expect: "altered" }] }],
      ["docs_batch", { operations: [{ op: "update", id: "H1", expect: "passed" }] }],
      [
        "docs_batch",
        { operations: [{ op: "archive", id: "H1" }], unverified: "no time" },
        "unverified",
      ],
    ]
  ) {
    assert.match(
      await mcp.error(tool, { id: "H1", ...input, dryRun: false }),
      unshown ? new RegExp(`takes no ${unshown}`) : /^only a person may/,
    );
  }
  const args = [...STEPWELL, "update", "H1", "--expect", "passed", "--apply"];
  const env = { STEPWELL_ITEM: "H1" };
  assert.match(
    (await run(Deno.execPath(), args, { cwd: project.root, env })).stderr,
    /only a person/,
  );
  assert.deepEqual(project.snapshot(), before);
});

shellTest("`tests` and `protect` say what is a test and what is harness", async () => {
  const options = {
    files: { "old.probe": "grep -q old code", limit: "1" },
    steps: [{ ...TESTS, run: RUN.replace("tests/*", "*.probe") }],
    pipeline: { tests: ["*.probe"], protect: ["limit"] },
  };
  const project = await withWork({ code: "old new", "new.probe": "grep -q new code" }, options);
  assert.equal((await project.call("done", { verify: true })).verdict, "proven");
  project.write("limit", "2");
  assert.match((await refusal(done(project))).message, /the protected file limit was changed/);
});

shellTest("a step's `report` lets the verdict count tests", async () => {
  const script = `(echo '<testsuite>'; for test in tests/*; do
    echo "<testcase name='$(basename $test .sh)'>$(sh $test || echo '<failure/>')</testcase>"
  done; echo '</testsuite>') > out.xml; ! grep -q failure out.xml`;
  const project = await withWork(WORK.proven, {
    files: { ".gitignore": "out.xml", "run.sh": script },
  });
  const step = { name: "counted", run: "sh run.sh", needs: [], output: "text", report: "out.xml" };
  await project.pipeline("add-step", step);
  await project.apply("update", { id: "H1", check: "tests, counted" });
  assert.equal((await done(project)).basis, "1 new test fails without it; 1 old test holds");
});

shellTest("an ignored file cannot be what proves the work", async () => {
  const work = { code: "old new", "tests/new.sh": "grep -q new secret", secret: "new" };
  const project = await withWork(work, { files: { ".gitignore": "secret" } });
  const { verdict, warnings } = await done(project);
  assert.equal(verdict, "passed");
  assert.match(warnings[0], /`copy` or `setup`/);
});

for (const place of ["an artifact", "a linked folder"]) {
  shellTest(`an edit to ${place} during the run does not pass for tested`, async () => {
    const outside = Project.of({ data: "good" });
    // The step stands in for a person who saves the file just after it was read.
    const steps = [{ ...TESTS, run: `grep -q good lib/data && echo bad > lib/data && ${RUN}` }];
    const isLinked = place === "a linked folder";
    const project = await withWork(
      WORK.proven,
      isLinked ? { steps } : { steps, pipeline: { artifacts: ["lib/"] } },
    );
    if (isLinked) fs.symlinkSync(outside.root, project.path("lib"));
    else project.write("lib/data", "good");
    assert.match((await refusal(done(project))).message, /the check "tests" failed/);
  });
}

async function teamWithWork(work) {
  const pipeline = JSON.stringify({ steps: [TESTS] });
  const { first } = await Team.start({
    items: 1,
    files: { ...CODE, ".stepwell/pipeline.yaml": pipeline },
  });
  await first.apply("update", { id: "H1", check: "tests" });
  for (const [name, text] of Object.entries(work)) first.write(name, text);
  return first;
}

for (const [verdict, work] of Object.entries(WORK)) {
  teamTest(`team sync --verify finds landed work ${verdict}`, async () => {
    const clone = await (await teamWithWork(work)).commit("Closes H1");
    await clone.git("push", "--quiet");
    if (verdict === "altered") {
      const { held } = await clone.apply("team sync", { verify: true });
      assert.match(held[0].reason, /its verdict is altered/);
      await clone.apply("update", { id: "H1", expect: "altered" });
    }
    const { stdout } = await clone.cli("team", "sync", "--verify", "--apply");
    assert.match(stdout, new RegExp(`Archived H1: .*; ${verdict}\\)`));
  });
}

teamTest("team sync --verify looks at the landed code, and not at the folder", async () => {
  const clone = await (await teamWithWork({ code: "broken" })).commit("Closes H1");
  await clone.git("push", "--quiet");
  clone.write("code", CODE.code);
  const [unrun] = (await clone.apply("team sync")).held;
  assert.deepEqual([unrun.state, unrun.needsRun, unrun.hasFailed], ["ready", true, undefined]);
  assert.match((await clone.apply("team sync", { verify: true })).held[0].reason, /"tests" failed/);
});

teamTest("in a shared plan, a file that was never added cannot make done pass", async () => {
  const clone = await (await teamWithWork({ "tests/new.sh": "test -e helper" })).commit();
  clone.write("helper", "");
  assert.match((await refusal(done(clone))).message, /"tests" failed/);
  await clone.call("pipeline run");
  assert.match((await refusal(done(clone, {}, PAGE))).message, /lacks helper/);
});
