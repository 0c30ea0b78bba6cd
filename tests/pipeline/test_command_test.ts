import assert from "node:assert/strict";
import { testCommandOf } from "../../src/pipeline/definition/test_command.ts";
import { Project } from "../support/project.ts";

const PACKAGE = '\uFEFF{"scripts": {"test": "node --test"}}';

Deno.test("testCommandOf sees how a project is tested", () => {
  for (
    const [command, files] of [
      ["npm test", { "package.json": PACKAGE, Makefile: "test:" }],
      ["pnpm test", { "package.json": PACKAGE, "pnpm-lock.yaml": "" }],
      [undefined, { "package.json": '{"scripts": {"test": "echo no test specified && exit 1"}}' }],
      [undefined, { "package.json": "{" }],
      ["deno task test", { "deno.jsonc": '{ // remark\n"tasks": {"test": "deno test -A"}}' }],
      ["deno test", { "deno.json": '{"tasks": {}, "test": {"include": ["src"]}}' }],
      ["cargo test", { "Cargo.toml": "" }],
      ["go test ./...", { "go.mod": "" }],
      ["pytest", { "pyproject.toml": "[tool.pytest.ini_options]" }],
      ["pytest", { "tests/test_loans.py": "" }],
      ["make test", { Makefile: "all:\r\ntest: all\r\n" }],
      ["make check", { Makefile: "test := 1\ncheck:\n" }],
      [undefined, { tests: "a file" }],
    ]
  ) assert.equal(testCommandOf(Project.of(files).root), command, JSON.stringify(files));
});

Deno.test("init and pipeline init offer the tests", async () => {
  const project = Project.of({ "Cargo.toml": "" });
  assert.equal((await project.call("init")).testCommand, "cargo test");
  assert.equal((await project.call("pipeline init")).testCommand, "cargo test");
  assert.match(project.read(".stepwell/pipeline.yaml"), /# +run: cargo test\n/);
});
