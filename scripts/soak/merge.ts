/**
 * Merges seeded pairs of random branch histories both ways with git, and rebases and squashes
 * each once. With `--no-driver`, git merges by line and `repair` settles the conflicts.
 *
 *     deno run -A --no-check scripts/soak/merge.ts [--pairs 500] [--from 1] [--jobs N] [--no-driver]
 */
import { parseArgs } from "node:util";
import pLimit from "p-limit";
import { joinPair, MERGES, REBASES, SQUASHES } from "../../tests/git/soak.ts";
import { Project } from "../../tests/support/project.ts";
import { bundle } from "../build/bundle.ts";

const { values } = parseArgs({
  args: Deno.args,
  options: {
    pairs: { type: "string", default: "500" },
    from: { type: "string", default: "1" },
    "no-driver": { type: "boolean" },
    jobs: { type: "string", default: String(navigator.hardwareConcurrency) },
  },
});
const print = (line: string) => Deno.stdout.writeSync(new TextEncoder().encode(`${line}\n`));

// Git starts the driver for every file, and the bundle starts sooner than the sources.
const command = [Deno.execPath(), "run", "-A", "--no-config", await bundle(new Project().root)];
const seeds = Array.from(
  { length: Number(values.pairs) },
  (_, index) => Number(values.from) + index,
);
const totals = { pairs: 0, failed: 0, renumbered: 0, repaired: 0 };
await pLimit(Number(values.jobs)).map(seeds, async (seed) => {
  try {
    const ways = [...MERGES, REBASES[seed % 2], SQUASHES[seed % 2]];
    const counts = await joinPair(seed, { ways, command, hasDriver: !values["no-driver"] });
    totals.renumbered += counts.renumbered;
    totals.repaired += counts.repaired;
  } catch (error) {
    totals.failed++;
    print((error as Error).message);
  }
  if (++totals.pairs % 25 === 0 || totals.pairs === seeds.length) {
    print(
      `${totals.pairs} pairs, ${totals.failed} failed; ${totals.renumbered} joins renumbered an ` +
        `item, and ${totals.repaired} left work for repair`,
    );
  }
});
Deno.exitCode = totals.failed > 0 ? 1 : 0;
