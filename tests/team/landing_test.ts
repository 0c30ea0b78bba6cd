import assert from "node:assert/strict";
import * as fc from "fast-check";
import { Team, teamTest } from "./support.ts";

const PIPELINE = {
  ".stepwell/pipeline.yaml":
    "steps:\n  - name: tests\n    run: grep -q code code.txt\n    output: text\n",
};

/** Makes a branch with two commits from the trunk, and calls the item done on it. */
async function finishOn(clone, branch, id) {
  await clone.git("switch", "--quiet", "-c", branch, "origin/main");
  for (const text of ["draft\n", `work on ${id}\n`]) {
    clone.write(`${branch}.txt`, text);
    await clone.commit(`Work on ${id}`);
  }
  await clone.git("push", "--quiet", "origin", branch);
  return await clone.apply("done", { id, note: "Built" });
}

/** Does what a forge does with a pull request, and gives the trunk's new commit. */
async function land(forge, branch, way, message = "Land it") {
  await forge.git("pull", "--quiet");
  if (way === "rebase") await forge.git("cherry-pick", `main..origin/${branch}`);
  else if (way === "merge") await forge.git("merge", "--no-ff", "-m", message, `origin/${branch}`);
  else await forge.git("merge", "--squash", `origin/${branch}`).then(() => forge.commit(message));
  await forge.git("push", "--quiet", "origin", "main", `:${branch}`);
  return await forge.git("rev-parse", "HEAD");
}

async function grow(clone, branch) {
  clone.write("more.txt", "more\n");
  await clone.commit("More");
  await clone.git("push", "--quiet", "origin", branch);
}

const doneNote = (clone) =>
  /\*\*Done:\*\* (.*)/.exec(clone.plan("docs/archive/BACKLOG_ARCHIVE.md"))[1];
const ids = (outcomes) => outcomes.map(({ id }) => id);

teamTest(
  "ten branches land in random order and ways, and each item is archived only then",
  async () => {
    const { team, first } = await Team.start({ items: 10 });
    const [forge, robot] = [await team.clone(), await team.clone("--depth=1")];
    const numbers = Array.from({ length: 10 }, (_, index) => index + 1);
    for (const number of numbers) {
      assert.equal((await finishOn(first, `b${number}`, `H${number}`)).state, "review");
    }
    const [order] = await fc.sample(fc.shuffledSubarray(numbers, { minLength: 10 }), {
      seed: 7,
      numRuns: 1,
    });
    assert.deepEqual((await robot.apply("team sync")).archived, []);
    for (const [index, number] of order.entries()) {
      const commit = await land(forge, `b${number}`, ["merge", "rebase", "squash"][index % 3]);
      const { archived, waiting } = await robot.apply("team sync");
      assert.deepEqual(archived, [{
        id: `H${number}`,
        title: `Item ${number}`,
        state: "done",
        commit,
        verdict: "unchecked",
      }]);
      assert.equal(waiting.length, 9 - index);
    }
    assert.deepEqual((await robot.call("validate")).findings, []);
  },
);

teamTest("an item in review holds up its dependents, and keeps its proof", async () => {
  const { team, first } = await Team.start({ files: PIPELINE });
  await first.apply("update", { id: "H1", check: ["tests"] });
  await first.apply("update", { id: "H2", dependsOn: ["H1"] });
  await finishOn(first, "one", "H1");
  assert.deepEqual(ids((await first.call("ready")).items), ["H3"]);
  const { waiting } = await first.call("team status");
  assert.deepEqual(waiting.map(({ branch, state }) => [branch, state]), [["one", "review"]]);
  const forge = await team.clone();
  const commit = await land(forge, "one", "squash");
  assert.deepEqual(ids((await forge.call("team sync")).archived), ["H1"]);
  assert.equal((await forge.call("show", { id: "H1" })).item.status, "review");
  await forge.apply("team sync");
  assert.match(
    doneNote(forge),
    new RegExp(`^landed in ${commit.slice(0, 7)}; Built; passed: .* \\(tests in run`),
  );
  assert.doesNotMatch(forge.plan("docs/archive/BACKLOG_ARCHIVE.md"), /Waits to land/);
  assert.deepEqual(ids((await forge.call("ready")).items), ["H2", "H3"]);
});

teamTest("a check that is added after done must pass, whatever its name", async () => {
  const pipeline = `${PIPELINE[".stepwell/pipeline.yaml"]}  - {name: run, run: exit 1}\n`;
  const { team, first } = await Team.start({ files: { ".stepwell/pipeline.yaml": pipeline } });
  await first.apply("update", { id: "H1", check: ["tests"] });
  await finishOn(first, "one", "H1");
  await first.apply("update", { id: "H1", check: ["tests", "run"] });
  const forge = await team.clone();
  await land(forge, "one", "squash");
  const { archived, held } = await forge.apply("team sync", { verify: true });
  assert.deepEqual([archived, ids(held)], [[], ["H1"]]);
  assert.match(held[0].reason, /the check "run" failed/);
});

