/**
 * Records what a release offers and stores in `fixtures/released/VERSION`, where `tests/released`
 * holds later code to it. Run it once for a release:
 *
 *     deno run -A scripts/released/record.ts CHECKOUT
 *
 * It keeps stored files that are there already, since each run gives them other times and IDs.
 */
import fs from "node:fs";
import { join } from "pathe";
import { REPOSITORY } from "../../tests/support/project.ts";
import { openCheckout } from "./checkout.ts";
import { printFacts } from "./facts.ts";
import { ON_EMPTY, ON_STORED, WITHOUT_JSON } from "./scenario.ts";
import { writeStored } from "./stored.ts";
import { PARTS } from "./surface.ts";

if (Deno.args.length !== 1) throw new Error("Give the folder of the release's checkout.");
const checkout = await openCheckout(Deno.args[0]);

const steps = [...ON_STORED, ...ON_EMPTY].filter(Array.isArray);
const reached = new Set([...WITHOUT_JSON, ...steps.map(([name]) => name)]);
const missed = checkout.entries.map(({ command, tool }) => command ?? tool)
  .filter((name) => !reached.has(name));
if (missed.length > 0) throw new Error(`Add these to scenario.ts: ${missed.join(", ")}.`);

const target = join(REPOSITORY, "fixtures/released", checkout.library.VERSION);
const stored = join(target, "stored");
if (!fs.existsSync(stored)) await writeStored(checkout, stored);
fs.mkdirSync(join(target, "surface"), { recursive: true });
for (const [name, survey] of Object.entries(PARTS)) {
  const text = printFacts(await survey(checkout, stored));
  fs.writeFileSync(join(target, "surface", `${name}.txt`), text);
}
