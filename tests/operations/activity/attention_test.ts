import assert from "node:assert/strict";
import { B } from "../../support/plans.ts";
import { Project } from "../../support/project.ts";
import { commitAs, writeAs } from "./support.ts";

async function withItems(count) {
  const project = await Project.fresh().commit();
  const operations = Array.from(
    { length: count },
    (_, index) => ({ op: "add", title: `Item ${index + 1}`, priority: "high" }),
  );
  await project.apply("batch", { operations });
  return await project.commit();
}
const staleIds = async (project) =>
  (await project.call("status")).claims.filter(({ stale }) => stale).map(({ id }) => id).sort();

Deno.test("a claim is stale after a day without a note or a commit, and --stale frees only those", async () => {
  const project = await withItems(6);
  for (const id of ["H1", "H2", "H3", "H4"]) {
    await writeAs(project, `agent-${id}`, "claim", { id, hours: 30 });
  }
  await writeAs(project, "ada", "claim", { id: "H5", hours: 23 });
  await writeAs(project, "ada", "note", { id: "H1", text: "Long ago", hours: 26 });
  await writeAs(project, "ada", "note", { id: "H2", text: "Still at it" });
  await writeAs(project, "ada", "update", { id: "H4", status: "review" });
  await commitAs(project, "ada", { message: "docs(backlog): claim H1" });
  await commitAs(project, "ada", { message: "Half of H3" });
  const other = await project.worktree("work");
  await writeAs(other, "far", "claim", { id: "H6", hours: 50 });
  assert.deepEqual(await staleIds(project), ["H1", "H6"]);
  assert.match((await project.cli("status")).stdout, /\nStale +H6 Item 6 · far in \S+, 2 d\n +H1 /);

  const there = other.read(B);
  assert.deepEqual((await project.call("release", { stale: true, assignee: "far" })).ids, ["H6"]);
  assert.deepEqual((await project.apply("release", { stale: true })).ids, ["H6", "H1"]);
  for (const tree of [project, other]) {
    assert.deepEqual((await tree.call("ready")).items.map(({ id }) => id), ["H1", "H6"]);
  }
  assert.equal(other.read(B), there);
  assert.deepEqual((await project.apply("release", { stale: true })).ids, []);
  await assert.rejects(project.apply("release"), { code: "NOT_CLAIMED" });
});

Deno.test("status gives a blocked item's latest note, and names what only waits to be finished", async () => {
  const project = await withItems(3);
  await project.apply("plan-phase", { steps: ["1.1 A (H2)", "1.2 B (H3)"] });
  assert.deepEqual((await project.call("status")).warnings, []);
  await project.apply("progress-update", { step: "1.1", status: "done" });
  await project.apply("progress-update", { step: "1.2", status: "blocked" });
  const other = await (await project.commit()).worktree("work");
  await writeAs(other, "bo", "claim", { id: "H1" });
  for (const text of ["First", "No key yet"]) {
    await writeAs(other, "bo", "note", { id: "H1", text });
  }
  await other.apply("update", { id: "H1", status: "blocked" });
  const { blocked, toFinish } = await project.call("status");
  assert.deepEqual(blocked.map(({ id, reason }) => [id, reason]), [
    ["H1", "No key yet"],
    ["H3", "Step 1.2 is blocked."],
  ]);
  assert.deepEqual(toFinish, [{ id: "H2", title: "Item 2", state: "review" }]);
});

Deno.test("a new plan shows no share of finished steps", async () => {
  assert.equal((await Project.fresh().cli("status")).stdout, "Backlog  0 open\nHealth   valid\n");
});

Deno.test("brief: has the caller's item first, then what others hold in this worktree alone", async () => {
  const project = await withItems(5);
  const other = await project.worktree("work");
  await writeAs(project, "ada", "start", { id: "H2", hours: 1 });
  await project.apply("start", { id: "H1" }, { clientName: "robot" });
  await project.apply("note", { id: "H1", text: "Two\n\nlines" }, { clientName: "robot" });
  await writeAs(other, "far", "start", { id: "H3" });
  await project.apply("claim", { id: "H4", assignee: "Bo (another-clone-1a2b)" });
  const { text, held, next } = await project.call("brief", { assignee: "ada" });
  assert.deepEqual([held.map(({ id, isOwn }) => [id, isOwn]), next], [
    [["H2", true], ["H1", false]],
    ["H5"],
  ]);
  assert.match(
    text,
    /^You hold H2 — Item 2 .*\nIn this worktree, robot .* holds H1 .*\n.*: Two lines\n/,
  );
});

Deno.test("brief: keeps to 1,500 characters, and keeps the item, its latest note and what is next", async () => {
  const project = Project.fresh();
  const long = (word) => `${word} ${"長い🙂".repeat(300)}`;
  for (let number = 1; number <= 7; number++) {
    const criteria = Array.from({ length: 8 }, (_, index) => long(index));
    await project.apply("add", { title: long("Title"), priority: "high", criteria });
    if (number > 5) continue;
    const id = `H${number}`;
    await project.apply("claim", { id, assignee: long(number) });
    for (const word of ["older", "latest"]) await project.apply("note", { id, text: long(word) });
  }
  for (const assignee of [long(2), "nobody"]) {
    const { text, held } = await project.call("brief", { assignee });
    assert.ok(text.length < 1500 && text.isWellFormed(), text);
    assert.match(
      text,
      new RegExp(`^.*holds? ${held[0].id} [^]*: latest [^]*\n {2}H6 [^]*finishes it`),
    );
  }
});
