import assert from "node:assert/strict";
import { CLI, GOOD, Shop, stages, test, until } from "./support.ts";

const needsOf = ({ needsYou }) => needsYou.map(({ kind, id, reason }) => [kind, id, reason]);
const ASKS = `echo half > src/half; ${CLI} note H1 --ask "Node 18?" -y`;

test("a question ends the attempts, and the agent goes on from its work with the answer", async () => {
  const shop = await Shop.with({ H1: ASKS });
  assert.deepEqual(needsOf(await shop.work()), [["question", "H1", "Node 18?"]]);
  assert.deepEqual(shop.lines("runs"), ["H1"]);
  assert.deepEqual((await shop.item("H1")).notes.map(({ kind }) => kind), ["question"]);

  await shop.project.apply("answer", { id: "H1", text: "Keep it" });
  shop.script("H1", `test -e src/half && ${GOOD}`);
  const run = await shop.work();
  assert.deepEqual([stages(run), run.needsYou], [{ H1: "landed" }, []]);
  assert.match(shop.desk.read("H1.1"), /## What a person has answered\n\nKeep it\n/);
  assert.equal(shop.project.read("src/H1"), "done\n");
  await shop.assertTidy();
});

test("each way to end is in the list, and what agents add is only suggested", async () => {
  const shop = await Shop.with({
    H1: `${CLI} note H1 "Which port?" -y; ${CLI} update H1 --status blocked -y`,
    H2: "echo 'This is done already. Shall I close it?'",
    H3: "echo BAD$STEPWELL_ATTEMPT > src/bad",
    H4: { script: GOOD, check: [] },
    H5: `${GOOD}; printf '\\n### [ ] K1 — By hand — 🔴\\n' >> new; ` +
      `sed -i.bak '/CRITICAL/r new' BACKLOG.md; rm new BACKLOG.md.bak`,
  });
  const run = await shop.work({ jobs: 2 });
  assert.deepEqual(needsOf(run).map(([kind, id]) => `${kind} ${id}`), [
    "question H1",
    "question H2",
    "parked H4",
    "blocked H3",
    "suggestion K1",
  ]);
  assert.deepEqual(run.needsYou.slice(0, 3).map(({ reason }) => reason), [
    "Which port?",
    "This is done already. Shall I close it?",
    "it has no check",
  ]);
  assert.equal(shop.lines("runs").filter((id) => id === "H2").length, 2);
  assert.deepEqual((await shop.project.call("status")).needsYou, run.needsYou);

  const { jobs, accepted } = await shop.project.apply("work approve", { id: "H4", ids: ["K1"] });
  assert.deepEqual([jobs[0].stage, accepted[0].id], ["landed", "K1"]);
});

test("a branch that --onto has filled needs a person until it is merged", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const [{ kind, command }] = (await shop.work({ onto: "night" })).needsYou;
  assert.deepEqual([kind, command], ["proposed", "git merge night"]);
  await shop.project.git("merge", "night");
  assert.deepEqual((await shop.work()).needsYou, []);
});

test("the list follows a branch of --onto that is merged, reverted or deleted", async () => {
  const shop = await Shop.with({ H1: GOOD, H2: GOOD, H3: { dependsOn: ["H1"] } });
  const { project } = shop;
  const commands = async () => (await project.call("status")).needsYou.map((need) => need.command);
  const run = await shop.work({ ids: ["H1", "H2"], onto: "night", expect: "proven", attempts: 1 });
  assert.match(run.needsYou[0].reason, /read the doubtful H1.*H2 first/);
  const own = await project.git("rev-parse", "--short=7", "night~");

  await project.git("branch", "-m", "night", "kept");
  assert.deepEqual(await commands(), ["stepwell release H1 -y", "stepwell release H2 -y"]);
  const { passedOver } = await shop.work({ onto: "night" });
  assert.match(passedOver[0].reason, /H1, whose work is no longer on night/);
  assert.deepEqual(await commands(), ["stepwell release H1 -y", "stepwell release H2 -y"]);

  await project.git("branch", "-M", "kept", "night");
  await project.git("merge", "night");
  await project.git("revert", "--no-edit", "HEAD");
  assert.deepEqual(await commands(), ["stepwell work approve H1 -y", "stepwell release H2 -y"]);
  await project.apply("work approve", { id: "H1" });
  assert.match(project.read("docs/archive/BACKLOG_ARCHIVE.md"), RegExp(`landed in ${own}`));
  await project.apply("release", { id: "H2" });
  assert.deepEqual(stages(await project.call("work status")), { H1: "landed", H2: "withdrawn" });
  // The archiving of H1 is not committed, but its code is.
  assert.deepEqual(stages(await shop.work()), { H2: "landed", H3: "landed" });
  await shop.assertTidy();
});

test("work of --onto is not done again once git has discarded its record", async () => {
  const shop = await Shop.with({ H1: GOOD, H2: GOOD });
  const { project } = shop;
  await shop.work({ onto: "night" });
  await project.apply("release", { id: "H2" });
  await project.git("checkout", "BACKLOG.md");
  await project.git("merge", "night");
  shop.script("H2", "echo more >> src/H2");
  const { items } = await project.call("work", { command: "true" });
  assert.deepEqual(items.map(({ id }) => id), ["H2"]);
  assert.deepEqual(stages(await shop.work()), { H2: "landed" });
  assert.deepEqual(shop.lines("runs").sort(), ["H1", "H2", "H2"]);
  const { state, verdict } = await shop.item("H1");
  assert.deepEqual([state, verdict], ["done", "passed"]);
});

test("a red trunk needs a person", async () => {
  const script = 'echo $STEPWELL_ATTEMPT > "src/$STEPWELL_ITEM"';
  const shop = await Shop.with({ H1: script, H2: script }, { "src/old": "BAD\n" });
  const [{ kind, reason }, ...others] = (await shop.work()).needsYou;
  assert.deepEqual([kind, others], ["redTrunk", []]);
  assert.match(reason, /"tests" fails/);

  shop.project.write("src/old", "mended\n");
  await shop.project.commit();
  const [need] = (await shop.project.call("status")).needsYou;
  assert.match(need.reason, /no run has tried the commits since/);
  assert.equal(need.command, 'stepwell work --command "…" --expect passed');
});

test("a runner that died needs a person", async () => {
  const shop = await Shop.with({ H1: 'touch "$DESK/started"; sleep 60' });
  const runner = shop.spawn();
  await until(() => shop.has("started"));
  assert.equal((await shop.project.call("status")).needsYou, undefined);
  runner.kill("SIGKILL");
  await runner.output();
  assert.deepEqual(needsOf(await shop.project.call("status")), [
    ["deadRunner", undefined, "a runner died while it had H1"],
  ]);
  await shop.project.call("work stop");
  assert.equal((await shop.project.call("status")).needsYou, undefined);
});
