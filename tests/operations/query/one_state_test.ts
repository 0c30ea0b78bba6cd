import assert from "node:assert/strict";
import { Project as Library } from "../../../src/mod.ts";
import { STATES } from "../../../src/plan/item/state.ts";
import { planWith } from "../../support/linked_plans.ts";
import { connect } from "../../support/mcp.ts";
import { start } from "../../web/support.ts";

const EXPECTED = {
  H1: "ready",
  H2: "waiting",
  H3: "deferred",
  H4: "doing",
  H5: "review",
  H6: "blocked",
  H7: "done",
  H8: "removed",
  // The Status field of these says nothing of their state.
  H9: "blocked",
  H10: "review",
  H11: "doing",
  H12: "done",
  H13: "done",
  M1: "suggested",
};
const ALL = Object.keys(EXPECTED);
const IN_BACKLOG = ALL.filter((id) => !["H7", "H8", "H13"].includes(id));
const WITH_BLOCK = [...IN_BACKLOG, "H7", "H8"];

async function planInEveryState() {
  const project = await planWith([
    {},
    { dependsOn: "H1" },
    { defer: "2999-01-01" },
    {},
    { status: "review" },
    { status: "blocked" },
    {},
    {},
    { due: "2001-01-01" },
    {},
    {},
    { dependsOn: "H1" },
    { id: "M1", status: "suggested" },
    { op: "claim", id: "H4", assignee: "ada" },
    { op: "archive", id: "H7" },
    { op: "remove", id: "H8" },
    { op: "plan-phase", phase: "Phase 1", steps: ["1.1 One (H9)", "1.2 Two (H10)", "1.3 Later"] },
    { op: "progress-update", step: "1.1", status: "blocked" },
    { op: "progress-update", step: "1.2", status: "done" },
  ]);
  project.replace("BACKLOG.md", "[ ] H12", "[x] H12");
  project.replace("BACKLOG.md", "- H7 — ", "- H13 — An item — done (abc1234)\n- H7 — ");
  await project.commit();
  await (await project.worktree("other")).apply("claim", { id: "H11", assignee: "bo" });
  return project;
}

/** Every object in a result that stands for an item. A Done Index entry has no title. */
function itemsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  const isItem = value.id in EXPECTED && ("title" in value || "state" in value);
  return [...isItem ? [value] : [], ...Object.values(value).flatMap(itemsIn)];
}

function assertStates(name, result, ids) {
  const items = itemsIn(result);
  assert.deepEqual([...new Set(items.map(({ id }) => id))].sort(), ids.toSorted(), name);
  for (const item of items) {
    const state = EXPECTED[item.id];
    const status = ["ready", "waiting", "deferred"].includes(state) ? "todo" : state;
    const column = { removed: "done", suggested: "todo" }[state] ?? status;
    const message = `${name}: ${item.id}`;
    assert.equal(item.state, state, message);
    for (const [key, value] of Object.entries({ status, column, ready: state === "ready" })) {
      if (key in item) assert.equal(item[key], value, `${message}'s ${key}`);
    }
    if (state === "ready" || column === "done") {
      assert.deepEqual(item.blockedBy ?? item.blockers ?? item.waitsFor ?? [], [], message);
    }
    assert.deepEqual(Object.keys(item).filter((key) => /readiness|.state/i.test(key)), [], message);
  }
}

Deno.test("every result gives an item the same state, and nothing that contradicts it", async () => {
  assert.deepEqual(new Set(Object.values(EXPECTED)), new Set(STATES));
  const project = await planInEveryState();
  const { root } = project;
  const everyState = { state: [...STATES] };
  const stuckOrHeld = ["H4", "H6", "H9", "H10", "H11", "M1"];
  const search = { query: "item", limit: 20 };

  for (
    const [command, input, ids] of [
      ["backlog", everyState, WITH_BLOCK],
      ["backlog", { status: "todo" }, ["H1", "H2", "H3"]],
      ["backlog", { status: "blocked" }, ["H6", "H9"]],
      ["ready", {}, ["H1"]],
      ["show", { id: "H1", ids: ALL }, ALL],
      ["search", search, ALL],
      ["graph", {}, IN_BACKLOG],
      ["board", {}, [...IN_BACKLOG, "H7"]],
      ["status", {}, stuckOrHeld],
      ["brief", { assignee: "ada" }, ["H4"]],
      ["start", { assignee: "ada" }, ["H4"]],
      ["work status", {}, ["H1", "H6", "H9", "M1"]],
    ]
  ) assertStates(command, await project.call(command, input), ids);

  const { ready } = await project.call("done", { id: "H1" });
  assert.deepEqual(ready.map(({ id, state }) => [id, state]), [["H2", "ready"]]);

  const { text } = await project.call("export", { format: "csv" });
  const rows = [
    ...text.matchAll(
      /^"([HM]\d+)","An item","([a-z]+)"[^]*?,"([a-z]+)",(?:"[\d-]+")?,(?:"[a-z]+")?$/gm,
    ),
  ];
  assertStates("CSV", rows.map(([, id, status, state]) => ({ id, status, state })), WITH_BLOCK);

  assertStates("library", await new Library(root).backlog(everyState), WITH_BLOCK);
  assertStates("CLI", await project.json("backlog"), IN_BACKLOG);

  await using web = await start(project);
  const headers = { Authorization: `Bearer ${web.token}` };
  const board = await (await fetch(`${web.origin}/api/board`, { headers })).json();
  assertStates("HTTP", board, WITH_BLOCK);

  await using mcp = await connect({
    args: ["mcp", "--tools", "plan,roadmap"],
    env: { STEPWELL_CONFIG_DIR: web.config.root },
  });
  web.list({ shed: root });
  for (
    const [tool, input, ids] of [
      ["backlog_list", { root, ...everyState }, WITH_BLOCK],
      ["docs_search", { root, ...search }, ALL],
      ["projects_backlog", everyState, WITH_BLOCK],
      ["projects_search", search, ALL],
    ]
  ) assertStates(tool, await mcp.call(tool, input), ids);
  const uri = `stepwell://${encodeURIComponent(root)}/figures`;
  const figures = JSON.parse((await mcp.client.readResource({ uri })).contents[0].text);
  assertStates("figures", figures, ["H9"]);
  assert.deepEqual(
    figures.byStatus,
    { todo: 3, doing: 2, review: 2, blocked: 2, suggested: 1, done: 3, removed: 1 },
  );
});
