/** Runners in several clones, with `--push`. */
import assert from "node:assert/strict";
import { hostname } from "node:os";
import { twoShops } from "./shared_support.ts";
import { CHECK, GOOD, stages, test, until } from "./support.ts";

const PUSH = { push: true };
const REFS = "refs/stepwell/work";
/** The first agent on an item waits at the gate, and any later one goes through. */
const GATED = `mkdir "$DESK/first" && until [ -e "$DESK/gate" ]; do sleep 0.05; done
echo $STEPWELL_ACTOR > "src/$STEPWELL_ACTOR"`;

const refsOf = (team) => team.remote.git("for-each-ref", "--format=%(refname)", REFS);
const landedOn = async (team) =>
  (await team.remote.git("log", "--reverse", "--format=%s", "main")).match(/^H\d+/gm) ?? [];

/** Rewrites the record in one of the remote's refs, as time or another program could. */
async function rewrite({ remote }, ref, change) {
  const [subject, , body] = (await remote.git("log", "-1", "--format=%B", ref)).split("\n");
  const parents = (await remote.git("log", "-1", "--format=%P", ref)).split(" ").filter(Boolean);
  const message = `${subject}\n\n${JSON.stringify(change(JSON.parse(body)))}`;
  const options = [...parents.flatMap((parent) => ["-p", parent]), "-m", message];
  await remote.git("update-ref", ref, await remote.git("commit-tree", ...options, `${ref}^{tree}`));
}

const lapse = async (team) =>
  rewrite(team, await refsOf(team), (lease) => ({ ...lease, until: 1 }));

test("a machine that has slept through its lease is taken over, and lands nothing", async () => {
  const { team, shops: [sleeper, other] } = await twoShops({ H1: GATED });
  const asleep = sleeper.work(PUSH);
  await until(async () =>
    sleeper.has("first") &&
    /"stage":"agent"/.test(await team.remote.git("log", "-1", await refsOf(team)))
  );
  await other.project.fetch();
  const { jobs } = await other.project.call("work status");
  assert.deepEqual(jobs.map(({ id, stage, machine }) => [id, stage, machine]), [
    ["H1", "agent", hostname()],
  ]);
  assert.deepEqual((await other.work(PUSH)).jobs, []);

  await lapse(team);
  assert.deepEqual(stages(await other.work(PUSH)), { H1: "landed" });
  sleeper.desk.write("gate", "");
  const run = await asleep;
  assert.deepEqual(stages(run), { H1: "withdrawn" });
  assert.deepEqual([await landedOn(team), await refsOf(team)], [["H1"], ""]);
  assert.deepEqual(await sleeper.branches(), ["H1"]);
});

test("a lease that is revoked in the middle of a push fails that push", async () => {
  const { team, shops: [shop] } = await twoShops({ H1: GOOD });
  const revoke = `git --git-dir="${team.remote.root}" for-each-ref --format='delete %(refname)' ` +
    `${REFS}/runners | git --git-dir="${team.remote.root}" update-ref --stdin`;
  shop.project.write(".git/hooks/pre-push", `#!/bin/sh\n${revoke}\n`);
  Deno.chmodSync(shop.project.path(".git/hooks/pre-push"), 0o755);
  const run = await shop.work(PUSH);
  assert.deepEqual([stages(run), await landedOn(team)], [{ H1: "paused" }, []]);
  assert.match(run.faults.join(), /its lease has lapsed/);
  await shop.assertTidy();
});

test("a push that the project's hook refuses says so, in the hook's words", async () => {
  const { shops: [shop] } = await twoShops({ H1: GOOD });
  const hook = "#!/bin/sh\nif grep -q heads/main; then echo not to main; exit 1; fi\n";
  shop.project.write(".git/hooks/pre-push", hook);
  Deno.chmodSync(shop.project.path(".git/hooks/pre-push"), 0o755);
  shop.project.write(".stepwell/work.yaml", "patience: 0.1\n");
  const { jobs: [{ reason }] } = await shop.work(PUSH);
  assert.equal(reason, "the push to origin fails: the pre-push hook refuses it (not to main)");
});

test("a night's branch that `team sync` has found merged no longer waits for a merge", async () => {
  const { shops: [shop] } = await twoShops({ H1: GOOD });
  await shop.work({ expect: "passed", onto: "night" });
  // A change to the branch means that the checks must run again.
  await shop.project.git("switch", "--quiet", "night");
  shop.project.write("src/later", "later");
  await shop.project.commit();
  await shop.project.git("switch", "--quiet", "main");
  await shop.project.git("merge", "--quiet", "night");
  await shop.project.git("push", "--quiet");
  assert.equal((await shop.project.apply("team sync")).held.length, 1);
  const { needsYou } = await shop.project.call("work status");
  assert.deepEqual(needsYou.map(({ id }) => id), ["H1"]);
});

test("a machine that dies between its push and the archiving loses nothing", async () => {
  const { team, shops: [victim, other] } = await twoShops({ H1: GOOD, H2: GOOD });
  const pid = victim.desk.path("victim");
  team.remote.write(
    "hooks/post-receive",
    `#!/bin/sh\ngrep -q heads/main && kill -9 $(cat "${pid}") && rm "$0"\n`,
  );
  Deno.chmodSync(team.remote.path("hooks/post-receive"), 0o755);
  const runner = victim.spawn("--push", "--expect", "passed");
  victim.desk.write("victim", String(runner.pid));
  assert.equal((await runner.output()).signal, "SIGKILL");

  await lapse(team);
  assert.deepEqual(stages(await other.work(PUSH)), { H2: "landed" });
  assert.deepEqual([await landedOn(team), other.lines("runs")], [["H1", "H2"], ["H1", "H2"]]);
  assert.deepEqual([(await other.item("H1")).verdict, await refsOf(team)], ["passed", ""]);
  await other.assertTidy();
});

