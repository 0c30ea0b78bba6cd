import assert from "node:assert/strict";
import { PipelineProject, shellTest } from "../pipeline/project.ts";
import { planWith, times } from "../support/linked_plans.ts";
import { connect } from "../support/mcp.ts";

const WRITE = { dryRun: false };
const agentIn = ({ root }) =>
  connect({ args: ["mcp", "--tools", "loop"], cwd: root, name: "agent" });

Deno.test("the loop set is small, and its lists are lines", async () => {
  await using mcp = await agentIn(await planWith([{ title: "Seed beans", criteria: ["a"] }]));
  const { tools } = await mcp.client.listTools();
  assert.equal(tools.length, 9);
  assert.ok(JSON.stringify({ tools }).length <= 6500, `${JSON.stringify({ tools }).length}`);
  assert.deepEqual(await mcp.call("backlog_list"), {
    count: 1,
    items: ["H1 ready 0/1 Seed beans"],
  });
  assert.deepEqual((await mcp.call("docs_search", { query: "beans" })).results, [
    "H1 ready Seed beans",
  ]);
  assert.equal((await mcp.call("backlog_show", { id: "H1" })).text, "- [ ] a");
});

shellTest(
  "an item with criteria and a check takes two calls, whose replies stay short",
  async () => {
    const long = "A very long line of words. ".repeat(30).trim();
    const ids = times(40, (number) => `H${number}`);
    const planned = await planWith([
      ...times(40, () => ({ title: long })),
      ...ids.map((id) => ({ op: "archive", id, note: long })),
      { title: "Mine", criteria: ["a", "b"], check: "tests", dependsOn: ids },
      ...times(200, () => ({ title: long, dependsOn: "H41" })),
      { op: "plan-phase", phase: `Phase 1 — ${long}`, goal: long, steps: [`1.1 ${long} (H41)`] },
    ]);
    const project = new PipelineProject(
      [{ name: "tests", run: "true", output: "text" }],
      planned.snapshot(),
    );
    await using mcp = await agentIn(project);
    const own = (await project.call("show", { id: "H41" })).item.raw.length;
    const started = await mcp.text("backlog_start", WRITE);
    assert.deepEqual(JSON.parse(started).item.criteria, ["1 [ ] a", "2 [ ] b"]);
    assert.deepEqual(JSON.parse(started).item.check, ["tests"]);
    assert.ok(started.length - own <= 1500, `${started.length - own}`);
    const done = await mcp.text("backlog_done", { tick: ["all"], ...WRITE });
    assert.ok(done.length <= 1500, `${done.length}`);
    assert.equal(JSON.parse(done).omittedReady, 195);
    assert.match(
      (await project.call("show", { id: "H41" })).archive.doneLine,
      /^passed: .* \(tests/,
    );

    const verify = { operations: [{ op: "archive", id: "H42" }], verify: true, ...WRITE };
    await project.apply("update", { id: "H42", check: "tests" });
    project.write("changed.txt", "");
    assert.match(await mcp.error("docs_batch", verify), /takes no verify/);
    const unproven = await mcp.error("docs_batch", { ...verify, verify: undefined });
    assert.match(unproven, /cannot finish H42.*backlog_done runs the checks/s);
  },
);

shellTest("start, note and done write unless asked to preview, and waive no check", async () => {
  const planned = await planWith([{ check: "tests" }]);
  const steps = [{ name: "tests", run: "test -f fixed", output: "text" }];
  const project = new PipelineProject(steps, planned.snapshot());
  await using mcp = await agentIn(project);
  assert.deepEqual((await mcp.call("backlog_list")).checks, ["tests"]);
  const before = project.snapshot();
  await mcp.call("backlog_start", { dryRun: true });
  await mcp.call("backlog_add", { title: "Only previewed" });
  assert.deepEqual(project.snapshot(), before);
  await mcp.call("backlog_start");
  await mcp.call("backlog_note", { text: "Seen" });
  assert.match(project.read("BACKLOG.md"), /Status:\*\* doing[^]*agent — Seen/);

  const failed = await mcp.error("backlog_done");
  assert.match(failed, /cannot finish H1/);
  assert.doesNotMatch(failed, /unverified/);
  assert.match(await mcp.error("backlog_done", { unverified: "no time" }), /takes no unverified/);
  await mcp.call("backlog_update", { id: "H1", clear: ["check"], ...WRITE });
  assert.match(await mcp.error("backlog_done"), /only a person .* without its check tests/);

  await project.apply("update", { id: "H1", check: "tests" });
  project.write("fixed", "");
  assert.equal((await mcp.call("backlog_done", { verify: true })).applied, false);
  assert.equal((await mcp.call("backlog_done")).applied, true);
});

Deno.test("two live agents of one client get two items, and a cold one gets its own back", async () => {
  const project = await planWith([{}, {}, {}]);
  await using first = await agentIn(project);
  let held;
  {
    await using second = await agentIn(project);
    const started = await Promise.all(
      [first, second].map((mcp) => mcp.call("backlog_start", WRITE)),
    );
    assert.deepEqual(started.map(({ id }) => id).sort(), ["H1", "H2"]);
    held = started[1].id;
    await second.call("backlog_note", { text: "Try the cache", ...WRITE });
  }
  await using cold = await agentIn(project);
  const { id, resumed, item } = await cold.call("backlog_start", WRITE);
  assert.deepEqual([id, resumed], [held, true]);
  assert.match(item.notes[0], /Z agent(?: 2)?: Try the cache$/);
  assert.notEqual((await first.call("backlog_start", WRITE)).id, held);
});

Deno.test("a model's empty placeholders erase nothing", async () => {
  const project = await planWith([{}, { text: "Why.", tags: "a", dependsOn: "H1" }]);
  await using mcp = await connect({ cwd: project.root });
  const before = project.snapshot();
  const filled = { id: "H2", append: "More.", text: "", tags: [], dependsOn: [], due: "" };
  assert.match(
    await mcp.error("backlog_update", { ...filled, ...WRITE }),
    /would empty text, tags, dependsOn of H2/,
  );
  assert.match(
    await mcp.error("docs_batch", { operations: [{ op: "update", ...filled }], ...WRITE }),
    /would empty/,
  );
  assert.deepEqual(project.snapshot(), before);
  await mcp.call("backlog_update", {
    id: "H2",
    tags: [],
    dependsOn: [],
    due: "",
    clear: ["tags"],
    ...WRITE,
  });
  assert.equal((await mcp.call("backlog_list", { fields: [] })).items[1].text, "Why.");
});
