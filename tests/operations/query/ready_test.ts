import assert from "node:assert/strict";
import {
  idsOf,
  listed,
  ON_20_JANUARY,
  planWith,
  readyIds,
  times,
} from "../../support/linked_plans.ts";
import { Project } from "../../support/project.ts";

const PHASE = {
  op: "plan-phase",
  phase: "Phase 1 — Start",
  steps: ["1.1 Groundwork", "1.2 Small thing (L1)"],
};
const step = (step, status) => ({ op: "progress-update", phase: "1", step, status });

Deno.test("ready goes by running phase, priority, due date, then what it unblocks", async () => {
  const project = await planWith([
    ...times(3),
    { due: "2027-02-01" },
    { due: "2027-01-19" },
    { dependsOn: "H2" },
    { dependsOn: "H3" },
    { dependsOn: "H7" },
    { priority: "critical" },
    { priority: "low" },
    PHASE,
    step("1.1", "running"),
  ]);
  const { items } = await project.call("ready", { fields: "id,reason" }, ON_20_JANUARY);
  assert.deepEqual(items.map(({ id, reason }) => `${id}: ${reason}`), [
    "L1: step 1.2 of the running phase, low priority",
    "K1: critical priority",
    "H5: high priority, overdue since 2027-01-19",
    "H4: high priority, due 2027-02-01",
    "H3: high priority, unblocks 2",
    "H2: high priority, unblocks 1",
    "H1: high priority",
  ]);
  assert.deepEqual(await listed(project, { ready: true }), idsOf(items));
});

Deno.test("a phase comes first from its first step on, also between steps", async () => {
  const project = await planWith([{}, { priority: "low" }, PHASE]);
  assert.deepEqual(await readyIds(project), ["H1", "L1"]);
  await project.apply("progress-update", step("1.1", "done"));
  assert.deepEqual(await readyIds(project), ["L1", "H1"]);
  await project.apply("progress-update", step("1.2", "blocked"));
  assert.deepEqual(await readyIds(project), ["H1"]);
});

Deno.test("ready leaves out what is claimed, blocked, waiting or ticked", async () => {
  const project = Project.copy();
  project.replace("BACKLOG.md", "[ ] L2", "[x] L2");
  assert.deepEqual(await readyIds(project), ["H5", "M6", "L3", "L4", "T1", "T2"]);
});

Deno.test("a chain of 10,000 links is ranked, claimed and laid out", async () => {
  const project = Project.fresh();
  const items = times(
    10_001,
    (n) => `### [ ] H${n} — Link — 🟠${n > 1 ? `\n- **Depends on:** H${n - 1}` : ""}`,
  );
  project.replace("BACKLOG.md", /(?<=## 🟠 .*\n\n)>.*/, items.reverse().join("\n\n"));
  const { id, reason } = await project.call("claim", { assignee: "a", detail: "summary" });
  assert.deepEqual([id, reason], ["H1", "high priority, unblocks 10000"]);
  const { layers, criticalPath } = await project.call("graph");
  assert.deepEqual([layers.length, criticalPath.length], [10_001, 10_001]);
});

Deno.test("ready says that nothing is ready only when that is so", async () => {
  const project = await planWith([{ assignee: "agent-1" }]);
  const output = async (...args) => (await project.cli("ready", ...args)).stdout;
  assert.match(await output(), /priority · for agent-1/);
  assert.match(await output("--tags", "mail"), /^No ready item passes these filters/);
  assert.match(await output("--offset", "5"), /^0 of 1 ready/);
  assert.match((await Project.fresh().cli("ready")).stdout, /^Nothing is ready/);
});

Deno.test("the assignee filter finds a name in any worktree, and a full name in one", async () => {
  const names = ["Ada (shed-3f2a)", "Ada (barn-0b1c)", "ada", "Adam (shed-3f2a)", "Ada (QA)"];
  const project = await planWith([...names.map((assignee) => ({ assignee })), {}]);
  const found = async (assignee) =>
    (await project.call("backlog", { assignee })).items.map((item) => item.assignee);
  assert.deepEqual(await found("Ada"), names.slice(0, 3));
  assert.deepEqual(await found("Ada (shed-3f2a)"), names.slice(0, 1));
  assert.deepEqual(await found(""), [undefined]);
});
