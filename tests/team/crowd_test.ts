import assert from "node:assert/strict";
import { serveGit } from "../../scripts/support/git_server.ts";
import { Team, teamTest } from "./support.ts";

/** Each clone adds items and claims from those that were there. */
async function crowd(team, { size, adds, items }) {
  const clones = await Promise.all(Array.from({ length: size }, () => team.clone()));
  const [ids, claims] = [new Map(), new Map()];
  await Promise.all(clones.map(async (clone, number) => {
    const share = Math.floor((items + number) / size);
    for (let round = 0; round < Math.max(adds, share); round++) {
      const name = `${number}-${round}`;
      if (round < adds) {
        const { id, unsent } = await clone.add(name, { priority: "low" });
        assert.ok(!unsent && !ids.has(id), `${id} was given out twice, or not sent`);
        ids.set(id, name);
      }
      if (round >= share) continue;
      const { id } = await clone.apply("claim", { assignee: name, priority: ["high"] });
      assert.ok(!claims.has(id), `${id} was claimed twice`);
      claims.set(id, name);
    }
  }));
  await team.settle(clones);
  const all = new Map(
    (await clones[0].call("backlog", { limit: 1000 })).items.map((item) => [item.id, item]),
  );
  assert.deepEqual([ids.size, claims.size, all.size], [size * adds, items, size * adds + items]);
  for (const [id, name] of ids) assert.equal(all.get(id).title, name);
  for (const [id, name] of claims) assert.equal(all.get(id).assignee, name);
}

teamTest("8 clones each add 10 items and claim from 20, all at once", async () => {
  const { team } = await Team.start({ items: 20 });
  await crowd(team, { size: 8, adds: 10, items: 20 });
});

teamTest("clones take turns through a git server on loopback", async () => {
  const { team } = await Team.start({ items: 3 });
  await using server = await serveGit([team.remote.root]);
  team.url = server.urlOf(team.remote.root);
  await crowd(team, { size: 3, adds: 2, items: 3 });
});
