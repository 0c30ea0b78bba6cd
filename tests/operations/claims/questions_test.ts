import assert from "node:assert/strict";
import { Project } from "../../support/project.ts";

const AWKWARD =
  "Which one?\n\n### [ ] K9 — Injected — 🔴\n- **Status:** todo\n- **Answered:** yes\n- [ ] a box";

async function planWith(...items) {
  const project = Project.fresh();
  for (const item of items) await project.apply("add", { title: "Item", ...item });
  return project;
}
const itemOf = async (project, id) => (await project.call("show", { id })).item;
const needsOf = async (project) => (await project.call("status")).needsYou ?? [];
const statesOf = async (project) =>
  Object.fromEntries((await project.call("backlog")).items.map(({ id, state }) => [id, state]));

Deno.test("a question blocks its item and stays text, and the answer makes it ready", async () => {
  const project = await planWith({});
  await project.apply("start", { assignee: "bot" });
  await project.apply("note", { text: AWKWARD, ask: true, assignee: "bot" });
  await project.apply("note", { id: "M1", text: "A later remark" });
  assert.deepEqual(await statesOf(project), { M1: "blocked" });
  const command = 'stepwell answer M1 "…" -y';
  assert.deepEqual(await needsOf(project), [
    { kind: "question", id: "M1", title: "Item", state: "blocked", reason: AWKWARD, command },
  ]);
  assert.match(
    (await project.cli("status")).stdout,
    /^Needs you\nQuestion +M1 Item · Which one\? #/,
  );
  assert.match((await project.call("brief")).text, /^Needs you.*: M1\n {2}Question M1: Which one/);

  await project.apply("answer", { id: "M1", text: "The first" }, { actorName: "Ada" });
  const { state, assignee, notes, criteria } = await itemOf(project, "M1");
  assert.deepEqual([state, assignee, criteria], ["ready", undefined, []]);
  assert.deepEqual(notes.map(({ kind }) => kind), ["question", undefined, "answer"]);
  assert.deepEqual([notes[2].author, notes[2].text], ["Ada", "The first"]);
  assert.deepEqual(await needsOf(project), []);
  await assert.rejects(project.apply("answer", { id: "M1", text: "x" }), { code: "NOT_BLOCKED" });
});

Deno.test("a question that was passed over does not come up with the next block", async () => {
  const project = await planWith({});
  await project.apply("note", { id: "M1", text: "Why?", ask: true });
  await project.apply("update", { id: "M1", status: "todo" });
  await project.apply("note", { id: "M1", text: "No server" });
  await project.apply("update", { id: "M1", status: "blocked" });
  const [{ kind, reason }] = await needsOf(project);
  assert.deepEqual([kind, reason], ["blocked", "No server"]);
  assert.equal((await itemOf(project, "M1")).notes[0].text, "Why?");
});

Deno.test("an answer frees an item whose step is blocked, and keeps its assignee", async () => {
  const project = await planWith({ assignee: "Ada" });
  await project.apply("plan-phase", {
    phase: "Phase 1 — A",
    steps: [{ step: "1.1", name: "Do (M1)" }],
  });
  await project.apply("progress-update", { phase: "Phase 1", step: "1.1", status: "blocked" });
  await project.apply("answer", { id: "M1", text: "The server is back" });
  const { state, assignee } = await itemOf(project, "M1");
  assert.deepEqual([state, assignee], ["ready", "Ada"]);
});

const suggested = (parent) => ({ status: "suggested", parent });

Deno.test("suggestions are never ready, and are accepted or declined with their parts", async () => {
  const project = await planWith(
    ...[suggested(), suggested("M1"), suggested("M2")],
    ...[suggested(), suggested("M4")],
    ...[{}, suggested("M6"), suggested("M6")],
  );
  await assert.rejects(project.apply("start"), { code: "NOTHING_READY" });
  await assert.rejects(project.apply("start", { id: "M3" }), { code: "NOT_READY" });
  assert.deepEqual((await needsOf(project)).map(({ reason, command }) => [reason, command]), [
    ["it is suggested, with 2 parts", "stepwell work approve M1 -y"],
    ["it is suggested, with 1 part", "stepwell work approve M4 -y"],
    ["it has 2 suggested parts", "stepwell work approve M7 M8 -y"],
  ]);
  const before = project.snapshot();
  await project.call("work approve", { id: "M1" });
  await assert.rejects(project.apply("work approve", { id: "M1", ids: ["M99"] }));
  assert.deepEqual(project.snapshot(), before);

  const { accepted } = await project.apply("work approve", { id: "M1", ids: ["M7"] });
  assert.deepEqual(accepted.map(({ id }) => id), ["M1", "M2", "M3", "M7"]);
  await project.apply("remove", { id: "M4" });
  assert.deepEqual(await statesOf(project), {
    M1: "waiting",
    M2: "waiting",
    M3: "ready",
    M6: "waiting",
    M7: "ready",
    M8: "suggested",
  });
});

Deno.test("an agent with only the loop tools cannot accept a suggestion", async () => {
  const project = await planWith(suggested());
  for (
    const [name, input] of [
      ["update", { status: "todo" }],
      ["update", { clear: ["status"] }],
      ["update", { text: "- **Tags:** x" }],
      ["archive", {}],
      ["work approve", {}],
    ]
  ) {
    const write = project.apply(name, { id: "M1", ...input }, { hasOnlyLoopTools: true });
    await assert.rejects(write, { code: "NEEDS_PERSON" });
  }
});

Deno.test("a batch refuses a command as a check, and warns of a name that is no step", async () => {
  const project = Project.fresh();
  const batch = (check) =>
    project.apply("batch", { operations: [{ op: "add", title: "X", check }] });
  await assert.rejects(batch(["npm test"]), /names no step/);
  assert.match((await batch(["tests"])).warnings[0], /no step "tests"/);
});
