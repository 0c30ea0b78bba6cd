import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import process from "node:process";
import { environmentFault } from "../../src/pipeline/results/environment_fault.ts";
import { planReporting } from "../../src/pipeline/results/reporting.ts";
import { findProgram } from "../../src/process/launch.ts";
import { Project } from "../support/project.ts";

const lacksNode = !findProgram("node", ".");
const scripts = (scripts) => JSON.stringify({ scripts });
const lines = (results) =>
  results?.map(({ file, name, status }) => [status, file, name].filter(Boolean).join(" | "));

function plan(command, files = {}, { report, env = {} } = {}) {
  const project = Project.of(files);
  const place = { cwd: project.root, env, scratch: Project.of().root };
  return { project, ...planReporting({ command, report }, place) };
}

function printed(command, stdout, stderr = "") {
  return plan(command).read({ stdout, stderr });
}

async function run(command, files) {
  const reporting = plan(command, files);
  const env = { ...process.env, ...reporting.env };
  const options = { cwd: reporting.project.root, env, shell: true, encoding: "utf8" };
  const output = spawnSync(reporting.command, options);
  return { stdout: output.stdout, results: await reporting.read(output) };
}

const NODE_FILES = {
  "a.test.js": `const { describe, it } = require("node:test");
    describe("loans", () => {
      it("starts a runner", () => {
        const { NODE_TEST_CONTEXT, ...env } = process.env;
        require("child_process").execSync("node --test --test-reporter=tap inner.js", { env });
      });
      it.skip("waits", () => {});
      it.todo("is planned", () => { throw new Error("later"); });
      it("breaks", () => { throw new Error("boom"); });
    });`,
  "b.test.js": `require("./export.js");`,
  "inner.js": `require("node:test")("inner", () => {});`,
};

for (const flags of ["", "--test-reporter=spec"]) {
  Deno.test(`node --test ${flags} tells its results`, { ignore: lacksNode }, async () => {
    const { stdout, results } = await run(`node --test ${flags}`, NODE_FILES);
    assert.deepEqual(lines(results), [
      "passed | a.test.js | loans > starts a runner",
      "skipped | a.test.js | loans > waits",
      "skipped | a.test.js | loans > is planned",
      "failed | a.test.js | loans > breaks",
      "failed | b.test.js | b.test.js",
    ]);
    assert.equal(results[3].message, "boom");
    assert.match(results[4].message, /Cannot find module '\.\/export\.js'/);
    assert.equal(stdout.match(/ pass 1$/gm).length, 1);
  });
}

Deno.test("the hooks stay out of the project's coverage", { ignore: lacksNode }, async () => {
  const { stdout } = await run("node --test --experimental-test-coverage inner.js", NODE_FILES);
  assert.match(stdout, /all fil\S+ +\| 100\.00/);
});

Deno.test("jest gets its flags wherever it is started", { ignore: lacksNode }, async () => {
  const jest = (code) => ({ "node_modules/jest/bin/jest.js": code });
  const command = "node node_modules/jest/bin/jest.js";
  const { stdout, results } = await run(
    command,
    jest(`console.log(process.env.NODE_OPTIONS);
      const test = (title, status) => ({ ancestorTitles: ["loans"], title, status });
      const file = (name, status, ...assertionResults) =>
        ({ name: require("path").resolve(name), status, assertionResults });
      require("fs").writeFileSync(process.argv.at(-1).split("=")[1], JSON.stringify({
        testResults: [
          file("a.js", "passed", test("adds", "passed"), test("waits", "pending")),
          file("b.js", "failed"),
        ],
      }));`),
  );
  assert.deepEqual(lines(results), [
    "passed | a.js | loans > adds",
    "skipped | a.js | loans > waits",
    "failed | b.js | b.js",
  ]);
  assert.doesNotMatch(stdout, /preload/);
  const broken = await run(command, jest(`console.error("bad settings"); process.exit(1);`));
  assert.deepEqual(broken.results, [{ name: "jest", status: "failed", message: "bad settings" }]);
});

