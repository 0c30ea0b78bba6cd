import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { JOURNAL } from "../../src/store/local_folder.ts";
import { until } from "../pipeline/project.ts";
import { CHANGING, intercept } from "../store/faults.ts";
import { connect } from "../support/mcp.ts";
import { hasSamples, Project, run, SAMPLES, STEPWELL } from "../support/project.ts";
import { APPROVED, fieldsOf, flowAt, REVIEW, STATE } from "./support.ts";

Deno.test("the conformance cases pass", { ignore: !hasSamples }, async () => {
  const folder = path.join(SAMPLES, "flow");
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(".txt"));
  assert.ok(names.length > 0);
  await Promise.all(names.map(async (name) => {
    const [initial, ...steps] = fs.readFileSync(path.join(folder, name), "utf8").split("[step]")
      .map((part) => [...part.matchAll(/^(\w+) *= *(.*)$/gm)].map((match) => match.slice(1)));
    const front = initial.map((pair) => pair.join(": ")).join("\n");
    const project = Project.of({ [STATE]: `---\n${front}\n---\n\n# Turn-log\n` });
    for (const { run, exit = 0, expect = "" } of steps.map(Object.fromEntries)) {
      const [verb, ...rest] = run.split(/\s+/);
      const { code } = await project.cli("flow", verb, "--flow-file", project.path(STATE), ...rest);
      assert.equal(code, Number(exit), `${name}: ${run}`);
      for (const [, key, value] of expect.matchAll(/(\w+)=(\S*)/g)) {
        assert.equal(fieldsOf(project)[key], value, `${name}: ${run}: ${key}`);
      }
    }
  }));
});

Deno.test("the lines that scripts read", async () => {
  const project = flowAt({ ...REVIEW, review_round: 3 });
  const says = async (args, code, stdout) =>
    assert.deepEqual(await project.cli("flow", ...args), { code, stdout, stderr: "" });
  const status = "status=RUNNING turn=pm step=AWAITING_REVIEW m=1/2 round=3/3 seq=0 updated_at=?\n";
  await says(["status", "--total", "x", "ignored"], 0, status);
  await says(["poll", "--once", "--interval", "x"], 5, "waiting (turn=pm)\n");
  await says(["poll", "--role", "pm"], 0, ">>> pm TURN (step=AWAITING_REVIEW m=1)\n");
  const blocked = "BLOCKED: stall: review_round 4 > max 3 — [1] see #12\n";
  const ok = "OK request-changes: status=BLOCKED step=CHANGES_REQUESTED turn=engineer m=1/2";
  await says(["request-changes", "[1]", "see\n#12"], 0, `${ok} round=4 seq=1\n${blocked}`);
  await says(["poll"], 2, blocked);
});

