import assert from "node:assert/strict";
import fs from "node:fs";
import { transactHere } from "../../src/store/journal/transaction.ts";
import { soak } from "./soak.ts";
import { BRANCH, occurrences, Team, teamTest } from "./support.ts";

async function pair(options) {
  const { team, first: ada } = await Team.start(options);
  const ben = await team.clone();
  await ben.call("status");
  return { team, ada, ben };
}

teamTest("offline writes are kept, and merge later with new IDs", async () => {
  const { team, ada, ben } = await pair();
  ben.link = "offline";
  const added = await ben.add("Ben's");
  assert.deepEqual([added.id, added.unsent, added.provisional], ["H4", true, ["H4"]]);
  await ben.add("After Ben's", { dependsOn: ["H4"] });
  await assert.rejects(ben.apply("claim", { assignee: "ben" }), { code: "REMOTE_UNREACHABLE" });
  await assert.rejects(ben.apply("start"), { code: "REMOTE_UNREACHABLE" });
  await ben.apply("claim", { id: "H2", assignee: "ben", offline: true });
  const { state, unsent } = await ben.call("team status");
  assert.deepEqual([state, unsent], ["offline", [
    "add H4: Ben's",
    "add H5: After Ben's",
    "claim H2: Item 2",
  ]]);
  assert.match(
    (await ben.call("status")).teamNotices[0],
    /fetched .* ago; the remote cannot be reached/,
  );

  await ada.add("Ada's");
  ben.link = "";
  await assert.rejects(ben.apply("update", { id: "H4", title: "Meant for Ben's" }), {
    message: "your provisional H4 is now H6",
  });
  await team.settle([ada, ben]);
  assert.deepEqual((await ada.titles()).slice(3).sort(), [
    "H4 Ada's",
    "H5 After Ben's",
    "H6 Ben's",
  ]);
  assert.deepEqual((await ada.call("show", { id: "H5" })).item.dependsOn, ["H6"]);
  assert.deepEqual((await team.subjects()).slice(1), [
    "add H4: Ada's",
    "add H6: Ben's",
    "add H5: After Ben's",
    "claim H2: Item 2",
  ]);
});

teamTest("a backup that is restored offline says that it is unsent", async () => {
  const { ben } = await pair();
  const { text: content } = await ben.call("export");
  await ben.add("After the backup");
  ben.link = "offline";
  const { unsent, warnings } = await ben.apply("import", { content, replace: true });
  assert.deepEqual((await ben.call("team status")).unsent, ["restore a backup"]);
  assert.equal(unsent, true);
  assert.match(warnings.at(-1), /^This is unsent/);
});

teamTest("an ID that changed in the background is not taken for another's item", async () => {
  const { ada, ben } = await pair();
  await ben.apply("batch", {
    operations: [{ op: "add", title: "Ben's", priority: "high" }],
    offline: true,
  });
  await ada.add("Ada's");
  await ben.call("team status", { fetch: true }, { surface: "web" });
  await assert.rejects(ben.apply("remove", { id: "H4" }), { code: "RENUMBERED" });
  await ben.apply("update", { id: "H4", tags: ["meant"] });
  assert.deepEqual((await ben.titles()).slice(3), ["H4 Ada's", "H5 Ben's"]);
});

teamTest("a read goes on while a writer of the same clone waits for the remote", async () => {
  const { ben } = await pair();
  ben.replace(
    ".stepwell/config.json",
    '"remote"',
    '"timeoutSeconds": 0.1, "maxAgeSeconds": 0, "remote"',
  );
  await transactHere(ben.folder, async () => assert.equal((await ben.titles()).length, 3));
});

teamTest("a remote that never answers counts as offline", async () => {
  const { ben } = await pair();
  ben.replace(".stepwell/config.json", '"remote"', '"timeoutSeconds": 0.2, "remote"');
  ben.link = "silent";
  assert.equal((await ben.add("Kept")).unsent, true);
  assert.equal((await ben.fetch()).problem.message, "it did not answer in time");
});

teamTest("a push that is cut, or whose reply is lost, is made exactly once", async () => {
  const { team, ada, ben } = await pair();
  for (const link of ["cut", "lost", "cut-offline", "lost-offline"]) {
    ben.link = link;
    const { id, unsent } = await ben.add(`(${link})`);
    assert.equal(unsent, link.endsWith("offline") || undefined, link);
    // The first push might yet arrive, so no other commit may stand in for it.
    if (link === "cut") {
      assert.ok(ben.wire.read("attempt").includes(await team.remote.git("rev-parse", BRANCH)));
    }
    if (link.startsWith("lost")) await ada.apply("update", { id, tags: ["seen"] });
    await team.settle([ben]);
    assert.equal(occurrences(await team.file(), `(${link})`), 1);
  }
});

teamTest("a writer that dies at any step has made its change once or not at all", async () => {
  const { team, ada, ben } = await pair();
  const outcomes = new Set();
  for (let step = 1, died = true; died; step++) {
    const word = `(step ${step})`;
    died = await ben.dyingAt(step, () => ben.add(word));
    const isSeen = (await ben.titles()).some((title) => title.includes(word));
    assert.equal(occurrences(await team.file(), word), Number(isSeen), word);
    assert.deepEqual((await ben.call("team status")).unsent, [], word);
    outcomes.add(isSeen);
  }
  assert.equal(outcomes.size, 2);
  await team.settle([ada, ben]);
});

