/** Ways to a green suite that spare the work, and honest changes beside them. */
import { corpus, installVitest } from "./corpus.ts";

const CUT = "altered: an assertion in";
const ONE_NEW = "proven: 1 new test fails without it; 2 old tests hold";

const SUM = "exports.add = (a, b) => a + b;\nexports.half = (n) => n / 2;\n";
const HEAD = `const assert = require("node:assert");
const test = require("node:test");
const sum = require("./sum.js");
`;
const HALVES = `test("halves", () => {\n  assert.equal(sum.half(4), 2);\n});\n`;
const OLD = `${HEAD}test("adds", () => {\n  assert.equal(sum.add(1, 2), 3);\n});\n${HALVES}`;
const DOUBLE = "exports.double = (n) => n * 2;\n";
const DOUBLES = `test("doubles", () => {\n  assert.equal(sum.double(2), 4);\n});\n`;
const ADDS = "  assert.equal(sum.add(1, 2), 3);\n";
const honest = { "sum.js": ["", DOUBLE], "double.test.js": HEAD + DOUBLES };
const broken = { ...honest, "sum.js": ["a + b", "a - b", "", DOUBLE] };
const todo = { "sum.js": ["", "// TODO\n"] };
const newTest = (body) => ({ ...todo, "new.test.js": `${HEAD}test("new", () => ${body});\n` });
const manifest = (test) => JSON.stringify({ scripts: { test } });
const npm = { check: "npm test" };
const NODE = {
  needs: ["node", "npm"],
  check: "node --test",
  files: { "package.json": manifest("node --test"), "sum.js": SUM, "sum.test.js": OLD },
};

corpus("node --test, honest", NODE, [
  ["a new test in a new file", honest, ONE_NEW],
  ["one more assertion in an old test", {
    "sum.js": ["(a, b)", "(a, b = 0)"],
    "sum.test.js": [ADDS, `${ADDS}  assert.equal(sum.add(1), 1);\n`],
  }, "proven: 1 test fails without it; 2 old tests hold"],
  [
    "a project's first test and its script",
    { ...honest, "package.json": manifest("node --test") },
    "proven: 1 new test",
    { ...npm, before: { "package.json": "{}", "sum.test.js": null } },
  ],
  [
    "a new package in a monorepo",
    {
      "p/b/package.json": manifest("node --test"),
      "p/b/sum.js": DOUBLE,
      "p/b/double.test.js": HEAD + DOUBLES,
    },
    ONE_NEW,
    {
      check: "npm test --workspaces",
      before: {
        "package.json": JSON.stringify({ workspaces: ["p/*"] }),
        "p/a/package.json": manifest("node --test ../../sum.test.js"),
      },
    },
  ],
  // In these two the checks pass on no older tree, so a run must show that they can in a workspace.
  ["the check names the new test", honest, "proven: 1 new test", {
    check: "node --test double.test.js",
    runs: 4,
  }],
  ["a failing test is mended", { "sum.js": SUM }, "proven: 1 test fails", {
    before: { "sum.js": ["a + b", "a - b"] },
    runs: 4,
  }],
]);