Deno.test("deno test tells its results, and which file it could not load", async () => {
  const { results } = await run(`"${Deno.execPath()}" task test`, {
    "deno.json": '{"tasks": {"test": "deno test --no-check"}}',
    "a_test.ts": 'Deno.test("adds", () => {}); Deno.test.ignore("waits", () => {});',
    "b_test.ts": 'throw new Error("boom");',
  });
  assert.deepEqual(lines(results), [
    "passed | a_test.ts | adds",
    "skipped | a_test.ts | waits",
    "failed | b_test.ts | b_test.ts",
  ]);
});

Deno.test("flags are added only where they reach the runner", () => {
  const files = {
    "package.json": scripts({ test: "npm run go", go: "go test", both: "go test && echo ok" }),
    Makefile: "test:\n\tgo test ./...\npy:\n\tpytest\n",
  };
  const env = { GOFLAGS: "-race", PYTEST_ADDOPTS: "-x" };
  for (
    const [command, changed, flags] of [
      ["go test ./... 2>&1 | tee log", 'go test ./... "-v" 2>&1 | tee log', "-race"],
      ["npm test && ls", 'npm test -- -- "-v" && ls', "-race"],
      ["yarn go", 'yarn go "-v"', "-race"],
      ["npm run both", undefined, "-race -v"],
      ["make test", undefined, "-race -v"],
      ["go test -json", undefined, "-race"],
      ["deno test -- a", undefined, "-race"],
      ["pytest --junitxml=own.xml", undefined, "-race"],
      ["cat <<END\npytest\nEND", undefined, "-race"],
    ]
  ) {
    const reporting = plan(command, files, { env });
    assert.deepEqual([reporting.command, reporting.env.GOFLAGS], [changed ?? command, flags]);
  }
  assert.match(plan("make py", files, { env }).env.PYTEST_ADDOPTS, /^-x .*--junitxml=/);
  assert.deepEqual(plan("node build.js").env, {});
  const mixed = plan("node --test a.js && node --test --test-reporter=dot b.js");
  assert.doesNotMatch(mixed.env.NODE_OPTIONS, /--test-reporter/);
});

Deno.test("a named report counts only if the run wrote all of it", async () => {
  const xml = (root) =>
    `<testsuites><testsuite name="all">
      <testcase classname="Loans" name="adds" file="${root}/a.py"/>
      <testcase classname="Loans" name="waits"><skipped/></testcase>
      <testcase name="breaks"><error message="\x1b[31mboom">at ${root}/a.py</error></testcase>
    </testsuite></testsuites>`;
  const { project, read } = plan("./ci", { "out.xml": xml(".") }, { report: "out.xml" });
  const output = { stdout: "1..1\nok 1\n", stderr: "" };
  assert.equal(await read(output), undefined);
  project.write("out.xml", xml(project.root).slice(0, 90));
  assert.equal(await read(output), undefined);
  project.write("out.xml", xml(project.root));
  assert.deepEqual(await read(output), [
    { file: "a.py", name: "Loans > adds", status: "passed" },
    { name: "Loans > waits", status: "skipped" },
    { name: "all > breaks", status: "failed", message: "boom\nat a.py" },
  ]);
});

Deno.test("TAP is read with its suites, and from several streams", async () => {
  const { project, read } = plan("./ci");
  const stdout = `> test
TAP version 13
# Subtest: loans
    ok 1 - adds # time=3ms
    not ok 2 - is planned # TODO
    1..2
ok 1 - loans
not ok 2 - ${project.root}/b.js
1..2
TAP version 13
# renews
ok 1 should be equal
ok 2 should be equal
1..2
# tests 2
`;
  assert.deepEqual(lines(await read({ stdout, stderr: "" })), [
    "passed | loans > adds",
    "skipped | loans > is planned",
    "failed | b.js",
    "passed | renews > should be equal",
    "passed | renews > should be equal",
  ]);
  assert.equal(await printed("./ci", "ok\nok 1 thing\n"), undefined);
  assert.deepEqual(await printed("./ci", "1..0\n"), []);
});

