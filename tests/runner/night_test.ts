/** Limits, outages and hung clients, with shell scripts that stand in for the clients. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { REPOSITORY, STEPWELL } from "../support/project.ts";
import { GOOD, Shop, stages, test, until } from "./support.ts";

const print = (event) => `echo '${JSON.stringify(event)}'`;
const STARTED = print({ type: "system", subtype: "init", session_id: "s1" });
const WORKING = print({ type: "assistant", message: { content: [{ text: "Working." }] } });
const FINISHED = print({ type: "result", is_error: false });
const failing = (result) => `${print({ type: "result", is_error: true, result })}; exit 1`;
const limitedFor = (seconds) =>
  `echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'` +
  `$(($(date +%s) + ${seconds}))'}}'; ${failing("Come back later")}`;
/** Runs each script in one turn, and from then on finishes the item. */
const inTurns = (...scripts) =>
  `case $(grep -c " $STEPWELL_ITEM " "$DESK/calls") in\n` +
  scripts.map((script, index) => `${index + 1}) ${script};;\n`).join("") +
  `*) ${GOOD}; ${FINISHED};;\nesac`;

/** Runs `work` with stand-ins that note how they were called, and then run their item's script. */
async function night(shop, ...args) {
  for (const name of ["claude", "codex"]) {
    shop.desk.write(
      `bin/${name}`,
      `#!/bin/sh\nCLIENT=${name}; echo "${name} $STEPWELL_ITEM $*" >> "$DESK/calls"\n` +
        `${STARTED}\n${shop.command}\n`,
    );
    fs.chmodSync(shop.desk.path(`bin/${name}`), 0o755);
  }
  const { stdout, stderr, code } = await new Deno.Command(Deno.execPath(), {
    args: [...STEPWELL, "work", "--no-sandbox", "--apply", "--json", ...args],
    cwd: shop.project.root,
    env: { DESK: shop.desk.root, PATH: `${shop.desk.path("bin")}:${Deno.env.get("PATH")}` },
  }).output();
  const [reply, log] = [stdout, stderr].map((bytes) => new TextDecoder().decode(bytes));
  assert.ok(reply, log);
  return { ...JSON.parse(reply), code };
}

const settings = (text = "") => ({
  ".stepwell/work.yaml": `backoff: 0.01\npatience: 120\nexpect: passed\n${text}`,
});
const callsOf = (shop, id) => shop.lines("calls").filter((line) => line.includes(` ${id} `));
const endings = ({ jobs }) => jobs.map(({ id, stage, attempt }) => `${id} ${stage} ${attempt}`);

test("a night with a limit, an overload, a dropped connection and hung clients spends no attempt", async () => {
  const shop = await Shop.with({
    H1: inTurns(limitedFor(2)),
    H2: inTurns(...Array(5).fill(failing("API Error: 529 Overloaded"))),
    H3: inTurns(`${WORKING}; echo a > src/half; ${failing("API Error: Connection error.")}`),
    H4: inTurns(`last() { ${FINISHED}; exit; }; trap last TERM; sleep 600 & wait`),
    H5: inTurns(`${WORKING}; exec sleep 600`),
    H6: inTurns(`${GOOD}; ${FINISHED}; exec sleep 600`),
    H7: inTurns(`${WORKING}; echo a > src/part; kill -9 $$`),
  }, settings());
  const run = await night(shop, "--agent=claude", "--jobs=7", "--attempts=1", "--idle-timeout=2");
  const ids = ["H1", "H2", "H3", "H4", "H5", "H6", "H7"];
  assert.deepEqual(endings(run).sort(), ids.map((id) => `${id} landed 1`));
  assert.deepEqual([run.code, run.faults], [0, []]);
  for (const id of ids) assert.equal(shop.project.read(`src/${id}`), "done\n");
  assert.equal(shop.project.read("src/half"), "a\n");
  assert.match(callsOf(shop, "H3")[1], /--resume s1/);
  assert.match(shop.desk.read("H3.1"), /was cut off/);
  assert.equal(callsOf(shop, "H6").length, 1);
  await shop.assertTidy();
});

test("a wait is stored with its end and its cause, and the run can be stopped in it", async () => {
  const shop = await Shop.with({ H1: limitedFor(7200), H2: GOOD }, settings());
  const running = night(shop, "--agent=claude");
  let jobs;
  await until(async () => (jobs = (await shop.project.call("work status")).jobs)[0]?.wait);
  const [{ wait, reason, startedAt }] = jobs;
  assert.deepEqual([wait.kind, wait.cause], [
    "limit",
    "the agent is rate-limited: Come back later",
  ]);
  assert.ok(Date.parse(wait.until) > Date.parse(startedAt) + 7000_000);
  assert.match(reason, /^waits until \d\d:\d\d.*, since the agent is rate-limited/);
  await shop.project.apply("work stop");
  assert.deepEqual(endings(await running), ["H1 paused 1"]);
  assert.equal(shop.lines("calls").length, 1);
  assert.equal((await shop.project.call("work status")).jobs[0].wait, undefined);
});

