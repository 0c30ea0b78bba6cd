import assert from "node:assert/strict";
import { hidesFailedLines } from "../../src/pipeline/definition/strict.ts";
import { PipelineProject, shellTest } from "./project.ts";

shellTest("a strict step ends at the first command that fails", async () => {
  const scripts = {
    failed: [
      "false\ntrue",
      "false; true",
      "false | cat",
      "false && true\n\n# remark\ntrue",
      "! true\ntrue",
      "true &&\n  false && true\ntrue",
      "for n in 1 2; do\n  [ $n = 2 ]\ndone",
    ],
    ok: [
      "x='a && b' # it's fine\n[ \"$x\" = 'a && b' ]",
      "false ||\n  true\ntrue \\\n  --more",
      "if false; then\n  exit 1\nelse\n  true\nfi",
      "cat <<END | grep -cx two\none\ntwo\nEND",
      'x="one\ntwo"\n[ ${#x} = 7 ]',
    ],
  };
  const cases = Object.entries(scripts).flatMap(([status, runs]) =>
    runs.map((run) => [run, status])
  );
  const project = new PipelineProject(
    cases.map(([run], at) => ({ name: `s${at}`, run, strict: true, needs: [], output: "text" })),
  );
  const statuses = Object.values(await project.statuses());
  assert.deepEqual(cases.map(([run], at) => [run, statuses[at]]), cases);
});

shellTest("a new step with several commands is strict, unless it is told not to be", async () => {
  const project = new PipelineProject();
  const add = (name, rest) =>
    project.pipeline("add-step", { name, run: "false\necho 1", needs: [], ...rest });
  await add("new");
  await add("lax", { strict: false });
  assert.deepEqual(await project.statuses(), { new: "failed", lax: "ok" });
});

Deno.test("hidesFailedLines tells a script from one command on several lines", () => {
  for (const run of ["a\nb", "a && b\nc\n", "a 'x'\n# set -e\nb", "a\nset -e\nb"]) {
    assert.ok(hidesFailedLines(run), run);
  }
  for (
    const run of [
      "a\n",
      "a &&\n  b",
      "a \\\n  b",
      "# remark\na",
      "set -eu\na\nb",
      "set -x\nset -u -e\na\nb",
      "node -e '\n1\n2\n'",
      "python3 - <<'END'\n1\n2\nEND",
      ["a\nb"],
    ]
  ) assert.ok(!hidesFailedLines(run), String(run));
});

Deno.test("validate warns of a script that is neither strict nor said not to be", async () => {
  const project = new PipelineProject();
  await project.call("init");
  const step = (name, strict) => ({ name, run: "false\ntrue\n", strict });
  project.define([step("a", true), step("b"), step("c", false)]);
  const { ok, warnings } = await project.call("validate");
  assert.deepEqual(
    [ok, warnings.map(({ code, file, line }) => [code, file, line])],
    [true, [["STEP_NOT_STRICT", project.path(".stepwell/pipeline.yaml"), 7]]],
  );
});
