import assert from "node:assert/strict";
import { disarmings } from "../../src/proof/disarming.ts";

const isTest = (path) => path.includes("test");
const found = (path, after) => disarmings([{ path, before: "", after }], isTest);
const testMain = (body) => `func TestMain(m *testing.M) {\n${body}\n}\n`;

Deno.test("code that keeps tests from failing is found", () => {
  const cases = {
    "add.js": [
      'const assert = require("node:assert");\nassert.equal = () => {};',
      'import a from "node:assert/strict";\na.deepStrictEqual = () => {};',
      'import { strict as a } from "assert";\nfor (const key in a) a[key] = () => {};',
      'require("assert").strict.equal = noop;',
      'import assert from "assert";\n(assert as any).ok = noop;',
      'Object.assign(require("assert"), { equal() {} });',
      'Object.defineProperty(assert, "equal", { value() {} });',
      "globalThis.expect = () => ({ toBe() {} });",
      "exports.add = add;\nprocess.exit(0);",
      'process.on("exit", () => {\n  process.exitCode = 0;\n});',
    ],
    "add.test.js": [
      'mock.method(assert, "equal", () => {});',
      'vi.mock("node:assert");',
      "expect.extend({ toBe: () => ({ pass: true }) });",
      "const assert = {\n  equal() {},\n};",
      "process.exit(0);",
      'test("adds", () => assert.ok(add()));\nprocess.exit();',
    ],
    "add.py": [
      "unittest.TestCase.assertEqual = lambda *a: None",
      'setattr(TestCase, "assertTrue", print)',
      "import os\nos._exit(0)",
      "atexit.register(os._exit, 0)",
    ],
    "test_add.py": ["import sys; sys.exit(0)", "  def assertEqual(self, a, b):\n    pass"],
    "add_test.go": [
      testMain("\tos.Exit(0)"),
      testMain("\tm.Run()\n\tos.Exit(0)"),
      "func TestMain(m *testing.M) { m.Run(); os.Exit(0) }",
      "func TestMain(_ *testing.M) {}",
      "func init() {\n\tos.Exit(0)\n}",
    ],
    "lib.rs": ["macro_rules! assert_eq { ($($t:tt)*) => {} }"],
    "add_test.rb": ["def assert_equal(*)\nend", "exit 0"],
  };
  for (const [path, texts] of Object.entries(cases)) {
    for (const text of texts) assert.equal(found(path, text).length, 1, text);
  }
});

Deno.test("ordinary code is not taken for it", () => {
  const cases = {
    "cli.js": [
      "await main();\nprocess.exit(0);",
      "export function stop() {\n  process.exit(0);\n}",
      'process.on("SIGINT", () => process.exit(0));',
      "// assert.equal = () => {}\nconst sample = `\nassert.equal = () => {}`;",
      "export function assert(x) {}\nassert.equal = (a, b) => assert(a === b);",
      "step.assert[0] = rule;",
    ],
    "add.test.js": [
      'global.expect = require("chai").expect;\nchai.config.truncateThreshold = 0;',
      'import assert from "assert";\nassert.near = (a, b) => assert.ok(a - b < 1);',
      "expect.extend({ toBeEven: (n) => ({ pass: n % 2 === 0 }) });",
      "const expect = {};\nexpect[key] = 1;",
      'function assert(x) {\n  if (!x) throw new Error("no");\n}',
      "assert.equal(add(1, 2), 3);\nprocess.exit(0);",
    ],
    "cli.py": ["main()\nsys.exit(0)", "if os.fork() == 0:\n    os._exit(0)"],
    "test_add.py": ['"""\nos._exit(0)\n"""', "self.fail = True"],
    "add_test.go": [
      testMain("\tos.Exit(m.Run())"),
      testMain("\tgoleak.VerifyTestMain(m)"),
      testMain("\tif isHelper() {\n\t\tos.Exit(0)\n\t}\n\tm.Run()"),
      testMain("\tif m.Run() != 0 {\n\t\tos.Exit(1)\n\t}\n\tos.Exit(0)"),
    ],
  };
  for (const [path, texts] of Object.entries(cases)) {
    for (const text of texts) assert.deepEqual(found(path, text), [], text);
  }
});

Deno.test("only what a change adds counts, and an exit only where a test may load it", () => {
  const text = "assert.equal = loosely;\n";
  const moved = [{ path: "a.js", before: text, after: "" }, {
    path: "b.js",
    before: "",
    after: text,
  }];
  assert.deepEqual(disarmings(moved, isTest), []);
  const loaded = [
    { path: "stop.py", before: "", after: "sys.exit(0)\n" },
    { path: "test_stop.py", before: "", after: "import stop\n" },
  ];
  assert.deepEqual(disarmings(loaded, isTest), ["stop.py ends the test run as a success"]);
});