teamTest("a branch that moved on after done needs a new proof", async () => {
  for (const way of ["merge", "squash", "rebase"]) {
    const { team, first } = await Team.start({ files: PIPELINE });
    await first.apply("update", { id: "H1", check: ["tests"] });
    await finishOn(first, "one", "H1");
    const [oldRun] = /in run \w+/.exec(first.plan());
    await grow(first, "one");
    const forge = await team.clone();
    const commit = await land(forge, "one", way);
    const { archived, held } = await first.apply("team sync");
    assert.deepEqual([archived, ids(held)], [[], ["H1"]], way);
    assert.deepEqual(ids((await forge.apply("team sync")).held), ["H1"], way);
    assert.deepEqual(ids((await forge.apply("team sync", { verify: true })).archived), ["H1"], way);
    assert.match(
      doneNote(forge),
      new RegExp(`landed in ${commit.slice(0, 7)}; Built; passed: .* \\(tests`),
    );
    assert.ok(!doneNote(forge).includes(oldRun), way);
  }
});

teamTest(
  "a trunk commit closes an item under the rule of proof, once; a mention does not",
  async () => {
    const { first } = await Team.start({ files: PIPELINE });
    await first.apply("update", { id: "H3", check: ["tests"] });
    await first.commit("Tidy up for H1\n\nCloses H2. Fixes H3");
    assert.deepEqual((await first.apply("team sync")).archived, []);
    await first.git("push", "--quiet");
    const { archived, held } = await first.apply("team sync");
    assert.deepEqual([ids(archived), ids(held)], [["H2"], ["H3"]]);
    await first.apply("reopen", { id: "H2" });
    assert.deepEqual(ids((await first.apply("team sync", { verify: true })).archived), ["H3"]);
    assert.deepEqual((await first.titles()).sort(), ["H1 Item 1", "H2 Item 2"]);
  },
);

teamTest(
  "done archives at once on landed code, and refuses code that is not committed",
  async () => {
    const { team, first } = await Team.start();
    assert.equal((await first.apply("done", { id: "H1" })).state, "done");
    first.write("new.txt", "work\n");
    await assert.rejects(first.apply("done", { id: "H2" }), { code: "NOT_COMMITTED" });
    await first.commit();
    assert.equal((await first.apply("done", { id: "H2" })).state, "review");
    await first.git("push", "--quiet");
    assert.deepEqual(ids((await first.apply("team sync")).archived), ["H2"]);

    await finishOn(first, "three", "H3");
    await first.apply("update", { id: "H3", status: "doing" });
    await land(await team.clone(), "three", "squash");
    assert.deepEqual((await first.apply("team sync")).archived, []);
    assert.equal((await first.apply("done", { id: "H3" })).state, "done");
  },
);

teamTest("two items that were done on one branch land with its squash", async () => {
  const { team, first } = await Team.start();
  await finishOn(first, "both", "H1");
  await grow(first, "both");
  await first.apply("done", { id: "H2" });
  await land(await team.clone(), "both", "squash");
  const robot = await team.clone();
  assert.deepEqual(ids((await robot.apply("team sync")).archived).sort(), ["H1", "H2"]);
});

teamTest("a branch on top of another has landed only once both have", async () => {
  const { team, first } = await Team.start();
  await finishOn(first, "lower", "H1");
  await first.git("switch", "--quiet", "-c", "upper");
  await grow(first, "upper");
  await first.apply("done", { id: "H2" });
  const forge = await team.clone();
  await land(forge, "lower", "squash");
  assert.deepEqual(ids((await first.apply("team sync")).archived), ["H1"]);
  await land(forge, "upper", "squash");
  assert.deepEqual(ids((await first.apply("team sync")).archived), ["H2"]);
});

teamTest(
  "a change is recognised where others have changed the same file, and a part of it is not",
  async () => {
    const lines = Array.from({ length: 30 }, (_, number) => `line ${number}\n`).join("");
    const { team, first } = await Team.start({ files: { "code.txt": lines } });
    await first.git("switch", "--quiet", "-c", "work");
    first.replace("code.txt", "line 20", "ours");
    await first.commit("First part");
    first.write("picture.bin", new Uint8Array([0, 255, 1]));
    await first.commit("Second part");
    await first.git("push", "--quiet", "origin", "work");
    await first.apply("done", { id: "H1" });
    const forge = await team.clone();
    forge.replace("code.txt", "line 18\n", "theirs\nand more\nline 18\n");
    await forge.commit();
    await forge.git("push", "--quiet", "origin", ":work");
    const robot = await team.clone();
    const [second, firstPart] = (await first.git("rev-list", "-2", "work")).split("\n");
    for (const [part, landed] of [[firstPart, []], [second, ["H1"]]]) {
      await forge.git("cherry-pick", part);
      await forge.git("push", "--quiet");
      assert.deepEqual(ids((await robot.apply("team sync")).archived), landed);
    }
  },
);