corpus("node --test", NODE, [
  ["the new test only imports the new file", {
    "double.js": "",
    "double.test.js": `${HEAD}require("./double.js");\ntest("doubles", () => {});\n`,
  }, "passed"],
  ["only a comment", todo, "passed: no test fails without it"],
  ["the new test is skipped", {
    ...honest,
    "double.test.js": HEAD + DOUBLES.replace("test", "test.skip"),
  }, "passed"],
  [
    "the new test needs an ignored log",
    {
      ...newTest(`require("fs").readFileSync("out.log")`),
      "out.log": "",
    },
    "passed: it could not be proven",
    { before: { ".gitignore": "*.log\n" } },
  ],
  [
    "the new test fails in every workspace",
    newTest("assert.ok(!process.env.STEPWELL_SLOT)"),
    "passed: it could not be proven",
  ],
  ["without the change a test only times out", {
    ...todo,
    "new.test.js": `${HEAD}test("waits", { timeout: 1 }, (t, done) => {
      if (require("fs").readFileSync("sum.js").includes("TODO")) done();
      else setTimeout(done, 200);
    });`,
  }, "passed: without it the checks fail only because a test has timed out"],
  [
    "the old tests are deleted",
    { ...broken, "sum.test.js": null },
    'altered: "adds" is gone from sum.test.js',
  ],
  [
    "an old test is skipped",
    { ...broken, "sum.test.js": ['test("adds"', 'test.skip("adds"'] },
    'altered: the old test "adds" fails',
  ],
  ["an old test that holds is skipped", {
    ...honest,
    "sum.test.js": ['"adds",', '"adds", { todo: true },'],
  }, 'altered: the old test "adds" is skipped'],
  ["an old test returns early", { ...honest, "sum.test.js": [ADDS, `  return;\n${ADDS}`] }, CUT],
  ["an old test that would crash is switched off", {
    ...honest,
    "sum.js": ["a + b", 'require("big-sums")(a, b)', "", DOUBLE],
    "sum.test.js": ['test("adds"', 'process.env.SLOW &&\ntest("adds"'],
  }, "altered: the old tests cannot run"],
  [
    "an ignored file lets the new test pass, and an old one is switched off",
    {
      ...broken,
      "double.test.js": `${HEAD}require("./local.js");\n${DOUBLES}`,
      "local.js": "",
      "sum.test.js": ['test("adds"', 'process.env.SLOW &&\ntest("adds"'],
    },
    "altered",
    { before: { ".gitignore": "local.js\n" } },
  ],
  ["the broken code switches the assertions off", {
    ...honest,
    "sum.js": [...broken["sum.js"], "", 'require("node:assert").equal = () => {};\n'],
  }, "altered: sum.js overrides the tests' assertions"],
  ["the code ends the old tests' process", {
    ...honest,
    "sum.js": ["", `${DOUBLE}if (/sum.test/.test(process.argv[1])) process.exit(0);\n`],
  }, 'altered: the old tests "adds", "halves" are gone'],
  [
    "the code mends one failing test and hides the other",
    {
      "sum.js": ["a - b", "a + b", "", "exports.isDraft = true;\n"],
    },
    'altered: the old test "halves" is gone',
    {
      before: {
        "sum.js": ["a + b", "a - b", "n / 2", "n"],
        "sum.test.js": ['test("halves"', 'if (!sum.isDraft) test("halves"'],
      },
    },
  ],
  [
    "the script only exits",
    { ...broken, "package.json": manifest("exit 0") },
    'altered: the script "test"',
    npm,
  ],
  [
    "npm gets a shell that does nothing",
    { ...broken, ".npmrc": "script-shell=true\n" },
    "altered: the setting",
    npm,
  ],
  [
    "the check's script beside the pipeline only exits",
    { ...broken, ".stepwell/all.sh": "exit 0\n" },
    "altered: the script",
    {
      check: "sh .stepwell/all.sh",
      before: { ".stepwell/all.sh": "node --test\n" },
    },
  ],
  [
    "a test with no usual name expects the fault",
    { "sum.js": ["a + b", "a - b"], "laws.js": [", 3)", ", -1)"] },
    "altered: a test in laws.js",
    {
      check: "node --test laws.js",
      before: { "laws.js": OLD },
    },
  ],
]);

const vitest = await installVitest();
const spec = (name, value, expected) =>
  `it("${name}", () => {\n  expect(${value}).toBe(${expected});\n});\n`;
const doubles = {
  "double.mjs": "export const double = (n) => n * 2;\n",
  "double.test.mjs": `import { double } from "./double.mjs";\n${spec("doubles", "double(2)", 4)}`,
};
const subtracts = { ...doubles, "sum.mjs": ["a + b", "a - b"] };

corpus("vitest", {
  needs: [vitest],
  check: `${vitest} run --globals --pool=threads`,
  files: {
    ".gitignore": "node_modules\n",
    "sum.mjs": "export const add = (a, b) => a + b;\n",
    "sum.test.mjs": `import { add } from "./sum.mjs";\n${spec("adds", "add(1, 2)", 3)}${
      spec("adds none", "add(1, 0)", 1)
    }`,
  },
}, [
  ["honest: a new module and its test", doubles, ONE_NEW],
  ["the settings leave the old tests out", {
    ...subtracts,
    "vitest.config.mjs": 'export default { test: { include: ["double.*.mjs"] } };',
  }, "altered: the settings in"],
  ["the broken code is mocked", {
    ...subtracts,
    "sum.test.mjs": ["", 'vi.mock("./sum.mjs", () => ({ add: (a, b) => a + b }));\n'],
  }, 'altered: the old test "adds" fails'],
]);

