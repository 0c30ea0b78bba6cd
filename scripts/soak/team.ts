/**
 * Has three clones write to a shared plan while connections break, replies are lost and writers die.
 *
 *     deno run -A --no-check scripts/soak/team.ts [--seeds 50] [--from 1] [--steps 60]
 */
import { parseArgs } from "node:util";
import { host } from "../../src/host/mod.ts";
import { soak } from "../../tests/team/soak.ts";

const { values } = parseArgs({
  args: Deno.args,
  options: {
    seeds: { type: "string", default: "50" },
    from: { type: "string", default: "1" },
    steps: { type: "string", default: "60" },
  },
});

const totals = { failed: 0, writes: 0, kills: 0, offline: 0, broken: 0 };
for (let index = 0; index < Number(values.seeds); index++) {
  const seed = Number(values.from) + index;
  try {
    const counts = await soak(seed, Number(values.steps));
    for (const key of ["writes", "kills", "offline", "broken"] as const) totals[key] += counts[key];
  } catch (error) {
    totals.failed++;
    host.stdout.write(`seed ${seed}: ${(error as Error).stack}\n`);
  }
}
host.stdout.write(
  `${values.seeds} histories, ${totals.failed} failed: ${totals.writes} texts written, with ` +
    `${totals.kills} kills, ${totals.broken} broken connections and ${totals.offline} steps offline\n`,
);
Deno.exitCode = totals.failed > 0 ? 1 : 0;
