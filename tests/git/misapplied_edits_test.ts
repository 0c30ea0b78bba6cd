/** What only the history shows to be wrong is found by validate, also some commits later. */
import assert from "node:assert/strict";
import { basename } from "node:path";
import { Project } from "../support/project.ts";
import {
  adds,
  cites,
  commitAt,
  doing,
  forked,
  headingsOf,
  itemOf,
  problemsOf,
  tryGit,
  updates,
} from "./support.ts";

const says = (subject, ...calls) => async (project) => {
  await doing(...calls)(project);
  await project.commit(subject);
};
const goOn = says("Go on", adds("Later", { priority: "low" }));
const LINK = updates("M1", { dependsOn: ["H3"] });
const BODY = "- **Problem:** One.\n\nTwo.\n\nThree.";

/** Both branches have given out H3, and `other` has then made this call. It ends on main. */
async function withClash(call) {
  const project = await forked({
    onMain: says("Mine", adds("Mine", { text: BODY }), updates("H1", { dependsOn: ["H3"] })),
    onOther: [says("Yours", adds("Yours", { text: BODY })), says("Call", call)],
  });
  await project.git("switch", "main");
  return project;
}

const PICKS = {
  "a step": [cites("1.3", "H3"), /Do \(H3\).* where H3 was "Yours"; .* correct the ID/],
  "a link": [LINK, /Depends on.* where H3 was "Yours"; .* correct the ID/],
};
for (const [name, [call, message]] of Object.entries(PICKS)) {
  Deno.test(`validate names ${name} that was picked without its item`, async () => {
    const project = await withClash(call);
    await project.git("cherry-pick", "other");
    await project.git("branch", "-D", "other");
    await goOn(project);
    const [finding] = (await project.call("validate")).findings;
    assert.match(finding.message, message);
    const { fix, verification } = await project.apply("repair");
    assert.match(fix.skipped[0].reason, message);
    assert.equal(verification.ok, false);
    const file = basename(finding.file);
    const lines = project.read(file).split("\n");
    const corrected = (line, index) => index < finding.line - 1 ? line : line.replace("H3", "H2");
    project.write(file, lines.map(corrected).join("\n"));
    assert.deepEqual(await problemsOf(project), []);
  });
}

Deno.test("validate names an edit that git put into another item", async () => {
  const project = await withClash(updates("H3", { assignee: "bob" }));
  await project.git("cherry-pick", "other");
  assert.match((await project.call("validate")).findings[0].message, /bob.* take the line out/);
});

Deno.test("a link is corrected where its item was renumbered by hand, unless it is meant", async () => {
  const project = await withClash(LINK);
  await tryGit(project, "merge", "other");
  const settled = project.read("BACKLOG.md").replace(/^[<>]{7}.*\n/gm, "")
    .replace(/^={7}\n/m, `\n${BODY}\n\n`).replace("H3 — Yours", "H4 — Yours");
  project.write("BACKLOG.md", settled);
  await project.commit();
  await goOn(project);
  assert.deepEqual(await problemsOf(project), ["MERGE_UNFINISHED"]);
  await project.apply("repair");
  const links = await Promise.all(["H1", "M1"].map((id) => itemOf(project, id)));
  assert.deepEqual(links.map(({ dependsOn }) => dependsOn), [["H3"], ["H4"]]);
  await project.commit();
  await project.apply(...LINK);
  assert.deepEqual(await problemsOf(project), []);
});

Deno.test("an item that a rebase retitled is no other item", async () => {
  const project = await forked({
    onOther: [says("Add", adds("Yours")), says("Cite", cites("1.3", "H3"))],
  });
  await project.git("switch", "--create", "redone", "other^");
  await project.apply(...updates("H3", { title: "Reworded" }));
  await project.git("commit", "--all", "--amend", "--no-edit");
  await project.git("cherry-pick", "other");
  assert.deepEqual(await problemsOf(project), []);
});

Deno.test("a clone finds what a merge undid, and a later decision stands", async () => {
  const block = updates("H1", { status: "blocked" });
  const origin = await forked({ onOther: doing(block) });
  await origin.git("switch", "main");
  await origin.git("merge", "--squash", "other");
  await commitAt(origin, 2032);
  await origin.git("switch", "other");
  await says("Unblock", updates("H1", { status: "todo" }))(origin);
  await origin.git("merge", "--no-edit", "main");
  await goOn(origin);
  const [project, shallow] = [new Project(), new Project()];
  await shallow.git("clone", "--quiet", "--depth=3", `file://${origin.root}`, ".");
  assert.deepEqual(await problemsOf(shallow), []);
  await project.git("clone", "--quiet", origin.root, ".");
  assert.deepEqual(await problemsOf(project), ["MERGE_UNFINISHED"]);
  await project.apply("repair");
  assert.equal((await itemOf(project, "H1")).state, "ready");
  await project.commit();
  await project.apply(...block);
  assert.deepEqual(await problemsOf(project), []);
});

