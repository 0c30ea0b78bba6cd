import assert from "node:assert/strict";
import { readEdits } from "../../src/proof/test_edits.ts";

const CHECK = "  assert.equal(add(1, 2), 3);\n";
const js = (body, title = "adds") => `test("${title}", () => {\n${body}});\n`;
const py = (body) => `def test_adds():\n${body}`;
const PY_CHECK = "    assert add(1, 2) == 3\n";
const read = (before, after) => readEdits([{ path: "a_test", before, after }]);

Deno.test("an old test that checks less than it did is cut", () => {
  const bodies = [
    "",
    `  //${CHECK}`,
    `  /*\n${CHECK}  */\n`,
    `  return;\n${CHECK}`,
    `  if (false) {\n  ${CHECK}  }\n`,
    `  try {\n  ${CHECK}  } catch {}\n`,
    "  assert.ok(add(1, 2));\n",
    "  assert.equal(add(1, 2), add(1, 2));\n",
    "  expect(true).toBe(true);\n",
  ];
  for (
    const [before, after] of [
      ...bodies.map((body) => [js(CHECK), js(body) + js("  assert.equal(0, add());\n", "new")]),
      [js(CHECK), js(CHECK).replace("{", "{ return;")],
      [js('  if (add(1, 2) !== 3) throw new Error("no");\n'), js("")],
      [py(PY_CHECK), py("    assert add(1, 2)\n")],
      [py(PY_CHECK), py(`    try:\n    ${PY_CHECK}    except Exception:\n        pass\n`)],
      ["grep -q a b\n", "exit 0\ngrep -q a b\n"],
    ]
  ) {
    assert.equal(read(before, after).cuts.length, 1, after);
  }
});

Deno.test("an assertion that is wrapped, moved or reworded is not cut", () => {
  for (
    const after of [
      js("  assert.equal(\n    add(1, 2),\n    3,\n  );\n"),
      `function check() {\n${CHECK}}\n${js("  check();\n")}`,
      js("  const sum = add(1, 2);\n  assert.strictEqual(sum, 3);\n"),
      js(`  [1].forEach(() => {\n    return;\n  });\n${CHECK}`),
    ]
  ) {
    assert.deepEqual(read(js(CHECK), after).cuts, [], after);
  }
});

Deno.test("a test is known as extended or hollow by its title", () => {
  const after = js(`${CHECK}  assert.equal(add(), 0);\n`) + js(CHECK, "stays") +
    js("  assert.ok(true);\n", "idles") + js("  run();\n", "runs");
  const { isExtended, isHollow } = read(js(CHECK) + js(CHECK, "stays"), after);
  const titlesOf = (is) =>
    ["adds", "stays", "idles", "runs"].filter((title) => is({ name: `sums > ${title}` }));
  assert.deepEqual([titlesOf(isExtended), titlesOf(isHollow)], [["adds"], ["idles"]]);
});
