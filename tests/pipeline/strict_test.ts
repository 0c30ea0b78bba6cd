import assert from "node:assert/strict";
import { PipelineProject, shellTest } from "./project.ts";

shellTest("a step ends at the first command that fails", async () => {
  const scripts = {
    failed: [
      "false\ntrue",
      "false; true",
      "false | cat",
      "false && true\n\n# remark\ntrue",
      "! true\ntrue",
      "true &&\n  false && true\ntrue",
      "for n in 1 2; do\n  [ $n = 2 ]\ndone",
      "false && true; true",
      "test -e gone && test -d .; true",
      "[ -d . ] && false && true; true",
      "false && true # remark\ntrue",
      "if true; then\n  echo fi\nfi\nfalse && true\ntrue",
      "case a in\n  a) true;;\nesac\n! true\ntrue",
      "cat <<'END'\nit's if (\nEND\nfalse && true\ntrue",
      "false <<END | cat\none\nEND",
      "! sh -c 'echo FAIL; exit 1' 2>&1 | grep FAIL",
      "if seq $((1000 * 1000)) | cat | grep -q 1; then exit 1; fi",
      "(echo FAIL; false) | grep FAIL && exit 1\ntrue",
      "true && ! (echo FAIL; false) |\n  grep FAIL",
      "if ! (echo ok; false) | grep ok; then exit 1; fi",
      "(echo ok; false) | grep ok && true",
      "false && true || exit 1\ntrue",
    ],
    ok: [
      "x='a && b' # it's fine\n[ \"$x\" = 'a && b' ]",
      "grep TODO /dev/null && exit 1; true",
      "echo a | grep b && { echo found; exit 1; }\ntrue",
      "for n in 1; do echo a; done | grep b && exit 1\ntrue",
      "! cat <<END | grep b\na\nEND",
      'true && x="$(echo "a;b")" y=${none:-a;b}\n[ "$x$y" = \'a;ba;b\' ]',
      "true && x=1 cat <<'THE-END' | wc -c | grep -w 2\na\nTHE-END\ntrue",
      "false ||\n  true\ntrue \\\n  --more",
      "if false; then\n  exit 1\nelse\n  true\nfi",
      "cat <<END | grep -cx two\none\ntwo\nEND",
      'x="one\ntwo"\n[ ${#x} = 7 ]',
      "for n in 1 2; do\n  [ $n = 1 ] && continue\n  true\ndone\ntrue",
      "true && true\nf()\n{\n  false && true\n  true\n}\nf",
      "true && cat <<END | grep -cx 'a && b; c'\na && b; c\nEND\ntrue",
      "true && x=$(\n  echo a\n)\n[ ! $x = b ];\ntrue && true;\n",
      "if ! false && true; then true; fi; true && case a in a) true;; esac",
    ],
  };
  const cases = Object.entries(scripts).flatMap(([status, runs]) =>
    runs.map((run) => [run, status])
  );
  for (const strict of [undefined, true]) {
    const project = new PipelineProject(
      cases.map(([run], at) => ({ name: `s${at}`, run, strict, needs: [], output: "text" })),
    );
    const statuses = Object.values(await project.statuses());
    assert.deepEqual(cases.map(([run], at) => [run, statuses[at]]), cases);
  }
});

shellTest(
  "a step keeps the system shell's ways, and a pipe that makes JSON may be cut short",
  async () => {
    const project = new PipelineProject([
      { name: "alone", run: "echo 'a\\tb'", output: "text" },
      { name: "piped", run: "true\necho 'a\\tb' | cat", output: "text" },
      { name: "cut", run: "[ -e gone ] && exit 1\nyes 1 | head -1" },
      { name: "lines", run: "false\necho 1" },
    ]);
    assert.deepEqual(Object.values(await project.statuses()), ["ok", "ok", "ok", "failed"]);
    assert.deepEqual(await project.output("piped"), await project.output("alone"));
  },
);

shellTest("a new step with several commands is strict, unless it is told not to be", async () => {
  const project = new PipelineProject();
  const add = (name, rest) =>
    project.pipeline("add-step", { name, run: "false\necho 1", needs: [], ...rest });
  await add("new");
  await add("lax", { strict: false });
  assert.deepEqual(await project.statuses(), { new: "failed", lax: "ok" });
});

Deno.test("validate warns of a pipe to JSON that is neither strict nor said not to be", async () => {
  const project = new PipelineProject();
  await project.call("init");
  const step = (name, strict) => ({ name, run: "false |\n  wc -l\n", strict });
  project.define([step("a", true), step("b"), step("c", false)]);
  const { ok, warnings } = await project.call("validate");
  assert.deepEqual(
    [ok, warnings.map(({ code, file, line }) => [code, file, line])],
    [true, [["STEP_NOT_STRICT", project.path(".stepwell/pipeline.yaml"), 7]]],
  );
});

shellTest(
  "looking for a program is a condition, and a strict step says how to write one",
  async () => {
    const cases = [
      ["command -v no-such >/dev/null 2>&1 && no-such\ntrue", "ok"],
      ["which no-such && no-such; true", "ok"],
      ["command -v false && false\ntrue", "failed"],
      ["command -v false && false && true\ntrue", "failed"],
      ["command false && true\ntrue", "failed"],
    ];
    const step = (name, run, strict) => ({ name, run, strict, needs: [], output: "text" });
    const project = new PipelineProject(cases.map(([run], at) => step(`s${at}`, run)));
    const statuses = Object.values(await project.statuses());
    assert.deepEqual(cases.map(([run], at) => [run, statuses[at]]), cases);

    const told = async (run) => {
      const { code, stdout, stderr } = await new PipelineProject([step("s", run, true)])
        .cli("pipeline", "run");
      return [code, /write `if a; then b; fi`/.test(stdout + stderr)];
    };
    assert.deepEqual(await told(cases[0][0]), [1, true]);
    assert.deepEqual(await told(cases[2][0]), [1, false]);
    assert.deepEqual(await told("false && true\ntrue"), [1, false]);
  },
);
