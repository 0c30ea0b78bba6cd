import assert from "node:assert/strict";
import { startProgress } from "../../src/mcp/progress.ts";

Deno.test("a call without news repeats its last, each time further along", async () => {
  const sent = [];
  const { promise, resolve } = Promise.withResolvers();
  const notify = ({ params }) => Promise.resolve(sent.push(params) === 3 && resolve());
  const { report, end } = startProgress({ mcpReq: { _meta: { progressToken: 0 }, notify } }, 1);
  report({ message: "tests", done: 1, total: 2 });
  await promise.finally(end);
  assert.deepEqual(sent.map(({ message }) => message), ["tests", "tests", "tests"]);
  assert.ok(sent[0].progress < sent[1].progress && sent[1].progress < sent[2].progress);
  assert.equal(startProgress({ mcpReq: { notify } }).report, undefined);
});
