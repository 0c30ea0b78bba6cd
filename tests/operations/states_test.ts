import assert from "node:assert/strict";
import { planWith } from "../support/linked_plans.ts";

const statesIn = (items) => items.map(({ id, state }) => `${id} ${state}`);

async function checkedPlan() {
  const project = await planWith([{ title: "One" }, { title: "Two", dependsOn: ["H1"] }]);
  project.write(".stepwell/pipeline.yaml", "steps:\n  - name: ok\n    run: echo {}\n");
  for (const id of ["H1", "H2"]) await project.apply("update", { id, check: ["ok"] });
  await project.git("init", "--quiet", "--initial-branch=main");
  await project.commit();
  return project;
}

Deno.test("pipeline proofs tells an item's state from that of its checks", async () => {
  const { items } = await (await checkedPlan()).call("pipeline proofs");
  assert.deepEqual(statesIn(items), ["H1 ready", "H2 waiting"]);
  assert.equal(items[0].checkState, "never-run");
});

Deno.test("work and verify give each item its state", async () => {
  const project = await checkedPlan();
  const { items } = await project.json("work", "--command", "true");
  assert.deepEqual(statesIn(items), ["H1 ready", "H2 waiting"]);
  const { passedOver } = await project.json("work", "H2", "--command", "true");
  assert.deepEqual(statesIn(passedOver), ["H2 waiting"]);

  await project.git("switch", "--quiet", "--create", "branch");
  await project.apply("archive", { id: "H1", unverified: "by hand" });
  await project.commit();
  const verified = await project.json("verify", "--since", "main", "--allow-unverified");
  assert.deepEqual(statesIn(verified.items), ["H1 done"]);
  assert.equal(verified.items[0].outcome, "allowed");
});

Deno.test("a briefing gives the states of the parent and the other parts", async () => {
  const parts = [{ title: "One", parent: "H1" }, { title: "Two", parent: "H1" }];
  const project = await planWith([{ title: "Whole" }, ...parts]);
  const { parent, siblings } = await project.apply("start", { id: "H2", assignee: "ada" });
  assert.deepEqual(statesIn([parent, ...siblings]), ["H1 waiting", "H3 ready"]);
});

Deno.test("an import gives the states that its items have here", async () => {
  const project = await planWith([{ title: "One" }]);
  project.write("TODO.md", "- [ ] Sow beans\n- [x] Dig a bed\n- [ ] ~~Buy a pump~~\n");
  const { items } = await project.call("import", { path: "TODO.md", from: "checklist" });
  assert.deepEqual(items.map(({ state }) => state), ["ready", "done", "removed"]);
});
