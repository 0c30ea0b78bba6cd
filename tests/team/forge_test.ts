import assert from "node:assert/strict";
import { addressOf } from "../../src/store/shared/team_remote.ts";
import { Project } from "../support/project.ts";
import { Forge, playForge } from "./forge.ts";
import { teamTest } from "./support.ts";

const ids = (outcomes) => outcomes.map(({ id }) => id);
const needsOf = async (clone) =>
  ((await clone.call("status")).needsYou ?? []).map(({ id, reason }) => `${id}: ${reason}`);
const checking = (run) => ({
  ".stepwell/pipeline.yaml": `steps:\n  - name: tests\n    run: "${run}"\n    output: text\n`,
});

teamTest("through 30 pull requests, an item is archived exactly if the trunk has it", async () => {
  const { fromForks, reverted } = await playForge(1, 30);
  assert.ok(fromForks >= 5 && reverted >= 5);
});

teamTest("a merge request's ref serves too, also for what 1.1.0 has stored", async () => {
  const forge = await Forge.start({ requests: "merge-requests" });
  const [one, two] = [await forge.open(1), await forge.open(2)];
  forge.author.editByHand(/, mark [\w-]+/.exec(forge.author.plan())[0], "");
  await forge.author.apply("team sync");
  await forge.review(one, "commit");
  await forge.review(two, "amend");
  for (const request of [one, two]) await forge.merge(request, "plain");
  await forge.check(3, "both merges");
});

teamTest("without such refs a rebase is found, and a squash needs a person", async () => {
  const forge = await Forge.start({ requests: false });
  const [one, two] = [await forge.open(1), await forge.open(2)];
  for (const [request, way] of [[one, "rebase"], [two, "squash"]]) {
    await forge.review(request, "amend");
    await forge.merge(request, way);
  }
  const robot = await forge.robot();
  assert.deepEqual(ids((await robot.apply("team sync")).archived), ["H1"]);
  const [need] = (await robot.call("status")).needsYou;
  assert.match(need.reason, /^its code is on no branch or pull request of the remote; push work-2/);
  assert.equal(need.command, "stepwell done H2 --force -y");
  assert.equal((await robot.apply("done", { id: "H2", force: true })).state, "done");
  assert.deepEqual(await needsOf(robot), []);
});

teamTest("a doubt ends once the branch is pushed, and an idle branch raises one", async () => {
  const forge = await Forge.start({ requests: false });
  const { merger, author } = forge;
  const request = await forge.open(1);
  await author.git("push", "--quiet", "origin", ":work-1");
  await merger.commit("Other work");
  await merger.git("push", "--quiet");
  await merger.apply("team sync");
  await author.apply("team sync");
  assert.equal((await needsOf(author)).length, 1);
  await forge.push(request);
  await merger.apply("team sync");
  assert.deepEqual(await needsOf(merger), []);

  const later = Math.floor(Date.now() / 1000) + 15 * 24 * 60 * 60;
  const [tree, parent] = (await merger.git("rev-parse", "HEAD^{tree}", "HEAD")).split("\n");
  const who = `t <t@example.invalid> ${later} +0000`;
  merger.wire.write(
    "commit",
    `tree ${tree}\nparent ${parent}\nauthor ${who}\ncommitter ${who}\n\nLater\n`,
  );
  const commit = await merger.git("hash-object", "-w", "-t", "commit", merger.wire.path("commit"));
  await merger.git("push", "--quiet", "origin", `${commit}:main`);
  await merger.apply("team sync");
  assert.match((await needsOf(merger))[0], /^H1: its code is unmerged after two weeks/);
});

teamTest("work that its own branch has reverted does not land with that branch", async () => {
  const forge = await Forge.start();
  const request = await forge.open(1);
  await forge.author.git("revert", "--no-edit", "HEAD");
  forge.author.write("other.txt", "other\n");
  await forge.author.commit("Something else");
  await forge.push(request);
  await forge.merge(request, "squash");
  const robot = await forge.robot();
  assert.deepEqual((await robot.apply("team sync")).archived, []);
  assert.match((await needsOf(robot))[0], /^H1: its code is no longer on its branch/);
});

teamTest("a revert holds the item's dependents back again", async () => {
  const forge = await Forge.start({ items: 2 });
  const { merger } = forge;
  await forge.author.apply("update", { id: "H2", dependsOn: ["H1"] });
  const undo = await forge.merge(await forge.open(1), "squash");
  await merger.apply("team sync");
  assert.deepEqual(ids((await merger.call("ready")).items), ["H2"]);
  const [commit] = await forge.revert(undo, "Take the first item out");
  assert.deepEqual((await merger.apply("team sync")).reopened, [{
    id: "H1",
    title: "Item 1",
    state: "ready",
    commit,
  }]);
  assert.deepEqual(ids((await merger.call("ready")).items), ["H1"]);
  assert.match(merger.plan(), new RegExp(`Its code was reverted in ${commit.slice(0, 7)}`));
  assert.deepEqual((await merger.apply("team sync")).reopened, []);
});

teamTest("an item whose job is to take another's code out does not reopen that", async () => {
  const forge = await Forge.start({ items: 2 });
  const undo = await forge.merge(await forge.open(1), "squash");
  await forge.merger.apply("team sync");
  await forge.revert(undo, "Drop the stopgap\n\nCloses H2");
  const { archived, reopened } = await forge.merger.apply("team sync");
  assert.deepEqual([ids(archived), reopened], [["H2"], []]);
});