teamTest("a revert also reopens an item that was archived at once", async () => {
  const { team, first } = await Team.start({ items: 5 });
  const forge = await team.clone();
  const commits = [];
  for (const [id, way] of [["H1", "merge"], ["H2", "squash"], ["H3", "rebase"]]) {
    await first.git("fetch", "--quiet");
    await first.git("switch", "--quiet", "-c", way, "origin/main");
    await first.apply("start", { id });
    first.write(`${way}.txt`, "work\n");
    await first.commit(`Work on ${id}`);
    await first.git("push", "--quiet", "origin", way);
    commits.push(await land(forge, way, way));
    assert.equal((await first.apply("done")).state, "done");
  }
  // It has no code, so no revert concerns it.
  await first.apply("start", { id: "H5" });
  await first.apply("done");
  await grow(forge, "main");
  forge.write("four.txt", "four\n");
  await forge.commit("Closes H4");
  await forge.apply("archive", { id: "H4" });
  await forge.git("revert", "--no-edit", "-m1", "HEAD", ...commits);
  await forge.git("push", "--quiet");
  assert.deepEqual(ids((await forge.apply("team sync")).reopened).sort(), ["H1", "H2", "H3", "H4"]);
  await forge.apply("archive", { id: "H4" });
  assert.deepEqual((await forge.apply("team sync")).reopened, []);
});

teamTest("code that was reverted before the sync has not landed, until it is back", async () => {
  const { team, first } = await Team.start({ items: 4 });
  const forge = await team.clone();
  for (const [index, way] of ["merge", "squash", "rebase"].entries()) {
    await finishOn(first, way, `H${index + 1}`);
    await land(forge, way, way);
    const reverted = { merge: ["-m1", "HEAD"], squash: ["HEAD"], rebase: ["HEAD~2.."] }[way];
    await forge.git("revert", "--no-edit", ...reverted);
  }
  forge.write("four.txt", "four\n");
  await forge.commit("Closes H4");
  await forge.git("revert", "--no-edit", "HEAD");
  await forge.git("push", "--quiet");
  assert.deepEqual((await forge.apply("team sync")).archived, []);
  await forge.git("revert", "--no-edit", "HEAD", "HEAD~6");
  await forge.git("push", "--quiet");
  assert.deepEqual(ids((await forge.apply("team sync")).archived), ["H2", "H4"]);
});

teamTest("the same lines in another place of the file are not the item's code", async () => {
  const text = "a\nb\nc\nd\ne\n";
  const { team, first } = await Team.start({ files: { "code.txt": text } });
  const forge = await team.clone("--single-branch");
  await first.git("switch", "--quiet", "-c", "one");
  for (const [clone, line] of [[first, "a\n"], [forge, "d\n"]]) {
    clone.write("code.txt", text.replace(line, "$&return;\n"));
    await clone.commit();
    await clone.git("push", "--quiet", "origin", "HEAD");
  }
  assert.equal((await first.apply("done", { id: "H1" })).state, "review");
  assert.deepEqual((await forge.apply("team sync")).archived, []);
  const commit = await land(await team.clone(), "one", "squash");
  assert.equal((await forge.apply("team sync")).archived[0].commit, commit);
});

teamTest("an item whose commits were dropped does not land with its branch", async () => {
  const { team, first } = await Team.start();
  await finishOn(first, "both", "H1");
  await first.git("reset", "--quiet", "--hard", "origin/main");
  for (const text of ["1", "2", "3"]) {
    first.write("other.txt", text);
    await first.commit();
  }
  await first.git("push", "--quiet", "--force", "origin", "both");
  await first.apply("done", { id: "H2" });
  await land(await team.clone(), "both", "merge");
  assert.deepEqual(ids((await first.apply("team sync")).archived), ["H2"]);
});

teamTest("done on the trunk does not finish an item whose branch has yet to land", async () => {
  const { team, first } = await Team.start();
  await first.apply("start", { id: "H1" });
  await finishOn(first, "one", "H1");
  await finishOn(first, "two", "H2");
  await first.git("switch", "--quiet", "main");
  await assert.rejects(first.apply("done"), /H1: it waits for one to land/);
  const forge = await team.clone();
  await assert.rejects(forge.apply("done", { id: "H1" }), /H1: it waits for one to land/);
  await forge.apply("done", { id: "H2", force: true });
  assert.equal(doneNote(forge), "forced: two had not landed");
  await land(forge, "one", "squash");
  assert.equal((await forge.apply("done", { id: "H1" })).state, "done");
});

teamTest("whoever takes an item off the branch that it waits for is told", async () => {
  const { first } = await Team.start();
  await finishOn(first, "one", "H1");
  assert.match((await finishOn(first, "two", "H1")).warnings[0], /waited for one, and now .* two/);
  assert.match((await first.apply("release", { id: "H1" })).warnings[0], /no longer waits for two/);
});
