/** What 1.0.0 offers may grow, and never shrink. Mend the code, not the record. */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { openCheckout } from "../../scripts/released/checkout.ts";
import { losses, parseFacts, printFacts } from "../../scripts/released/facts.ts";
import { PARTS } from "../../scripts/released/surface.ts";
import { REPOSITORY } from "../support/project.ts";

const RELEASE = path.join(REPOSITORY, "fixtures", "released", "1.0.0");

for (const [name, survey] of Object.entries(PARTS)) {
  Deno.test(`the surface of 1.0.0 is still there: ${name}`, async () => {
    const record = fs.readFileSync(path.join(RELEASE, "surface", `${name}.txt`), "utf8");
    const present = await survey(await openCheckout(REPOSITORY), path.join(RELEASE, "stored"));
    const lost = losses(parseFacts(record), present);
    assert.ok(lost.length === 0, `Callers of 1.0.0 would break:\n${lost.join("\n")}`);
  });
}

Deno.test("a surface may gain offers and drop demands, but not the reverse", () => {
  const small = parseFacts("add\n  id:string required:id\n");
  const large = parseFacts("add\nupdate\n  due:object required:due.day\n  id:string\n");
  assert.deepEqual(parseFacts(printFacts(large)), large);
  assert.deepEqual(losses(small, large), []);
  assert.deepEqual(losses(large, small), [
    "add has lost due:object",
    "add now requires id",
    "update is gone",
  ]);
});
