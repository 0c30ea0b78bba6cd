import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { connect } from "../support/mcp.ts";
import { isWindows, Project, REPOSITORY, STEPWELL, TEST_ENV } from "../support/project.ts";
import { assertAllEnded, PipelineProject, shellTest, until } from "./project.ts";

const WITH_TOOLS = ["mcp", "--tools", "plan,pipeline"];
const HANGING = [
  { name: "first", run: "echo 1" },
  {
    name: "hang",
    run: "[ -e go ] && exec cat; sleep 100 & echo $! $$ > pids; sleep 0.2; touch up; wait",
  },
];

Deno.test({
  name: "an agent's loop on the example, over MCP: run, fail, query, resume, check, archive",
  ignore: isWindows || ["python3", "node"].some((name) => spawnSync(name, ["--version"]).error),
  async fn() {
    const project = await Project.copy(`${REPOSITORY}/fixtures/pipeline`).commit();
    await using server = await connect({ args: WITH_TOOLS, cwd: project.root });
    const { tools } = await server.client.listTools();
    assert.equal(tools.filter(({ name }) => name.startsWith("pipeline_")).length, 11);
    fs.renameSync(project.path("incoming/toaster.txt"), project.path("reviews/toaster.txt"));

    const progress = [];
    const failed = await server.raw("pipeline_run", {}, {
      onprogress: (note) => progress.push(note),
    });
    const { ok, command, error, data } = failed.structuredContent;
    assert.deepEqual(JSON.parse(failed.content[0].text), failed.structuredContent);
    assert.deepEqual([failed.isError, ok, command], [true, false, "pipeline run"]);
    assert.equal(
      error.message,
      'score[3] failed in case default: assertion "one to five stars" failed',
    );
    assert.deepEqual(data.failures[0].assertions[0].values, [{ path: "stars", value: 8 }]);
    assert.ok(progress.some(({ message }) => message.startsWith("score[3] failed")));
    const archive = { id: "H1", dryRun: false };
    assert.match(await server.error("archive_item", archive), /"score" failed/);

    const query = "{from: reviews, where: {id: toaster}, select: rating}";
    const found = await server.call("pipeline_q", {
      projectDir: project.root,
      unit: "load",
      query,
    });
    assert.deepEqual(found.data.result, ["8/10"]);

    const mended = 'review.rating.split("/").reduce((given, most) => 5 * given / most)';
    project.replace("steps/score.mjs", "Number.parseInt(review.rating)", mended);
    const resumed = await server.call("pipeline_run", { from: data.resume.from });
    const average = await server.call("pipeline_q", { unit: "digest", query: "averageStars" });
    assert.deepEqual([resumed.data.counts.cached, average.data.result], [4, 3.75]);
    assert.match(await server.error("archive_item", archive), /pipeline check --to score/);

    const checked = await server.call("pipeline_check");
    assert.equal(checked.data.passed, 2);
    assert.equal((await server.call("archive_item", archive)).applied, true);
    const citation = `passed: only the checks were run (score, tests in run ${
      checked.data.runs.at(-1).id
    }`;
    assert.ok(project.read("docs/archive/BACKLOG_ARCHIVE.md").includes(citation));
  },
});

shellTest("cancelling a tool call ends its processes, and the server goes on", async () => {
  const project = new PipelineProject(HANGING);
  await using server = await connect({ args: WITH_TOOLS, cwd: project.root });
  const stopper = new AbortController();
  const call = server.raw("pipeline_run", {}, { signal: stopper.signal });
  await until(() => project.has("up"));
  stopper.abort();
  await assert.rejects(call);
  await assertAllEnded(project, 2);
  await until(async () =>
    (await server.call("pipeline_list")).data.runs[0].status === "interrupted"
  );
});

for (const signal of ["SIGINT", "SIGKILL"]) {
  shellTest(`${signal} during a run leaves no process, and a run that can be resumed`, async () => {
    const project = new PipelineProject(HANGING);
    const options = { cwd: project.root, env: TEST_ENV, stdout: "null", stderr: "null" };
    const args = [...STEPWELL, "pipeline", "run"];
    const child = new Deno.Command(Deno.execPath(), { args, ...options }).spawn();
    await until(() => project.has("up"));
    child.kill(signal);
    assert.equal((await child.status).code, signal === "SIGINT" ? 130 : 137);
    await assertAllEnded(project, 2);

    const [{ status, counts }] = (await project.pipeline("list")).runs;
    assert.deepEqual([status, counts.ok], ["interrupted", 1]);
    assert.equal((await project.pipeline("prune", { dryRun: false })).blobsDeferred, false);
    project.write("go", "");
    assert.deepEqual(await project.statuses({ from: "hang" }), { first: "cached", hang: "ok" });
  });
}

shellTest("the CLI answers in one envelope, and exits with 0, 1 or 2", async () => {
  const project = new PipelineProject([{ name: "a", run: "exit 1" }]);
  const answers = await Promise.all(
    [["list"], ["run"], ["run", "--jobs", "0"]].map(async (args) => {
      const { code, stdout } = await project.cli("pipeline", ...args, "--json");
      const { schema, ok, command, error, data } = JSON.parse(stdout);
      return [code, schema, ok, command, error?.code, data !== undefined];
    }),
  );
  assert.deepEqual(answers, [
    [0, 2, true, "pipeline list", undefined, true],
    [1, 2, false, "pipeline run", "UNIT_FAILED", true],
    [2, 2, false, "pipeline run", "USAGE", false],
  ]);
});

shellTest("a failure in the terminal names its cause and the way on", async () => {
  const project = new PipelineProject([{ name: "a", run: "exit 4" }]);
  const [run, check, variance] = await Promise.all(
    ["run", "check", "variance"].map((verb) => project.cli("pipeline", verb)),
  );
  for (const { stdout } of [run, check]) {
    assert.match(stdout, /error: a failed: exited with code 4\n.*`stepwell pipeline run --from a`/);
  }
  assert.match(variance.stdout, /error: a never gave an output/);
});

shellTest(
  "pipeline_add_step writes to the project that `root` names, and only the step",
  async () => {
    const project = new PipelineProject([{ name: "outer", run: "echo 1" }], {
      "inner/.stepwell/pipeline.yaml": "version: 1\nsteps:\n  - name: first\n    run: echo 1\n",
    });
    const [outer, inner] = ["", "inner/"].map((at) => project.read(`${at}.stepwell/pipeline.yaml`));
    await using server = await connect({ args: WITH_TOOLS, cwd: project.root });
    const root = project.path("inner");
    await server.call("pipeline_add_step", { root, name: "second", run: "cat" });
    assert.equal(project.read(".stepwell/pipeline.yaml"), outer);
    assert.equal(
      project.read("inner/.stepwell/pipeline.yaml"),
      `${inner}  - name: second\n    run: cat\n`,
    );
    assert.equal((await server.call("pipeline_run", { root })).data.counts.ok, 2);
  },
);
