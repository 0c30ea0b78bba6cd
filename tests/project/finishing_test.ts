import assert from "node:assert/strict";
import { finishItems } from "../../src/plan/edit/finish_item.ts";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { writePlan } from "../../src/project/write.ts";
import { foldersOf } from "../../src/store/open/folders.ts";
import { PipelineProject, refusal, shellTest } from "../pipeline/project.ts";

const TESTS = { name: "tests", run: "grep -q good code", output: "text" };
const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";

async function withItem(code, check = "tests") {
  const plan = starterFiles({ name: "test", stamp: "2026-01-01T00:00" });
  const project = new PipelineProject([TESTS], { ...plan, code });
  await project.apply("add", { title: "Mend it", priority: "high", check });
  return project;
}

shellTest(
  "a failing check refuses the archive, a pass is cited, an edit refuses again",
  async () => {
    const project = await (await withItem("bad")).commit();
    const stateOf = async () => (await project.pipeline("proofs")).items[0].checkState;
    const refused = async () => {
      const before = project.snapshot();
      const { code, message } = await refusal(project.apply("archive", { id: "H1" }));
      assert.deepEqual([code, project.snapshot()], ["NOT_PROVEN", before]);
      return `${await stateOf()}: ${message}`;
    };
    assert.match(await refused(), /^never-run: cannot finish H1: the check "tests" has never run/);
    await project.pipeline("run");
    assert.match(await refused(), /^failing: .*exited with code 1/);
    project.write("code", "good");
    await project.pipeline("run");
    assert.equal(await stateOf(), "proven");
    project.write("code", "good, and more");
    assert.match(await refused(), /^stale: .*files have changed since/);

    await project.commit();
    const { id, commit } = await project.pipeline("run");
    assert.equal(commit, await project.git("rev-parse", "HEAD"));
    await project.apply("archive", { id: "H1", note: "mended" });
    const run = `tests in run ${id} at commit ${commit.slice(0, 7)}`;
    const note = `- **Done:** mended; passed: only the checks were run (${run})\n`;
    assert.ok(project.read(ARCHIVE).includes(note));
    assert.deepEqual((await project.pipeline("prune", { keep: 0 })).cited, [id]);
  },
);

shellTest("verify runs the check first, unless the caller may run no commands", async () => {
  const project = await withItem("good");
  const input = { id: "H1", verify: true };
  const error = await refusal(project.apply("archive", input, { mayRunCommands: false }));
  assert.deepEqual([error.code, (await project.pipeline("list")).total], ["COMMANDS_DISABLED", 0]);
  await project.apply("archive", input);
  assert.match(project.read(ARCHIVE), /passed: .* \(tests in run \w{8}\)\n/);
  assert.equal((await project.call("status")).unverified, undefined);
});

shellTest("unverified goes past a broken pipeline, is recorded, and is counted", async () => {
  const project = await withItem("bad");
  project.write(".stepwell/pipeline.yaml", "steps: [");
  assert.equal((await refusal(project.apply("archive", { id: "H1" }))).code, "PIPELINE_INVALID");
  await refusal(project.apply("archive", { id: "H1", unverified: " " }));
  await project.apply("archive", { id: "H1", unverified: "needs a GPU" });
  assert.match(project.read(ARCHIVE), /- \*\*Done:\*\* unverified: needs a GPU/);
  assert.equal((await project.call("status")).unverified, 1);
});

shellTest("a plan step that cites the item needs the proof too", async () => {
  const project = await withItem("good");
  await project.apply("plan-phase", { phase: "Phase 1 — Mending", steps: ["1.1 Mend (H1)"] });
  const finish = () =>
    project.apply("progress-update", { phase: "Phase 1", step: "1.1", status: "done" });
  assert.equal((await refusal(finish())).code, "NOT_PROVEN");
  const { id } = await project.pipeline("run");
  await finish();
  assert.ok(
    project.read("docs/archive/PROGRESS_ARCHIVE.md").includes(
      `H1: passed: only the checks were run (tests in run ${id})`,
    ),
  );
});

Deno.test("validate warns of a Check that names no step, and runs nothing", async () => {
  const project = await withItem("good", "tests, tsets");
  const warnings = async () =>
    (await project.call("validate")).warnings.filter(({ code }) => code === "CHECK_UNKNOWN")
      .map(({ message }) => message);
  assert.deepEqual(await warnings(), [
    'H1 has the check "tsets", which is no step of the pipeline',
  ]);
  assert.equal((await project.pipeline("proofs")).items[0].checkState, "unknown");
  assert.equal((await project.pipeline("list")).total, 0);
  project.write(".stepwell/pipeline.yaml", "stpes:");
  assert.match((await warnings())[0], /pipeline\.yaml:1: unknown key/);
  project.remove(".stepwell/pipeline.yaml");
  assert.match((await warnings())[0], /has no pipeline/);
});

