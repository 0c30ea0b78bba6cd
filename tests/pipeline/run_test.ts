import assert from "node:assert/strict";
import { PipelineProject, refusal, shellTest, waitFor } from "./project.ts";

const fan = (run: string, rest = {}) => [
  { name: "load", run: `echo '{"items": [1, 2, 3]}'` },
  { name: "work", run, each: "items", ...rest },
  { name: "end", run: "cat" },
];

shellTest("stdin is the input, one step's output, or an object of several", async () => {
  const project = new PipelineProject([
    { name: "both", run: "cat", needs: ["a", "b"] },
    { name: "a", run: "cat", needs: [] },
    { name: "b", run: ["echo", "$HOME; x"], output: "text" },
  ], { "in.json": '\uFEFF{"text": "$(touch hacked)"}\r\n' });
  const { output } = await project.pipeline("run", { input: "in.json" });
  assert.deepEqual(output, { a: { text: "$(touch hacked)" }, b: { stdout: "$HOME; x\n" } });
  assert.ok(!project.has("hacked"));
});

shellTest("a number too large for a double reaches the next step intact", async () => {
  const project = new PipelineProject([
    { name: "a", run: "echo 12345678901234567891" },
    { name: "b", run: "cat", output: "text" },
  ]);
  assert.equal((await project.pipeline("run")).output.stdout, "12345678901234567891\n");
});

shellTest("each fans out and keeps the order of the elements", async () => {
  const project = new PipelineProject(fan("read n; sleep 0.$((3 - n)); echo $((n * n))"));
  assert.deepEqual((await project.pipeline("run", { jobs: 3 })).output, [1, 4, 9]);
  assert.equal(await project.output("work[1]"), 4);
});

shellTest("each takes a lone match as one unit, and refuses a field that is no list", async () => {
  const project = new PipelineProject(fan("cat", { each: "items[$ > 2]" }));
  assert.deepEqual((await project.pipeline("run")).output, [3]);
  project.define(fan("cat", { each: "items[$ > 9]" }));
  const empty = await project.pipeline("run");
  assert.deepEqual(empty.output, []);
  assert.match(empty.warnings[0], /gave no element/);
  project.define(fan("cat", { each: "itmes" }));
  assert.match((await project.pipeline("run")).failure.message, /gave nothing.*\["items"\]/);
});

shellTest("independent steps run at once, but never more than the jobs", async () => {
  const project = new PipelineProject([
    { name: "a", run: `touch a; ${waitFor("b")}; echo 1`, timeout: 30 },
    { name: "b", run: `touch b; ${waitFor("a")}; echo 2`, timeout: 30, needs: [] },
  ]);
  assert.equal((await project.pipeline("run", { jobs: 2 })).status, "ok");
  project.define(fan("mkdir busy && sleep 0.05 && rmdir busy && cat"));
  assert.equal((await project.pipeline("run", { jobs: 1 })).status, "ok");
});

shellTest("a failure skips what needs it, and nothing else", async () => {
  const other = { name: "other", run: "cat", needs: ["load"] };
  const project = new PipelineProject([
    ...fan("read n; echo why >&2; [ $n != 2 ] && echo $n"),
    other,
  ]);
  assert.deepEqual(await project.statuses(), {
    "load": "ok",
    "work[0]": "ok",
    "work[1]": "failed",
    "work[2]": "ok",
    "end": "skipped",
    "other": "ok",
  });
  const { failure, failures } = await project.pipeline("run");
  assert.equal(failure.message, "work[1] failed: exited with code 1");
  assert.match(failure.hint, /stepwell pipeline run --from "work\[1\]"/);
  assert.equal(failures[0].excerpt, "why");
});