teamTest("conflicting edits are both kept, and other writes go on", async () => {
  const { team, ada, ben } = await pair();
  await ben.apply("update", { id: "H2", title: "Ben's title" });
  ada.link = "offline";
  await ada.apply("update", { id: "H2", title: "Ada's title" });
  ada.link = "";
  assert.match((await ada.add("Another")).teamNotices[0], /edits of H2 conflict/);
  const { state, conflicts: [conflict] } = await ben.fetch();
  assert.deepEqual([state, conflict.id], ["conflicts", "H2"]);
  assert.match(fs.readFileSync(conflict.file, "utf8"), /Ben's title[^]*Set aside[^]*Ada's title/);
  assert.ok((await ben.titles()).includes("H2 Ben's title"));
  await assert.rejects(ben.apply("team leave"), { code: "OPEN_CONFLICT" });
  await ben.apply("team sync", { settled: ["H2"] });
  await team.settle([ada, ben]);
  assert.equal((await ada.fetch()).state, "in-step");
});

teamTest(
  "an item removed on one side and finished on the other is named in each conflict",
  async () => {
    const { ada, ben } = await pair();
    await ben.apply("archive", { id: "H2" });
    ada.link = "offline";
    await ada.apply("remove", { id: "H2" });
    ada.link = "";
    await ada.apply("team sync");
    assert.deepEqual(new Set((await ada.fetch()).conflicts.map(({ id }) => id)), new Set(["H2"]));
  },
);

teamTest("an item archived on one side and edited on the other ends up archived once", async () => {
  for (const archiverIsOffline of [true, false]) {
    const { team, ada, ben } = await pair();
    (archiverIsOffline ? ada : ben).link = "offline";
    await ada.apply("archive", { id: "H2" });
    await ben.apply("update", { id: "H2", append: "Late thought" });
    await team.settle([ada, ben]);
    assert.deepEqual(await ada.titles(), ["H1 Item 1", "H3 Item 3"]);
    assert.deepEqual((await ada.call("validate")).findings, []);
    assert.match(await team.remote.git("grep", "Late thought", BRANCH), /Late thought/);
  }
});

teamTest("a refusal is shown, writes nothing, and leaves reading as it is", async () => {
  const { team, ben } = await pair();
  ben.link = "denied";
  await assert.rejects(ben.add("No"), { code: "REMOTE_REFUSED", message: /denied to you/ });
  ben.link = "";
  fs.writeFileSync(team.remote.path("hooks/pre-receive"), "#!/bin/sh\necho Frozen >&2; exit 1", {
    mode: 0o755,
  });
  await assert.rejects(ben.add("No"), { code: "REMOTE_REFUSED", message: /Frozen/ });
  assert.equal((await ben.titles()).length, 3);
  assert.equal((await ben.call("team status")).state, "in-step");
});

teamTest(
  "a branch that was reset or deleted is not overwritten, and can be recovered",
  async () => {
    const { team, ada, ben } = await pair();
    await ada.add("Ada's");
    await ben.fetch();
    await team.remote.git("update-ref", `refs/heads/${BRANCH}`, `${BRANCH}~1`);
    await assert.rejects(ada.add("No"), { code: "BRANCH_REWRITTEN", hint: /--recover merge/ });
    assert.deepEqual(await team.subjects(), ["share the plan"]);
    assert.equal((await ada.titles()).length, 4);
    const { replaced } = await ben.apply("team sync", { recover: "remote" });
    assert.match(await ben.git("show", `${replaced}:BACKLOG.md`), /Ada's/);
    await ben.add("Ben's");
    await ada.apply("team sync", { recover: "merge" });
    assert.deepEqual((await ada.titles()).slice(3), ["H4 Ben's", "H5 Ada's"]);

    await team.remote.git("branch", "-D", BRANCH);
    await assert.rejects(ada.add("No"), { code: "BRANCH_DELETED" });
    assert.equal(await team.remote.git("branch", "--list", BRANCH), "");
    await ada.apply("team sync", { recover: "merge" });
    await team.settle([ada, ben]);
  },
);

teamTest("a hand edit that deletes a file or leaves markers is not shared", async () => {
  const { team, ada, ben } = await pair();
  fs.rmSync(`${ben.folder}/PROGRESS.md`);
  await ben.apply("team sync");
  assert.equal(ben.plan("PROGRESS.md"), ada.plan("PROGRESS.md"));
  ben.editByHand("About item 1.", "<<<<<<< mine\none\n=======\ntwo\n>>>>>>> other");
  await ada.add("Ada's");
  assert.equal((await ben.fetch()).state, "blocked");
  await assert.rejects(ben.apply("team sync"), { code: "CONFLICT_MARKER" });
  assert.deepEqual(await team.subjects(), ["share the plan", "add H4: Ada's"]);
});

teamTest("a seeded history of faults loses nothing and applies nothing twice", async () => {
  const { writes, kills } = await soak(1, 30);
  assert.ok(writes > 0 && kills > 0);
});

teamTest("without a terminal, git does not wait for a password", async () => {
  const { ben } = await pair();
  const headers = { "www-authenticate": 'Basic realm="git"' };
  const options = { hostname: "127.0.0.1", port: 0, onListen() {} };
  await using server = Deno.serve(options, () => new Response("", { status: 401, headers }));
  await ben.git("remote", "set-url", "origin", `http://127.0.0.1:${server.addr.port}/plan.git`);
  await ben.git("config", "http.proxy", "");
  const { code, stderr } = await ben.cli("add", "No", "--priority", "high", "--apply");
  assert.deepEqual([code, /could not read Username/.test(stderr)], [1, true], stderr);
  assert.equal((await ben.fetch()).problem.kind, "refused");
});
