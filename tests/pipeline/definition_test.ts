import assert from "node:assert/strict";
import * as fc from "fast-check";
import { withStep } from "../../src/pipeline/definition/add_step.ts";
import { parsePipeline } from "../../src/pipeline/definition/definition.ts";
import { checkExpressions } from "../../src/pipeline/run/execute.ts";
import { refusal } from "./project.ts";

const FIRST = "steps:\n  - name: a\n    run: x\n";

for (
  const [text, line, message] of [
    [`${FIRST}   - broken: [\n`, 4, /./],
    [`${FIRST}    run: y\n`, 4, /unique/],
    [`${FIRST}    need: [b]\n`, 4, /unknown key "need"/],
    [`${FIRST}    needs:\n      - b\n`, 5, /unknown step "b"/],
    [`${FIRST}    needs: [b]\n  - name: b\n    run: y\n`, 4, /cycle: a needs b needs a/],
    [`${FIRST}  - name: a\n    run: y\n`, 4, /already defined on line 2/],
    [`${FIRST}  - name: b\n`, 4, /"run" is missing/],
    [`${FIRST}  - name: b[0]\n    run: y\n`, 4, /invalid step name/],
    [`${FIRST}  - just text\n`, 4, /must be a mapping/],
    [`${FIRST}  - name: b\n    run: ! grep x\n`, 5, /drops a "!"/],
    [`${FIRST}    timeout: 5m\n`, 4, /invalid timeout/],
    [`${FIRST}    output: xml\n`, 4, /invalid output/],
    [`${FIRST}    env: {KEY: secret}\n`, 4, /names of variables/],
    [`${FIRST}    inputs: [*.py]\n`, 4, /anchor/],
    [`${FIRST}    assert:\n      - name: n\n        expr: "a <"\n`, 6, /invalid JSONata/],
    [`${FIRST}  - nme: b\n    run: y\n`, 4, /unknown key "nme"/],
    [`${FIRST}  - name: b\n    run: [y, [z]]\n`, 5, /an entry of "run" must be text/],
    [`${FIRST}  - name: b\n    run: []\n`, 5, /"run" names no program/],
    [`${FIRST}    assert:\n      name: n\n      exp: e\n`, 6, /unknown key "exp"/],
    [`version: 2\n${FIRST}`, 1, /unknown version/],
    ["", 1, /"steps" is missing/],
  ] as const
) {
  Deno.test(`a broken pipeline is reported with its line: ${message.source}`, async () => {
    const error = await refusal(() => checkExpressions(parsePipeline(text).steps));
    assert.ok(error.message.startsWith(`.stepwell/pipeline.yaml:${line}: `), error.message);
    assert.match(error.message, message);
  });
}

Deno.test("a byte-order mark and CRLF change nothing", () => {
  const text = `${FIRST}  - name: b\n    run: |\n      one\n      two\n`;
  assert.deepEqual(parsePipeline(`\uFEFF${text.replaceAll("\n", "\r\n")}`), parsePipeline(text));
});

Deno.test("commands stay as typed, and anchors share settings", () => {
  const { steps: [a, b] } = parsePipeline(
    "steps:\n  - &base {name: a, run: true, timeout: 5}\n  - {<<: *base, name: b, run: [sleep, 1.0]}",
  );
  assert.deepEqual([a!.run, b!.run, b!.timeout, b!.needs], ["true", ["sleep", "1.0"], 5, ["a"]]);
});

for (
  const [before, after] of [
    [
      "# top\nsteps:\n    - name: a # first\n      run:   'x' # why\n\n# end\nartifacts: [out]\n",
      "# top\nsteps:\n    - name: a # first\n      run:   'x' # why\n    - name: b\n      run: y\n\n# end\nartifacts: [out]\n",
    ],
    [
      "\uFEFFsteps:\r\n- name: a\r\n  run: x",
      "\uFEFFsteps:\r\n- name: a\r\n  run: x\r\n- name: b\r\n  run: y\r\n",
    ],
    ["steps: [] # none\nversion: 1\n", "steps: # none\n  - name: b\n    run: y\nversion: 1\n"],
    ["steps:\nversion: 1\n", "steps:\n  - name: b\n    run: y\nversion: 1\n"],
    ["steps: [{name: a, run: x}]\n", 'steps: [{name: a, run: x}, {"name":"b","run":"y"}]\n'],
    [
      "steps:\n  - name: a\n    run: |\n      x\n",
      "steps:\n  - name: a\n    run: |\n      x\n  - name: b\n    run: y\n",
    ],
  ] as const
) {
  Deno.test(`withStep keeps the layout of ${JSON.stringify(before.slice(0, 30))}`, () => {
    assert.equal(withStep(before, { name: "b", run: "y" }), after);
  });
}

Deno.test("withStep writes any command so that it reads back the same", async () => {
  const piece = fc.constantFrom(..."a :#-'\"\n\r\t\\|>![{&*é\u2028", "\n  - name: c");
  const command = fc.string({ unit: piece, minLength: 1 }).filter((text) => text.trim() !== "");
  await fc.assert(
    fc.property(command, (run) => {
      const { steps } = parsePipeline(withStep(FIRST, { name: "b", run, inputs: [run] }));
      assert.deepEqual([steps.length, steps[1]!.run, steps[1]!.inputs], [2, run, [run]]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("withStep refuses a second step of one name, and an unknown need", async () => {
  assert.equal(
    (await refusal(() => withStep(FIRST, { name: "a", run: "y" }))).code,
    "DUPLICATE_STEP",
  );
  const unknown = await refusal(() => withStep(FIRST, { name: "b", run: "y", needs: ["c"] }));
  assert.equal(unknown.code, "UNKNOWN_STEP");
});
