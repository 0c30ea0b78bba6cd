import assert from "node:assert/strict";
import {
  adds,
  ARCHIVE,
  cites,
  cloneOf,
  conflictsIn,
  doing,
  forked,
  headingsOf,
  itemOf,
  problemsOf,
  tryGit,
} from "./support.ts";

const starts = (step) => ["progress-update", { phase: "1", step, status: "running" }];
const assigns = (id, assignee) => ["update", { id, assignee }];

const ORDINARY_PAIRS = {
  "claiming different items": {
    calls: [["claim", { id: "H1", assignee: "ada" }], ["claim", { id: "H2", assignee: "bob" }]],
    isClean: true,
    gives: /H1 — One[^#]*ada[^]*H2 — Two[^#]*bob/,
  },
  "adding items": {
    calls: [adds("Mine"), adds("Yours", { priority: "low" })],
    isClean: true,
    gives: /H3 — Mine[^]*L1 — Yours/,
  },
  "finishing different items": {
    calls: [["archive", { id: "H1" }], ["archive", { id: "H2" }]],
    gives: /HIGH\n\n> No open items[^]*(- H\d — \w+ — done\n){2}[^]*(\[x\] H\d[^#]*(### )?){2}/,
  },
  "adding at one priority": {
    calls: [adds("Mine"), adds("Yours")],
    gives: /^(?=[^]*H3 — Mine)[^]*H4 — Yours — 🟠\n\n- \*\*Formerly:\*\* H3/,
  },
  "starting neighbouring steps": {
    calls: [starts("1.1"), starts("1.2")],
    gives: /First \| 🔄 \|\n\| 1.2 \| Second \| 🔄/,
  },
};

for (const [name, { calls, isClean, gives }] of Object.entries(ORDINARY_PAIRS)) {
  Deno.test(`with no driver, ${name} ${isClean ? "merges" : "is settled by repair"}`, async () => {
    const project = await forked({ onMain: doing(calls[0]), onOther: doing(calls[1]) });
    const tip = await project.git("rev-parse", "HEAD");
    for (const verb of ["merge", "rebase"]) {
      await project.git("reset", "--hard", tip);
      assert.equal((await tryGit(project, verb, "main")).code, isClean ? 0 : 1);
      if (!isClean) {
        assert.equal((await project.apply("repair")).verification.ok, true);
        await project.git("-c", "core.editor=true", verb, "--continue");
      }
      assert.match(
        ["BACKLOG.md", "PROGRESS.md", ARCHIVE].map((path) => project.read(path)).join(),
        gives,
      );
      assert.deepEqual(await problemsOf(project), []);
      assert.deepEqual((await project.apply("repair")).changes, []);
      assert.equal(await project.git("status", "--porcelain"), "");
    }
  });
}

const colliding = (more) =>
  forked({
    onMain: doing(adds("Mine")),
    onOther: doing(adds("Yours"), cites("1.3", "H3"), ["update", { id: "M1", dependsOn: ["H3"] }]),
    ...more,
  });

async function assertFollowed(project) {
  assert.equal((await itemOf(project, "H4")).title, "Yours");
  assert.deepEqual((await itemOf(project, "M1")).dependsOn, ["H4"]);
  assert.deepEqual(project.read("PROGRESS.md").match(/Do \(H\d/g), ["Do (H4", "Do (H4"]);
  assert.deepEqual(await problemsOf(project), []);
}

const STOPS = {
  "a squash": ["merge", "--squash", "other"],
  "a cherry-pick": ["cherry-pick", "other"],
  "a cherry-pick that is not committed": ["cherry-pick", "--no-commit", "other"],
  "a merge with diff3 markers": ["-c", "merge.conflictStyle=diff3", "merge", "other"],
  "a rebase that applies patches": ["rebase", "--apply", "main", "other"],
};
for (const [name, command] of Object.entries(STOPS)) {
  Deno.test(`repair settles ${name}, and references follow their item`, async () => {
    const project = await colliding();
    await project.git("switch", "main");
    assert.equal((await tryGit(project, ...command)).code, 1);
    await project.apply("repair");
    await assertFollowed(project);
    assert.equal(await project.git("diff", "--name-only"), "");
  });
}

Deno.test("repair settles a stash, and markers that were committed", async () => {
  const stashed = await colliding();
  await stashed.git("reset", "HEAD~");
  await stashed.git("stash");
  await stashed.git("merge", "main");
  assert.equal((await tryGit(stashed, "stash", "pop")).code, 1);
  const origin = await colliding();
  await tryGit(origin, "merge", "main");
  for (const project of [stashed, await cloneOf(await origin.commit())]) {
    await project.apply("repair");
    await assertFollowed(project);
  }
});

Deno.test("repair previews a settling without a trace, and undo takes it back", async () => {
  const project = await colliding();
  await tryGit(project, "merge", "main");
  const [before, status] = [project.snapshot(), await project.git("status", "--porcelain")];
  const { fix, planId } = await project.call("repair");
  assert.deepEqual(fix.planned.map(({ description }) => description), [
    "merge BACKLOG.md by item",
    "merge PROGRESS.md by item",
    "renumber H3 (Yours) to H4",
  ]);
  assert.deepEqual([project.snapshot(), await project.git("status", "--porcelain")], [
    before,
    status,
  ]);
  await project.apply("repair", { planId });
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("repair keeps what was edited since git stopped, and the checkout's line ends", async () => {
  const project = await colliding();
  await project.git("config", "core.autocrlf", "true");
  await tryGit(project, "merge", "main");
  project.replace("BACKLOG.md", "It is slow.", "It is very slow.");
  await project.apply("repair");
  await assertFollowed(project);
  assert.match(project.read("BACKLOG.md"), /very slow/);
  assert.doesNotMatch(project.read("BACKLOG.md"), /[^\r]\n/);
});

Deno.test("a rebase of several commits is settled one stop at a time", async () => {
  const project = await colliding({
    onOther: [adds("Yours"), assigns("H3", "bob"), cites("1.3", "H3"), ["update", {
      id: "M1",
      dependsOn: ["H3"],
    }]]
      .map((call) => doing(call)),
  });
  for (
    let step = ["main"];
    (await tryGit(project, "-c", "core.editor=true", "rebase", ...step)).code;
  ) {
    assert.equal((await project.apply("repair")).verification.ok, true);
    step = ["--continue"];
  }
  await project.apply("repair");
  await assertFollowed(project);
  assert.equal((await itemOf(project, "H4")).assignee, "bob");
});

Deno.test("repair leaves a true clash unmerged, in the style of markers that git is set to", async () => {
  const project = await forked({
    onMain: doing(adds("Mine"), assigns("H1", "ada")),
    onOther: doing(adds("Yours"), assigns("H1", "bob")),
  });
  project.write(".git/info/attributes", "BACKLOG.md conflict-marker-size=12\n");
  await tryGit(project, "merge", "main");
  assert.equal((await problemsOf(project))[0], "CONFLICT_MARKER");
  for (const isAgain of [false, true]) {
    const { fix, verification, changes } = await project.apply("repair");
    assert.deepEqual([verification.ok, changes.length], [false, isAgain ? 0 : 1]);
    assert.match(fix.skipped[0].reason, /BACKLOG.md has 1 conflict that only you can settle/);
  }
  assert.deepEqual(conflictsIn(project.read("BACKLOG.md").replace(/^[<=>]{5}(?=[<=>]{7})/gm, "")), [
    ["- **Assignee:** bob", "- **Assignee:** ada"],
  ]);
  assert.match(await project.git("status", "--porcelain"), /^UU BACKLOG.md/);
  assert.deepEqual(headingsOf(project).slice(2, 4), ["[ ] H4 — Yours", "[ ] H3 — Mine"]);
});

Deno.test("the driver marks a conflict as git's settings ask", async () => {
  const project = await forked({
    hasDriver: true,
    onMain: doing(["update", { id: "M1", title: "Mine" }]),
    onOther: doing(["update", { id: "M1", title: "Yours" }]),
  });
  project.write(".git/info/attributes", "*.md conflict-marker-size=9\n");
  await tryGit(project, "-c", "merge.conflictStyle=zdiff3", "merge", "main");
  assert.match(
    project.read("BACKLOG.md"),
    /^<{9} ours\n.*Yours.*\n\|{9} base\n.*Three.*\n={9}\n.*Mine.*\n>{9} theirs\n/m,
  );
  await assert.rejects(project.apply("archive", { id: "H1" }), { code: "CONFLICT_MARKER" });
});

Deno.test("repair refuses markers that no merge of git's explains", async () => {
  const project = await forked({});
  project.replace("BACKLOG.md", /### .* H1.*\n/, "<<<<<<< a\n$&=======\n>>>>>>> b\n");
  await assert.rejects(project.apply("repair"), { code: "CONFLICT_MARKER", message: /no merge/ });
});
