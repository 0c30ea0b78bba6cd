import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { digestOf, findCopies, readChanges } from "../../src/git/squashes.ts";
import { Project } from "../support/project.ts";
import "./support.ts";

/** What 1.1.0 stored for the work of `branched`. */
const STORED = "95265b351b7b454e";
const WORK = { change: STORED, count: 2 };
const LINES = "1\n2\n3\n4\n5\n6\n7\n8\n";

/** The branch `work` has two commits, and `main` has since changed one of the same files. */
async function branched() {
  const project = Project.of({ "edited.txt": LINES, "gone.txt": "old\n" });
  const write = (name, text) => fs.writeFileSync(path.join(project.root, name), text);
  await project.commit("start");
  await project.git("switch", "--quiet", "--create", "work");
  write("edited.txt", `${LINES}draft\n`);
  write("grüße.txt", "hello\r\n");
  await project.commit("first");
  write("edited.txt", `${LINES}final\n`);
  write("picture.bin", new Uint8Array([0, 1, 2, 255]));
  await project.git("rm", "--quiet", "gone.txt");
  await project.commit("second");
  await project.git("switch", "--quiet", "main");
  write("edited.txt", `0\n${LINES}`);
  await project.commit("other work");
  return project;
}

/** What each copy on `main` does, with the subject of its last commit. */
async function copiesIn({ root }) {
  const line = await readChanges(root, { revisions: ["main"], only: "firstParents" }, "versions");
  return (await Array.fromAsync(findCopies(root, WORK, line))).map(({ to, makesIt }) =>
    `${makesIt ? "makes" : "reverts"}: ${line.find(({ commit }) => commit === to).subject}`
  );
}

Deno.test("digestOf gives the digest that users have stored", async () => {
  assert.equal(await digestOf((await branched()).root, "work~2", "work"), STORED);
});

Deno.test("findCopies finds a squash and its revert, whatever git's settings for diffs", async () => {
  const project = await branched();
  const settings = { "core.quotePath": "false", "core.abbrev": "5", "diff.renames": "copies" };
  for (const setting of Object.entries(settings)) await project.git("config", ...setting);
  await project.git("merge", "--squash", "work");
  await project.commit("squash");
  await project.git("revert", "--no-commit", "HEAD");
  await project.commit("take back");
  assert.deepEqual(await copiesIn(project), ["makes: squash", "reverts: take back"]);
});

Deno.test("findCopies finds a rebase only once all of it is there", async () => {
  const project = await branched();
  await project.git("cherry-pick", "work^");
  assert.deepEqual(await copiesIn(project), []);
  await project.git("cherry-pick", "work");
  assert.deepEqual(await copiesIn(project), ["makes: second"]);
});

Deno.test("readChanges gives nothing for a range whose start the clone lacks", async () => {
  const { root } = await branched();
  for (const missing of ["a".repeat(12), "a".repeat(40)]) {
    assert.deepEqual(await readChanges(root, { revisions: [`${missing}..main`] }, "versions"), []);
  }
});
