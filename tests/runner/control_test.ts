import assert from "node:assert/strict";
import { GOOD, Shop, stages, test, until } from "./support.ts";

const HANGS = `${GOOD}; touch "$DESK/$STEPWELL_ITEM.up"; sleep 600`;

test("a person rejects and then approves parked work, with no runner running", async () => {
  const shop = await Shop.with({ H1: "echo more >> src/H1" });
  const { project } = shop;
  assert.deepEqual(stages(await shop.work({ review: "human" })), { H1: "parked" });
  const first = await project.call("work diff", { id: "H1" });
  assert.match(first.patch, /^\+more$/m);
  assert.deepEqual((await project.apply("work clean")).kept.map(({ id }) => id), ["H1"]);

  await project.apply("work reject", { id: "H1", reason: "Say it twice" });
  assert.equal((await shop.item("H1")).state, "ready");
  await assert.rejects(project.apply("work approve", { id: "H1" }), { code: "NOT_PARKED" });
  await shop.work({ review: "human" });
  assert.match(shop.desk.read("H1.1"), /last attempt failed\n\na person rejected it: Say it twice/);
  await assert.rejects(project.apply("work approve", { id: "H1", commit: first.commit }), {
    code: "STALE_REVIEW",
  });

  assert.equal((await project.call("work approve", { id: "H1" })).job.stage, "parked");
  assert.equal((await project.apply("work approve", { id: "H1" })).job.stage, "landed");
  assert.equal(project.read("src/H1"), "more\nmore\n");
  assert.equal(await project.git("status", "--porcelain"), "");
  await project.apply("work clean");
  assert.deepEqual((await project.call("work status")).jobs, []);
  await shop.assertTidy();
});

test("an approval is no proof, and a caller that may run nothing only records it", async () => {
  const shop = await Shop.with({ H1: "touch src/left", H2: "touch src/right" });
  const { project } = shop;
  await shop.work({ review: "human" });
  const recorded = await project.apply("work approve", { id: "H1" }, { mayRunCommands: false });
  assert.equal(recorded.job.stage, "waiting");
  assert.deepEqual(await shop.landed(), []);
  assert.deepEqual(stages(await shop.work({ review: "human" })), { H1: "landed" });

  const { job } = await project.apply("work approve", { id: "H2" });
  assert.match(
    `${job.stage}: ${job.reason}`,
    /^paused: on top of the newest trunk, the check "tests" failed/,
  );
  assert.equal((await shop.item("H2")).state, "ready");
  assert.deepEqual((await project.apply("work clean", { force: true })).removed.at(-1), {
    id: "H2",
    losesWork: true,
  });
  assert.deepEqual(await shop.branches(), []);
});

test("work status follows what a person has since done with an item", async () => {
  const shop = await Shop.with({ H1: GOOD, H2: GOOD, H3: GOOD, H4: "true", H5: "true" });
  const { project } = shop;
  await shop.work({ review: "human", attempts: 1, jobs: 2 });
  for (const id of ["H1", "H2"]) {
    await project.apply("work approve", { id }, { mayRunCommands: false });
  }
  await project.apply("done", { id: "H1", unverified: "not needed" });
  await project.apply("update", { id: "H2", status: "blocked" });
  await project.apply("remove", { id: "H3" });
  await project.apply("update", { id: "H4", status: "todo" });
  const status = await project.call("work status");
  assert.deepEqual(stages(status), {
    ...{ H1: "withdrawn", H2: "withdrawn", H3: "withdrawn" },
    ...{ H4: "paused", H5: "blocked" },
  });
  assert.match(status.jobs[0].reason, /someone else has finished or removed it/);
  const preview = await project.call("work", { command: "agent" });
  assert.deepEqual(preview.items.map(({ id }) => id), ["H4"]);
});

test("the log credits the runner with blocking and submitting, and calls neither a release", async () => {
  const shop = await Shop.with({ H1: "true", H2: GOOD });
  await shop.work({ attempts: 1, review: "human" });
  const { events } = await shop.project.call("log");
  assert.deepEqual(
    events.filter(({ kind }) => ["blocked", "submitted", "released"].includes(kind))
      .map(({ id, kind, actor }) => `${id} ${kind} ${actor.split("-")[0]}`).sort(),
    ["H1 blocked agent", "H2 submitted agent"],
  );
});

test("work clean leaves no item in review with nothing to approve", async () => {
  const shop = await Shop.with({ H1: GOOD });
  const { project } = shop;
  await shop.work({ review: "human" });
  await project.apply("work clean", { force: true });
  assert.deepEqual(stages(await shop.work({ land: "branch" })), { H1: "proposed" });
  await project.git("merge", "--quiet", "stepwell/work/H1");
  assert.match((await project.apply("work clean")).kept[0].reason, /work approve H1/);
  assert.equal((await project.apply("work approve", { id: "H1" })).job.stage, "landed");
});

