/** A seeded history of clones that write through faults. Nothing may be lost or applied twice. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readCopy } from "../../src/store/shared/files.ts";
import { occurrences, Team } from "./support.ts";

const ITEMS = 6;
const STEP = fc.record({
  who: fc.nat(2),
  deed: fc.constantFrom("add", "add", "note", "note", "retitle", "claim", "hand", "sync", "read"),
  item: fc.integer({ min: 1, max: ITEMS }),
  link: fc.constantFrom(
    "",
    "",
    "",
    "offline",
    "offline",
    "cut",
    "lost",
    "cut-offline",
    "lost-offline",
  ),
  dies: fc.option(fc.integer({ min: 1, max: 70 }), { freq: 2 }),
});

export async function soak(seed, length) {
  const { team, first } = await Team.start({ items: ITEMS });
  const clones = [first, await team.clone(), await team.clone()];
  for (const clone of clones) await clone.call("status");
  const [promised, possible, claims] = [[], [], new Map()];
  const counts = { kills: 0, offline: 0, broken: 0 };

  for (
    const [number, step] of (await fc.sample(STEP, { seed, numRuns: length, unbiased: true }))
      .entries()
  ) {
    const clone = clones[step.who];
    const [id, word] = [`H${step.item}`, `word${number}x`];
    const deeds = {
      add: () => clone.add(word),
      note: () => clone.apply("note", { id, text: word }),
      retitle: () => clone.apply("update", { id, title: word }),
      claim: () => clone.apply("claim", { id, assignee: word }),
      sync: () => clone.apply("team sync"),
      read: () => clone.fetch(),
    };
    if (step.deed === "hand") {
      clone.editByHand(`About item ${step.item}.`, `About item ${step.item}.\n\n${word}`);
      promised.push(word);
      continue;
    }
    clone.link = step.link;
    const isText = step.deed === "add" || step.deed === "note";
    if (isText) possible.push(word);
    const died = await clone.dyingAt(step.dies ?? Infinity, async () => {
      try {
        await deeds[step.deed]();
      } catch (error) {
        if (["REMOTE_UNREACHABLE", "ALREADY_CLAIMED", "RENUMBERED"].includes(error.code)) return;
        throw error;
      }
      if (isText) promised.push(word);
      if (step.deed !== "claim") return;
      assert.ok(!claims.has(id), `seed ${seed}: ${id} was claimed twice`);
      claims.set(id, word);
    });
    counts.kills += Number(died);
    counts.offline += Number(step.link === "offline");
    counts.broken += Number(/cut|lost/.test(step.link));
  }

  await team.settle(clones);
  const [plan, everything] = [first.plan(), [...readCopy(first.folder).values()].join()];
  for (const word of promised) {
    assert.ok(everything.includes(word), `seed ${seed}: ${word} is lost`);
  }
  for (const word of [...promised, ...possible]) {
    assert.ok(occurrences(plan, word) <= 1, `seed ${seed}: ${word} is there twice`);
  }
  for (const [id, assignee] of claims) {
    assert.equal((await first.call("show", { id })).item.assignee, assignee, `seed ${seed}: ${id}`);
  }
  assert.deepEqual((await first.call("validate")).findings, [], `seed ${seed}`);
  return { ...counts, writes: promised.length };
}
