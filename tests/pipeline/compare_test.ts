import assert from "node:assert/strict";
import { withoutPaths } from "../../src/pipeline/values/json.ts";
import { PipelineProject, refusal, shellTest } from "./project.ts";

const STEPS = [
  { name: "load", run: "cat data.json", ignore: ["items.at"] },
  { name: "echo", run: "cat", each: "items", ignore: ["at"] },
];
const data = (...texts: string[]) =>
  JSON.stringify({ items: texts.map((text) => ({ text, at: Math.random() })) });

Deno.test("withoutPaths takes keys, indexes and wildcards", () => {
  const value = { id: 1, list: [{ id: 2, n: 1 }, { id: 3, n: 2 }], "a.b": { id: 4 } };
  const kept = (pattern: string) =>
    JSON.stringify(withoutPaths(value, [pattern])).match(/(?<="id":)\d/g)?.join("");
  assert.deepEqual(
    ["id", "$.list.id", "list[*].id", "list[1].id", '["a.b"].id', "*.id", "**.id"].map(kept),
    ["234", "14", "14", "124", "123", "1", undefined],
  );
});

shellTest("diff and snapshot-diff show what changed, apart from ignored paths", async () => {
  const project = new PipelineProject(STEPS, { "data.json": data("same", "the quick red fox") });
  const { id } = await project.pipeline("run");
  project.write("data.json", data("same", "the slow old fox", "new"));
  await project.pipeline("run");

  const { counts, units } = await project.pipeline("diff");
  assert.deepEqual(counts, { added: 1, removed: 0, changed: 2, same: 1 });
  assert.deepEqual(units[0].paths, ["items[1].text", "items[2]"]);
  assert.equal(
    (await project.pipeline("diff", { runA: "latest", runB: id.slice(0, 6) })).counts.removed,
    1,
  );

  const { changes } = await project.pipeline("snapshot-diff", { unit: "echo" });
  assert.deepEqual(changes[0].words.map(Object.values), [
    ["same", "the "],
    ["removed", "quick red"],
    ["added", "slow old"],
    ["same", " fox"],
  ]);
  assert.deepEqual(changes[1], { path: "[2]", kind: "added", after: { text: "new" } });
  assert.equal((await project.pipeline("snapshot-diff", { unit: "echo[0]" })).total, 0);
  assert.equal(
    (await refusal(project.pipeline("snapshot-diff", { unit: "x" }))).code,
    "UNKNOWN_UNIT",
  );
});

shellTest("check holds every case to its snapshot, and names where to resume", async () => {
  const project = new PipelineProject(STEPS, { "data.json": data("one", "two", "three") });
  await project.pipeline("run");
  await project.pipeline("save-case", { name: "bare", noSnapshot: true });
  await project.pipeline("save-case", { name: "full", steps: "echo" });
  assert.equal((await project.pipeline("cases")).cases[1].snapshotUnits, 3);
  project.write("data.json", data("one", "two", "three"));
  assert.equal((await project.pipeline("check")).passed, 2);

  project.write("data.json", data("one", "<2> & \u0001"));
  const { passed, failure, runs } = await project.pipeline("check", { junit: "out/junit.xml" });
  assert.equal(passed, 1);
  assert.equal(
    failure.message,
    "echo[1] failed in case full: the output differs from the snapshot at text",
  );
  assert.match(failure.hint, /--from "echo\[1\]" --case full/);
  assert.match(runs[0].failures[1].reason.message, /no longer has it/);
  const xml = project.read("out/junit.xml");
  assert.match(xml, /<testsuites name="stepwell" tests="7" failures="2"/);
  assert.match(
    xml,
    /name="echo\[1\]" time="[\d.]+"><failure type="SNAPSHOT"[^<]*&#60;2&#62; &#38;/,
  );

  await project.pipeline("run", { case: "full" });
  assert.equal((await project.pipeline("save-case", { name: "full" })).replaced, true);
  assert.equal((await project.pipeline("check")).failed, 0);
});

shellTest("a wrong case is refused by name", async () => {
  const project = new PipelineProject(STEPS, {
    ".stepwell/cases/cut.json": '{"input": ',
    ".stepwell/cases/typo.json": '{"input": 1, "snapshots": {}}',
  });
  const messageFor = async (name: string) =>
    (await refusal(project.pipeline("run", { case: name }))).message;
  assert.match(await messageFor("cut"), /cut\.json is not JSON/);
  assert.match(await messageFor("typo"), /unknown key "snapshots"/);
  assert.match(await messageFor("none"), /no case "none"/);
  assert.match(await messageFor("../x"), /invalid case name/);
});

shellTest("diff says when two runs had different inputs", async () => {
  const project = new PipelineProject([{ name: "a", run: "cat", each: "$" }], {
    ".stepwell/cases/one.json": '{"version": 1, "input": [1]}',
    ".stepwell/cases/two.json": '{"version": 1, "input": [2]}',
  });
  await project.pipeline("check");
  assert.match((await project.cli("pipeline", "diff")).stdout, /inputs: the cases one and two/);
  await project.pipeline("run", { case: "two" });
  assert.equal((await project.pipeline("diff")).inputDiffers, false);
  const { hint } = await refusal(project.pipeline("show", { unit: "a[1]" }));
  assert.equal(hint, "Its units are: a[0].");
});
