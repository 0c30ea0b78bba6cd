import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { changeBetween } from "../../../src/markdown/edit.ts";
import { transact } from "../../../src/store/journal/transaction.ts";
import { connect } from "../../support/mcp.ts";
import { Project } from "../../support/project.ts";

const ARCHIVE = "docs/archive/BACKLOG_ARCHIVE.md";
const at = (minute) => ({ now: () => new Date(2027, 0, 1, 9, minute) });
const add = (project, title, more = {}, context) =>
  project.apply("add", { title, priority: "high", ...more }, context);

async function refuses(project, input, expected) {
  const before = project.snapshot();
  await assert.rejects(project.apply("undo", input), expected);
  assert.deepEqual(project.snapshot(), before);
}

Deno.test("undo previews, then restores the exact bytes, step by step", async () => {
  const project = Project.copy();
  project.write(
    "BACKLOG.md",
    `\uFEFF${project.read("BACKLOG.md").replaceAll("\n", "\r\n").trim()}`,
  );
  const states = [];
  const writes = [
    ["add", { title: "New", priority: "low" }],
    ["update", { id: "H5", priority: "low", append: "More." }],
    ["archive", { id: "K2", note: "fixed" }],
    ["progress-update", { phase: "2", step: ["2.3", "2.4", "2.5"], status: "done" }],
    ["reopen", { id: "H1" }],
  ];
  for (const [name, input] of writes) {
    states.push(project.snapshot());
    await project.apply(name, input, at(states.length));
  }
  for (const state of states.toReversed()) {
    const present = project.snapshot();
    const { planId, applied } = await project.call("undo");
    assert.equal(applied, false);
    assert.deepEqual(project.snapshot(), present);
    await project.apply("undo", { planId });
    assert.deepEqual(project.snapshot(), state);
  }
  await refuses(project, {}, { code: "NOTHING_TO_UNDO" });
});

Deno.test("undo of any run of writes, in one go, gives back the first state", async () => {
  const id = fc.constantFrom("K2", "H3", "H4", "H7", "M5", "L2", "H1", "L1");
  const priority = fc.constantFrom("critical", "high", "low");
  const write = fc.oneof(
    fc.tuple(fc.constant("add"), fc.record({ title: fc.constant("New"), priority })),
    fc.tuple(fc.constant("update"), fc.record({ id, priority, append: fc.constant("More.") })),
    fc.tuple(fc.constantFrom("archive", "remove", "reopen"), fc.record({ id })),
  );
  const property = fc.asyncProperty(fc.array(write, { maxLength: 8 }), async (writes) => {
    const project = Project.copy();
    const start = project.snapshot();
    let steps = (await add(project, "First")).entry;
    for (const [name, input] of writes) {
      steps = await project.apply(name, input, at(steps)).then(({ entry }) => entry, (error) => {
        assert.match(error.code, /^(ALREADY_ARCHIVED|NOT_ARCHIVED)$/);
        return steps;
      });
    }
    await project.apply("undo", { steps });
    assert.deepEqual(project.snapshot(), start);
  });
  await fc.assert(property, { seed: 3, numRuns: 25 });
});

Deno.test("undo of one entry equals never having made it, whatever its neighbours did", async () => {
  const writes = [
    ["archive", { id: "H3" }],
    ["archive", { id: "H4" }],
    ["remove", { id: "H6" }],
    ["update", { id: "H5", status: "doing" }],
    ["add", { title: "A", priority: "high", id: "H20", text: "- **Tags:** mail" }],
    ["add", { title: "B", priority: "high", id: "H21", text: "- **Tags:** mail" }],
    ["update", { id: "M4", priority: "high" }],
  ];
  const run = async (list) => {
    const project = Project.copy();
    for (const [name, input] of list) await project.apply(name, input, at(0));
    await project.apply("update", { id: "T2", append: "Last." }, at(5));
    return project;
  };
  for (const first of writes) {
    for (const second of writes.filter((other) => other !== first)) {
      const project = await run([first, second]);
      await project.apply("undo", { entry: 1 });
      assert.deepEqual(
        project.snapshot(),
        (await run([second])).snapshot(),
        JSON.stringify([first, second]),
      );
    }
  }
});

Deno.test("undo keeps later hand edits and a renewed stamp", async () => {
  const project = Project.copy();
  const start = project.read("BACKLOG.md");
  await project.apply("remove", { id: "H5" }, at(1));
  const byHand = (text) =>
    text.replace("Track repairs", "Track all repairs").replace(
      /\(As of: .*\)/,
      "(As of: 2028-01-01)",
    );
  project.write("BACKLOG.md", byHand(project.read("BACKLOG.md")));
  await project.apply("undo");
  assert.equal(project.read("BACKLOG.md"), byHand(start));
});

