/** Kills real writers at random moments: `deno run -A scripts/soak/crash.ts [COUNT]`. */
import { host } from "../../src/host/mod.ts";
import { killAtRandom } from "../../tests/store/after_crash.ts";

const count = Number(Deno.args[0] ?? 200);
if (!Number.isInteger(count) || count < 1) throw new Error("COUNT is a whole number from 1");
const { holdingLock, staging, committed } = await killAtRandom(count);
host.stdout.write(
  `${count} kills: each left the state before or after, and the next write worked.\n` +
    `${holdingLock} held the lock, ${staging} were staging files, ${committed} had committed.\n`,
);