test("--until ends the run, and sooner if its agent will not be back by then", async () => {
  const shop = await Shop.with({ H1: limitedFor(7200) }, settings());
  const limited = await night(shop, "--agent=claude", "--until=1h");
  assert.deepEqual([limited.code, ...endings(limited)], [0, "H1 paused 1"]);
  assert.match(limited.stoppedBecause, /rate-limited.*could not go on before \d\d:\d\d/);

  shop.script("H1", "sleep 600");
  const late = await shop.work({ until: "1s", watch: true });
  assert.deepEqual([late.stoppedBecause, late.faults], ["its time was up", []]);
  assert.equal((await shop.item("H1")).state, "ready");
  await assert.rejects(shop.work({ until: "7" }), /invalid end "7"/);
  await shop.assertTidy();
});

test("the next agent takes over from one at its limit, with neither its model nor its conversation", async () => {
  const script = `if [ $CLIENT = claude ]; then ${limitedFor(7200)}; fi; ${GOOD}`;
  const shop = await Shop.with({ H1: script, H2: script }, settings());
  const run = await night(shop, "--agent=claude,codex", "--model=big");
  assert.deepEqual(endings(run), ["H1 landed 1", "H2 landed 1"]);
  assert.deepEqual(run.jobs.map(({ agent }) => agent), ["codex", "codex"]);
  assert.deepEqual(
    shop.lines("calls").map((line) => [line.split(" ", 2).join(" "), /big|resume/.test(line)]),
    [["claude H1", true], ["codex H1", false], ["codex H2", false]],
  );
});

test("while one agent is out, its other items stay ready and those of another agent land", async () => {
  const shop = await Shop.with(
    { H1: limitedFor(7200), H2: GOOD, H3: { tags: ["docs"] } },
    settings("agent: claude\nrules:\n  - { tags: docs, agent: codex }\n"),
  );
  const running = night(shop);
  await until(async () => stages(await shop.project.call("work status")).H3 === "landed");
  await shop.project.apply("work stop");
  assert.deepEqual(endings(await running), ["H1 paused 1", "H3 landed 1"]);
});

test("an item whose turns keep failing is set aside unchecked, and the others go on", async () => {
  const shop = await Shop.with({
    H1: `${WORKING}; ${GOOD}; ${failing("Output blocked by a filter")}`,
    H2: inTurns(),
  }, settings());
  const run = await night(shop, "--agent=claude");
  assert.deepEqual(endings(run), ["H1 paused 1", "H2 landed 1"]);
  assert.deepEqual(run.faults, ["H1: the agent failed: Output blocked by a filter"]);
  assert.deepEqual(await shop.branches(), ["H1"]);
});

test("a rule chooses an item's agent and model, and the last attempt has its own", async () => {
  const shop = await Shop.with(
    {
      H1: { tags: ["Docs"] },
      H2: `echo BAD > src/H2; if [ $STEPWELL_ATTEMPT = 2 ]; then ${GOOD}; fi`,
      L1: { priority: "low" },
    },
    settings(
      "agent: claude\nmodel: usual\nlast-model: strong\nattempts: 2\nrules:\n" +
        "  - { tags: docs, agent: codex }\n  - { priority: [low], model: small }\n",
    ),
  );
  const { items } = await shop.project.call("work");
  assert.deepEqual(items.map(({ agent, model }) => model ?? agent), ["codex", "usual", "small"]);
  assert.deepEqual(stages(await night(shop)), { H1: "landed", H2: "landed", L1: "landed" });
  assert.deepEqual(
    shop.lines("calls").map((line) => `${line.split(" ")[0]} ${/--model (\w+)/.exec(line)?.[1]}`),
    ["codex undefined", "claude usual", "claude strong", "claude small"],
  );
  shop.project.write(".stepwell/work.yaml", "agent: claude\nrules:\n  - agent: clod\n");
  await assert.rejects(shop.project.call("work"), /"agent" cannot be "clod"/);
});

test("an agent of the Agent Client Protocol is resumed after a limit, and its usage counts", async () => {
  const shop = await Shop.with({ H1: GOOD }, settings());
  const program = `"${Deno.execPath()}" run -A --config "${REPOSITORY}/deno.json"`;
  const agent = `acp:${program} "${import.meta.dirname}/acp_agent.ts"`;
  const run = await night(shop, "--agent", agent, "--model=big");
  assert.deepEqual(endings(run), ["H1 landed 1"]);
  assert.deepEqual(run.usage, { inputTokens: 7, outputTokens: 3, dollars: 0.5 });
  assert.deepEqual(shop.lines("seen"), [
    ...["new with stepwell for H1", "model big", "load s1", "model big"],
    ...["sh check.sh: allow_once", "sh other.sh: reject_once"],
  ]);
  assert.equal(shop.project.read("src/second"), "");
  const { text } = await shop.project.call("work logs", { id: "H1" });
  assert.match(text, /rate-limited: usage limit: No more for now[^]*Finished\./);
  assert.doesNotMatch(text, /replayed/);

  await shop.add("H2", GOOD);
  await shop.project.commit();
  for (const [command, cause] of [["no-such-agent", /cannot start/], ["true", /it left before/]]) {
    const broken = await night(shop, "--agent", `acp:${command}`);
    assert.deepEqual(endings(broken), ["H2 paused 1"]);
    assert.match(broken.faults[0], cause);
  }
});