shellTest("a batch needs the proof, also for an item that it adds", async () => {
  const project = await withItem("bad");
  await project.apply("plan-phase", { phase: "Phase 1 — Mending", steps: ["1.1 Mend (H1)"] });
  const add = { op: "add", ref: "x", title: "New", priority: "low", check: "tests" };
  const batches = [
    [{ op: "progress-update", phase: "Phase 1", step: "1.1", status: "done" }],
    [{ op: "archive", id: "H1" }],
    [add, { op: "archive", id: "$x" }],
  ];
  const before = project.snapshot();
  for (const operations of batches) {
    const { code } = await refusal(project.apply("batch", { operations, verify: true }));
    assert.deepEqual([code, project.snapshot()], ["NOT_PROVEN", before]);
  }
  project.write("code", "good");
  await project.apply("batch", { operations: batches.flat(), verify: true });
  assert.equal(project.read(ARCHIVE).match(/passed: .* \(tests in run/g).length, 2);
});

shellTest("repair archives a ticked item only with the proof", async () => {
  const project = await withItem("good");
  project.replace("BACKLOG.md", "[ ] H1", "[x] H1");
  const before = project.snapshot();
  const { fix } = await project.apply("repair");
  assert.match(fix.skipped[0].reason, /has never run/);
  assert.deepEqual(project.snapshot(), before);
  await project.apply("repair", { verify: true });
  assert.match(project.read(ARCHIVE), /passed: .* \(tests in run/);
});

shellTest("flow advance needs the proof, and can make it", async () => {
  const project = await withItem("bad");
  await project.apply("plan-phase", { phase: "Phase 1 — Mending", steps: ["1.1 Mend (H1)"] });
  await project.call("flow init", { phase: "1", agents: 2 });
  for (const verb of ["submit-plan", "approve-plan", "spec-ready", "submit", "approve"]) {
    await project.call(`flow ${verb}`);
  }
  const advance = () => project.call("flow advance", { allowDirty: true, verify: true });
  const before = project.snapshot();
  assert.deepEqual([(await refusal(advance)).code, project.snapshot()], ["NOT_PROVEN", before]);
  project.write("code", "good");
  assert.match((await advance()).action, /DONE .*check=\[H1: passed: .* \(tests in run/);
});

for (
  const [command, input] of [
    ["archive", { id: "H1" }],
    ["progress-update", { phase: "Phase 1", step: "1.1", status: "done" }],
  ]
) {
  shellTest(`what ${command} finished comes back only proven or marked unverified`, async () => {
    const project = await withItem("good");
    await project.apply("plan-phase", { phase: "Phase 1 — Mending", steps: ["1.1 Mend (H1)"] });
    const undone = async (proof) => {
      await project.apply(command, { ...input, ...proof });
      const { entry } = await project.apply("undo");
      return () => project.call("undo", { entry });
    };
    const redo = await undone({ verify: true });
    await redo();
    project.write("code", "bad");
    assert.match((await refusal(redo)).message, /would finish H1: .*files have changed since/);
    await (await undone({ unverified: "offline" }))();
  });
}

shellTest("a plain run does not take back a check that failed its snapshot", async () => {
  const project = await withItem("good");
  const expect = (stdout) =>
    project.write(
      ".stepwell/cases/default.json",
      JSON.stringify({ input: {}, snapshot: { tests: { stdout } } }),
    );
  expect("something else");
  await project.pipeline("check");
  assert.equal((await project.pipeline("run")).status, "ok");
  const { message } = await refusal(project.apply("archive", { id: "H1" }));
  assert.match(message, /differs from the snapshot/);
  expect("");
  assert.equal((await project.apply("archive", { id: "H1", verify: true })).applied, true);
});

shellTest("finishing an item with checks plans twice, and one without only once", async () => {
  for (const [check, expected] of [["tests", 2], [[], 1]]) {
    const project = await (await withItem("good", check)).commit();
    const caller = { ...foldersOf(project.root), mayRunCommands: true, now: () => new Date() };
    let plannings = 0;
    const { applied } = await writePlan({ dryRun: false, verify: true }, caller, (revision) => {
      plannings++;
      finishItems(revision, { ids: ["H1"], by: "test" });
      return { facts: {}, summary: "done H1", outcomes: [] };
    });
    assert.deepEqual([applied.failures, plannings], [[], expected]);
  }
});