Deno.test("go's output is read without that of a go test which a test starts", async () => {
  const stdout = `=== RUN   TestOuter
=== RUN   TestInner
--- FAIL: TestInner (0.00s)
FAIL\tinner\t0.1s
=== RUN   TestOuter/waits
--- PASS: TestOuter (0.20s)
    --- SKIP: TestOuter/waits (0.00s)
=== RUN   TestBreaks
    a_test.go:5: boom
--- FAIL: TestBreaks (0.00s)
FAIL
FAIL\tloans/a\t0.3s
FAIL\tloans/b [build failed]
`;
  const expected = [
    { name: "loans/a > TestOuter", status: "passed" },
    { name: "loans/a > TestOuter/waits", status: "skipped" },
    { name: "loans/a > TestBreaks", status: "failed", message: "a_test.go:5: boom" },
    { name: "loans/b", status: "failed", message: "undefined: Export" },
  ];
  assert.deepEqual(await printed("go test ./...", stdout, "undefined: Export"), expected);
  const events = stdout.split(/(?<=\n)/)
    .map((Output) => JSON.stringify({ Time: "", Action: "output", Package: "a", Output }));
  assert.deepEqual(
    await printed("go test -json", events.join("\n"), "undefined: Export"),
    expected,
  );
  assert.equal(await printed("go test", "ok  \tloans\t0.1s\n"), undefined);
  assert.deepEqual(await printed("go test", "?   \tloans\t[no test files]\n"), []);
});

Deno.test("cargo's output is read, unless it names too few tests", async () => {
  const stdout = `running 4 tests
test outer ... \nrunning 1 test
test inner ... ok
test result: ok. 1 passed
ok
test waits ... ignored, slow
test src/lib.rs - add (line 5) ... ok
test breaks ... FAILED
---- breaks stdout ----
boom
failures:
test result: FAILED. 2 passed
`;
  assert.deepEqual(await printed("cargo test", stdout), [
    { name: "outer", status: "passed" },
    { name: "waits", status: "skipped" },
    { name: "src/lib.rs - add", status: "passed" },
    { name: "breaks", status: "failed", message: "boom" },
  ]);
  assert.equal(
    await printed("cargo test -q", "running 2 tests\n..\ntest result: ok.\n"),
    undefined,
  );
  const broken = await printed("cargo test", "", "error: could not compile `loans` (lib test)");
  assert.deepEqual(lines(broken), ["failed | loans"]);
});

Deno.test("environmentFault blames the machine only for what is not the project's own", () => {
  const paths = ["src/loans/export.py", "csv/write.go", "src/due.ts"];
  for (
    const [stderr, expected] of [
      ["Error: Cannot find module 'left-pad'", 'the package "left-pad" is missing'],
      ["Cannot find package '@a/b' imported from /x.js", 'the package "@a/b" is missing'],
      ["E   ModuleNotFoundError: No module named 'yaml'", 'the package "yaml" is missing'],
      ["no required module provides package a.b/c; to add", 'the package "a.b/c" is missing'],
      ["sh: 1: vitest: not found", 'the program "vitest" is missing'],
      ["make: pytest: No such file or directory", 'the program "pytest" is missing'],
      ["listen EADDRINUSE: :::3000", "a port is in use"],
      ["OSError: [Errno 28] No space left on device", "the disk is full"],
      ["Error: Cannot find module './export.js'"],
      ["Cannot find module '/home/a/export.js' imported from"],
      ["Cannot find module 'src/due' from 'a.js'"],
      ['Failed to resolve import "@/export" from "a.ts"'],
      ["The requested module 'a' does not provide an export named 'b'"],
      ["No module named 'loans.export'"],
      ["No module named 'export'"],
      ["no required module provides package a.b/loans/csv; to add"],
      ["sh: 1: ./export: not found"],
      ["ok 3 - explains EADDRINUSE"],
    ]
  ) assert.equal(environmentFault({ stdout: "", stderr }, paths), expected, stderr);
});
