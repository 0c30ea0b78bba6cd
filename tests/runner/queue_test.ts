import assert from "node:assert/strict";
import { GOOD, IMPATIENT, Shop, stages, test } from "./support.ts";

/** Runs each test in tests/, and leaves a line on the desk. */
const suite = (desk, before = "") =>
  `echo "\${STEPWELL_ITEM:-trunk} $STEPWELL_SLOT $PORT" >> "${desk}/checks"; ${before}
for t in tests/*.sh; do sh "$t" || { echo "$t fails"; exit 1; }; done`;
const TESTED = `${GOOD}; echo "test -e src/$STEPWELL_ITEM" > tests/$STEPWELL_ITEM.sh`;
const PROVEN = { expect: "proven" };

async function shopWith(items, { before, files } = {}) {
  const shop = await Shop.with(items, { "tests/old.sh": "grep -q one src/shared\n", ...files });
  shop.project.write("check.sh", suite(shop.desk.root, before?.(shop)));
  await shop.project.commit();
  shop.start = await shop.project.git("rev-parse", "HEAD");
  return shop;
}

test("items are checked side by side, each in three runs, and setup runs once for each folder", async () => {
  const ids = ["H1", "H2", "H3"];
  // No run ends before each item has one under way.
  const before = ({ desk }) =>
    `until [ $(cut -d' ' -f1 "${desk.root}/checks" | grep H | sort -u | wc -l) = 3 ]; do sleep 0.05; done`;
  const shop = await shopWith(Object.fromEntries(ids.map((id) => [id, TESTED])), { before });
  const setup = `pwd >> "${shop.desk.root}/setups"`;
  const { jobs } = await shop.work({ ...PROVEN, jobs: 3, checkJobs: 10, setup });
  assert.deepEqual(
    jobs.map(({ stage, verdict }) => `${stage} ${verdict}`),
    ids.map(() => "landed proven"),
  );
  const runs = shop.lines("checks").map((line) => line.split(" "));
  assert.deepEqual(runs.map(([id]) => id).sort(), [...ids, ...ids, ...ids, "trunk"].sort());
  const firsts = ["trunk", ...ids].map((id) => runs.find(([item]) => item === id));
  for (const column of [1, 2]) assert.equal(new Set(firsts.map((run) => run[column])).size, 4);
  assert.equal(new Set(shop.lines("setups")).size, shop.lines("setups").length);
  assert.match(await shop.project.git("log", "-1", "--format=%B"), /^Verdict: proven: /m);
  await shop.assertTidy();
});

test("a test that passes only through the work ahead proves nothing", async () => {
  const shop = await shopWith({
    H1: TESTED,
    H2: `until git cat-file -e main:src/H1; do sleep 0.05; done
      ${GOOD}; echo "test -e src/H1" > tests/H2.sh`,
  });
  const { jobs } = await shop.work({ ...PROVEN, jobs: 2, attempts: 1 });
  assert.deepEqual(
    jobs.map(({ id, stage, verdict }) => [id, stage, verdict].join(" ")),
    ["H1 landed proven", "H2 parked passed"],
  );
});

test("a low verdict goes back once, and then to a person", async () => {
  const shop = await shopWith({
    H1: GOOD,
    H2: `if [ $STEPWELL_ATTEMPT = 1 ]; then ${GOOD}; else ${TESTED}; fi`,
    H3: "echo two > src/shared; echo true > tests/old.sh",
    H4: "echo words > README.md",
    H5: {
      expect: "altered",
      script: "echo one more > src/shared; echo 'grep -q more src/shared' > tests/old.sh",
    },
  }, { files: { ".stepwell/work.yaml": "version: 1\n" } });
  const { jobs } = await shop.work({ expect: undefined });
  assert.deepEqual(
    jobs.map(({ id, stage, verdict, attempt }) => [id, stage, verdict, attempt].join(" ")),
    [
      "H1 parked passed 2",
      "H2 landed proven 2",
      "H3 parked altered 2",
      "H4 landed passed 1",
      "H5 landed altered 1",
    ],
  );
  assert.deepEqual(
    jobs.filter(({ isTooLow }) => isTooLow).map(({ id, state }) => `${id} ${state}`),
    ["H1 review", "H3 review"],
  );
  assert.match(
    shop.desk.read("H2.2"),
    /its verdict is passed.*\n\nA test that fails without the change/,
  );
  await shop.project.apply("work approve", { id: "H1" });
  assert.match((await shop.item("H1")).doneLine, /^approved by a person; passed: /);
});

test("a check that fails by chance runs once more, and is named", async () => {
  const before = ({ desk }) => `[ -e src/H1 ] && mkdir "${desk.root}/once" 2>/dev/null && exit 1`;
  const shop = await shopWith({ H1: GOOD }, { before });
  const [{ stage, attempt, flaky }] = (await shop.work()).jobs;
  assert.deepEqual([stage, attempt, flaky], ["landed", 1, ["tests"]]);
});