Deno.test("a failure has its exit code, and writes nothing", async () => {
  const cases = [
    [Project.of(), "approve-plan --total x", 3, /there is no/],
    [Project.of({ [STATE]: "\n---\n" }), "status", 3, /flow-state.md:2:/],
    [flowAt(), "approve-plan", 2, /^flow: approve-plan refused: --total/],
    [flowAt(), "request-changes", 2, /reason is required/],
    [flowAt(), "block --mesage why", 2, /unknown flag/],
    [flowAt(), "approve", 1, /^flow: approve refused: turn is engineer/],
    [flowAt(), "submit --as pm", 1, /engineer's move/],
    [flowAt(), "submit --expect-seq 4", 1, /seq is 0/],
    [flowAt(), "submit --gate test=1", 1, /reports a failure: test=1/],
    [flowAt(), "init", 1, /exists already/],
    [flowAt(APPROVED), "advance", 1, /no git repository/],
    [flowAt({}, { ".stepwell": "in the way" }), "submit", 3, /^flow: submit failed/],
    [flowAt(REVIEW), "poll --timeout 1", 4, /^flow poll: timeout after 1s/],
  ];
  await Promise.all(cases.map(async ([project, line, wanted, message]) => {
    const before = project.snapshot();
    const { code, stdout, stderr } = await project.cli("flow", ...line.split(" "));
    assert.deepEqual([code, stdout], [wanted, ""], line);
    assert.match(stderr, message);
    assert.deepEqual(project.snapshot(), before);
  }));
});

Deno.test("the log has each verb's action", async () => {
  const project = Project.of();
  const verbs = "init submit-plan approve-plan submit-spec request-spec-changes submit-spec " +
    "approve-spec spec-ready hand-back submit-spec approve-spec spec-ready submit " +
    "request-changes block unblock submit approve advance";
  const input = { message: "why", total: 1, gate: "test=0", allowDirty: true };
  for (const verb of verbs.split(" ")) {
    await project.call(`flow ${verb}`, input, { actorName: "Ada" });
  }
  const { entries } = await project.call("flow log");
  assert.deepEqual([...new Set(entries.map(({ role, action }) => `${role} ${action}`))], [
    "pm PLANNING→AWAITING_PLAN_APPROVAL (plan submitted)",
    "pm AWAITING_PLAN_APPROVAL→RUNNING (plan approved; total=1; m1 SPEC_PENDING) · by=[Ada]",
    "pm SPEC_PENDING→ARCH_REVIEW (spec submitted to reviewer)",
    "architect ARCH_REVIEW→SPEC_CHANGES_REQUESTED (spec round 1): why",
    "pm SPEC_CHANGES_REQUESTED→ARCH_REVIEW (spec submitted to reviewer)",
    "architect ARCH_REVIEW→SPEC_APPROVED (design gate approved)",
    "pm SPEC_APPROVED→SPEC_READY (handoff to engineer)",
    "engineer SPEC_READY→SPEC_PENDING (handed back to PM for re-scope): why",
    "engineer SPEC_READY→AWAITING_REVIEW (delivery; gate green) · gate=[test=0]",
    "pm AWAITING_REVIEW→CHANGES_REQUESTED (round 1): why",
    "engineer →BLOCKED: why",
    "pm BLOCKED→RUNNING (unblocked): why · by=[Ada]",
    "engineer CHANGES_REQUESTED→AWAITING_REVIEW (delivery; gate green) · gate=[test=0]",
    "pm AWAITING_REVIEW→APPROVED",
    "engineer APPROVED→COMMITTED (m1) → DONE (last milestone)",
  ]);
});

Deno.test("advance guards the branch and the tree, then archives the milestone's files", async () => {
  const history = ".stateful-spec/history";
  const names = ["007-x-m1-spec.md", "handoff-007-x-m1-review-2.md", "007-x-m10-spec.md"];
  const project = flowAt(APPROVED, Object.fromEntries(names.map((n) => [`${history}/${n}`, n])));
  await project.commit();
  await assert.rejects(project.call("flow advance"), /main is a default branch/);
  project.write(".stateful-spec/flow.conf", "[Git]\r\nDefault_Branches = trunk, release\r\n");
  project.write("new/ä b.txt", "");
  await assert.rejects(project.call("flow advance"), { message: /changes in new\/ä b.txt$/ });
  await project.commit();
  project.write(`${history}/handoff-007-x-m1-review.md`, "untracked");
  const { code, stdout, stderr } = await project.cli("flow", "advance");
  assert.equal(code, 0);
  assert.equal(stdout.split("\n")[1], `archived milestone 1 auxiliaries: ${names[0]}, ${names[1]}`);
  assert.match(stderr, /could not archive handoff-007-x-m1-review.md/);
  assert.deepEqual(fs.readdirSync(project.path(`${history}/.archived`)).sort(), names.slice(0, 2));
});

Deno.test("spawn passes quotes, spaces and shell characters as plain arguments", async () => {
  const project = flowAt({ step: "CHANGES_REQUESTED" }, {
    ".stateful-spec/history/handoff-007-x-m1-review.md": "",
    "agent.js":
      'Deno.writeTextFileSync("t", JSON.stringify(Deno.args)); Deno.renameSync("t", "got");',
    ".stateful-spec/flow.conf": `[spawn]\nprogram = ${Deno.execPath()}\n` +
      `engineer = run -A agent.js x"y z" it's $HOME;* {spec} {handoff} {other} "{profile} {role}`,
  });
  const profile = '"a b" $(echo x) `y` & | {role} $&';
  const { stdout } = await project.cli("flow", "spawn", "--profile", profile);
  assert.match(stdout, /^flow spawn: handoff mention .*\nAGENT_SPAWNED pid=\d+ \(engineer\)\n$/);
  await until(() => fs.existsSync(project.path("got")));
  const handoff = ".stateful-spec/history/handoff-007-x-m1-review.md";
  const wanted = ["xy z", "it's", "$HOME;*", handoff, "{other}", `${profile} engineer`];
  assert.deepEqual(JSON.parse(project.read("got")), wanted);
  const outcome = () => project.read(".stateful-spec/spawn-result.txt");
  assert.match(outcome(), /^exit_code=0\npid=[1-9]\d*\nkind=engineer\nspawned_at=\d+\n$/);

  await project.call("flow block", { message: "why" });
  await assert.rejects(project.call("flow spawn"), { exitCode: 2, message: /BLOCKED/ });
  project.replace(".stateful-spec/flow.conf", /program = .*/, "program = no-such-agent");
  await assert.rejects(project.call("flow spawn"), { exitCode: 1 });
  assert.match(outcome(), /^exit_code=1\npid=0\n/);
});

Deno.test("spawn starts a known agent by its preset, with the prompt on stdin", {
  ignore: Deno.build.os === "windows",
}, async () => {
  const project = flowAt({ step: "CHANGES_REQUESTED" }, {
    "bin/codex": '#!/bin/sh\n{ echo "$1 $2"; cat; } > t; mv t got\n',
    ".stateful-spec/flow.conf": "[spawn]\nagent = codex\nengineer = Act as the {role}.",
  });
  fs.chmodSync(project.path("bin/codex"), 0o755);
  const env = { PATH: `${project.path("bin")}:${Deno.env.get("PATH")}` };
  await run(Deno.execPath(), [...STEPWELL, "flow", "spawn"], { cwd: project.root, env });
  await until(() => fs.existsSync(project.path("got")));
  assert.equal(project.read("got"), "exec --json\nAct as the engineer.");
  project.replace(".stateful-spec/flow.conf", "codex", "other");
  await assert.rejects(project.call("flow spawn"), { exitCode: 2, message: /unknown agent/ });
});

Deno.test("spawn opens git's folder to Codex only when told to", {
  ignore: Deno.build.os === "windows",
}, async () => {
  const spawn = async (step, ...flags) => {
    const project = flowAt({ step }, { "bin/codex": "#!/bin/sh\n" });
    await project.commit();
    fs.chmodSync(project.path("bin/codex"), 0o755);
    const env = { PATH: `${project.path("bin")}:${Deno.env.get("PATH")}` };
    const words = [...STEPWELL, "flow", "spawn", "--agent=codex", "--force", "--json", ...flags];
    const { code, stdout } = await run(Deno.execPath(), words, { cwd: project.root, env });
    return [code, stdout.includes("--add-dir")];
  };
  assert.deepEqual(await spawn("SPEC_READY"), [0, false]);
  assert.deepEqual(await spawn("APPROVED"), [2, false]);
  assert.deepEqual(await spawn("APPROVED", "--allow-git"), [0, true]);
});

Deno.test("poll outlasts an unreadable file, wakes on a change, and can be cancelled", async () => {
  const project = flowAt(REVIEW);
  const text = project.read(STATE);
  project.write(STATE, "half written");
  let hasLooked = false;
  using _ = intercept(["readFile"], ({ path }) => hasLooked ||= path.endsWith("flow-state.md"));
  // Only a change or this signal can wake it, and the signal is there for a failing test to end.
  const signal = AbortSignal.timeout(120_000);
  const polled = project.call("flow poll", { interval: "3600", timeout: "3600" }, { signal });
  await until(() => hasLooked);
  project.write(STATE, text);
  await project.call("flow approve");
  assert.deepEqual([(await polled).outcome, signal.aborted], ["turn", false]);

  const stopper = new AbortController();
  hasLooked = false;
  const waiting = project.call("flow_wait", { role: "pm", timeout: 600 }, {
    signal: stopper.signal,
  });
  await until(() => hasLooked);
  stopper.abort();
  assert.equal((await waiting).outcome, "cancelled");
});

Deno.test("poll warns on stderr of an agent that makes no move", async () => {
  const args = [
    ...STEPWELL,
    "flow",
    "poll",
    "--timeout",
    "120",
    "--interval",
    "1",
    "--stall-after",
    "1",
  ];
  const poll = spawn(Deno.execPath(), args, { cwd: flowAt(REVIEW).root });
  const closed = once(poll, "close");
  const [warning] = await once(poll.stderr, "data");
  poll.kill();
  await closed;
  assert.match(`${warning}`, /^flow poll: STALL WARN/);
});

Deno.test("the MCP tools take turns", async () => {
  const project = flowAt();
  await using mcp = await connect({ args: ["mcp", "--tools", "flow"], cwd: project.root });
  const { moves } = await mcp.call("flow_status");
  assert.deepEqual(moves.map(({ verb }) => verb), ["submit", "hand-back", "block"]);
  assert.equal((await mcp.call("flow_wait", { role: "pm", timeout: 1 })).outcome, "timeout");
  const waiting = mcp.call("flow_wait", { role: "pm" });
  assert.match(await mcp.error("flow_transition", { verb: "approve" }), /Legal now: submit/);
  await mcp.call("flow_transition", { verb: "submit", as: "engineer", expectSeq: 0 });
  assert.equal((await waiting).outcome, "turn");
});

Deno.test("a file without a mode serves two agents, until an architect has had a turn", async () => {
  const pending = { turn: "pm", step: "SPEC_PENDING" };
  const { action } = await flowAt(pending).call("flow spec-ready");
  assert.equal(action, "SPEC_PENDING→SPEC_READY (handoff to engineer)");

  const reviewed = flowAt(pending);
  for (const verb of ["submit-spec", "approve-spec", "spec-ready", "hand-back"]) {
    await reviewed.call(`flow ${verb}`, { message: "why" });
  }
  for (const project of [reviewed, flowAt({ ...pending, agents: 3 })]) {
    await assert.rejects(project.call("flow spec-ready"), { exitCode: 1, hint: /agents: 2/ });
  }
});

Deno.test("a usage line shows loose words only where they are the reason", async () => {
  const usage = async (verb) =>
    /Usage +(.*)/.exec((await Project.of().cli("flow", verb, "-h")).stdout)[1];
  assert.deepEqual(await Promise.all(["approve", "block"].map(usage)), [
    "stepwell flow approve [options]",
    "stepwell flow block [REASON…] [options]",
  ]);
});

Deno.test("a script's empty variable means the flag's default", async () => {
  const { outcome, role } = await flowAt().call("flow poll", {
    once: true,
    role: "",
    flowFile: "",
  });
  assert.deepEqual([outcome, role], ["turn", "engineer"]);
});

Deno.test("the reason null still reads as a reason", async () => {
  assert.equal((await flowAt().call("flow block", { message: "null" })).blockedReason, '"null"');
});

Deno.test({
  name: "a cancelled flow_wait stops watching, and the server goes on",
  // A cancelled call sends nothing more, so only the system can tell that it has ended.
  ignore: Deno.build.os !== "linux",
  async fn() {
    const project = flowAt();
    await using mcp = await connect({ args: ["mcp", "--tools", "flow"], cwd: project.root });
    const { pid } = mcp.client.transport;
    const isWatching = async () =>
      /^inotify wd/m.test((await run("grep", ["-rhs", "inotify", `/proc/${pid}/fdinfo`])).stdout);
    const stopper = new AbortController();
    const call = mcp.call("flow_wait", { role: "pm", timeout: 600 }, { signal: stopper.signal });
    await until(isWatching);
    stopper.abort();
    await assert.rejects(call);
    await until(async () => !await isWatching());
    await mcp.call("flow_transition", { verb: "submit" });
    assert.equal((await mcp.call("flow_wait", { role: "pm" })).outcome, "turn");
  },
});

Deno.test("a reader finishes the move of a writer that was killed", async () => {
  const project = flowAt();
  let wreck;
  {
    using _ = intercept(CHANGING, () => {
      if (fs.existsSync(project.path(JOURNAL))) wreck ??= Project.copy(project.root);
    });
    await project.call("flow submit");
  }
  fs.rmSync(wreck.path(".stepwell/local/lock"), { recursive: true, force: true });
  fs.mkdirSync(wreck.path(".stepwell/local/history"), { recursive: true });
  assert.equal(fieldsOf(wreck).seq, "0");
  assert.equal((await wreck.call("flow status")).step, "AWAITING_REVIEW");
});

Deno.test("the log calls a delivery green only if its gate tells of a success", async () => {
  const project = Project.of();
  await project.call("flow init", { agents: 2 });
  for (const verb of ["submit-plan", "approve-plan", "spec-ready"]) {
    await project.call(`flow ${verb}`, { total: 1 });
  }
  const { action } = await project.call("flow submit");
  assert.equal(action, "SPEC_READY→AWAITING_REVIEW (delivery; unverified)");
});

Deno.test("init --force keeps each flow that it replaces, log and all", async () => {
  const project = Project.of();
  const kept = new Map();
  await project.call("flow init");
  for (const message of ["first", "second"]) {
    await project.call("flow block", { message });
    const before = project.read(".stateful-spec/flow-state.md");
    kept.set((await project.call("flow init", { force: true })).replaced, before);
  }
  assert.equal(kept.size, 2);
  for (const [path, text] of kept) assert.equal(fs.readFileSync(path, "utf8"), text);
  assert.deepEqual((await project.call("flow log")).entries, []);
});
