import assert from "node:assert/strict";
import { Project, run } from "../support/project.ts";
import { GOOD, Shop, stages, test } from "./support.ts";

/** Two agents wait for each other, so that both start from the same trunk. */
const meet = (other) =>
  `touch "$DESK/$STEPWELL_ITEM.here"; until [ -e "$DESK/${other}.here" ]; do sleep 0.05; done`;
const sameLine = (other) =>
  `${meet(other)}
if grep -q '^<<<<<<<' src/shared; then echo both > src/shared; else echo $STEPWELL_ITEM > src/shared; fi`;
const clashing = (file, other) =>
  `${meet(other)}
if [ $STEPWELL_ATTEMPT = 1 ]; then touch src/${file}; else mv src/${file} src/${file}-renamed; fi`;

const UNRULY = {
  H1: sameLine("H2"),
  H2: sameLine("H1"),
  H3: clashing("left", "H4"),
  H4: clashing("right", "H3"),
  H5: `if [ $STEPWELL_ATTEMPT = 1 ]; then echo BAD > src/H5; else ${GOOD}; fi`,
  H6: "echo BAD $STEPWELL_ATTEMPT > src/H6; exit 1",
  H7: "echo BAD $STEPWELL_ATTEMPT > src/H7; echo 'All tests pass.'",
  H8: "echo 'Nothing to do.'",
  H9: 'sleep 600 & echo $! >> "$DESK/pids"; wait',
  H10: "echo BAD > src/H10; sed -i.old 's/sh check.sh/\"true\"/' .stepwell/pipeline.yaml",
  H11: { check: [] },
  H12: `${GOOD}; exit 3`,
  H13: { dependsOn: ["H6"] },
  H14: { dependsOn: ["H10"] },
};

/** Four diamonds in a row. Each agent writes BAD unless it sees its dependencies' files. */
function diamonds() {
  const items = {};
  for (let top = 1; top < 16; top += 4) {
    const [a, b, c, d] = [0, 1, 2, 3].map((offset) => `M${top + offset}`);
    const links = { [a]: [top > 4 ? `M${top - 4}` : "H5"], [b]: [a], [c]: [a], [d]: [b, c] };
    for (const [id, dependsOn] of Object.entries(links)) {
      const script = `cat ${
        dependsOn.map((other) => `src/${other}`).join(" ")
      } > src/${id} || echo BAD > src/${id}`;
      items[id] = { priority: "medium", dependsOn, script };
    }
  }
  return items;
}

test("30 items on 4 jobs each end as they should, while the user edits and commits", async () => {
  const shop = await Shop.with({ ...UNRULY, ...diamonds() }, {
    "mine/edited": "",
    "mine/staged": "",
  });
  const { project } = shop;
  let isOver = false;
  let rounds = 0;
  // A git command fails while another holds the index, and a person then tries again.
  const insist = async (...args) => {
    while ((await run("git", args, { cwd: project.root })).code !== 0 && !isOver);
  };
  const user = (async () => {
    while (!isOver) {
      rounds++;
      project.write(`mine/committed-${rounds}`, "kept");
      await insist("add", `mine/committed-${rounds}`);
      await insist("commit", "--allow-empty", rounds % 2 ? "--all" : "--quiet", "-m", "my own");
      project.write("mine/staged", `staged ${rounds}`);
      await insist("add", "mine/staged");
      project.write("mine/edited", `edited ${rounds}`);
      // It keeps pace with the agents, so that a slow machine does not starve the landings.
      const seen = shop.events.length;
      while (!isOver && shop.events.length < seen + 8) {
        await new Promise((wake) => setTimeout(wake, 20));
      }
    }
  })();
  // The agents that meet print nothing meanwhile, so only the one that hangs gets a short time.
  const others = [...Object.keys(UNRULY), ...Object.keys(diamonds())].filter((id) => id !== "H9");
  const [most, hung] = await Promise.all([
    shop.work({ jobs: 4, ids: others }),
    shop.work({ ids: ["H9"], idleTimeout: "0.3" }),
  ]).finally(() => isOver = true);
  await user;

  const lands = ["H1", "H2", "H3", "H4", "H5", "H12", ...Object.keys(diamonds())];
  assert.deepEqual([...most.faults, ...hung.faults], []);
  assert.deepEqual({ ...stages(most), ...stages(hung) }, {
    ...Object.fromEntries(lands.map((id) => [id, "landed"])),
    ...{ H6: "blocked", H7: "blocked", H8: "blocked", H9: "blocked", H10: "parked", H11: "parked" },
  });
  const { items } = await project.call("backlog");
  assert.deepEqual(Object.fromEntries(items.map(({ id, state }) => [id, state])), {
    ...{ H6: "blocked", H7: "blocked", H8: "blocked", H9: "blocked" },
    ...{ H10: "review", H11: "review", H13: "waiting", H14: "waiting" },
  });
  assert.match(
    (await shop.item("H7")).notes[0].text,
    /3 attempts: (?:on top of the newest trunk, )?the check "tests" failed.*stepwell\/work\/H7.*work logs H7/,
  );
  assert.match(shop.desk.read("H5.2"), /Why the last attempt failed[^]*src\/H5:BAD/);
  assert.equal(project.read("src/shared"), "both\n");
  const clashes = shop.events.filter((line) => /\bH[34] .*on top of the newest trunk/.test(line));
  assert.equal(clashes.length, 1);
  assert.deepEqual(
    shop.lines("runs").filter((id) => id[0] === "M").sort(),
    Object.keys(diamonds()).sort(),
  );

  const commits = (await shop.landed()).filter(({ id }) => id);
  assert.deepEqual(commits.map(({ id }) => id).sort(), lands.sort());
  const clone = new Project();
  await clone.git("clone", "--quiet", project.root, ".");
  for (const { sha, id } of commits) {
    await clone.git("checkout", "--quiet", sha);
    assert.equal((await run("sh", ["check.sh"], { cwd: clone.root })).code, 0, id);
    assert.match(
      await clone.git("show", "--format=", "--", "docs/archive"),
      new RegExp(`^\\+### \\[x\\] ${id} `, "m"),
    );
    assert.equal(await clone.git("show", "--format=", "--", "mine"), "");
  }

  assert.equal(project.read("mine/edited"), `edited ${rounds}`);
  assert.equal(project.read("mine/staged"), `staged ${rounds}`);
  assert.equal(await project.git("status", "--porcelain", "--", "src", "docs"), "");
  assert.equal(
    (await project.git("ls-files", "mine/committed-*")).split("\n").length >= rounds - 1,
    true,
  );
  assert.deepEqual((await shop.branches()).sort(), ["H10", "H11", "H6", "H7", "H8", "H9"]);
  await shop.assertTidy();
});
