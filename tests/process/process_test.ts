import assert from "node:assert/strict";
import fs from "node:fs";
import { assertAllEnded, PipelineProject, shellTest, until } from "../pipeline/project.ts";

async function only(project: PipelineProject, context = {}) {
  const run = await project.pipeline("run", {}, context);
  return { run, ...await project.pipeline("show", { unit: "step" }) };
}

const step = (run: string | string[], rest = {}) => [{ name: "step", run, ...rest }];

for (
  const [what, run, code, message] of [
    ["prints broken JSON", `echo '{"a":'`, "INVALID_JSON", /not one JSON value/],
    ["prints two values", "echo 1; echo 2", "INVALID_JSON", /not one JSON value/],
    ["prints nothing", "true", "INVALID_JSON", /empty.*output: text/],
    ["prints another encoding", String.raw`printf '"\351"'`, "INVALID_JSON", /not UTF-8/],
    ["exits with 3", "echo 1; exit 3", "EXIT", /code 3/],
    ["is killed", "kill -9 $$", "SIGNAL", /SIGKILL/],
    ["kills its whole process group", "kill 0", "SIGNAL", /SIGTERM/],
    ["names no program", ["no-such-program"], "NOT_STARTED", /no such program/],
    ["floods stdout", "yes", "OUTPUT_TOO_LARGE", /64 MiB/],
  ] as const
) {
  shellTest(`a step that ${what} is a recorded failure`, async () => {
    const project = new PipelineProject(step(run as string));
    const { unit } = await only(project);
    assert.deepEqual([unit.status, unit.reason.code], ["failed", code]);
    assert.match(unit.reason.message, message);
  });
}

shellTest("a flood on stderr keeps its start and its end", async () => {
  const flood = "echo first; yes | head -c 50000000; echo last";
  const project = new PipelineProject(step(`{ ${flood}; } >&2; echo 1`));
  const { unit, log } = await only(project);
  assert.equal(unit.status, "ok");
  assert.match(log, /^first\n[^]*bytes left out[^]*last\n$/);
  assert.ok(log.length < 500_000);
});

shellTest("a step may ignore a large stdin, or read all of it", async () => {
  const files = { "in.json": JSON.stringify("é".repeat(2_000_000)) };
  const project = new PipelineProject(
    [...step("echo 1"), { name: "count", run: "wc -c", needs: [] }],
    files,
  );
  const { status, output } = await project.pipeline("run", { input: "in.json" });
  assert.deepEqual([status, output], ["ok", 4_000_003]);
});

shellTest("JSON with a byte-order mark and CRLF is read", async () => {
  const project = new PipelineProject(step(String.raw`printf '\357\273\277{"a":\r\n1}\r\n'`));
  assert.deepEqual((await only(project)).output, { a: 1 });
});

shellTest("a time-out ends a tree that ignores SIGTERM", async () => {
  const run = "trap '' TERM; sleep 600 & echo $! $$ > pids; : > up; sleep 600";
  // On a slow machine the time may be up before the tree stands, and it then gets more.
  for (const timeout of [1, 8, 64]) {
    const project = new PipelineProject(step(run, { timeout }));
    const { run: { status }, unit } = await only(project);
    assert.deepEqual([status, unit.reason.message], ["failed", `timed out after ${timeout} s`]);
    if (project.has("up")) return await assertAllEnded(project, 2);
  }
  assert.fail("the step never started");
});

shellTest("a step that leaves children behind passes, and they end", async () => {
  const run = "sleep 100 & echo $! > pids; sleep 100 >/dev/null 2>&1 & echo $! >> pids; echo 1";
  const project = new PipelineProject(step(run));
  assert.equal((await only(project)).output, 1);
  await assertAllEnded(project, 2);
});

Deno.test({
  name: "children that leave the process group end too",
  ignore: !fs.existsSync("/usr/bin/setsid"),
  async fn() {
    const daemon = "setsid sh -c 'echo $$ >> pids; exec sleep 100'";
    const run = `: > pids; ${daemon} & ${daemon} >/dev/null 2>&1 & ` +
      "until [ $(wc -l < pids) = 2 ]; do sleep 0.02; done; echo 1";
    const project = new PipelineProject(step(run));
    assert.equal((await only(project)).output, 1);
    await assertAllEnded(project, 2);
  },
});

shellTest("cancelling ends the tree, lets it clean up, and records an interruption", async () => {
  const run = "trap ': > cleaned; exit' TERM; sleep 600 & echo $! $$ > pids; : > up; wait";
  const project = new PipelineProject([...step(run), { name: "next", run: "cat" }]);
  const stopper = new AbortController();
  const pending = project.pipeline("run", {}, { signal: stopper.signal });
  await until(() => project.has("up"));
  assert.equal((await project.pipeline("list")).runs[0].status, "running");
  stopper.abort();
  const { status, counts, failure } = await pending;
  assert.deepEqual([status, counts.skipped, failure.exitCode], ["interrupted", 2, 130]);
  assert.ok(project.has("cleaned"));
  await assertAllEnded(project, 2);
});

shellTest("binary output that would swell as JSON is not stored, but a little is", async () => {
  const zeros = (bytes, output) =>
    only(new PipelineProject(step(`head -c ${bytes} /dev/zero`, { output })));
  for (const [output, code] of [["text", "OUTPUT_TOO_LARGE"], ["json", "INVALID_JSON"]]) {
    const { unit } = await zeros(23_000_000, output);
    assert.equal(unit.excerpt, undefined);
    assert.deepEqual([unit.status, unit.reason.code, unit.outputBytes], [
      "failed",
      code,
      undefined,
    ]);
  }
  assert.deepEqual((await zeros(2, "text")).output, { stdout: "\0\0" });
});