test("a second agent sends work back or accepts it, and its own edits never land", async () => {
  const shop = await Shop.with({ H1: "echo try $STEPWELL_ATTEMPT > src/H1", H2: GOOD });
  const review =
    `brief=$(cat); echo "$brief"; touch src/reviewer; git add -A; git commit -qm reviewer
case "$brief" in *"+try 1"*) printf 'Too hasty.\\nverdict: CHANGES_REQUESTED\\n';; *"+try 2"*) echo '**Verdict:** approved';; esac`;
  const { jobs } = await shop.work({ review });
  assert.deepEqual(jobs.map(({ stage, attempt, reason }) => [stage, attempt, reason]), [
    ["landed", 2, undefined],
    ["parked", 1, "the reviewer gave no verdict"],
  ]);
  assert.match(shop.desk.read("H1.2"), /the reviewer sent it back: Too hasty\./);
  assert.equal(
    await shop.project.git("ls-tree", "--name-only", "HEAD", "src/"),
    "src/H1\nsrc/shared",
  );
});

test("--land branch leaves one proven commit, and approving archives it once it is merged", async () => {
  const shop = await Shop.with({ H1: `${GOOD}; git add -A; git commit -qm mine` });
  const { project } = shop;
  const after = `git log --format=%s main..$STEPWELL_BRANCH > "${shop.desk.path("opened")}"`;
  assert.deepEqual(stages(await shop.work({ land: "branch", after })), { H1: "proposed" });
  assert.deepEqual(shop.lines("opened"), ["mine"]);
  assert.deepEqual(await shop.landed(), []);
  assert.equal((await shop.item("H1")).state, "review");
  await shop.assertTidy();

  await project.git("merge", "--quiet", "stepwell/work/H1");
  await project.apply("work approve", { id: "H1" });
  assert.equal((await shop.item("H1")).state, "done");
  assert.equal(await project.git("status", "--porcelain"), "");
});

test("releasing, blocking or removing an item stops its agent, and keeps its work", async () => {
  const shop = await Shop.with({ H1: HANGS, H2: HANGS, H3: HANGS });
  const { project } = shop;
  const running = shop.work({ jobs: 3 });
  await until(() => ["H1", "H2", "H3"].every((id) => shop.has(`${id}.up`)));
  assert.deepEqual((await project.call("work diff", { id: "H1" })).files, [{
    path: "src/H1",
    change: "added",
    added: 1,
    removed: 0,
  }]);
  await project.apply("release", { id: "H1" });
  await project.apply("update", { id: "H2", status: "blocked" });
  await project.apply("remove", { id: "H3" });
  assert.deepEqual(stages(await running), { H1: "withdrawn", H2: "withdrawn", H3: "withdrawn" });
  for (const id of ["H1", "H2", "H3"]) {
    assert.equal(await project.git("show", `stepwell/work/${id}:src/${id}`), "done");
  }
  assert.deepEqual([(await shop.item("H1")).state, (await shop.item("H2")).state], [
    "ready",
    "blocked",
  ]);
  await shop.assertTidy();
});

test("work stop ends a runner, and two runners never share an item", async () => {
  const shop = await Shop.with({ H1: HANGS, H2: HANGS, H3: GOOD, H4: GOOD });
  const runs = [shop.work(), shop.work()];
  await until(() => shop.has("H1.up") && shop.has("H2.up"));
  assert.equal((await shop.project.call("work stop")).stopped.length, 2);
  assert.deepEqual(Object.assign(...(await Promise.all(runs)).map(stages)), {
    H1: "paused",
    H2: "paused",
  });
  await shop.assertTidy();

  for (const id of ["H1", "H2"]) shop.script(id, "true");
  await Promise.all([shop.work({ jobs: 2 }), shop.work({ jobs: 2 })]);
  assert.deepEqual(shop.lines("runs").sort(), ["H1", "H1", "H2", "H2", "H3", "H4"]);
  assert.deepEqual((await shop.landed()).map(({ id }) => id).sort(), ["H1", "H2", "H3", "H4"]);
});

