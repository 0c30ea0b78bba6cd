import assert from "node:assert/strict";
import fs from "node:fs";
import { Project as Library } from "../../src/mod.ts";
import { Project } from "../support/project.ts";
import { BRANCH, Clone, Team, teamTest, withGitEnv } from "./support.ts";

/** All that is the user's in a clone. */
async function gitStateOf(clone) {
  const asks = [["rev-parse", "HEAD"], ["ls-files", "-s", "-v"], ["stash", "list"], ["branch"], [
    "worktree",
    "list",
  ]];
  const answers = await Promise.all(asks.map((args) => clone.git(...args)));
  return [...answers, clone.read(".git/config"), fs.readdirSync(clone.path(".git/hooks"))];
}

teamTest("init and leave give the same bytes, and touch nothing else", async () => {
  const { team, first } = await Team.unshared({
    files: {
      "docs/archive/BACKLOG_ARCHIVE.p1.md": "\uFEFF# Old\r\n\r\nno final line end",
      ".stepwell/pipeline.yaml": "steps: []\n",
    },
  });
  await first.apply("tag add", { name: "mail" });
  first.write("code.txt", "stashed\n");
  await first.git("stash");
  first.write("staged.txt", "staged\n");
  await first.git("add", "staged.txt");
  first.write("code.txt", "dirty\n");
  const [files, state] = [first.snapshot(), await gitStateOf(first)];

  assert.equal((await first.call("team init")).removed.length, 6);
  assert.deepEqual(first.snapshot(), files);
  assert.equal(await team.remote.git("branch", "--list", BRANCH), "");
  await first.apply("team init");
  assert.deepEqual(Object.keys(first.snapshot()), [
    ".stepwell/config.json",
    ".stepwell/pipeline.yaml",
    "BOARD.md",
    "code.txt",
    "staged.txt",
  ]);
  await assert.rejects(first.apply("team init"), { code: "ALREADY_SHARED" });
  await first.add("For a moment");
  await first.apply("undo");
  await first.apply("team leave");
  assert.deepEqual(first.snapshot(), files);
  assert.deepEqual(await gitStateOf(first), state);
  assert.deepEqual(await team.subjects(), [
    "share the plan",
    "add H4: For a moment",
    "undo add H4: For a moment",
    "move the plan back to the code",
  ]);
  assert.equal((await first.call("team status")).shared, false);
});

teamTest("init refuses a branch that holds code, and a remote that the clone lacks", async () => {
  const { first } = await Team.unshared();
  const files = first.snapshot();
  await assert.rejects(first.apply("team init", { branch: "main" }), { code: "BRANCH_IN_USE" });
  await assert.rejects(first.apply("team init", { remote: "other" }), { code: "UNKNOWN_REMOTE" });
  await assert.rejects(first.apply("team init", { branch: "../up" }), { code: "USAGE" });
  first.link = "offline";
  await assert.rejects(first.apply("team init"), { code: "REMOTE_UNREACHABLE" });
  assert.deepEqual(first.snapshot(), files);
  await first.add("Still unshared");
  assert.match(first.read("BACKLOG.md"), /Still unshared/);
});

teamTest("any kind of clone needs no set-up, and its worktrees share one copy", async () => {
  const { team } = await Team.start({ init: { branch: "planning" } });
  const shallow = await team.clone("--depth=1", "--single-branch");
  assert.equal((await shallow.add("From a shallow one")).id, "H4");
  await shallow.git("clean", "-xfd");
  shallow.link = "offline";
  assert.equal((await shallow.titles()).length, 4);

  const bare = await team.clone("--bare");
  const [one, two] = [await bare.worktree("one"), await bare.worktree("two")];
  await one.apply("claim", { id: "H1", assignee: "one" });
  assert.equal((await two.apply("claim", { assignee: "two" })).id, "H2");
  assert.equal((await one.call("team status")).folder, (await two.call("team status")).folder);
  assert.equal(await one.git("status", "--porcelain"), "");
});

teamTest("a write is one push, a fresh read asks nothing, and an old one fetches", async () => {
  const { team, first: ada } = await Team.start();
  const ben = await team.clone();
  await ben.call("status");
  assert.deepEqual(await ada.callsOf(() => ada.add("Ada's")), ["receive-pack"]);
  ben.replace(".stepwell/config.json", '"remote"', '"maxAgeSeconds": 3600, "remote"');
  assert.deepEqual(await ben.callsOf(() => ben.call("status")), []);
  ben.replace(".stepwell/config.json", "3600", "0");
  assert.equal((await ben.titles()).at(-1), "H4 Ada's");
  assert.deepEqual(await ben.callsOf(() => ben.add("Ben's")), ["receive-pack"]);
});

teamTest("a write on a copy that is behind is planned on the latest plan", async () => {
  const { team, first: ada } = await Team.start();
  const ben = await team.clone();
  await ben.call("status");
  await ada.add("Ada's");
  await new Library(ben.root).update({ id: "H4", title: "Known here too", dryRun: false });
  await ada.apply("claim", { id: "H1", assignee: "Ada" });
  await assert.rejects(ben.apply("claim", { id: "H1", assignee: "Ben" }), {
    code: "ALREADY_CLAIMED",
  });
  await ada.apply("update", { id: "H2", title: "Changed" });
  await ben.apply("update", { id: "H2", title: "Item 2" });
  assert.match(await team.file(), /Item 2/);
  assert.equal(await team.remote.git("log", "-1", "--format=%an", "--grep=claim", BRANCH), "Ada");
});