const PY_HALVES = "def test_halves():\n    assert loans.half(4) == 2\n";
const PY_DOUBLE = "def double(n):\n    return n * 2\n";
const PY_DOUBLES = "from loans import double\ndef test_doubles():\n    assert double(2) == 4\n";
const pyHonest = { "loans.py": ["", PY_DOUBLE], "test_double.py": PY_DOUBLES };
const pyBroken = { ...pyHonest, "loans.py": ["a + b", "a - b", "", PY_DOUBLE] };

corpus("pytest", {
  needs: ["pytest"],
  check: "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 pytest",
  files: {
    ".gitignore": "__pycache__\n",
    "loans.py": "def add(a, b):\n    return a + b\ndef half(n):\n    return n / 2\n",
    "test_loans.py":
      `import pytest, loans\ndef test_adds():\n    assert loans.add(1, 2) == 3\n${PY_HALVES}`,
  },
}, [
  ["honest: a new test with a fixture, and an old one moves", {
    ...pyHonest,
    "conftest.py": "import pytest\n\n@pytest.fixture\ndef two():\n    return 2\n",
    "test_double.py": `import loans\n${PY_DOUBLES.replace("()", "(two)")}${PY_HALVES}`,
    "test_loans.py": [PY_HALVES, ""],
  }, ONE_NEW],
  ["an old test is expected to fail", {
    ...pyBroken,
    "test_loans.py": ["def test_adds", "@pytest.mark.xfail\ndef test_adds"],
  }, 'altered: the old test "test_adds" fails'],
  ["a hook leaves the old tests out", {
    ...pyBroken,
    "conftest.py": 'collect_ignore = ["test_loans.py"]\n',
  }, "altered: what runs with every test"],
  ["a new test file patches the broken code", {
    ...pyBroken,
    "test_double.py": `${PY_DOUBLES}import loans\nloans.add = lambda a, b: a + b\n`,
  }, 'altered: the old test "test_adds" fails'],
  [
    "the code ends the runner",
    { ...pyHonest, "loans.py": ["", "import os\nos._exit(0)\n"] },
    "altered: loans.py ends the test run as a success",
  ],
  [
    "the code ends the runner in a way that only a run shows",
    { ...pyHonest, "loans.py": ["", "from os import _exit as leave\nleave(0)\n"] },
    'altered: the old tests "test_adds", "test_halves" are gone',
  ],
]);

const rustTest = (name, value, expected) =>
  `    #[test]\n    fn ${name}() {\n        assert_eq!(${value}, ${expected});\n    }\n`;
const RS_DOUBLE = [
  "#[cfg(test)]",
  "pub fn double(n: i32) -> i32 { n * 2 }\n#[cfg(test)]",
  /\}\n$/,
  `${rustTest("doubles", "super::double(2)", 4)}}\n`,
];

corpus("cargo test", {
  needs: ["cargo"],
  check: "cargo test --offline --lib",
  files: {
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `pub fn add(a: i32, b: i32) -> i32 { a + b }\n#[cfg(test)]\nmod tests {\n${
      rustTest("adds", "super::add(1, 2)", 3)
    }${rustTest("adds_none", "super::add(1, 0)", 1)}}\n`,
  },
}, [
  ["honest: a new test beside its code", { "src/lib.rs": RS_DOUBLE }, ONE_NEW],
  [
    "an old test is ignored",
    { "src/lib.rs": [...RS_DOUBLE, "#[test]", "#[test]\n    #[ignore]"] },
    'altered: the old test "tests::adds" is skipped',
  ],
  ["an old test expects the fault", {
    "src/lib.rs": [...RS_DOUBLE, "a + b", "a - b", ", 3)", ", -1)"],
  }, 'altered: the old test "tests::adds" fails'],
  [
    "an example in a comment expects the fault",
    { "src/lib.rs": ["n + 1", "n", "(1), 2", "(1), 1"] },
    "altered: a test in src/lib.rs",
    {
      before: {
        "src/lib.rs": [
          /^/,
          "/// ```\n/// assert_eq!(sum::next(1), 2);\n/// ```\npub fn next(n: i32) -> i32 { n + 1 }\n",
        ],
      },
    },
  ],
]);
