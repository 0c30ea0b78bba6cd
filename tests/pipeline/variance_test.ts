import assert from "node:assert/strict";
import { passRate, spreadOf } from "../../src/pipeline/values/statistics.ts";
import { PipelineProject, refusal, shellTest } from "./project.ts";

function assertClose(actual: number, expected: number) {
  assert.ok(Math.abs(actual - expected) < 1e-12, `${actual} is not ${expected}`);
}

// The expected bounds are the roots of (p̂ − p)² = z² p (1 − p) / n, solved in Python.
Deno.test("passRate gives the Wilson interval", () => {
  for (
    const [passed, total, low, high] of [
      [0, 5, 0, 0.43448246478317465],
      [5, 5, 0.5655175352168252, 1],
      [81, 263, 0.2552885198782742, 0.3662095769828002],
      [1, 29, 0.006113214292762661, 0.17175521879320282],
    ] as const
  ) {
    assertClose(passRate(passed, total).low, low);
    assertClose(passRate(passed, total).high, high);
  }
});

// The expected deviations here and below are from Python's `statistics.stdev`.
Deno.test("spreadOf stays exact for large values that lie close together", () => {
  assertClose(spreadOf([4, 7, 13, 16].map((n) => 1e9 + n)).standardDeviation, 5.477225575051661);
});

shellTest("variance repeats one unit on one input, and leaves runs and cache alone", async () => {
  const next =
    'read e; echo x >> "count$e"; n=$(sed -n "$(wc -l < "count$e" | tr -d " ")p" values)';
  const project = new PipelineProject([
    { name: "load", run: "echo x >> loaded; echo '[0, 1]'" },
    {
      name: "guess",
      run: `${next}; echo "{\\"n\\": $n, \\"fixed\\": true, \\"pid\\": $$}"`,
      each: "$",
      inputs: [],
      ignore: ["pid"],
      assert: [{ name: "is four", expr: "n = 4" }],
    },
  ], { values: "2\n4\n4\n4\n9\n" });

  const { failure, ...report } = await project.pipeline("variance", { unit: "guess[1]" });
  assert.equal(failure, undefined);
  const [{ name, distinctOutputs, paths, assertions }, ...others] = report.units;
  assert.deepEqual([name, distinctOutputs, others], ["guess[1]", 3, []]);
  assert.deepEqual(paths[1], { path: "fixed", agreement: 1, distinct: 1 });
  assert.deepEqual([paths[0].path, paths[0].agreement, paths.length], ["n", 0.6, 2]);
  assertClose(paths[0].numbers.mean, 4.6);
  assertClose(paths[0].numbers.standardDeviation, 2.6076809620810595);
  assertClose(assertions[0].low, 0.23072428127601305);
  assertClose(assertions[0].high, 0.882379225767352);

  assert.deepEqual([project.read("loaded"), project.has("count0")], ["x\n", false]);
  assert.deepEqual(await project.pipeline("show-variance"), report);
  assert.equal((await project.pipeline("list-variance")).reports[0].varyingUnits, 1);
  assert.equal((await project.pipeline("list")).total, 0);
  assert.equal((await project.statuses())["guess[1]"], "failed");
  assert.equal(
    (await refusal(project.pipeline("variance", { unit: "guess[7]" }))).code,
    "UNKNOWN_UNIT",
  );
});

shellTest("variance without a unit measures all, and fails if one never answers", async () => {
  const project = new PipelineProject([{ name: "a", run: "echo $$" }, {
    name: "b",
    run: "exit 4",
  }]);
  const { units, failure } = await project.pipeline("variance", { runs: 3 });
  assert.equal(units[0].distinctOutputs, 3);
  assert.equal(failure.message, "b never gave an output: exited with code 4");
});
