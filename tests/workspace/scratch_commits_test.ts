import assert from "node:assert/strict";
import { mixTrees, snapshotFolder } from "../../src/git/scratch_commits.ts";
import { isWindows, Project } from "../support/project.ts";
import { shIn } from "./support.ts";

const test = (name, fn) => Deno.test({ name, fn, ignore: isWindows });

async function filesOf(project, commit) {
  return (await project.git("grep", "-e", "", commit)).replaceAll(`${commit}:`, "").split("\n");
}

test("snapshotFolder commits the folder as it stands, and changes nothing", async () => {
  const names = ["in/edited", "in/gone", "in/assumed", "in/staged", "out/sparse"];
  const files = Object.fromEntries(names.map((name) => [name, "old"]));
  const project = await Project.of({ ...files, ".gitignore": "ignored" }).commit();
  assert.equal(await snapshotFolder(project.root), await project.git("rev-parse", "HEAD"));
  await shIn(
    project.root,
    `git sparse-checkout set in; git update-index --assume-unchanged in/assumed; rm in/gone
    echo staged > in/staged; git add in/staged; mkdir beyond
    printf new | tee in/edited in/assumed in/staged beyond/untracked ignored`,
  );
  const look = () => shIn(project.root, "find . -name objects -prune -o -type f -exec cksum {} +");
  const before = await look();
  assert.deepEqual(await filesOf(project, await snapshotFolder(project.path("in"))), [
    ".gitignore:ignored",
    "beyond/untracked:new",
    "in/assumed:new",
    "in/edited:new",
    "in/staged:new",
    "out/sparse:old",
  ]);
  assert.equal(await look(), before);
});

test("snapshotFolder works before the first commit and amid a conflict", async () => {
  const project = Project.of({ a: "1" });
  await project.git("init", "-q", "-b", "main");
  assert.deepEqual(await filesOf(project, await snapshotFolder(project.root)), ["a:1"]);
  await project.commit();
  await shIn(
    project.root,
    `git switch -qc other; echo 2 > a; git commit -qam 2; git switch -q main; echo 3 > a
    git commit -qam 3; git merge other || echo 4 > a`,
  );
  assert.deepEqual(await filesOf(project, await snapshotFolder(project.root)), ["a:4"]);
});

test("mixTrees takes paths from another commit, drops those that it lacks, and puts in texts", async () => {
  const project = Project.of({ code: "1", run: "1", "t/old": "1", "t/both": "1", "swap/x": "1" });
  await shIn(project.root, "chmod +x run");
  await project.commit();
  await shIn(project.root, "rm -r t/old swap; echo 2 | tee code t/both t/new swap");
  await project.commit();
  const mixed = await mixTrees(project.path("t"), {
    base: "HEAD^",
    take: { from: "HEAD", paths: ["t", "swap", "nowhere"] },
    texts: new Map([["run", "3"], ["t/both", "3"]]),
  });
  const expected = ["code:1", "run:3", "swap:2", "t/both:3", "t/new:2"];
  assert.deepEqual(await filesOf(project, mixed), expected);
  assert.match(await project.git("ls-tree", mixed, "run"), /^100755/);
  const same = await mixTrees(project.root, {
    base: "HEAD",
    take: { from: "HEAD^", paths: ["run"] },
  });
  assert.equal(same, await project.git("rev-parse", "HEAD"));
});

test("mixTrees takes any name, and leaves no ref behind", async () => {
  const names = ['"quoted"', "back\\slash", "new\nline", "tab\tand\x01", "größe", "two words"];
  const project = await Project.of({ first: "1" }).commit();
  for (const name of names) project.write(`t/${name}`, "1");
  await project.commit();
  const refs = await project.git("for-each-ref");
  const take = (from) => ({ from, paths: ["t"] });
  for (const [base, from] of [["HEAD^", "HEAD"], ["HEAD", "HEAD^"]]) {
    const mixed = await mixTrees(project.root, { base, take: take(from) });
    assert.equal(await project.git("diff", mixed, from), "");
  }
  assert.equal(await project.git("for-each-ref"), refs);
});
