import assert from "node:assert/strict";
import { CLI, GOOD, PIPELINE, Shop, stages, test } from "./support.ts";

const PART = { parent: "H1", check: [] };

test("the briefs of agent, reviewer and start tell all that lies around a part", async () => {
  const shop = await Shop.with({
    H1: { text: "Integers only.", criteria: ["It adds up"] },
    H2: { ...PART, script: `${GOOD}; echo 'Summary: Sums are in src/H2.'` },
    H3: {
      ...PART,
      dependsOn: ["H2"],
      script: "[ $STEPWELL_ATTEMPT = 1 ] && echo BAD > src/H3 || echo fine > src/H3",
    },
    H4: { ...PART, dependsOn: ["H2"], title: "Divide" },
  });
  const review = `cat > "${shop.desk.root}/review"; echo 'verdict: APPROVED'`;
  await shop.work({ ids: ["H2", "H3"], review });
  const commit = `${(await shop.landed())[0].sha.slice(0, 7)}: src/H2`;
  const [brief, reviewed] = [shop.desk.read("H3.2"), shop.desk.read("review")];
  for (const text of [brief, reviewed]) {
    const facts = ["H1: Item H1", "Integers only.", "1. [ ] It adds up", "- H4 Divide", commit];
    for (const fact of [...facts, "Sums are in src/H2.", "- tests: sh check.sh"]) {
      assert.ok(text.includes(fact), `${fact} is not in ${text}`);
    }
    assert.doesNotMatch(text, /\*\*(Status|Assignee|Claimed|Parent|Check)/);
  }
  assert.match(brief, /earlier attempts changed\n[^#]*- src\/H3 \(\+1 -0\)/);
  assert.match(reviewed, /It is passed: [^]*special-cases its tests/);

  const { item, parent, siblings, doneNotes } = await shop.project.apply("start", { id: "H4" });
  assert.deepEqual([item.check, item.commands], [["tests"], { tests: "sh check.sh" }]);
  assert.match(parent.text, /^Integers only/);
  assert.deepEqual(siblings.map(({ id, isDelivered }) => [id, isDelivered]).sort(), [["H2", true], [
    "H3",
    true,
  ]]);
  assert.equal(`${doneNotes[0].commit}: ${doneNotes[0].files}`, commit);
});

test("a parent whose parts have landed is finished without an agent", async () => {
  const shop = await Shop.with({ H1: { expect: "proven" }, H2: PART, H3: { dependsOn: ["H1"] } });
  const run = await shop.work();
  assert.deepEqual(stages(run), { H2: "landed", H1: "landed", H3: "landed" });
  assert.deepEqual(run.jobs.map(({ checks }) => checks[0].step), ["tests", "tests", "tests"]);
  assert.equal(run.jobs[1].basis, "its parts have landed, and its checks pass");
  assert.deepEqual(shop.lines("runs"), ["H2", "H3"]);
  await shop.assertTidy();
});

test("on a branch, a parent waits for the merge along with its parts", async () => {
  const shop = await Shop.with({
    H1: { check: [] },
    H2: { parent: "H1" },
    H3: { dependsOn: ["H2"] },
  });
  const run = await shop.work({ onto: "night" });
  assert.deepEqual(stages(run), { H2: "landed", H1: "landed", H3: "landed" });
  assert.match(shop.desk.read("H3.1"), /- H2 Item H2 \(done\)\n {2}\w{7}: src\/H2/);
  assert.equal((await shop.item("H1")).status, "review");
  await shop.project.git("merge", "--quiet", "night");
  await shop.work();
  assert.deepEqual((await shop.project.call("backlog")).items, []);
});

test("a parent with an open criterion or a failing check needs a person", async () => {
  const shop = await Shop.with({
    H1: { criteria: ["It feels right"] },
    H2: PART,
    H3: { check: ["whole"], script: "touch src/whole" },
    H4: { parent: "H3" },
  }, {
    ".stepwell/pipeline.yaml":
      `${PIPELINE}  - name: whole\n    run: ls src/whole\n    output: text\n`,
  });
  const run = await shop.work();
  assert.deepEqual(stages(run), { H2: "landed", H4: "landed", H1: "parked", H3: "blocked" });
  const reason = (id) => run.jobs.find((job) => job.id === id).reason;
  assert.equal(reason("H1"), 'its parts have landed, but nobody has ticked "It feels right"');
  assert.match(reason("H3"), /^its parts have landed, but the check "whole" failed/);
  assert.deepEqual(shop.lines("runs").sort(), ["H2", "H4"]);

  await shop.project.apply("work approve", { id: "H1" });
  await shop.project.apply("update", { id: "H3", status: "todo" });
  assert.deepEqual(stages(await shop.work()), { H3: "landed" });
  assert.deepEqual((await shop.project.call("backlog")).items, []);
});

test("the ticks of work that is thrown away are taken back, and a person's stay", async () => {
  const tick = `${CLI} update $STEPWELL_ITEM --tick all -y`;
  const criteria = ["Agreed", "Built"];
  const shop = await Shop.with({
    H1: { criteria, script: `${GOOD}; ${tick}; git switch -qc elsewhere` },
    H2: { criteria, script: `echo BAD > src/H2; ${tick}` },
  });
  const ticks = async (id) => (await shop.item(id)).criteria.map(({ done }) => done);
  for (const id of ["H1", "H2"]) await shop.project.apply("update", { id, tick: ["1"] });
  assert.deepEqual(stages(await shop.work({ attempts: 1 })), { H1: "blocked", H2: "blocked" });
  assert.deepEqual([await ticks("H1"), await ticks("H2")], [[true, false], [true, true]]);
  await shop.project.apply("work clean", { ids: ["H2"], force: true });
  assert.deepEqual(await ticks("H2"), [true, false]);
});