Deno.test("a release that a second squash left out is restored", async () => {
  const project = await forked({ onOther: doing(["claim", { id: "H1", assignee: "bob" }]) });
  const squash = async () => {
    await project.git("switch", "main");
    await project.git("merge", "--squash", "other");
    await project.git("commit", "--no-edit");
  };
  await squash();
  await project.git("switch", "other");
  await says("Release", ["release", { id: "H1" }], adds("More", { priority: "low" }))(project);
  await squash();
  assert.deepEqual(await problemsOf(project), ["MERGE_UNFINISHED"]);
  await project.apply("repair");
  assert.equal((await itemOf(project, "H1")).state, "ready");
});

Deno.test("so it is if the squashes have their own messages, and the branch is gone", async () => {
  const more = { plan: adds("More", { priority: "low" }), code: undefined };
  for (const [kind, call] of Object.entries(more)) {
    const project = await forked({ onOther: doing(["claim", { id: "H1", assignee: "bob" }]) });
    const squash = async () => {
      await project.git("switch", "main");
      await project.git("merge", "--squash", "other");
      await project.commit("Bring in the other branch");
    };
    await squash();
    await project.git("switch", "other");
    if (!call) project.write("code.txt", "code\n");
    await says("Release", ["release", { id: "H1" }], ...call ? [call] : [])(project);
    await project.git("switch", "main");
    assert.deepEqual(await problemsOf(project), [], kind);
    await squash();
    await project.git("branch", "-D", "other");
    assert.deepEqual(await problemsOf(project), ["MERGE_UNFINISHED"], kind);
    await project.apply("repair");
    assert.equal((await itemOf(project, "H1")).state, "ready");
  }
});

Deno.test("a branch that goes on with an ID that was renumbered is noticed", async () => {
  const project = await forked({ onMain: doing(adds("Mine")), onOther: doing(adds("Yours")) });
  await project.git("switch", "main");
  await tryGit(project, "merge", "other");
  await project.apply("repair");
  await project.commit();
  await project.git("switch", "other");
  await says("Cite", cites("1.3", "H3"))(project);
  await project.git("switch", "main");
  await project.git("merge", "--no-edit", "other");
  assert.deepEqual(await problemsOf(project), ["MERGE_UNFINISHED"]);
  await project.apply("repair");
  assert.match(project.read("PROGRESS.md"), /\| Do \(H4\)/);
  assert.deepEqual(await problemsOf(project), []);
});

Deno.test("an item that was started when it was squashed stays finished", async () => {
  const project = await forked({
    hasDriver: true,
    onOther: doing(adds("Yours"), cites("1.3", "H3"), ["start", { id: "H3" }]),
  });
  await project.git("switch", "main");
  await project.git("merge", "--squash", "other");
  // With another change in it, the commit is not recognised as a squash.
  await says("Land", updates("M1", { assignee: "eve" }))(project);
  await project.git("switch", "other");
  await says("Archive", ["archive", { id: "H3" }])(project);
  await project.git("merge", "--no-edit", "main");
  assert.deepEqual(headingsOf(project).filter((text) => /Yours/.test(text)), ["[x] H3 — Yours"]);
});

for (const verb of ["merge", "rebase"]) {
  Deno.test(`after a ${verb}, repair gives a tag the name that the other side chose`, async () => {
    const project = await forked({
      hasDriver: true,
      onOther: doing(updates("H1", { tags: ["ui", "old"] })),
    });
    await project.git("switch", "-C", "main");
    await says(
      "Rename",
      ["tag rename", { name: "ui", to: "web" }],
      ["tag delete", { name: "old" }],
      adds("Mine"),
    )(project);
    await project.git("switch", "other");
    await says("Tag", adds("Yours", { tags: ["ui", "old"], priority: "low" }))(project);
    await project.git(verb, "main");
    await project.apply("repair");
    assert.deepEqual((await itemOf(project, "L1")).tags, ["web", "old"]);
    // The old name is free for another use.
    await says("Reuse", updates("H2", { tags: ["ui"] }))(project);
    await project.apply("repair");
    assert.deepEqual((await itemOf(project, "H2")).tags, ["ui"]);
  });
}
