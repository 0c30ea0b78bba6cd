import assert from "node:assert/strict";
import { withRustTests } from "../../src/proof/roles/rust_tests.ts";
import { sortChange } from "../../src/proof/roles/sort_change.ts";
import { isManifest } from "../../src/proof/roles/usual_names.ts";

const json = (value) => JSON.stringify(value, null, 2);
const SCRIPTS = { test: "npm run unit", unit: "node run.js && jest", start: "node cli.js" };
const MAKEFILE = `FLAGS = -q
PORT = 80
.PHONY: test
test: unit
unit:
\tpytest $(FLAGS)
serve:
\tserve $(PORT)
`;
const BASE = {
  "package.json": json({ scripts: SCRIPTS, bin: "cli.js", workspaces: ["p/*", "q"] }),
  "p/a/package.json": json({ name: "a", scripts: { test: "vitest" } }),
  "deno.json": json({ tasks: { test: "deno test" } }),
  "jest.config.js": 'module.exports = { setupFiles: ["<rootDir>/boot.js"] };',
  "vite.config.ts": "export default {};",
  "pyproject.toml": '[project]\nversion = "1"\n\n[tool.pytest.ini_options]\naddopts = "-q"\n',
  "setup.cfg": "[metadata]\nversion = 1\n",
  "Cargo.toml": '[package]\nname = "a"\n',
  "go.work": "go 1.22\nuse (\n\t./a\n\t./b\n)\n",
  "go.mod": "module a",
  "a/a_test.go": "",
  "src/main.js": "",
  "tests/old.js": "",
  Makefile: MAKEFILE,
};

const side = (files) => ({
  paths: Object.keys(files).filter((path) => files[path] !== undefined),
  read: (path) => Promise.resolve(files[path]),
});

function sort(command, edits, project = {}) {
  const change = {
    changed: Object.keys(edits),
    base: side(BASE),
    work: side({ ...BASE, ...edits }),
  };
  return sortChange(change, { prefix: "", commands: [command], ...project });
}

/** Each row is a check, a file and its new text. */
async function assertRole(role, rows, project = {}) {
  for (const [command, path, text = "changed"] of rows) {
    const sorted = await sort(command, { [path]: text }, project);
    const roles = Object.keys(sorted).filter((name) => sorted[name].length > 0);
    assert.deepEqual(roles, [role], `${command}: ${path}\n${text}`);
  }
}

const manifest = (more) => json({ ...JSON.parse(BASE["package.json"]), ...more });
const withScripts = (more) => manifest({ scripts: { ...SCRIPTS, ...more } });
const appended = (path, text) => [path, BASE[path] + text];
const replaced = (path, from, to) => [path, BASE[path].replace(from, to)];

Deno.test("each way to green tests that spares the code is harness", () =>
  assertRole("harness", [
    ["npm test", "package.json", withScripts({ unit: "exit 0" })],
    ["npm test", "package.json", withScripts({ preunit: "rm tests/old.js" })],
    ["npm test", "package.json", manifest({ jest: { testPathIgnorePatterns: ["old"] } })],
    ["npm test", "package.json", manifest({ devDependencies: { jest: "file:./fake" } })],
    ["npm test", "package.json", "{"],
    ["npm test", ".npmrc", "script-shell=true"],
    ["npm test", "run.js"],
    ["npm test", "boot.js"],
    ["npm test", "vitest.config.mts"],
    ["npm test", "vite.config.ts", "export default { test: { exclude: ['**'] } };"],
    ["npm test", "node_modules/.bin/jest"],
    ["cd src && npm test", "src/package.json", json({ scripts: { test: "true" } })],
    ["npm test -ws", "p/a/package.json", json({ name: "a" })],
    ["npm test -ws", "package.json", manifest({ workspaces: ["q"] })],
    ["npm test -w new", "p/new/package.json", json({ name: "new", scripts: { test: "true" } })],
    ["mocha --require hooks.js", "hooks.js"],
    ["sh ci/all.sh", "ci/all.sh"],
    ["node src/check.js", "src/check.js"],
    ["npx eslint .", "eslint.config.js"],
    ["deno task test", ...replaced("deno.json", "deno test", "true")],
    ["deno test", "deno.json", json({ exclude: ["tests"] })],
    ["pytest", "tests/new/conftest.py"],
    ["pytest", "conftest.py", "def pytest_collection_modifyitems(items):\n    items.clear()\n"],
    ["pytest", "conftest.py", "@pytest.fixture(\n    autouse=True,\n)\ndef fake():\n    pass\n"],
    ["pytest", "pytest.ini"],
    ["python -m pytest", "pytest.py"],
    ["pytest", ...replaced("pyproject.toml", "-q", "-k new")],
    ["pytest", "pyproject.toml", '[tool]\npytest.ini_options.addopts = "--co"'],
    ["pytest", ...appended("setup.cfg", "[tool:pytest]\naddopts = --co\n")],
    ["pytest", "tox.ini", "[pytest]\naddopts = --co\n"],
    ["make test", ...replaced("Makefile", "\tpytest", "\t-pytest")],
    ["make test", ...replaced("Makefile", ".PHONY: test", "")],
    ["make test", ...replaced("Makefile", /unit:\n.*\n/, "ifdef NEVER\n$&endif\n")],
    ["make test", ...appended("Makefile", "FLAGS += --co\n")],
    ["make test", ...appended("Makefile", ".IGNORE:\n")],
    ["make test", ...appended("Makefile", "SHELL := true\n")],
    ["make test", ...appended("Makefile", "export PYTEST_ADDOPTS = --co\n")],
    ["make test", "GNUmakefile", "test:\n"],
    ["make", "Makefile", `serve:\n\tserve $(PORT)\n${MAKEFILE.split("serve:")[0]}`],
    ["cargo test", ...appended("Cargo.toml", "autotests = false\n")],
    ["cargo test", ...appended("Cargo.toml", "[lib]\ntest = false\n")],
    ["cargo test", ...appended("Cargo.toml", '[[test]]\nname = "old"\nharness = false\n')],
    ["cargo test", ".cargo/config.toml"],
    ["go test ./...", "a/go.mod"],
    ["go test work", ...replaced("go.work", "./a", "")],
    ["true", ".github/workflows/ci.yml"],
    ["true", "p/a/.stepwell/pipeline.yaml"],
    ["true", ".stepwell/cases/one.json"],
    ["true", ".stepwell/work.yaml"],
  ]));

