import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Line } from "../../src/git/line.ts";
import { Reverts } from "../../src/git/reverts.ts";
import { differencesOf, pathsPart, readChanges } from "../../src/git/squashes.ts";
import { Project } from "../support/project.ts";
import "./support.ts";

/** What 1.1.0 stored for the work of `branched`. */
const STORED = "95265b351b7b454e";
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

/** The subject of each copy's last commit on `main`, and that of its revert. */
async function copiesIn(project) {
  const line = await Line.read(project.root, await project.git("rev-parse", "main"), []);
  const runs = line.runsChanging(pathsPart(STORED), 2);
  const differences = await differencesOf(project.root, runs.map((run) => line.endsOf(run)));
  const copies = runs.filter((_, index) => differences[index].digest === STORED);
  return await Promise.all(copies.map(async ({ last }) => [
    line.commits[last].message,
    line.commits[await new Reverts(line).of(last)]?.message,
  ]));
}

Deno.test("differencesOf gives the digest that users have stored", async () => {
  const project = await branched();
  const [from, to] = (await project.git("rev-parse", "work~2", "work")).split("\n");
  const spans = [{ from, to }, { from: to, to }, { from, to }];
  const digests = (await differencesOf(project.root, spans)).map(({ digest }) => digest);
  assert.deepEqual(digests, [STORED, undefined, STORED]);
});

Deno.test("a line shows a squash and its revert, whatever git's settings for diffs", async () => {
  const project = await branched();
  const settings = { "core.quotePath": "false", "core.abbrev": "5", "diff.renames": "copies" };
  for (const setting of Object.entries(settings)) await project.git("config", ...setting);
  await project.git("merge", "--squash", "work");
  await project.commit("squash");
  await project.git("revert", "--no-commit", "HEAD");
  await project.commit("take back");
  assert.deepEqual(await copiesIn(project), [["squash", "take back"]]);
});

Deno.test("a line shows a rebase only once all of it is there", async () => {
  const project = await branched();
  await project.git("cherry-pick", "work^");
  assert.deepEqual(await copiesIn(project), []);
  await project.git("cherry-pick", "work");
  assert.deepEqual(await copiesIn(project), [["second", undefined]]);
});

Deno.test("a revert takes back none of the later commits that cancel out", async () => {
  const project = await Project.of({ "both.txt": LINES }).commit("start");
  for (const line of ["1", "8"]) {
    project.replace("both.txt", line, `changed ${line}`);
    await project.commit(`change ${line}`);
  }
  for (const commit of ["HEAD~1", "HEAD", "HEAD~2"]) {
    await project.git("revert", "--no-edit", commit);
  }
  const reverts = new Reverts(
    await Line.read(project.root, await project.git("rev-parse", "HEAD"), []),
  );
  assert.deepEqual([await reverts.of(1), await reverts.of(2)], [undefined, 5]);
});

Deno.test("readChanges gives nothing for a range whose start the clone lacks", async () => {
  const { root } = await branched();
  for (const missing of ["a".repeat(12), "a".repeat(40)]) {
    assert.deepEqual(await readChanges(root, { revisions: [`${missing}..main`] }, "versions"), []);
  }
});
