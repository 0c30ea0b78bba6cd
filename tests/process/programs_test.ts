import assert from "node:assert/strict";
import { Project } from "../support/project.ts";

// On Windows, npm is a .cmd script.
Deno.test("a step given as a list starts npm, with its arguments as they are", async () => {
  const project = Project.fresh({
    "package.json": '{"a b&c": "found"}',
    ".stepwell/pipeline.yaml":
      'steps:\n  - name: npm\n    run: [npm, pkg, get, "a b&c"]\n    output: text\n',
  });
  await project.call("pipeline run");
  assert.match(
    (await project.call("pipeline q", { unit: "npm", query: "stdout" })).result,
    /found/,
  );
});