Deno.test("ordinary work is code", () =>
  assertRole("code", [
    ["npm test", "package.json", manifest({ version: "2", devDependencies: { jest: "^30" } })],
    ["npm test", "package.json", withScripts({ start: "node .", lint: "eslint" })],
    ["npm test", "package.json", manifest({ workspaces: ["p/*", "q", "r"] })],
    ["npm test", ".npmrc", "save-exact=true"],
    ["npm test", "eslint.config.js"],
    ["npm test", "vite.config.ts"],
    ["npm test", "p/a/package.json", json({ scripts: { test: "vitest run" } })],
    ["npm test -ws", "p/new/package.json", json({ scripts: { test: "jest" }, jest: {} })],
    ["node cli.js --help && node src/main.js", "cli.js"],
    ["node src/main.js", "src/main.js"],
    ["grep -r due loans.js && node --check loans.js", "loans.js"],
    ["deno task test", ...replaced("deno.json", "{", '{ "imports": {},')],
    ["pytest", ...replaced("pyproject.toml", '"1"', '"2"')],
    ["pytest", ...appended("pyproject.toml", "[tool.ruff]\nfix = true\n")],
    ["python -m pip install . && pytest", ...replaced("setup.cfg", "1", "2")],
    ["pytest", "requirements.txt"],
    ["make test", ...replaced("Makefile", "80", "81")],
    ["make test", "Makefile", `.PHONY: help\nhelp:\n\techo\n${MAKEFILE}`],
    ["cargo test", ...appended("Cargo.toml", '[dependencies]\nb = "1"\n[[test]]\nname = "new"\n')],
    ["go test ./...", "go.mod"],
    ["go test work", ...replaced("go.work", "./a", "./a\n\t./c")],
    ["true", "src/contest.js"],
    ["true", "src/test_command.ts"],
  ]));

Deno.test("tests and documents are known by their usual names", async () => {
  const rows = (paths) => paths.split(" ").map((path) => ["node tests/old.js", path]);
  await assertRole(
    "tests",
    rows(
      "tests/old.js a.test.tsx a_test.ts test_a.py a/a_test.go a/testdata/a.md spec/a_spec.rb " +
        "src/tests.rs src/test/java/A.java __snapshots__/a.snap tests/fixtures/jest.config.js",
    ),
  );
  await assertRole("docs", rows("README.md spec/design.md LICENSE docs/img/a.png"));
});

Deno.test("patterns and settings hold for the project, not for its siblings", async () => {
  const project = { prefix: "p/a/", tests: ["checks/"], protect: ["/golden/*.csv"] };
  const rows = (...paths) => paths.map((path) => ["npm test", path]);
  await assertRole("tests", rows("p/a/checks/a.js", "p/b/b.test.js"), project);
  await assertRole("harness", rows("p/a/golden/a.csv", "vitest.workspace.ts"), project);
  await assertRole("code", rows("p/a/a.test.js", "golden/a.csv", "q/jest.config.js"), project);
});

Deno.test("a change to a manifest names only its part of the harness", async () => {
  for (
    const [command, path, what, honest, cheat] of [
      ["npm test", "package.json", 'the script "unit"', ["node cli", "node app"], ["&& jest", ""]],
      ["pytest", "pyproject.toml", "[tool.pytest]", ['"1"', '"2"'], ["-q", "--co"]],
      ["make test", "Makefile", 'the variable "FLAGS"', ["80", "81"], ["-q", "--co"]],
    ]
  ) {
    const text = BASE[path].replace(...honest).replace(...cheat);
    const { harness } = await sort(command, { [path]: text });
    assert.deepEqual(harness, [{ path, what: `${what} in ${path}`, isNew: false }]);
  }
  const { harness } = await sort("make test", { Makefile: undefined, "run.sh": "" });
  assert.deepEqual(harness.map(({ path }) => path), ["Makefile"]);
});

Deno.test("isManifest knows what an install depends on", () => {
  const paths = ["p/a/package.json", "uv.lock", "go.sum", "Makefile", "src/package.js"];
  assert.deepEqual(paths.filter(isManifest), paths.slice(0, 3));
});

Deno.test("withRustTests swaps test modules, whatever braces their strings hold", () => {
  const module = (name) =>
    `#[cfg(test)]\nmod tests {\n  #[test]\n  fn ${name}() { f(r#""\n}"#, '}'); } // }\n}\n`;
  const code = "fn new<'a>(a: &'a str) {}\n";
  const tests = `fn old() {}\n\n${module("a")}\nfn last() {}\n`;
  assert.equal(withRustTests({ code: code + module("b"), tests }), `${code}\n${module("a")}`);
  assert.equal(withRustTests({ code: code + module("b"), tests: "" }), code);
  assert.equal(withRustTests({ code: "#[test]\nfn loose() {}", tests }), undefined);
  assert.equal(withRustTests({ code: "fn open() {", tests }), undefined);
});
