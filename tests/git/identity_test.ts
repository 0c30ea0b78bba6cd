/** However two branches are joined, an ID goes on meaning the item that it meant. */
import assert from "node:assert/strict";
import { Project } from "../support/project.ts";
import {
  adds,
  ARCHIVE,
  cites,
  cloneOf,
  commitAt,
  conflictsIn,
  doing,
  forked,
  headingsOf,
  itemOf,
  problemsOf,
  tryGit,
  updates,
} from "./support.ts";

const citations = (project) => project.read("PROGRESS.md").match(/(?<=\| Do \()H\d/g);

const archivedRival = () =>
  forked({
    onMain: doing(adds("Mine")),
    onOther: doing(adds("Yours"), updates("M1", { dependsOn: ["H3"] }), ["archive", { id: "H3" }]),
  });

Deno.test("after a clean merge by line, repair renumbers one item and all that names it", async () => {
  for (const addsFirst of [false, true]) {
    const project = await archivedRival();
    await project.git("merge", "--no-edit", "main");
    if (addsFirst) await project.apply(...adds("Later", { id: "H4" }));
    await project.apply("repair");
    const id = addsFirst ? "H5" : "H4";
    assert.deepEqual(headingsOf(project).filter((text) => /Mine|Yours/.test(text)), [
      "[ ] H3 — Mine",
      `[x] ${id} — Yours`,
    ]);
    assert.deepEqual((await itemOf(project, "M1")).dependsOn, [id]);
    assert.deepEqual(await problemsOf(project), []);
    assert.deepEqual((await project.apply("repair")).changes, []);
  }
});

Deno.test("where no history tells which item is meant, validate goes on asking", async () => {
  const project = await archivedRival();
  await project.git("merge", "--squash", "main");
  await project.commit();
  await project.apply("repair");
  const { warnings } = await project.call("validate");
  assert.equal(
    warnings.find(({ code }) => code === "REFERENCE_AMBIGUOUS").message,
    "M1 may have H3 for H4",
  );
});

Deno.test("a repair that would leave a new fault is not written", async () => {
  const project = await archivedRival();
  await project.git("merge", "--no-edit", "main");
  project.replace("BACKLOG.md", "Yours — done", "Yours — done (edited since)");
  const before = project.snapshot();
  const { fix } = await project.apply("repair");
  assert.match(fix.skipped[0].reason, /would make the plan worse/);
  assert.deepEqual(project.snapshot(), before);
});

for (const squashed of ["other", "main"]) {
  Deno.test(`once ${squashed} is squashed, any clone can tell and mend a stale step`, async () => {
    const origin = await forked({
      hasDriver: true,
      onMain: doing(adds("Mine")),
      onOther: doing(adds("Yours"), cites("1.3", "H3")),
    });
    await origin.git("switch", squashed === "main" ? "other" : "main");
    await origin.git("merge", "--squash", squashed);
    await origin.commit();
    await origin.git("branch", "-D", squashed);
    const project = await cloneOf(origin);
    await project.apply(...cites("1.4", "H3"));
    assert.deepEqual(await problemsOf(project), ["MERGE_UNFINISHED"]);
    await project.apply("repair");
    assert.deepEqual([citations(project), await problemsOf(project)], [["H4", "H3"], []]);
    assert.match(project.read("BACKLOG.md"), /markdownlint-disable -->\n\n# .*\n\n> Open work/);
  });
}

const PICKS = {
  "an edit": updates("H3", { assignee: "bob" }),
  "a link": updates("M1", { dependsOn: ["H3"] }),
  "an archiving": ["archive", { id: "H3" }],
};
for (const [name, call] of Object.entries(PICKS)) {
  Deno.test(`${name} of an item that a cherry-pick leaves behind is a conflict`, async () => {
    const project = await forked({
      hasDriver: true,
      onMain: doing(adds("Mine")),
      onOther: [doing(adds("Yours")), doing(call)],
    });
    await project.git("switch", "main");
    assert.equal((await tryGit(project, "cherry-pick", "other")).code, 1);
    assert.equal((await project.apply("repair")).verification.ok, false);
    const text = project.read("BACKLOG.md");
    assert.match(conflictsIn(text).map(([, theirs]) => theirs).join(), /H3/);
    assert.doesNotMatch(text.replace(/^={7}[^]*?^>{7}/gm, ""), /bob|Depends on|— done/);
  });
}

Deno.test("a cherry-picked edit follows its item to a new ID or title", async () => {
  const project = await forked({
    hasDriver: true,
    onMain: doing(adds("Mine")),
    onOther: doing(adds("Yours")),
  });
  await project.git("switch", "main");
  await project.git("merge", "--squash", "other");
  await project.apply(...updates("M1", { title: "Renamed", text: "- **Problem:** Another." }));
  await project.commit();
  await project.git("switch", "other");
  await doing(updates("H3", { assignee: "bob" }), updates("M1", { assignee: "eve" }))(project);
  await project.commit();
  await project.git("switch", "main");
  await project.git("cherry-pick", "other");
  const items = await Promise.all(["H3", "H4", "M1"].map((id) => itemOf(project, id)));
  assert.deepEqual(items.map(({ assignee }) => assignee), [undefined, "bob", "eve"]);
});

for (const hasDriver of [true, false]) {
  Deno.test(`an item finished after its squash stays finished, ${hasDriver ? "with" : "without"} the driver`, async () => {
    const project = await forked({
      hasDriver,
      onOther: doing(adds("Yours", { text: "Words.", status: "doing" })),
    });
    await project.git("switch", "main");
    await project.git("merge", "--squash", "other");
    await commitAt(project, 2032);
    await project.git("switch", "other");
    await doing(
      updates("H3", { title: "Yours, renamed", text: "Other words.", status: "review" }),
      ["archive", { id: "H3" }],
    )(
      project,
    );
    await commitAt(project, 2033);
    await project.git("merge", "--no-edit", "main");
    if (!hasDriver) await project.apply("repair");
    assert.deepEqual(headingsOf(project).filter((text) => /Yours/.test(text)), [
      "[x] H3 — Yours, renamed",
    ]);
    assert.deepEqual(await problemsOf(project), []);
  });
}

for (const title of [undefined, "Renamed"]) {
  Deno.test(`repair makes one item of one moved twice${title ? " and renamed" : ""}`, async () => {
    const project = await forked({
      onMain: doing(updates("H1", { priority: "critical", assignee: "ada" })),
      onOther: doing(updates("H1", { priority: "low", title, dependsOn: ["H2"] })),
    });
    await project.git("merge", "--no-edit", "main");
    const { fix } = await project.apply("repair");
    assert.equal(fix.applied[0].description, "join the two blocks of H1, as 🔴, not 🟢");
    const item = await itemOf(project, "H1");
    assert.deepEqual(
      [item.title, item.priority, item.assignee, item.dependsOn, headingsOf(project).length],
      [title ?? "One", "🔴", "ada", ["H2"], 3],
    );
    assert.deepEqual(await problemsOf(project), []);
  });
}

Deno.test("but not if the two copies disagree on more than their place", async () => {
  const project = await forked({
    onMain: doing(updates("H1", { priority: "critical", assignee: "ada" })),
    onOther: doing(updates("H1", { priority: "low", assignee: "bob" })),
  });
  await project.git("merge", "--no-edit", "main");
  const { fix, changes } = await project.apply("repair");
  assert.deepEqual(changes, []);
  assert.match(fix.skipped[0].reason, /the two are one item/);
});

const archives = (id) => ["archive", { id }];
for (const hasDriver of [true, false]) {
  const how = `${hasDriver ? "with" : "without"} the driver`;
  Deno.test(`a reverted archiving opens the item again, ${how}`, async () => {
    const project = await forked({
      hasDriver,
      onOther: [doing(archives("H1")), doing(archives("H2"))],
    });
    assert.equal((await tryGit(project, "revert", "HEAD~1", "--no-edit")).code, hasDriver ? 0 : 1);
    await project.apply("repair");
    assert.deepEqual(headingsOf(project), ["[ ] H1 — One", "[ ] M1 — Three", "[x] H2 — Two"]);
    assert.deepEqual(await problemsOf(project), []);
  });

  Deno.test(`so does a cherry-picked reopening, ${how}`, async () => {
    const project = await forked({
      hasDriver,
      onMain: doing(archives("H1"), archives("H2")),
      onOther: [doing(archives("H1")), doing(["reopen", { id: "H1" }])],
    });
    await project.git("switch", "main");
    await tryGit(project, "cherry-pick", "other");
    await project.apply("repair");
    assert.deepEqual(headingsOf(project), ["[ ] H1 — One", "[ ] M1 — Three", "[x] H2 — Two"]);
    assert.deepEqual(await problemsOf(project), []);
  });
}

const AFTER_SQUASH = {
  "a release": {
    squashed: ["claim", { id: "H1", assignee: "bob" }],
    later: ["release", { id: "H1" }],
    isRight: ({ H1 }) => H1.assignee === undefined,
  },
  "a reopening": {
    squashed: archives("H1"),
    later: ["reopen", { id: "H1" }],
    isRight: ({ H1 }, project) => H1 && !/H1/.test(project.read(ARCHIVE)),
  },
  "the archiving of a noted item": {
    squashed: adds("Yours"),
    onMain: ["note", { id: "H3", text: "Seen" }],
    later: archives("H3"),
    isRight: ({ H3 }, project) => !H3 && /H3.*\n.*Seen/.test(project.read(ARCHIVE)),
  },
};
for (const [name, { squashed, onMain, later, isRight }] of Object.entries(AFTER_SQUASH)) {
  Deno.test(`repair restores ${name} that git undid after a squash`, async () => {
    const project = await forked({ onOther: doing(squashed) });
    await project.git("switch", "main");
    await project.git("merge", "--squash", "other");
    await commitAt(project, 2032);
    await project.apply(...onMain ?? updates("M1", { assignee: "eve" }));
    await commitAt(project, 2033);
    await project.git("switch", "other");
    await project.apply(...later);
    await commitAt(project, 2034);
    const { code } = await tryGit(project, "merge", "--no-edit", "main");
    if (code === 0) {
      await project.apply(...adds("Later"));
      await commitAt(project, 2035);
      assert.ok((await problemsOf(project)).includes("MERGE_UNFINISHED"));
    }
    await project.apply("repair");
    const { items } = await project.call("backlog");
    assert.ok(isRight(Object.fromEntries(items.map((item) => [item.id, item])), project));
    assert.deepEqual([await problemsOf(project), (await project.apply("repair")).changes], [
      [],
      [],
    ]);
  });
}

Deno.test("what a branch does after its squash is not undone by the next merge", async () => {
  const project = await forked({
    hasDriver: true,
    onMain: doing(adds("Mine")),
    onOther: [doing(adds("Yours")), doing(["claim", { id: "H1", assignee: "bob" }])],
  });
  await project.git("switch", "main");
  await project.git("merge", "--squash", "other");
  await commitAt(project, 2032);
  await project.git("switch", "other");
  await doing(["release", { id: "H1" }], ["remove", { id: "H3" }])(project);
  await commitAt(project, 2033);
  await project.git("merge", "--no-edit", "main");
  await project.apply("repair");
  assert.equal((await itemOf(project, "H1")).assignee, undefined);
  assert.deepEqual(headingsOf(project).slice(2), [
    "[ ] H3 — Mine",
    "[ ] M1 — Three",
    "[ ] H4 — Yours",
  ]);
  assert.deepEqual([await itemOf(project, "H4"), await problemsOf(project)], [undefined, []]);
});

Deno.test("neither a like change to another item nor a reverted squash counts as a squash", async () => {
  const alike = await forked({
    hasDriver: true,
    onMain: doing(updates("H1", { assignee: "bob" })),
    onOther: doing(updates("H2", { assignee: "bob" })),
  });
  await alike.git("merge", "--no-edit", "main");
  assert.equal(alike.read("BACKLOG.md").match(/bob/g).length, 2);

  const reverted = await forked({ hasDriver: true, onOther: doing(adds("Yours")) });
  await reverted.git("switch", "main");
  await reverted.git("merge", "--squash", "other");
  await reverted.commit();
  await reverted.git("revert", "--no-edit", "HEAD");
  await reverted.apply(...updates("H1", { assignee: "bob" }));
  await reverted.commit();
  await reverted.git("merge", "--no-edit", "other");
  assert.equal((await itemOf(reverted, "H3")).title, "Yours");
});

Deno.test("nor does an edit land on another item if it comes from a fetch or a patch", async () => {
  const origin = await forked({
    hasDriver: true,
    onMain: doing(adds("Fix the keys")),
    onOther: [doing(adds("Fix the typo")), doing(updates("H3", { assignee: "bob" }))],
  });
  const project = new Project();
  await project.git("clone", "--quiet", "--single-branch", "--branch", "main", origin.root, ".");
  await project.apply("setup git");
  await project.git("fetch", origin.root, "other");
  assert.equal((await tryGit(project, "cherry-pick", "FETCH_HEAD")).code, 1);
  assert.match(conflictsIn(project.read("BACKLOG.md"))[0][1], /Fix the typo.*\n\n.*bob/);

  const files = Project.of({
    base: "### [ ] H1 — Fix typo — 🟠\n",
    ours: "### [ ] H1 — Rotate keys — 🟠\n",
    theirs: "### [ ] H1 — Fix typo — 🟠\n- **Assignee:** bob\n",
  });
  const input = { base: "base", ours: "ours", theirs: "theirs", path: "BACKLOG.md" };
  assert.equal((await files.call("merge-driver", input, { cwd: files.root })).conflicts, 1);
});
