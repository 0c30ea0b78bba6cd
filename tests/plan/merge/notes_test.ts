import assert from "node:assert/strict";
import { PlanMerge } from "../../../src/plan/merge/plan_merge.ts";
import { ARCHIVE, doing, forked, problemsOf, tryGit } from "../../git/support.ts";
import { Project } from "../../support/project.ts";

const at = (minute) => ({ now: () => new Date(Date.UTC(2027, 0, 1, 9, minute)) });
const does = (minute, name, input) => (project) =>
  project.apply(name, { id: "H1", ...input }, at(minute));
const notes = (minute, assignee, text = `At ${minute}`) => does(minute, "note", { assignee, text });
const ticks = (...tick) => does(0, "update", { tick });

/** Merges two lists of changes to an item, in both directions. Gives the project, or none on a conflict. */
async function merged(text, left, right) {
  const start = Project.fresh();
  await start.apply("add", { title: "Work", priority: "high", text });
  const [base, one, other] = await Promise.all([[], left, right].map(async (changes) => {
    const project = Project.of(start.snapshot());
    for (const change of changes) await change(project);
    return new Map(Object.entries(project.snapshot()));
  }));
  return [[one, other], [other, one]].map(([ours, theirs]) => {
    const files = [...new PlanMerge({ base, ours, theirs }, { keeper: "ours" }).files()];
    if (files.some(([, { conflicts }]) => conflicts > 0)) return undefined;
    return Project.of(Object.fromEntries(files.map(([path, { text }]) => [path, text])));
  });
}

async function itemOf(project) {
  const { item, archive } = await project.call("backlog_show", { id: "H1" });
  return item ?? archive;
}

Deno.test("the notes of both sides merge, in order of time", async () => {
  const long = "At 2\n\n```\ncode\n```\n- [ ] no criterion";
  const sides = [[notes(1, "ada"), notes(4, "ada")], [
    notes(2, "bob", long),
    notes(3, "bob"),
    notes(5, "bob"),
  ]];
  for (const text of ["", "Prose.", "- [ ] A criterion"]) {
    for (const project of await merged(text, ...sides)) {
      const texts = (await itemOf(project)).notes.map(({ text }) => text);
      assert.deepEqual(texts, ["At 1", long, "At 3", "At 4", "At 5"]);
    }
  }
});

Deno.test("ticks of different criteria merge, however the list is written", async () => {
  const lists = [
    "- [ ] a\n- [ ] b\n- [ ] c",
    "1. [ ] a\n2. [ ] b\n3. [ ] c",
    "- **Accept:**\n  - [ ] a\n  - [ ] b\n  - [ ] c",
    "* [ ] a\n* [ ] a\n* [ ] a",
  ];
  for (const list of lists) {
    for (
      const project of await merged(list, [ticks("1"), notes(1, "ada")], [
        ticks("1", "2"),
        notes(2, "bob"),
      ])
    ) {
      assert.deepEqual(
        project.read("BACKLOG.md").match(/\[.\](?= [a-c])/g),
        ["[x]", "[x]", "[ ]"],
        list,
      );
    }
    for (const project of await merged(list, [ticks("2")], [ticks("3")])) {
      assert.deepEqual(
        project.read("BACKLOG.md").match(/\[.\](?= [a-c])/g),
        ["[ ]", "[x]", "[x]"],
        list,
      );
    }
  }
});

Deno.test("a tick stays with its criterion, and clashes with a rewording of it", async () => {
  const list = "- [ ] a\n- [ ] b";
  const edits = (from, to) => (project) => project.replace("BACKLOG.md", from, to);
  for (
    const project of await merged(list, [ticks("1"), edits("- [x] a", "- [ ] new\n$&")], [
      ticks("2"),
    ])
  ) {
    assert.match(project.read("BACKLOG.md"), /\[ \] new\n- \[x\] a\n- \[x\] b/);
  }
  assert.deepEqual(await merged(list, [ticks("1")], [edits("] a", "] harder")]), [
    undefined,
    undefined,
  ]);
});

Deno.test("an item that both sides started and finished is one block, finished by the first", async () => {
  const work = (minute, assignee) => [
    does(minute, "start", { assignee }),
    notes(minute + 2, assignee),
    does(minute + 4, "done", { assignee, tick: ["all"], note: `by ${assignee}` }),
  ];
  for (const project of await merged("- [ ] a", work(2, "bob"), work(1, "ada"))) {
    const labels = project.read(ARCHIVE).match(/(?<=^- \*\*)(Note|Finished|Done)/gm);
    assert.deepEqual(labels, ["Note", "Note", "Finished", "Done", "Done"]);
    assert.match(project.read(ARCHIVE), /At 3\n.*At 4\n.*09:05 UTC · ada\n/);
    assert.deepEqual(await problemsOf(project), []);
    await project.apply("reopen", { id: "H1" });
    assert.doesNotMatch(project.read("BACKLOG.md"), /Finished|\*\*Done:/);
    assert.deepEqual(project.read("BACKLOG.md").match(/UTC.*Done:.*/g).sort(), [
      "UTC — Done: by ada",
      "UTC — Done: by bob",
    ]);
  }
});

Deno.test("a note follows an item that the other side has finished", async () => {
  const finishing = [
    notes(1, "ada"),
    notes(3, "ada"),
    does(4, "done", { assignee: "ada", note: "Shipped" }),
  ];
  for (const project of await merged("", finishing, [notes(2, "bob"), notes(5, "bob")])) {
    assert.match(project.read(ARCHIVE), /At 1\n.*At 2\n.*At 3\n.*At 5\n.*Finished.*\n.*Shipped\n$/);
    assert.doesNotMatch(project.read("BACKLOG.md"), /### /);
  }
});

for (const join of ["merge", "rebase", "cherry-pick"]) {
  for (const [here, there] of [["main", "other"], ["other", "main"]]) {
    Deno.test(`such a note does not stop a ${join} of ${there}, and repair moves it`, async () => {
      const project = await forked({
        hasDriver: true,
        onMain: doing(["note", { id: "H1", text: 'Mind --> the "gap".\n\nIt is deep.' }]),
        onOther: doing(["archive", { id: "H1" }]),
      });
      const [note] = /^- \*\*Note[^]*deep\.\n/m.exec(await project.git("show", "main:BACKLOG.md"));
      await project.git("switch", here);
      assert.equal((await tryGit(project, join, there)).code, 0);
      assert.deepEqual(await problemsOf(project), ["MERGE_UNFINISHED"]);
      assert.equal(project.read("BACKLOG.md").split("# BACKLOG.md")[1].match(/-->/g).length, 1);
      await project.apply("repair");
      assert.equal(project.read(ARCHIVE).split(note).length, 2);
      assert.doesNotMatch(project.read("BACKLOG.md"), /gap|\[ \] H1/);
      assert.deepEqual(await problemsOf(project), []);
    });
  }
}
