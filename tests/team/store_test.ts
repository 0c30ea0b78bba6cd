/** What a store promises, whichever way it keeps the plan. */
import assert from "node:assert/strict";
import { changeBetween } from "../../src/markdown/edit.ts";
import { foldersOf } from "../../src/store/open/folders.ts";
import { loadPlan } from "../../src/store/plan/load.ts";
import { Team, teamTest } from "./support.ts";

const STARTS = { local: () => Team.unshared({ items: 1 }), shared: () => Team.start({ items: 1 }) };

for (const [kind, start] of Object.entries(STARTS)) {
  teamTest(`a ${kind} store writes, commits, and tells its history`, async () => {
    const { first } = await start();
    const { store, planRoot } = foldersOf(first.root);
    const before = first.plan();
    const after = before.replace("About item 1.", "About the first item.");
    const change = changeBetween({ path: "BACKLOG.md", description: "", before, after });
    const { entry, isUnsent } = await store.transact((commit) =>
      commit([change], { summary: "update H1" })
    );
    assert.ok(entry > 0 && !isUnsent);
    assert.equal(first.plan(), after);

    await store.commitToGit("Reword H1", []);
    assert.equal(await first.git("status", "--porcelain"), "");
    const query = { span: {}, user: Promise.resolve("someone") };
    const { events } = await store.history(await loadPlan(planRoot), query);
    assert.deepEqual(events.map(({ id, kind }) => `${id} ${kind}`), ["H1 added", "H1 edited"]);
    assert.ok(events.every(({ commit }) => commit));
    assert.deepEqual(await store.notices({ markTold: true }), []);
  });

  teamTest(`a ${kind} store gives the plan as it was at a commit of the code`, async () => {
    const { first } = await start();
    const { files } = await foldersOf(first.root).store.planAt("HEAD");
    assert.equal(files.get("BACKLOG.md"), first.plan());
    assert.ok(!files.has("code.txt"));
  });
}

teamTest("a local store has no trunk to wait for, and nobody to ask", async () => {
  const { first } = await STARTS.local();
  const { store } = foldersOf(first.root);
  assert.equal(store.trunk, undefined);
  assert.deepEqual(await first.callsOf(() => store.refresh({ maxAgeMs: 0 })), []);
});

teamTest(
  "a shared store follows the remote's branches, and hands git only plain names",
  async () => {
    const { team, first } = await STARTS.shared();
    const other = await team.clone();
    other.write("code.txt", "more code\n");
    await other.commit("Add code");
    await other.git("push", "--quiet", "origin", "HEAD:main", "HEAD:topic");
    const tip = await other.git("rev-parse", "HEAD");
    const { trunk } = foldersOf(first.root).store;
    assert.equal(trunk.configuredName, "main");
    assert.ok(!(await trunk.knownTips()).includes(tip));

    first.link = "offline";
    assert.equal(await trunk.tryFetch(), undefined);
    await assert.rejects(trunk.fetch(), { code: "REMOTE_UNREACHABLE" });

    first.link = "";
    assert.deepEqual(await trunk.fetch(), { tip, name: "main" });
    assert.ok((await trunk.knownTips()).includes(tip));
    const wanted = { branches: ["topic", "gone", "two words"], requests: [] };
    const { heads } = await trunk.fetchHeads(wanted);
    assert.deepEqual(heads.map(({ name, commit }) => [name, commit]), [["topic", tip]]);
    assert.deepEqual(await trunk.planSubjects("share"), ["share the plan"]);
  },
);