test("after a kill, the same clone carries on at once, under a lease of its own", async () => {
  const { team, shops: [shop] } = await twoShops({ H1: GATED });
  const runner = shop.spawn("--push", "--expect", "passed");
  await until(() => shop.has("first"));
  const { assignee } = await shop.item("H1");
  runner.kill("SIGKILL");
  await runner.output();
  assert.deepEqual(stages(await shop.work(PUSH)), { H1: "landed" });
  assert.deepEqual([await landedOn(team), await refsOf(team)], [["H1"], ""]);
  assert.ok(!(await team.remote.git("log", "-1", "--format=%B", "main")).includes(assignee));
  await shop.assertTidy();
});

test("clearing up after a kill leaves alone what another machine has parked since", async () => {
  const { team, shops: [killed, other] } = await twoShops({ H1: `touch src/begun; ${GATED}` });
  const runner = killed.spawn("--push");
  await until(() => killed.has("first"));
  runner.kill("SIGKILL");
  await runner.output();
  await lapse(team);
  assert.deepEqual(stages(await other.work({ ...PUSH, review: "human" })), { H1: "parked" });
  const parked = await team.remote.git("rev-parse", `${REFS}/jobs/H1`);
  await killed.project.apply("work clean");
  assert.equal(await team.remote.git("rev-parse", `${REFS}/jobs/H1`), parked);
  assert.deepEqual([(await killed.item("H1")).state, await killed.branches()], ["review", ["H1"]]);
});

test("a machine builds on another's candidate, so neither checks its work twice", async () => {
  const { team, shops } = await twoShops({
    H1: GOOD,
    H2: `until [ -e "$DESK/lined-up" ]; do sleep 0.05; done; ${GOOD}`,
  });
  const { desk, project } = shops[0];
  // H1 cannot pass before H2 is being checked.
  project.write(
    "check.sh",
    `[ -z "$STEPWELL_ITEM" ] && exit; echo $STEPWELL_ITEM $(ls src) >> "${desk.path("checks")}"
until grep -q ^H2 "${desk.path("checks")}"; do sleep 0.05; done; ${CHECK}`,
  );
  await project.commit();
  await project.git("push", "--quiet");
  const runs = shops.map((shop, at) => shop.work({ ...PUSH, ids: [`H${at + 1}`] }));
  await until(async () =>
    /"ticket"/.test(await team.remote.git("for-each-ref", "--format=%(contents)", REFS))
  );
  desk.write("lined-up", "");
  assert.deepEqual((await Promise.all(runs)).map(stages), [{ H1: "landed" }, { H2: "landed" }]);
  assert.deepEqual(await landedOn(team), ["H1", "H2"]);
  assert.deepEqual(shops[0].lines("checks").filter((line) => /^(H\d).*\1/.test(line)).sort(), [
    "H1 H1 shared",
    "H2 H1 H2 shared",
  ]);
});

test("parked work is read, sent back and approved in any clone, and a secret stays behind", async () => {
  const { team, shops: [own, other] } = await twoShops({
    H1: "echo more >> src/H1",
    H2: "cp .env src/H2",
  });
  own.project.write(".env", "KEY=made-up-for-this-test\n");
  own.project.write(".stepwell/work.yaml", "copy: [.env]\n");
  assert.deepEqual(stages(await own.work({ ...PUSH, review: "human" })), {
    H1: "parked",
    H2: "parked",
  });
  assert.equal(await refsOf(team), `${REFS}/jobs/H1`);

  await other.project.fetch();
  const { needsYou } = await other.project.call("status");
  const { jobs } = await other.project.call("work status");
  assert.deepEqual(jobs.map(({ id, stage, verdict }) => [id, stage, verdict]), [
    ["H1", "parked", "passed"],
  ]);
  assert.deepEqual(needsYou.map(({ kind, id }) => [kind, id]), [["parked", "H1"]]);
  await other.project.apply("work reject", { id: "H1", reason: "Say it twice" });
  assert.deepEqual(stages(await own.work(PUSH)), { H1: "parked" });
  assert.match(own.desk.read("H1.1"), /Say it twice/);

  // A record from the remote says nothing of this machine.
  const mine = other.desk.path("mine");
  other.desk.write("mine/file", "");
  await rewrite(team, `${REFS}/jobs/H1`, (record) => ({
    ...record,
    job: { ...record.job, folder: mine, setAside: [mine], branch: "main", landsOn: "branch" },
  }));
  const { patch, commit } = await other.project.call("work diff", { id: "H1" });
  assert.match(patch, /^\+more\n\+more$/m);
  assert.equal(
    (await other.project.apply("work approve", { id: "H1", commit })).job.stage,
    "landed",
  );
  assert.deepEqual([await landedOn(team), await refsOf(team)], [["H1"], ""]);
  assert.deepEqual([other.has("mine/file"), await other.branches()], [true, []]);
});
