/**
 * The items that `stepwell work --push` lands each minute from 1, 2 and 4 clones, at a round trip of
 * 100 ms. Each clone has two jobs and six items' worth of work. It takes about four and a half minutes.
 */
import { join } from "pathe";
import { serveGit } from "../support/git_server.ts";
import { run } from "../support/programs.ts";
import { createMachine, createWorkRemote, landedOn } from "../support/work_team.ts";
import type { Bench, Figure, Suite } from "./harness.ts";

const JOBS = 2;
const ITEMS_PER_CLONE = 6;

/** It takes 16 to 24 s, and adds a part with its test. */
const AGENT = `cat > /dev/null; sleep $((16 + \${STEPWELL_ITEM#H} * 4 % 9))
echo right > "parts/$STEPWELL_ITEM"
echo "grep -q right parts/$STEPWELL_ITEM" > "tests/$STEPWELL_ITEM.sh"`;

const SUITE = `sleep 10; count=0; code=0
for test in tests/*.sh; do
  count=$((count + 1))
  if . "./$test"; then echo "ok $count - $test"; else echo "not ok $count - $test"; code=1; fi
done
echo "1..$count"; exit $code`;

interface Measure {
  clones: number;
  perMinute: number;
  runsPerItem: number;
}

export const suite: Suite = async (bench) => {
  // The two small teams mostly sleep, so they can share the time.
  const [one, two] = await Promise.all([measure(bench, 1), measure(bench, 2)]);
  const four = await measure(bench, 4);
  return [
    ...[one, two, four].map(({ clones, perMinute, runsPerItem }): Figure => ({
      name: `Landed from ${clones === 1 ? "one clone" : `${clones} clones`}`,
      value: perMinute,
      unit: "items/min",
      note: `${runsPerItem.toFixed(1)} runs of the checks for each item`,
    })),
    {
      name: "4 clones against 1",
      value: four.perMinute / one.perMinute,
      unit: "× as fast",
      atLeast: 3,
    },
  ];
};

async function measure(bench: Bench, clones: number): Promise<Measure> {
  const place = Deno.realPathSync(Deno.makeTempDirSync({ dir: bench.scratch }));
  const [remote, tally] = [join(place, "remote.git"), join(place, "runs")];
  const items = clones * ITEMS_PER_CLONE;
  await createWorkRemote(remote, {
    check: `echo >> "${tally}"; sh suite.sh`,
    files: {
      "parts/first": "right\n",
      "tests/first.sh": "grep -q right parts/first\n",
      "suite.sh": SUITE,
    },
    items: Array.from(
      { length: items },
      (_, at) => ({ title: `Part ${at + 1}`, priority: "high" }),
    ),
  });
  await using server = await serveGit([remote], { roundTripMs: 100 });
  const machines = await Promise.all(Array.from(
    { length: clones },
    (_, at) => createMachine(join(place, `machine-${at}`), server.urlOf(remote)),
  ));
  // The clones share this machine's processors, and must not hold back for each other's load.
  const limits = ["--jobs", String(JOBS), "--check-jobs", String(3 * JOBS)];
  const command = [...bench.bundled, "work", "--command", AGENT, "--push", ...limits, "--apply"];
  const start = performance.now();
  await Promise.all(machines.map(({ clone, env }) => run(command, { cwd: clone, env })));
  const minutes = (performance.now() - start) / 60_000;
  const { length: landed } = await landedOn(remote);
  if (landed !== items) throw new Error(`${clones} clones landed ${landed} of ${items} items`);
  const runsPerItem = Deno.readTextFileSync(tally).length / items;
  return { clones, perMinute: items / minutes, runsPerItem };
}
