import assert from "node:assert/strict";
import fs from "node:fs";
import { GOOD, isAlive, PIPELINE, Shop, stages, test, until } from "./support.ts";

/** Kills the runner if the desk's `trap` names this place, and only once. */
const trap = (desk, place) =>
  `if [ "$(cat "${desk}/trap" 2>/dev/null)" = "${place}" ]; then rm "${desk}/trap"; ` +
  `until [ -s "${desk}/runner" ]; do sleep 0.05; done; kill -9 $(cat "${desk}/runner"); exit 1; fi`;

async function trappedShop() {
  const shop = await Shop.with({});
  const { project, desk: { root } } = shop;
  const noting =
    `printf -- '\\n## 🟢 LOW\\n\\n### [ ] L1 — Found on the way — 🟢\\n- **Status:** blocked\\n' >> BACKLOG.md`;
  await shop.add(
    "H1",
    `grep -q L1 BACKLOG.md || ${noting}; ${GOOD}; echo two > src/shared; ${trap(root, "agent")}`,
  );
  await shop.add("H2", { dependsOn: ["H1"], script: "cp src/H1 src/H2" });
  // The trunk's own run, which belongs to no item, goes on beside the stages.
  const ofItem = (place) => `if [ -n "$STEPWELL_ITEM" ]; then ${trap(root, place)}; fi`;
  shop.desk.write("check.sh", ofItem("check"));
  project.write(
    ".stepwell/pipeline.yaml",
    PIPELINE.replace("sh check.sh", `sh "${root}/check.sh" && sh check.sh`),
  );
  project.write(
    ".stepwell/work.yaml",
    JSON.stringify({
      expect: "passed",
      setup: ofItem("prepare"),
      review: `${trap(root, "review")}; echo "verdict: APPROVED"`,
    }),
  );
  await project.commit();
  shop.start = await project.git("rev-parse", "HEAD");
  // git calls this just before and just after it moves or deletes a branch.
  project.write(
    ".git/hooks/reference-transaction",
    `#!/bin/sh
case "$1 $(cat)" in
  prepared*refs/heads/main*) ${trap(root, "land, before the trunk moves")};;
  committed*refs/heads/main*) ${trap(root, "land, after the trunk has moved")};;
  committed*" 0000000000000000000000000000000000000000 refs/heads/stepwell"*) ${
      trap(root, "close")
    };;
esac
`,
  );
  fs.chmodSync(project.path(".git/hooks/reference-transaction"), 0o755);
  project.write("mine", "staged");
  await project.git("add", "mine");
  return shop;
}

async function killAt(shop, place) {
  shop.desk.write("trap", place);
  shop.desk.write("runner", "");
  const runner = shop.spawn();
  shop.desk.write("runner", String(runner.pid));
  const { signal, stdout, stderr } = await runner.output();
  assert.equal(
    signal,
    "SIGKILL",
    `${place}: ${new TextDecoder().decode(stdout)}${new TextDecoder().decode(stderr)}`,
  );
}

async function assertFinished(shop) {
  const { project } = shop;
  assert.deepEqual((await shop.work()).faults, []);
  assert.deepEqual((await shop.landed()).map(({ id }) => id), ["H1", "H2"]);
  const status = await project.call("work status");
  assert.deepEqual(status.jobs.map(({ stage, attempt }) => [stage, attempt]), [["landed", 1], [
    "landed",
    1,
  ]]);
  assert.deepEqual((await project.call("backlog")).items.map(({ id }) => id), ["L1"]);
  assert.equal(await project.git("status", "--porcelain"), "A  mine");
  assert.equal(project.read("src/H2"), "done\n");
  assert.deepEqual(await shop.branches(), []);
  await shop.assertTidy();
}

test("a runner that is killed at each stage in turn comes to the same end", async () => {
  const shop = await trappedShop();
  const places = [
    "prepare",
    "agent",
    "check",
    "review",
    "land, before the trunk moves",
    "land, after the trunk has moved",
    "close",
  ];
  for (const place of places) {
    await killAt(shop, place);
    const [job] = (await shop.project.call("work status")).jobs;
    assert.deepEqual([job.stage, job.isOrphaned], [place.split(",")[0], true]);
  }
  await assertFinished(shop);
  assert.deepEqual(shop.lines("runs"), ["H1", "H1", "H2"]);
});

test("a runner that is killed around its claim leaves the item to the next", async () => {
  for (const hasClaimed of [false, true]) {
    const shop = await trappedShop();
    await killAt(shop, "prepare");
    // Nothing runs during a claim that could kill it, so its record is wound back instead.
    const record = ".git/stepwell/%2F/work/jobs/H1.json";
    shop.project.replace(record, '"stage":"prepare"', '"stage":"claim"');
    if (!hasClaimed) await shop.project.git("checkout", "BACKLOG.md");
    await assertFinished(shop);
  }
});

test("work stop takes back a landing that was cut off", async () => {
  const shop = await trappedShop();
  await killAt(shop, "land, before the trunk moves");
  assert.deepEqual((await shop.project.call("work stop")).recovered, ["H1"]);
  assert.equal(await shop.project.git("status", "--porcelain", "--", "src", "mine"), "A  mine");
  await shop.assertTidy();
  await assertFinished(shop);
  assert.deepEqual(shop.lines("runs"), ["H1", "H2"]);
});

for (const signal of ["SIGKILL", "SIGINT", "SIGHUP"]) {
  test(`after ${signal} no agent runs, and the next run has its work`, async () => {
    const escaped = Deno.build.os === "linux" ? "setsid" : "";
    const shop = await Shop.with({
      H1:
        `echo begun > src/begun; ${escaped} sleep 600 & echo $! >> "$DESK/pids"; touch "$DESK/up"; wait`,
    });
    const runner = shop.spawn();
    await until(() => shop.has("up"));
    runner.kill(signal);
    const { code } = await runner.output();
    await until(() => !shop.lines("pids").some(isAlive));
    if (signal !== "SIGKILL") {
      assert.equal(code, 130);
      await shop.assertTidy();
    }
    shop.script("H1", "cp src/begun src/H1");
    assert.deepEqual(stages(await shop.work()), { H1: "landed" });
    assert.equal(shop.project.read("src/H1"), "begun\n");
    await shop.assertTidy();
  });
}

test("a run that nohup has started carries on when its terminal closes", async () => {
  const shop = await Shop.with({
    H1: `touch "$DESK/up"; until [ -e "$DESK/go" ]; do sleep 0.05; done; echo done > src/H1`,
  });
  const runner = shop.spawnThrough([
    "sh",
    "-c",
    'exec nohup "$@" > "$0" 2>&1',
    shop.desk.path("out"),
  ]);
  await until(() => shop.has("up"));
  runner.kill("SIGHUP");
  shop.desk.write("go", "");
  assert.equal((await runner.output()).code, 0);
  assert.equal(shop.project.read("src/H1"), "done\n");
});
