import assert from "node:assert/strict";
import { MergeFinisher } from "../../src/plan/merge/finish_merge.ts";
import { PlanMerge } from "../../src/plan/merge/plan_merge.ts";
import { randomPair } from "./histories.ts";
import { joinPair, MERGES, REBASES, SQUASHES } from "./soak.ts";

Deno.test("500 random pairs merge both ways in memory, with nothing lost and no conflict", () => {
  for (let seed = 1; seed <= 500; seed++) {
    const { base, left, right, check } = randomPair(seed);
    for (const [ours, theirs] of [[left.at(-1), right.at(-1)], [right.at(-1), left.at(-1)]]) {
      const merge = new PlanMerge({ base, ours, theirs }, { keeper: seed % 2 ? "ours" : "theirs" });
      const aftermath = new MergeFinisher(
        new Map(merge.paths.map((path) => {
          const { text, conflicts } = merge.file(path);
          assert.equal(conflicts, 0, `seed ${seed}:\n${text}`);
          return [path, text];
        })),
      );
      aftermath.combineEndings(merge, new Date());
      try {
        check(aftermath.files);
      } catch (cause) {
        throw new Error(`seed ${seed}: ${cause.message}`, { cause });
      }
    }
  }
});

Deno.test("random pairs merge and rebase both ways with git", async () => {
  await Promise.all([1, 2, 3].map((seed) => joinPair(seed, { ways: [...MERGES, ...REBASES] })));
});

Deno.test("with no driver, repair settles random merges, rebases and squashes", async () => {
  const ways = [MERGES[0], REBASES[0], SQUASHES[1]];
  await Promise.all([4, 5].map((seed) => joinPair(seed, { ways, hasDriver: false })));
});