shellTest("--from reuses the last run's input and earlier units, and runs the rest", async () => {
  const project = new PipelineProject(fan("read n; [ $n != 2 ] && echo $n"), { "in.json": "7" });
  await project.pipeline("run", { input: "in.json" });
  const steps = fan("read n; echo $((n * 10))", { inputs: [] });
  project.define([...steps, { name: "echo", run: "cat", needs: [] }]);
  const statuses = await project.statuses({ from: "work[1]" });
  assert.deepEqual(Object.values(statuses), ["cached", "cached", "ok", "ok", "ok", "ok"]);
  assert.deepEqual(await project.output("end"), [1, 20, 30]);
  assert.equal(await project.output("echo"), 7);
  assert.equal((await project.statuses({ from: "work[1]" }))["work[2]"], "ok");
  assert.equal((await refusal(project.pipeline("run", { from: "work[9]" }))).code, "UNKNOWN_UNIT");
  assert.equal((await refusal(project.pipeline("run", { from: "nope" }))).code, "UNKNOWN_STEP");
});

shellTest("--to runs a step and what it needs", async () => {
  const project = new PipelineProject([...fan("cat"), { name: "alone", run: "cat", needs: [] }]);
  assert.deepEqual(Object.keys(await project.statuses({ to: "load,alone" })), ["load", "alone"]);
});

shellTest("a failed assertion shows its expression and the values it read", async () => {
  const project = new PipelineProject([{
    name: "a",
    run: `echo '{"summary": "too long", "tags": ["x"]}'`,
    assert: [
      { name: "short", expr: "$length(summary) < 4" },
      { name: "truthy is not true", expr: "summary" },
      { name: "absent", expr: "score > 1" },
      "$count(tags) = 1",
    ],
  }]);
  const [short, truthy, absent, counted] = (await project.pipeline("run")).failures[0].assertions;
  assert.deepEqual(short.values, [
    { path: "summary", value: "too long" },
    { path: "$length(summary)", value: 8 },
  ]);
  assert.equal(truthy.message, 'it gave "too long"');
  assert.deepEqual(absent.values, [{ path: "score" }]);
  assert.equal(counted.passed, true);
});

shellTest("progress counts up to the number of units", async () => {
  const project = new PipelineProject(fan("cat"));
  const seen: number[][] = [];
  await project.pipeline("run", {}, { report: ({ done, total }) => seen.push([done!, total!]) });
  assert.deepEqual(seen.at(-1), [5, 5]);
  assert.ok(
    seen.every(([done, total], at) => done! <= total! && done! >= (seen[at - 1]?.[0] ?? 0)),
  );
});

shellTest("a caller that may run no commands can neither run nor define any", async () => {
  const project = new PipelineProject([{ name: "a", run: "touch ran; echo 1" }]);
  for (const verb of ["run", "check", "variance", "add-step"]) {
    const call = project.pipeline(verb, { name: "b", run: "true" }, { mayRunCommands: false });
    assert.equal((await refusal(call)).code, "COMMANDS_DISABLED");
  }
  assert.ok(!project.has("ran"));
});

Deno.test("init writes a pipeline that runs, and overwrites nothing", async () => {
  const project = new PipelineProject();
  assert.equal((await project.pipeline("init")).created, true);
  assert.equal((await project.pipeline("run")).status, "ok");
  await project.pipeline("add-step", { name: "two", run: "echo 2" });
  assert.equal((await project.pipeline("init")).created, false);
  assert.equal((await project.pipeline("run")).output, 2);
});

Deno.test("reading creates nothing", async () => {
  const project = new PipelineProject([{ name: "a", run: "echo 1" }]);
  for (const verb of ["list", "cases", "proofs", "prune", "list-variance"]) {
    await project.pipeline(verb);
  }
  assert.equal((await refusal(project.pipeline("list-steps"))).code, "UNKNOWN_RUN");
  assert.ok(!project.has(".stepwell/local"));
});

shellTest("for a server, the paths of an input and a report start at the root", async () => {
  const project = new PipelineProject([{ name: "a", run: "cat" }], { "in.json": "42" });
  const server = { surface: "mcp", cwd: project.path("elsewhere") };
  await project.call("pipeline run", { input: "in.json" }, server);
  assert.equal(await project.output("a"), 42);
  await project.call("pipeline check", { junit: "report.xml" }, server);
  assert.match(project.read("report.xml"), /<testsuites/);
});
