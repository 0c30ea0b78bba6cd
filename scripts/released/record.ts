/**
 * Records what a release documents and stores in `fixtures/released/VERSION`, where
 * `tests/released` holds later code to it. Run it once for a release, on a checkout of its tag:
 *
 *     deno run -A scripts/released/record.ts CHECKOUT
 */
import fs from "node:fs";
import { join, resolve } from "pathe";
import { REPOSITORY } from "../../tests/support/project.ts";
import { writeStored } from "./stored.ts";
import { surfaceOf } from "./surface.ts";

if (Deno.args.length !== 1) throw new Error("Give the folder of the release's checkout.");
const checkout = resolve(Deno.args[0]);
const { version } = JSON.parse(fs.readFileSync(join(checkout, "deno.json"), "utf8"));
const target = join(REPOSITORY, "fixtures/released", version);

// Each run gives the stored files other times and IDs, which the tests name.
if (!fs.existsSync(target)) {
  await writeStored([Deno.execPath(), "run", "-A", join(checkout, "src/main.ts")], target);
}
const lines = Object.entries(await surfaceOf(checkout))
  .map(([owner, words]) => `  ${JSON.stringify(owner)}: ${JSON.stringify(words)}`);
fs.writeFileSync(join(target, "surface.json"), `{\n${lines.join(",\n")}\n}\n`);