teamTest("landed code that fails its check fails the sync, and needs a person", async () => {
  const forge = await Forge.start({ files: checking("! grep -q review item-1.txt") });
  await forge.author.apply("update", { id: "H1", check: ["tests"] });
  const request = await forge.open(1);
  await forge.review(request, "commit");
  await forge.merge(request, "squash");
  const { code, stdout } = await forge.merger.cli("team", "sync", "--verify", "--apply");
  assert.equal(code, 1);
  assert.match(stdout, /H1 has landed, but stays open: the check "tests" failed/);
  assert.deepEqual(await needsOf(forge.merger), ["H1: its code is merged but not accepted"]);
});

teamTest("a trunk that was renamed is followed, and one that is gone is an error", async () => {
  const { team, author } = await Forge.start().then(async (forge) => (await forge.open(1), forge));
  await team.remote.git("branch", "-m", "main", "stable");
  await author.git("push", "--quiet", "origin", "work-1:stable");
  const { archived, renamedTrunk } = await author.apply("team sync");
  assert.deepEqual([ids(archived), renamedTrunk], [["H1"], "stable"]);
  await team.remote.git("symbolic-ref", "HEAD", "refs/heads/nothing");
  await assert.rejects(author.apply("team sync"), { code: "UNKNOWN_TRUNK" });
});

teamTest("in a fork only the team's own plan and trunk count", async () => {
  const forge = await Forge.start();
  const fork = await forge.fork({ hasUpstream: false });
  await forge.author.apply("claim", { id: "H1", assignee: "ann" });
  assert.equal((await fork.call("backlog")).items.length, 3);
  await assert.rejects(fork.apply("claim", { id: "H1", assignee: "bob" }), { code: "IN_A_FORK" });
  await fork.git("remote", "add", "upstream", forge.team.address);
  await assert.rejects(fork.apply("claim", { id: "H1", assignee: "bob" }), /claimed by ann/);
  fork.write("own.txt", "own\n");
  await fork.commit();
  await fork.git("push", "--quiet", "origin", "main");
  assert.equal((await fork.apply("done", { id: "H2" })).state, "review");
  assert.deepEqual((await fork.apply("team sync")).archived, []);
});

teamTest("start --force stacks an item on the branch of its dependency", async () => {
  const forge = await Forge.start();
  const { author } = forge;
  await author.apply("update", { id: "H2", dependsOn: ["H1"] });
  await author.apply("update", { id: "H3", dependsOn: ["H2"] });
  const lower = await forge.open(1);
  const hint = /`stepwell start H2 --force` takes it now, to be built on work-1/;
  await assert.rejects(author.apply("start", { id: "H2" }), { code: "NOT_READY", hint });
  await assert.rejects(author.apply("start", { id: "H3", force: true }), /H3 waits for H2/);
  assert.deepEqual((await author.apply("start", { id: "H2", force: true })).buildOn, ["work-1"]);

  await author.git("switch", "--quiet", "-c", "beside", "main");
  author.write("beside.txt", "beside\n");
  await author.commit();
  await assert.rejects(author.apply("done", { id: "H2" }), /open dependency H1/);
  const upper = await forge.open(2, { from: "work-1" });
  for (const request of [lower, upper]) {
    await forge.merge(request, "squash");
    await forge.check(3, `the merge of ${request.id}`);
  }
});

teamTest("the forge shows the board, a pointer to it, and titles in commits", async () => {
  const forge = await Forge.start();
  const { team, author } = forge;
  assert.match(author.read("BOARD.md"), /on the branch `stepwell\/plan`, whose README/);
  assert.match(await team.file("README.md"), /## Ready \(3\)\n\n- \*\*H1\*\* Item 1\n/);
  await author.add("Ping @all about <b> and #1");
  await author.apply("start", { id: "H1" });
  await forge.open(1);
  const board = await team.file("README.md");
  assert.match(board, /## Waiting to land \(1\)\n\n- \*\*H1\*\* Item 1 · .* · work-1\n/);
  assert.match(board, /\*\*H4\*\* Ping &#64;all about &#60;b> and &#35;1/);
  assert.deepEqual((await team.subjects()).slice(-2), ["start H1: Item 1", "done H1: Item 1"]);
  const { stdout } = await author.cli("status");
  assert.match(stdout, /Waits to land +H1 Item 1 · work-1/);
  assert.doesNotMatch(stdout, /Claimed/);
});

teamTest("a shared plan's backup has the pipeline, and nothing of its branch", async () => {
  const files = { ...checking("true"), ".stepwell/cases/one.yaml": "input: {}\n" };
  const { author } = await Forge.start({ files });
  const backup = new Project().path("backup.json");
  await author.call("export", { output: backup });
  const extras = Object.keys(JSON.parse(Deno.readTextFileSync(backup)).files)
    .filter((path) => path.startsWith(".stepwell/"));
  assert.deepEqual(extras.sort(), Object.keys(files).sort());
  const other = await Forge.start({ items: 1 });
  await other.author.apply("import", { path: backup, replace: true });
  assert.equal(other.author.read(".stepwell/pipeline.yaml"), files[".stepwell/pipeline.yaml"]);
  assert.match(await other.team.file(), /Item 3/);
});

Deno.test("an address is the same by any protocol, and holds no login", () => {
  const urls = [
    "https://user:secret@example.com/team/project.git",
    "git@example.com:team/project.git",
    "ssh://git@example.com:2222/team/project/",
  ];
  const addresses = (all) => [...new Set(all.map((url) => addressOf(url, "/srv/git/clone")))];
  assert.deepEqual(addresses(urls), ["example.com/team/project"]);
  const folders = ["/srv/git/project.git", "file:///mnt/git/project", "C:\\git\\project.git"];
  assert.deepEqual(addresses(folders), ["/git/project"]);
  // `git clone ../project.git` stores the second form.
  assert.deepEqual(addresses(["../project.git", "/srv/git/other/../project.git"]), [
    "/git/project",
  ]);
});
