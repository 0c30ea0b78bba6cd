/**
 * Feeds the readers arbitrary documents, for longer than the tests do.
 *
 *     deno run -A scripts/soak/fuzz.ts [runs] [seed]
 */
import * as fc from "fast-check";
import { anyDocument, checkReading } from "../../tests/support/fuzz.ts";

const [numRuns = 100_000, seed = Date.now()] = Deno.args.map(Number);
await fc.assert(fc.property(anyDocument, checkReading), { numRuns, seed });
await Deno.stdout.write(new TextEncoder().encode(`${numRuns} documents read (seed ${seed})\n`));