test("an agent or a setup that cannot run uses no attempt and blocks no item", async () => {
  const shop = await Shop.with({ H1: GOOD, H2: GOOD });
  shop.project.write("mine.sh", GOOD);
  const settings = shop.project.read(".stepwell/work.yaml");
  shop.project.write(".stepwell/work.yaml", `${settings}outage-timeout: 0.01\n`);
  const causes = [
    [{ command: "no-such-agent" }, /the agent cannot start: .*not found/],
    [{ command: "sh mine.sh" }, /the agent cannot start: .*Its worktree lacks mine\.sh: commit/],
    [{ command: `"${Deno.execPath()}" run gone.ts` }, /the agent cannot start: .*Module not found/],
    [{ command: "git --no-such-flag" }, /the agent cannot start: unknown option/],
    [{ command: "echo 'Not logged in · Please run /login'; exit 1" }, /the agent is not logged in/],
    [{ command: "echo 'Error: 429 Too Many Requests' >&2; exit 1" }, /the agent is rate-limited/],
    [
      { setup: "echo 'no network' >&2; exit 1" },
      /the setup command failed \(exit code 1\): no network/,
    ],
  ];
  for (const [input, cause] of causes) {
    const { jobs, faults } = await shop.work(input);
    assert.match(faults.join(), cause);
    assert.deepEqual(jobs.map(({ id, stage, attempt }) => [id, stage, attempt]), [[
      "H1",
      "paused",
      1,
    ]]);
    assert.equal((await shop.item("H1")).state, "ready");
  }
  shop.script("H1", `if [ -e "$DESK/once" ]; then ${GOOD}; else touch "$DESK/once"; exit 75; fi`);
  shop.script("H2", `${GOOD}; echo "The rate limit is built."; exit 1`);
  assert.deepEqual((await shop.work()).jobs.map(({ stage, attempt }) => [stage, attempt]), [[
    "landed",
    1,
  ], ["landed", 1]]);
});

test("a run ends at its budget, its number of items, and an attempt at its time", async () => {
  const result = {
    type: "result",
    total_cost_usd: 0.6,
    usage: { input_tokens: 900, output_tokens: 100 },
  };
  const costly = `${GOOD}; echo '${JSON.stringify(result)}'`;
  const shop = await Shop.with({ H1: costly, H2: costly, H3: costly, H4: costly, H5: "yes" });
  const byDollars = await shop.work({ budget: "$1" });
  assert.deepEqual(stages(byDollars), { H1: "landed", H2: "landed" });
  assert.deepEqual(byDollars.usage, { inputTokens: 1800, outputTokens: 200, dollars: 1.2 });
  assert.equal(byDollars.stoppedBecause, "the budget of $1 is spent");
  assert.deepEqual(stages(await shop.work({ budget: "1k" })), { H3: "landed" });
  assert.deepEqual(stages(await shop.work({ maxItems: 1 })), { H4: "landed" });

  const [flood] = (await shop.work({ timeout: "0.5", attempts: 1 })).jobs;
  assert.equal(flood.reason, "the agent was stopped after 0.5 s");
  assert.ok((await shop.project.call("work logs", { id: "H5" })).text.length < 2_700_000);
  assert.match(
    (await shop.project.call("work logs", { id: "H5", tail: 1 })).text,
    /^\[.*\] blocked: .*\n$/,
  );
});

test("a run that could only fail is refused before it claims anything", async () => {
  const shop = await Shop.with({ H1: GOOD });
  await assert.rejects(shop.work({ after: "gh pr create" }), /only with --land branch/);
  const { project } = shop;
  const refusals = [
    [{ command: undefined }, /no agent is chosen/],
    [{ agent: "claude" }, /both an agent and a command/],
    [{ command: undefined, agent: "codex", budget: "5" }, /codex does not say what it costs/],
    [{ budget: "lots" }, /invalid budget "lots"/],
    [{ timeout: "0" }, /invalid timeout "0"/],
    [{ ids: ["h99"] }, /unknown open item id: H99/],
    [{ push: true }, /needs a shared plan/],
  ];
  for (const [input, message] of refusals) await assert.rejects(shop.work(input), message);
  await assert.rejects(shop.work({}, { mayRunCommands: false }), { code: "COMMANDS_DISABLED" });
  for (
    const [yaml, message] of [["job: 2", /work.yaml:2: unknown key "job"/], [
      "copy: ../x",
      /"copy" cannot be/,
    ], ["jobs: 0", /"jobs" cannot be "0"/]]
  ) {
    project.write(".stepwell/work.yaml", `\uFEFFversion: 1\r\n${yaml}\r\n`);
    await assert.rejects(shop.work(), message);
  }
  await project.git("checkout", "--quiet", "--force", "--detach");
  await assert.rejects(shop.work(), { code: "DETACHED_HEAD" });
  assert.equal(await project.git("status", "--porcelain"), "");
});
