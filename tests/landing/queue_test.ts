/** The queue in a world where a commit is the list of the works in it. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { afterEvent, emptyQueue, nextStep } from "../../src/landing/queue.ts";

const IDS = ["a", "b", "c", "d", "e", "f", "g", "h"];
const pairs = fc.array(fc.shuffledSubarray(IDS, { minLength: 2, maxLength: 2 }), { maxLength: 2 });
const worlds = fc.record({
  broken: fc.subarray(IDS, { maxLength: 2 }),
  belowVerdict: fc.subarray(IDS, { maxLength: 1 }),
  clashes: pairs,
  conflicts: pairs,
  flakes: fc.nat(4),
  moves: fc.nat(7),
  kills: fc.nat(3),
  seed: fc.nat(),
});

const works = (commit) => commit.split("#")[0].split(",");
const hasPair = (list, commit) =>
  list.some((pair) => pair.every((id) => works(commit).includes(id)));

function play(world) {
  let { flakes, moves, kills, seed } = world;
  const roll = (sides) => (seed = (seed * 48271 + 1) % 2147483647) % sides;
  const passes = (commit) =>
    !works(commit).some((id) => world.broken.includes(id)) && !hasPair(world.clashes, commit);
  let trunk = "start";
  let queue = emptyQueue(trunk);
  let passed = new Set();
  /** What each is in the middle of, which ends at some later time. */
  let running = new Map();
  const ends = new Map();
  const counts = { runs: 0, builds: 0, mostAtOnce: 0 };
  const tell = (event) => queue = afterEvent(queue, event);
  const end = (id, how, type = "left") => (ends.set(id, how), tell({ type, id }));
  const look = () =>
    String(works(queue.trunk)) !== String(works(trunk)) && tell({ type: "moved", trunk });

  for (let turns = 0; ends.size < IDS.length; turns++) {
    assert.ok(turns < 20_000, "it never ends");
    if (moves > 0 && roll(40) === 0) trunk = `${works(trunk)},outside${moves--}`;
    if (kills > 0 && roll(60) === 0) {
      [queue, running, passed] = [emptyQueue(trunk), new Map(), new Set()];
      kills--;
    }
    const id = IDS[roll(IDS.length)];
    if (ends.has(id)) continue;
    if (!queue.entries.some((entry) => entry.id === id)) {
      look();
      tell({ type: "joined", id });
    } else if (running.has(id)) {
      if (roll(8) > 0) continue;
      const event = running.get(id);
      running.delete(id);
      if (event.hasPassed) passed.add(event.commit);
      tell(event);
    } else {
      const step = nextStep(queue, id);
      if (step.type === "build") {
        const commit = `${works(step.on)},${id}#${counts.builds++}`;
        tell({
          type: "built",
          id,
          on: step.on,
          commit: hasPair(world.conflicts, commit) ? undefined : commit,
        });
      } else if (step.type === "check" || step.type === "recheck") {
        const isFlake = step.type === "check" && flakes > 0 && roll(4) === 0 && flakes-- > 0;
        running.set(id, {
          type: "checked",
          id,
          commit: step.commit,
          hasPassed: passes(step.commit) && !isFlake,
        });
        counts.runs++;
        counts.mostAtOnce = Math.max(counts.mostAtOnce, running.size);
      } else if (step.type === "judge") {
        if (world.belowVerdict.includes(id)) end(id, "parked");
        else tell({ type: "judged", id });
      } else if (step.type === "starve") end(id, "waiting");
      else if (step.type !== "wait" && !look()) {
        const onTrunk = `${works(trunk)},${id}`;
        if (step.type === "land") {
          assert.deepEqual(
            works(step.commit),
            works(onTrunk),
            "it lands more or less than its work",
          );
          assert.ok(passed.has(step.commit) && passes(step.commit), "it lands unchecked");
          assert.ok(!world.belowVerdict.includes(id), "it lands below its verdict");
          trunk = step.commit;
          end(id, "landed", "landed");
        } else {
          assert.ok(
            hasPair(world.conflicts, onTrunk) || !passes(onTrunk),
            "good work is turned away",
          );
          end(id, "failed", "rejected");
        }
      }
    }
  }
  return { trunk, ends, counts };
}

Deno.test("whatever goes wrong, each trunk commit passes, and good work lands once", () => {
  const seen = new Set();
  const holds = (world) => {
    const { trunk, ends } = play(world);
    const landed = IDS.filter((id) => ends.get(id) === "landed");
    assert.deepEqual(works(trunk).filter((id) => IDS.includes(id)).sort(), landed);
    if (world.moves < 5) assert.ok(![...ends.values()].includes("waiting"));
    for (const how of ends.values()) seen.add(how);
  };
  fc.assert(fc.property(worlds, holds), { seed: 23, numRuns: 1500 });
  assert.ok(["landed", "failed", "parked"].every((how) => seen.has(how)));
});

Deno.test("when all goes well, items are checked at once, and each only once", () => {
  const calm = { broken: [], belowVerdict: [], clashes: [], conflicts: [] };
  const { counts } = play({ ...calm, flakes: 0, moves: 0, kills: 0, seed: 1 });
  assert.equal(counts.runs, IDS.length);
  assert.ok(counts.mostAtOnce > 2);
});

Deno.test("the window narrows after a failure, and widens after a landing", () => {
  const after = (...events) => events.reduce(afterEvent, emptyQueue("t"));
  const built = [{ type: "joined", id: "a" }, { type: "built", id: "a", on: "t", commit: "ta" }];
  const windows = [[], [{ type: "rejected", id: "a" }], [{ type: "landed", id: "a" }]]
    .map((events) => after(...built, ...events).window);
  assert.deepEqual(windows, [16, 8, 17]);
  const second = { ...after(...built, { type: "joined", id: "b" }), window: 1 };
  assert.deepEqual(nextStep(second, "b"), { type: "wait" });
  assert.deepEqual(nextStep({ ...second, window: 2 }, "b"), { type: "build", id: "b", on: "ta" });
});

Deno.test("a trunk that keeps moving gets five tries", () => {
  let queue = afterEvent(emptyQueue("t"), { type: "joined", id: "a" });
  const steps = [1, 2, 3, 4, 5].map((number) =>
    nextStep(queue = afterEvent(queue, { type: "moved", trunk: `t${number}` }), "a").type
  );
  assert.deepEqual(steps, ["build", "build", "build", "build", "starve"]);
});
