/** The rest of stepwell on a shared plan. */
import assert from "node:assert/strict";
import fs from "node:fs";
import { parse } from "yaml";
import { fieldsOf } from "../flow/support.ts";
import { connect } from "../support/mcp.ts";
import { Project } from "../support/project.ts";
import { eventually, start } from "../web/support.ts";
import { Team, teamTest } from "./support.ts";

const PIPELINE = {
  ".stepwell/pipeline.yaml":
    "steps:\n  - name: tests\n    run: grep -q code code.txt\n    output: text\n",
};

teamTest(
  "the CLI works from a sub-folder of a fresh clone, and says when it is offline",
  async () => {
    const { team } = await Team.start();
    const clone = await team.clone();
    clone.link = "offline";
    const inner = Object.assign(new Project(), { root: clone.path("deep") });
    fs.mkdirSync(inner.root);
    const { code, stdout, stderr } = await inner.cli(
      "add",
      "Offline",
      "--priority",
      "high",
      "--apply",
    );
    assert.equal(code, 0);
    assert.match(stdout, /Added H4[^]*unsent.*H4 is provisional/);
    assert.match(stderr, /the remote cannot be reached/);
  },
);

teamTest("an agent writes over MCP, and a web page follows the remote", async () => {
  const { team, first } = await Team.start();
  const [agent, viewer] = [await team.clone(), await team.clone()];
  viewer.replace(".stepwell/config.json", '"remote"', '"maxAgeSeconds": 0, "remote"');
  await using web = await start(viewer);
  const ask = (route, options) =>
    fetch(`${web.origin}/api/${route}`, {
      headers: { "authorization": `Bearer ${web.token}`, "content-type": "application/json" },
      ...options,
    });
  assert.equal((await (await ask("board")).json()).cards.length, 3);
  const events = await ask("events");

  await using mcp = await connect({
    args: ["mcp", "--tools", "loop"],
    cwd: agent.root,
    name: "agent",
  });
  assert.equal((await mcp.call("backlog_start", { dryRun: false })).id, "H1");
  await eventually(() => assert.match(viewer.plan(), /Assignee:\*\* agent/));
  await events.body.cancel();
  const body = JSON.stringify({ title: "From the page", priority: "high", dryRun: false });
  assert.equal((await (await ask("operations/add", { method: "POST", body })).json()).id, "H4");
  await first.fetch();
  assert.equal((await first.titles()).at(-1), "H4 From the page");
});

teamTest("a flow moves the shared plan's steps, and undo takes back any write", async () => {
  const { team, first } = await Team.start({ items: 0, files: Project.copy().snapshot() });
  const icons = async () => (await team.file("PROGRESS.md")).match(/^\| 3\.1 .*\| (\S+) \|/m)[1];
  await first.call("flow init", { phase: "3", agents: 2 });
  for (const verb of ["submit-plan", "approve-plan", "spec-ready"]) {
    await first.call(`flow ${verb}`);
  }
  assert.equal(await icons(), "🔄");
  const before = first.snapshot();
  await (await team.clone()).add("In between");
  await first.call("flow block", { message: "why" });
  assert.deepEqual([await icons(), fieldsOf(first).process_status], [
    "⛔",
    "BLOCKED",
  ]);
  await first.apply("undo");
  await first.apply("setup github");
  await first.apply("undo");
  assert.deepEqual([await icons(), first.snapshot()], ["🔄", before]);
  assert.match(await team.file(), /In between/);
});

teamTest("tags and a restored backup are shared", async () => {
  const { team, first } = await Team.start();
  const file = new Project().path("backup.json");
  await first.call("export", { output: file }, { surface: "cli" });
  await first.apply("tag add", { name: "mail" });
  assert.match(await team.file(".stepwell/tags.json"), /mail/);
  await first.add("Later");
  await first.apply("import", { path: file, replace: true });
  assert.doesNotMatch(await team.file(), /Later/);
});

teamTest("verify checks what waits for this branch, and nothing that others finished", async () => {
  const { team, first } = await Team.start({ files: PIPELINE });
  await first.apply("update", { id: "H1", check: ["tests"] });
  await first.apply("archive", { id: "H3" });
  await first.git("switch", "--quiet", "-c", "work");
  first.write("code.txt", "better code\n");
  await first.commit("Improve it\n\nCloses H2");
  await first.apply("done", { id: "H1" });
  const verify = async () => {
    await first.git("push", "--quiet", "--force", "origin", "work");
    const robot = await team.clone();
    await robot.git("switch", "--quiet", "--detach", "origin/work");
    const { items } = await robot.call("verify", { since: "origin/main" });
    return items.map(({ id, outcome }) => [id, outcome === "failed"]);
  };
  assert.deepEqual(await verify(), [["H1", false], ["H2", false]]);
  first.write("code.txt", "broken\n");
  await first.git("commit", "--quiet", "--all", "--amend", "--message=Break it");
  assert.deepEqual(await verify(), [["H1", true]]);
  first.write("code.txt", "code again\n");
  await first.commit();
  await first.apply("done", { id: "H1", unverified: "no time" });
  assert.deepEqual(await verify(), [["H1", true]]);
});

teamTest("a landed item whose check fails on the trunk stays open", async () => {
  const { first } = await Team.start({ files: PIPELINE });
  await first.apply("update", { id: "H1", check: ["tests"] });
  first.write("code.txt", "broken\n");
  await first.commit("Closes H1, H2");
  await first.git("push", "--quiet");
  const { archived, held } = await first.apply("team sync", { verify: true });
  assert.deepEqual([archived[0].id, held[0].id], ["H2", "H1"]);
  assert.match(held[0].reason, /tests/);
});

