import assert from "node:assert/strict";
import * as fc from "fast-check";
import { textOutput } from "../../src/pipeline/run/output.ts";
import { jsonFaultAt } from "../../src/pipeline/values/json_syntax.ts";
import { PipelineProject, shellTest } from "./project.ts";

const encoder = new TextEncoder();

Deno.test("jsonFaultAt accepts just what JSON.parse does", async () => {
  const piece = fc.constantFrom(...'[]{},:"\\ \n01-.eu', "", "true", "nul", '"a"', "\\u00e9", "é");
  const edited = fc.tuple(fc.json(), fc.nat(), fc.nat(2), piece).map(([json, at, count, text]) =>
    json.slice(0, at % json.length) + text + json.slice(at % json.length + count)
  );
  const texts = fc.oneof(fc.json(), edited, fc.array(piece).map((pieces) => pieces.join("")));
  await fc.assert(
    fc.property(texts, (text) => {
      let isJson = true;
      try {
        JSON.parse(text);
      } catch {
        isJson = false;
      }
      assert.equal(jsonFaultAt(encoder.encode(text)) === undefined, isJson);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

Deno.test("text is escaped piece by piece as it would be whole", () => {
  for (const stdout of ["", 'é😀"\n\0'.repeat(9000), "x".repeat(16 * 1024)]) {
    assert.equal([...textOutput(encoder.encode(stdout))()].join(""), JSON.stringify({ stdout }));
  }
});

shellTest("a large output reaches the next step whole, and a fault in it is placed", async () => {
  const json = JSON.stringify(Array.from({ length: 300_000 }, (_, n) => `é${n}`));
  const project = new PipelineProject([
    { name: "large", run: "cat large.json" },
    { name: "same", run: "cmp - large.json", output: "text" },
    { name: "unread", run: "echo 1", needs: ["large"] },
    { name: "both", run: "cmp - both.json", needs: ["unread", "large"], output: "text" },
    {
      name: "cut",
      run: "head -c 2000000 large.json | tr -cd '[0-9,\"'; yes 1 | head -n 900000",
      needs: [],
    },
  ], { "large.json": `${json}\n`, "both.json": `{"unread":1,"large":${json}}\n` });
  const { steps, failures } = await project.pipeline("run");
  assert.deepEqual(steps.map(({ status }) => status), ["ok", "ok", "ok", "ok", "failed"]);
  assert.match(failures[0].reason.message, /not one JSON value \(unexpected text at byte \d+\)/);
});
