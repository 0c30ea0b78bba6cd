import assert from "node:assert/strict";
import { createStyle } from "../../src/cli/terminal.ts";
import { runText } from "../../src/operations/work/run_result.ts";
import { twoShops } from "./shared_support.ts";
import { CLI, GOOD, stages, test } from "./support.ts";

test("two runners in two clones finish one backlog, and no item is worked twice", async () => {
  // Neither can finish its first item before the other has begun one.
  const script = `until [ $(wc -l < "$DESK/runs") -ge 2 ]; do sleep 0.05; done; ${GOOD}`;
  const { team, shops } = await twoShops({
    ...Object.fromEntries(["H1", "H2", "H3", "H4"].map((id) => [id, script])),
    H5: { dependsOn: ["H1", "H2"], script: "cat src/H1 src/H2 > src/H5 || echo BAD > src/H5" },
  });
  const results = await Promise.all(shops.map((shop) => shop.work({ push: true })));
  assert.deepEqual(results.map(({ faults, jobs }) => [faults, jobs.length > 0]), [[[], true], [
    [],
    true,
  ]]);
  const ids = ["H1", "H2", "H3", "H4", "H5"];
  assert.deepEqual(shops[0].lines("runs").sort(), ids);
  const subjects = (await team.remote.git("log", "-5", "--format=%s", "main")).split("\n");
  assert.deepEqual(subjects.sort(), ids.map((id) => `${id}: Item ${id}`));
  assert.doesNotMatch(await team.file(), /### \[ \]/);
  for (const shop of shops) {
    await shop.project.fetch();
    await shop.assertTidy();
    assert.equal(await shop.project.git("status", "--porcelain"), "");
  }
});

test("without --push nothing is pushed, and an item is done only once it is", async () => {
  const { team, shops: [own, other] } = await twoShops({
    H1: `${CLI} done H1 --apply; ${GOOD}`,
    H2: { dependsOn: ["H1"] },
  });
  const before = await team.remote.git("rev-parse", "main");
  const run = await own.work();
  assert.deepEqual([stages(run), run.awaitsPush], [{ H1: "landed" }, true]);
  assert.match((await own.project.call("work logs", { id: "H1" })).text, /H1 is finished for you/);
  assert.equal(await team.remote.git("rev-parse", "main"), before);
  assert.equal((await own.item("H1")).state, "review");
  await own.assertTidy();

  await own.project.git("push", "--quiet");
  await own.project.apply("team sync");
  assert.match(
    (await other.work()).passedOver[0].reason,
    /builds on H1, whose commit \w+ is not pulled yet/,
  );
  await other.project.git("pull", "--quiet");
  const after = "git push --quiet origin HEAD:main";
  assert.deepEqual(stages(await other.work({ land: "branch", after })), { H2: "proposed" });
  await own.project.apply("team sync");
  assert.equal((await own.item("H2")).state, "done");
});

test("an item that loses a criterion while its agent is at work is parked", async () => {
  const { shops: [shop] } = await twoShops({
    H1: {
      criteria: ["It is fast"],
      script: `${CLI} update H1 --text "- **Assignee:** $STEPWELL_ACTOR
- **Status:** doing" --apply; ${GOOD}`,
    },
  });
  const { jobs: [job] } = await shop.work();
  assert.equal(job.stage, "parked");
  assert.match(job.reason, /its criterion "It is fast" was removed or reworded/);
});

test("in a shared plan too, an agent can ask and suggest, but not accept or answer", async () => {
  const { shops: [own, other] } = await twoShops({
    H1: `${CLI} add Idea --status todo -y; ${CLI} update M1 --status todo -y; ` +
      `${CLI} work approve M1 -y; ${CLI} note H1 --ask "Which?" -y; ${CLI} answer H1 Mine -y`,
  });
  assert.deepEqual(stages(await own.work()), { H1: "blocked" });
  await other.project.call("team sync", { dryRun: false });
  const { needsYou } = await other.project.call("status");
  assert.deepEqual(needsYou.map(({ kind, id }) => [kind, id]), [
    ["question", "H1"],
    ["suggestion", "M1"],
  ]);
  assert.deepEqual((await other.item("H1")).notes.map(({ text }) => text), ["Which?"]);
  await own.assertTidy();
});

test("work that is pushed to a fork waits for the team's trunk", async () => {
  const { team, shops: [shop] } = await twoShops({ H1: GOOD });
  const fork = await team.clone("--bare");
  await shop.project.git("remote", "add", "fork", fork.root);
  await shop.project.git("push", "--quiet", "--set-upstream", "fork", "main");
  assert.deepEqual(stages(await shop.work({ push: true })), { H1: "landed" });
  assert.equal((await shop.item("H1")).state, "review");
  await fork.git("push", "--quiet", "origin", "main");
  assert.equal((await shop.project.apply("team sync")).archived[0].id, "H1");
});

test("work that lands beside the team's trunk says what archives it", async () => {
  const { shops: [shop] } = await twoShops({ H1: GOOD, H2: GOOD });
  const { project } = shop;
  const { needsYou } = await shop.work({ ids: ["H1"], onto: "night" });
  assert.match(needsYou[0].reason, /once it is pushed, `stepwell team sync --verify` archives/);

  await project.git("switch", "--quiet", "-c", "side");
  await project.git("push", "--quiet", "--set-upstream", "origin", "side");
  const run = await shop.work({ push: true });
  assert.match(
    runText(run, createStyle(false, () => 100)),
    /in review until side reaches the team's trunk/,
  );
  await project.git("switch", "--quiet", "main");
  for (const branch of ["side", "night"]) await project.git("merge", "--no-edit", branch);
  await project.git("push", "--quiet");
  const { archived } = await project.apply("team sync", { verify: true });
  assert.deepEqual(archived.map(({ id }) => id).sort(), ["H1", "H2"]);
});