Deno.test("undo refuses where a hand edit overlaps, and names the line", async () => {
  const project = Project.copy();
  await project.apply("update", { id: "H5", assignee: "agent-1" });
  project.replace("BACKLOG.md", /(Tags:\*\* mail\n.*)agent-1/, "$1agent-9");
  await refuses(project, {}, { code: "UNDO_CONFLICT", message: /update H5.*Assignee/ });
});

Deno.test("undo never hands a later line to another item", async () => {
  for (
    const [name, input, file, line] of [
      ["add", { title: "New", priority: "high" }, "BACKLOG.md", /### \[ \] H7.*\n/],
      ["update", { id: "L4", priority: "high" }, "BACKLOG.md", /.*24 labels.*\n/],
      ["archive", { id: "H5", note: "sent" }, ARCHIVE, /.*Done:\*\* sent\n/],
    ]
  ) {
    const project = Project.copy();
    await project.apply(name, input);
    project.replace(file, line, "$&- **Note:** typed in later\n");
    await refuses(project, {}, { code: "UNDO_CONFLICT", message: /has been edited since/ });
  }
});

Deno.test("undo leaves nothing dangling that was built on the change", async () => {
  const plan = { phase: "Phase 4 — More", steps: [{ step: "4.1", name: "Do it (H7)" }] };
  for (
    const [name, input, message] of [
      ["update", { id: "L2", dependsOn: ["H7"] }, /L2 names H7/],
      ["update", { id: "L2", parent: "H7" }, /L2 names H7/],
      ["plan-phase", plan, /step 4.1 names H7/],
    ]
  ) {
    const project = Project.copy();
    await add(project, "New");
    await project.apply(name, input);
    await refuses(project, { entry: 1 }, { message });
    await project.apply("undo", { steps: 2 });
  }

  const project = Project.copy();
  await project.apply("update", { id: "M3", dependsOn: [] });
  await project.apply("update", { id: "H5", dependsOn: ["M3"] });
  await refuses(project, { entry: 1 }, { message: /cycle/ });
  await project.apply("progress-update", { phase: "2", step: "2.4", status: "done" });
  await project.apply("progress-update", { phase: "2", step: ["2.3", "2.5"], status: "done" });
  await refuses(project, { entry: 3 }, { message: /2.4 is open in a phase that is finished/ });
});

Deno.test("undo keeps a section's placeholder in step with later items", async () => {
  const project = Project.fresh();
  const start = project.read("BACKLOG.md").replace(/.*/, "");
  await add(project, "One");
  await add(project, "Two");
  await project.apply("undo", { entry: 1 });
  assert.deepEqual((await project.call("validate")).warnings, []);
  await project.apply("undo", { entry: 2 });
  assert.equal(project.read("BACKLOG.md").replace(/.*/, ""), start);
});

Deno.test("undo covers every file of a change: created shards, and those beside the plan", async () => {
  const project = Project.copy();
  project.write("docs/archive/BACKLOG_ARCHIVE.old.md", "# Old\n");
  project.write(".stepwell/gone.json", "{}\n");
  const start = project.snapshot();
  await project.apply("archive", { id: "K2" });
  assert.match(project.read("docs/archive/BACKLOG_ARCHIVE.p2.md"), /K2/);
  await transact(project.root, (commit) =>
    commit([
      changeBetween({ path: ".stepwell/new.json", before: undefined, after: "{}\n" }),
      changeBetween({ path: ".stepwell/gone.json", before: "{}\n", after: undefined }),
    ], { summary: "extras" }));
  await project.apply("undo", { steps: 2 });
  assert.deepEqual(project.snapshot(), start);
});

Deno.test("undo does not merge a JSON file into nonsense", async () => {
  const [before, after] = ["[\n1\n]\n", "[\n0,\n1\n]\n"];
  const project = Project.fresh({ "list.json": after });
  const change = changeBetween({ path: "list.json", before: after, after: before });
  await transact(project.root, (commit) => commit([change], { summary: "drop 0" }));
  project.write("list.json", "[\n]\n");
  await refuses(project, {}, { message: /no longer be valid JSON/ });
});

Deno.test("undo after a git checkout changes only what the files still hold", async () => {
  const project = await Project.copy().commit();
  const start = project.snapshot();
  await project.git("checkout", "-q", "-b", "work");
  await project.apply("update", { id: "H5", due: "" });
  await project.commit();
  await project.git("checkout", "-q", "main");
  await refuses(project, {}, { message: /no longer hold it/ });
  project.replace("BACKLOG.md", "Track repairs", "Track all repairs");
  await refuses(project, {}, { code: "UNDO_CONFLICT" });
  await project.git("checkout", "-q", "-f", "work");
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), start);

  await project.commit();
  await project.apply("archive", { id: "H5" });
  await project.git("checkout", "BACKLOG.md");
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), start);
});