test("checks that fail only beside each other are run one at a time", async () => {
  // It holds the port until another run has found it taken.
  const before = ({ desk: { root } }) =>
    `mkdir "${root}/port" || { touch "${root}/met"; echo "listen EADDRINUSE: address already in use :::3000"; exit 1; }
until [ -e "${root}/met" ]; do sleep 0.05; done; rmdir "${root}/port"`;
  const shop = await shopWith({ H1: TESTED, H2: TESTED, H3: TESTED, H4: TESTED }, {
    before: (shop) =>
      `if [ -n "$STEPWELL_ITEM" ]; then trap 'rmdir "${shop.desk.root}/port"; exit 1' TERM; ${
        before(shop)
      }; fi`,
  });
  const { jobs, notes } = await shop.work({ ...PROVEN, jobs: 4, checkJobs: 4 });
  assert.deepEqual(
    jobs.map(({ stage, attempt }) => `${stage} ${attempt}`),
    Array(4).fill("landed 1"),
  );
  assert.match(notes.join(), /tests fails only beside other runs.*one at a time/);
});

test("a red trunk lets one item try, blocks none, and can be mended by an item", async () => {
  const shop = await shopWith({ H1: GOOD, H2: GOOD, H3: GOOD }, {
    files: { "src/shared": "broken\n" },
  });
  const run = await shop.work({ attempts: 1 });
  assert.deepEqual(stages(run), { H1: "paused" });
  assert.match(
    run.faults.join(),
    /the trunk is red: the check "tests" fails on \w+ itself \(tests\/old.sh fails\)/,
  );
  assert.equal((await shop.project.call("ready")).items.length, 3);

  shop.script("H2", "echo one > src/shared");
  assert.deepEqual(stages(await shop.work({ ids: ["H2"], ...PROVEN })), { H2: "landed" });
  assert.deepEqual(stages(await shop.work()), { H1: "landed", H3: "landed" });
  assert.deepEqual(shop.lines("runs"), ["H1", "H2", "H3"]);
});

test("items that fail alike, one after the other, stop the run", async () => {
  const before = () =>
    `if ls src/H* 2>/dev/null >&2; then printf 'no\\nlicence\\nserver\\n' >&2; exit 1; fi`;
  const shop = await shopWith({ H1: GOOD, H2: GOOD, H3: GOOD, H4: GOOD }, { before });
  const run = await shop.work({ attempts: 1 });
  assert.deepEqual(stages(run), { H1: "blocked", H2: "blocked", H3: "paused" });
  assert.match(run.faults.join(), /H1, H2, H3 fail the check "tests" alike/);
});

test("a trunk that keeps moving ends the try, but a commit to the plan needs no new run", async () => {
  const commitTo = (file) => ({ project }) =>
    `[ -e src/H1 ] && (cd "${project.root}"; echo >> ${file}; git commit -qm other ${file})`;
  const busy = await shopWith({ H1: GOOD }, { before: commitTo("src/shared") });
  const [{ stage, reason }] = (await busy.work()).jobs;
  assert.deepEqual([stage, reason], [
    "waiting",
    "others moved the trunk 5 times while its checks ran",
  ]);

  const planning = await shopWith({ H1: GOOD }, { before: commitTo("PROGRESS.md") });
  assert.deepEqual(stages(await planning.work()), { H1: "landed" });
  assert.equal(planning.lines("checks").length, 2);
  assert.equal(await planning.project.git("status", "--porcelain"), "");
});

test("an obstacle that only a try finds ends the run too", async () => {
  const shop = await Shop.with({ H1: GOOD, H2: GOOD }, IMPATIENT);
  shop.project.write(".git/index.lock", "");
  assert.deepEqual(stages(await shop.work({ jobs: 2 })), { H1: "waiting", H2: "waiting" });
});

test("work that a person has sent back comes back to a person, whatever the flags", async () => {
  const shop = await Shop.with({ H1: "echo more >> src/H1" });
  await shop.work({ review: "human" });
  await shop.project.apply("work reject", { id: "H1", reason: "Say it twice" });
  assert.deepEqual(stages(await shop.work()), { H1: "parked" });
});

for (const merge of [["merge", "--no-ff", "-m", "Merge"], ["merge", "--squash"]]) {
  test(`--onto builds a chain on a branch, whose items are archived after git ${merge[0]} ${merge[1]}`, async () => {
    const shop = await shopWith({
      H1: TESTED,
      H2: { dependsOn: ["H1"], script: "cp src/H1 src/H2" },
    });
    const { project } = shop;
    project.write("src/H1", "my own\n");
    const after = `git log --format=%s main..$STEPWELL_BRANCH >> "${shop.desk.path("opened")}"`;
    const { jobs } = await shop.work({ ...PROVEN, onto: "night", after });
    assert.deepEqual(jobs.map(({ stage, isDoubtful }) => [stage, isDoubtful]), [[
      "landed",
      undefined,
    ], ["landed", true]]);
    assert.deepEqual(shop.lines("opened"), ["H2: Item H2", "H1: Item H1"]);
    assert.match(await project.git("log", "-1", "night"), /Verdict: passed.*\n\s+Review: needed/);
    assert.deepEqual([await shop.landed(), project.read("src/H1")], [[], "my own\n"]);
    const states = async () => [(await shop.item("H1")).state, (await shop.item("H2")).state];
    await shop.work();
    assert.deepEqual(await states(), ["review", "review"]);

    Deno.removeSync(project.path("src/H1"));
    await project.git(...merge, "night");
    await project.commit();
    await shop.work({ onto: "night" });
    assert.deepEqual(await states(), ["done", "done"]);
    assert.equal(await project.git("rev-parse", "night"), await project.git("rev-parse", "main"));
    assert.deepEqual([(await shop.item("H1")).verdict, (await shop.item("H2")).verdict], [
      "proven",
      "passed",
    ]);
    await assert.rejects(shop.work({ onto: "main" }), { code: "BRANCH_IN_USE" });
    await shop.assertTidy();
  });
}
