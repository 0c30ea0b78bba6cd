import assert from "node:assert/strict";
import { GUIDE, withDiagram } from "../../scripts/docs/flow_diagram.ts";

Deno.test("the guide's diagram is that of the table", () => {
  const guide = Deno.readTextFileSync(GUIDE);
  assert.match(guide, /APPROVED --> DONE: advance/);
  assert.equal(guide, withDiagram(guide), "run: deno run -A scripts/docs/flow_diagram.ts");
});