Deno.test("undo follows a checkout that converted the line ends", async () => {
  const project = Project.copy();
  const converted = () =>
    Object.entries(project.snapshot()).map(([name, text]) => [name, text.replaceAll("\n", "\r\n")]);
  const expected = Object.fromEntries(converted());
  await project.apply("archive", { id: "H5" });
  for (const [name, text] of converted()) project.write(name, text);
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), expected);
});

Deno.test("undo of an undo redoes, and history tells which changes stand", async () => {
  const project = Project.copy();
  await project.apply("archive", { id: "H5" });
  const archived = project.snapshot();
  const { entry } = await project.apply("undo");
  await refuses(project, { entry: 1 }, { code: "ALREADY_UNDONE", hint: /entry 2/ });
  await project.apply("undo", { entry });
  assert.deepEqual(project.snapshot(), archived);
  const { entries } = await project.call("history");
  assert.deepEqual(entries.map(({ entry, undoneBy }) => [entry, undoneBy]), [
    [3, undefined],
    [2, 3],
    [1, undefined],
  ]);
  assert.deepEqual(entries[2].files, ["BACKLOG.md", ARCHIVE]);
  assert.equal((await project.call("undo")).undone[0].entry, 1);
});

Deno.test("undo gets past changes that cancel out", async () => {
  const project = Project.copy();
  await project.apply("archive", { id: "H5" });
  for (const status of ["blocked", "open"]) {
    await project.apply("progress-update", { phase: "2", step: "2.4", status });
  }
  assert.deepEqual((await project.apply("undo", { steps: 2 })).written, []);
  assert.equal((await project.call("undo")).undone[0].summary, "archive H5");
});

Deno.test("undo names what is wrong with a request, and without a history creates nothing", async () => {
  const project = Project.copy();
  await refuses(project, {}, { code: "NOTHING_TO_UNDO" });
  assert.deepEqual(await project.call("history"), { count: 0, entries: [] });
  assert.equal(fs.existsSync(project.path(".stepwell/local")), false);
  await add(project, "One");
  const { planId } = await project.call("undo");
  await add(project, "Two");
  await refuses(project, { planId }, { code: "STALE_PLAN" });
  await refuses(project, { steps: 3 }, { message: /only 2 left/ });
  await refuses(project, { entry: 9 }, { code: "UNKNOWN_ENTRY" });
  await refuses(project, { entry: 1, steps: 1 }, { code: "USAGE" });
  project.write(".stepwell/local/history/2.json", '{"version":1,');
  await refuses(project, {}, { message: /entry 2: its record is damaged/ });
});

Deno.test("history is bounded in entries and in bytes", async () => {
  const project = Project.of();
  const write = (before, after) =>
    transact(
      project.root,
      (commit) => commit([changeBetween({ path: "a.txt", before, after })], { summary: "write" }),
    );
  for (let n = 0; n < 103; n++) await write(n ? `${n - 1}` : undefined, `${n}`);
  const { count, entries } = await project.call("history", { limit: 200 });
  assert.deepEqual([count, entries[0].entry, entries.at(-1).entry], [100, 103, 4]);
  fs.truncateSync(project.path(".stepwell/local/history/101.json"), 32 * 1024 * 1024);
  await write("102", "103");
  assert.equal((await project.call("history")).count, 3);
});

Deno.test("an MCP server takes back its own writes, and no others", async () => {
  const project = Project.copy();
  await using server = await connect({ cwd: project.root });
  const undo = { dryRun: false };
  await add(project, "Before");
  assert.match(await server.error("docs_undo", undo), /you have 0 left.*entry 1 \(add H7\)/);
  await server.call("backlog_add", { title: "Mine", priority: "low", dryRun: false });
  const { entry } = await add(project, "Theirs");
  await server.call("docs_undo", undo);
  assert.match(await server.error("docs_undo", undo), /you have 0 left.*`entry`/);
  assert.deepEqual(project.read("BACKLOG.md").match(/Mine|Theirs/g), ["Theirs"]);
  assert.equal((await server.call("docs_undo", { ...undo, entry })).applied, true);
});