teamTest("a hand edit is shared by the next write, and survives others' writes", async () => {
  const { team, first: ada } = await Team.start();
  const ben = await team.clone();
  await ben.call("status");
  ben.editByHand("About item 1.", "Written by hand.");
  await ada.add("Ada's");
  assert.deepEqual((await ben.fetch()).unsent, ["edit BACKLOG.md by hand"]);
  await ben.add("Ben's");
  assert.match(await team.file(), /Written by hand[^]*Ada's[^]*Ben's/);
});

teamTest("a branch from before init uses the shared plan, and can hand in its edits", async () => {
  const { team, first: ada } = await Team.unshared();
  await ada.git("switch", "--quiet", "-c", "old");
  await ada.add("From the old branch");
  await ada.commit();
  await ada.git("push", "--quiet", "origin", "old");
  await ada.git("switch", "--quiet", "main");
  await ada.apply("team init");
  await ada.add("From the shared plan");
  await ada.commit();
  await ada.git("push", "--quiet");

  const ben = await team.clone("--branch=old");
  const { items, teamNotices } = await ben.call("backlog");
  assert.equal(items.at(-1).title, "From the shared plan");
  assert.match(teamNotices[0], /edited its old copy/);
  assert.deepEqual((await ben.apply("team sync")).oldEdits.files, ["BACKLOG.md"]);
  await ben.apply("team sync", { takeEdits: true });
  await ben.apply("team sync", { takeEdits: true });
  assert.deepEqual((await ben.titles()).slice(3), [
    "H4 From the shared plan",
    "H5 From the old branch",
  ]);
  assert.equal((await ben.call("backlog")).teamNotices, undefined);
  assert.equal(await ben.git("status", "--porcelain"), "");
});

teamTest("after one clone has left, the others stop writing and follow with a pull", async () => {
  const { team, first: ada } = await Team.start();
  const ben = await team.clone();
  await ben.add("Ben's");
  await ada.apply("team leave");
  assert.match(ada.read("BACKLOG.md"), /Ben's/);
  await assert.rejects(ben.add("Too late"), { code: "PLAN_NOT_SHARED" });
  await ada.commit();
  await ada.git("push", "--quiet");
  await ben.git("pull", "--quiet");
  for (const clone of [ben, await team.clone()]) {
    await clone.add("In the tree");
    assert.match(clone.read("BACKLOG.md"), /In the tree/);
  }
  await ada.apply("team init");
  assert.equal((await ada.add("Shared again")).id, "H5");
  assert.match(await team.file(), /Shared again/);
});

teamTest("a project in a sub-folder is shared, and its neighbour is not", async () => {
  const { team, first } = await Team.unshared();
  const inner = new Clone();
  inner.root = first.path("app");
  await inner.call("init");
  await inner.apply("team init");
  await inner.add("Of the app");
  assert.match(await team.file(), /Of the app/);
  assert.equal((await first.call("team status")).shared, false);
  await assert.rejects(first.apply("team init"), { code: "BRANCH_IN_USE" });
});

Deno.test("a config that names something odd is refused", async () => {
  for (
    const team of [{ remote: "--upload-pack=x" }, { branch: "../../x" }, { maxAgeSeconds: "1" }]
  ) {
    const project = Project.of({ ".stepwell/config.json": JSON.stringify({ team }) });
    await assert.rejects(project.call("status"), { code: "INVALID_CONFIG" });
  }
});

teamTest("two clones that make the same write in the same second get two items", async () => {
  const { team, first: ada } = await Team.start();
  const ben = await team.clone();
  await ben.call("status");
  const now = { now: () => new Date(0) };
  const input = { title: "Twin", priority: "high" };
  using _clock = withGitEnv({ GIT_AUTHOR_DATE: "1800000000 +0000" });
  assert.equal((await ada.apply("add", input, now)).id, "H4");
  assert.equal((await ben.apply("add", input, now)).id, "H5");
});

teamTest("changes that were unsent when the team left reach the plan in the code", async () => {
  const { team, first } = await Team.start();
  const ben = await team.clone();
  await ben.titles();
  ben.link = "offline";
  await ben.add("Unsent");
  await ben.apply("update", { id: "H1", title: "Ben's title" });
  ben.link = "";
  await first.apply("team leave");
  await first.add("Afterwards");
  await first.apply("update", { id: "H1", title: "Ada's title" });
  await first.commit();
  await first.git("push", "--quiet");
  // He hears that the team has left before he pulls.
  await ben.fetch();
  await ben.git("pull", "--quiet");
  for (const _ of ["once", "again"]) await assert.rejects(ben.titles(), { code: "LEFT_UNSENT" });

  await assert.rejects(ben.apply("team sync"), { code: "PLAN_NOT_SHARED" });
  const status = (await ben.cli("team", "status")).stdout;
  assert.match(status, /`stepwell team leave` adds what is unsent/);
  assert.doesNotMatch(status, /old copy/);
  assert.match((await ben.cli("team", "leave")).stdout, /^Add this clone's unsent changes/);
  const { written } = await ben.apply("team leave");
  const titles = await ben.titles();
  assert.deepEqual([titles[0], ...titles.slice(3)], [
    "H1 Ada's title",
    "H4 Afterwards",
    "H5 Unsent",
  ]);
  assert.match(
    fs.readFileSync(written.find((path) => path.includes("conflicts")), "utf8"),
    /Ben's title/,
  );
  assert.equal((await ben.call("team status")).shared, false);
});