teamTest("a preview of files among the code names them there, as the write does", async () => {
  const { first } = await Team.start();
  for (const command of ["setup github", "setup git"]) {
    const files = (await first.call(command)).changes.map(({ file }) => file);
    assert.ok(files.length > 0);
    assert.deepEqual(files, (await first.apply(command)).written);
  }
});

teamTest("setup github adds the job that syncs, and drops it after leave", async () => {
  const { first } = await Team.start();
  await first.apply("setup github");
  const workflow = parse(first.read(".github/workflows/stepwell-sync.yml"));
  assert.deepEqual([workflow.on, workflow.permissions], [{ push: { branches: ["main"] } }, {
    contents: "write",
  }]);
  assert.match(workflow.jobs.sync.steps.at(-1).run, /team sync --verify --sandbox --apply$/);
  assert.deepEqual(parse(first.read(".github/workflows/stepwell.yml")).permissions, {
    contents: "read",
  });

  // Release 1.1.0 ran the checks beside the token.
  const path = ".github/workflows/stepwell-sync.yml";
  const confined = first.read(path);
  first.write(
    path,
    `${confined.split("    steps:\n")[0]}    steps:\n      - uses: actions/checkout@v7\n` +
      "      - name: Archive the landed items\n" +
      "        run: npx -y stepwell@1.1.0 team sync --verify --apply\n",
  );
  first.write(".stepwell/work.yaml", "agent: [codex, gemini]\n");
  first.write("package-lock.json", "{}");
  await first.apply("setup github");
  assert.equal(first.read(path), confined);

  first.write("package.json", "{}");
  await first.apply("setup github", { work: true });
  const { on, jobs: { work } } = parse(first.read(".github/workflows/stepwell-work.yml"));
  assert.deepEqual(Object.keys(on), ["schedule", "workflow_dispatch"]);
  const [install, run, report] = work.steps.flatMap(({ run }) => run ?? []);
  assert.match(
    install,
    /--install-links "[^"]*vars\.STEPWELL_PACKAGE[^"]*" @openai\/codex @google\/gemini-cli #/,
  );
  assert.equal(run, 'stepwell work --push --until 5h --sandbox --setup "npm ci" --apply');
  assert.match(report, /work status --markdown >> "\$GITHUB_STEP_SUMMARY"/);

  await first.apply("team leave");
  await assert.rejects(first.apply("setup github", { work: true }), /needs a shared plan/);
  await first.apply("setup github");
  assert.deepEqual(fs.readdirSync(first.path(".github/workflows")), ["stepwell.yml"]);
});

teamTest(
  "log tells what every clone did, and what happened before the plan was shared",
  async () => {
    const { team, first } = await Team.start({ items: 1 });
    const ben = await team.clone();
    await ben.apply("add", { title: "Ben's", priority: "high" }, { actorName: "Ben" });
    await ben.apply("start", { id: "H2", assignee: "Ben" });
    await first.apply("note", { id: "H2", text: "Seen", assignee: "Ada" });
    const { events } = await (await team.clone()).call("log");
    assert.deepEqual(events.map(({ id, kind, actor }) => `${id} ${kind} ${actor}`).sort(), [
      "H1 added test",
      "H2 added Ben",
      "H2 noted Ada",
      "H2 started Ben",
    ]);
  },
);

teamTest("the brief does not take another clone's claim for one of this worktree", async () => {
  const { team, first } = await Team.start();
  await first.apply("claim", { id: "H1", assignee: "bob" });
  const clone = await team.clone();
  const { text, held } = await clone.call("brief");
  assert.deepEqual(held, []);
  assert.match(text, /Other items that are held: 1/);
  assert.match((await clone.call("brief", { assignee: "bob" })).text, /You hold H1/);
});

teamTest("a branch that shares the plan itself is held to the trunk's plan", async () => {
  const { first } = await Team.unshared({ files: { ...PIPELINE, "tests/old.sh": "one\ntwo\n" } });
  for (const id of ["H1", "H2", "H3"]) await first.apply("update", { id, check: ["tests"] });
  await first.commit();
  await first.git("push", "--quiet");
  await first.git("switch", "--quiet", "-c", "work");
  await first.apply("done", { id: "H2", unverified: "no time" });
  await first.apply("team init");
  await first.apply("update", { id: "H1", expect: "altered" });
  first.write("tests/old.sh", "one\n");
  first.write("code.txt", "better code\n");
  await first.commit("Share the plan, and drop a test");
  await first.apply("done", { id: "H1" });
  const { items } = await first.call("verify", { since: "origin/main" });
  assert.deepEqual(
    items.map(({ id, outcome, problems }) => [id, outcome, problems[0]?.code]),
    [["H2", "failed", "UNVERIFIED"], ["H1", "failed", "ALTERED"]],
  );
});

teamTest("the trunk's shared plan may allow a branch to alter a test", async () => {
  const { first } = await Team.start({ files: { ...PIPELINE, "tests/old.sh": "one\ntwo\n" } });
  await first.git("switch", "--quiet", "-c", "work");
  await first.apply("update", { id: "H1", check: ["tests"], expect: "altered" });
  first.write("tests/old.sh", "one\n");
  first.write("code.txt", "better code\n");
  await first.commit("Closes H1");
  const { ok, items } = await first.call("verify", { since: "origin/main" });
  assert.deepEqual([ok, items[0].outcome], [true, "altered"]);
});
