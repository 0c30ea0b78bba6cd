import assert from "node:assert/strict";
import { PlanMerge } from "../../../src/plan/merge/plan_merge.ts";
import { ARCHIVE, conflictsIn } from "../../git/support.ts";
import { hasSamples, Project, SAMPLES } from "../../support/project.ts";

const DEMO = Project.copy().snapshot();

/** Merges what two functions do to copies of a project. Gives the files, and all their conflicts. */
async function merged(left, right, base = DEMO) {
  const [ours, theirs] = await Promise.all([left, right].map(async (change) => {
    const project = Project.of(base);
    await change(project);
    return new Map(Object.entries(project.snapshot()));
  }));
  const snapshots = { base: new Map(Object.entries(base)), ours, theirs };
  const merge = new PlanMerge(snapshots, { keeper: "ours" });
  const result = Object.fromEntries(merge.paths.map((path) => [path, merge.file(path).text]));
  return { ...result, conflicts: Object.values(result).flatMap(conflictsIn) };
}

const NOON = { now: () => new Date(2027, 0, 1, 12) };
const does = (name, input) => (project) => project.apply(name, input, NOON);
const edits = (from, to, path = "BACKLOG.md") => (project) => project.replace(path, from, to);
const both = (first, second) => async (project) => {
  await first(project);
  await second(project);
};
const plans = (phase, step, name) => does("plan-phase", { phase, steps: [{ step, name }] });
const sets = (step, status) => does("progress-update", { phase: step[0], step, status });

const INDEPENDENT = {
  "neighbouring fields": [
    does("update", { id: "K2", status: "review" }),
    does("update", { id: "K2", assignee: "agent-3" }),
  ],
  "an Expect and a Check": [
    does("update", { id: "K2", expect: "proven" }),
    does("update", { id: "K2", check: "tests" }),
  ],
  "a title and a priority": [
    does("update", { id: "L4", title: "Print labels" }),
    does("update", { id: "L4", priority: "high" }),
  ],
  "a move and an edit": [
    does("update", { id: "M7", position: "top" }),
    does("update", { id: "M7", append: "Ask first." }),
  ],
  "two appends": [
    does("update", { id: "H5", append: "- **Note:** one" }),
    does("update", { id: "H5", append: "- **Note:** two" }),
  ],
  "archives that empty a section together": [
    does("archive", { id: "T1" }),
    does("remove", { id: "T2", note: "no need" }),
  ],
  "an add to a section that the other side empties": [
    does("archive", { id: "K2" }),
    does("add", { title: "Leak", priority: "critical" }),
  ],
  "a renamed section and an add": [
    edits("## 🟢 LOW", "## 🟢 SOME DAY"),
    does("add", { title: "Dark mode", priority: "low" }),
  ],
  "neighbouring rows": [sets("2.3", "done"), sets("2.4", "running")],
  "a row's name and its status": [
    edits("| Waiting list (H4) |", "| Queue (H4) |", "PROGRESS.md"),
    sets("2.5", "running"),
  ],
  "new steps": [plans("Phase 2", "2.6", "Holds"), plans("Phase 2", "2.7", "Fees")],
  "new phases": [plans("Phase 4 — A", "4.1", "One"), plans("Phase 5 — B", "5.1", "Two")],
};
const STYLES = {
  "as written": (text) => text,
  "with CRLF and a BOM": (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`,
  "without a final line end": (text) => text.trimEnd(),
};
for (const [name, [left, right]] of Object.entries(INDEPENDENT)) {
  Deno.test(`${name} merge to the bytes of one change after the other`, async () => {
    for (const [style, save] of Object.entries(STYLES)) {
      const files = Object.fromEntries(
        Object.entries(DEMO).map(([path, text]) => [path, save(text)]),
      );
      const inTurn = Project.of(files);
      await both(left, right)(inTurn);
      assert.deepEqual(
        await merged(left, right, files),
        { ...inTurn.snapshot(), conflicts: [] },
        style,
      );
    }
  });
}

const CLASHES = {
  "one field": [
    does("update", { id: "K2", assignee: "agent-3" }),
    does("update", { id: "K2", assignee: "agent-4", status: "review" }),
    [["- **Assignee:** agent-3", "- **Assignee:** agent-4"]],
  ],
  "a field that both add": [
    does("update", { id: "L2", due: "2027-01-01" }),
    does("update", { id: "L2", due: "2027-02-02" }),
    [["- **Due:** 2027-01-01", "- **Due:** 2027-02-02"]],
  ],
  "a free field": [
    edits("counted by hand.", "late."),
    edits("counted by hand.", "wrong."),
    [[
      "- **Problem:** The yearly grant report is late.",
      "- **Problem:** The yearly grant report is wrong.",
    ]],
  ],
  "a title": [
    does("update", { id: "L2", title: "A" }),
    does("update", { id: "L2", title: "B" }),
    [["### [ ] L2 — A — 🟢", "### [ ] L2 — B — 🟢"]],
  ],
  "an item edited here and archived there": [
    does("update", { id: "T2", text: "New text." }),
    does("archive", { id: "T2" }),
    [["### [ ] T2 — Restore from last night's backup — 🔵\nNew text.", ""]],
  ],
  "a step's status": [
    sets("2.3", "done"),
    sets("2.3", "blocked"),
    [["| 2.3 | No double bookings (K2) | ✅ |", "| 2.3 | No double bookings (K2) | ⛔ |"]],
  ],
  "one step number": [
    plans("Phase 2", "2.6", "Holds"),
    plans("Phase 2", "2.6", "Fees"),
    [["- **2.6 Holds**", "- **2.6 Fees**"], ["| 2.6 | Holds | ⬜ |", "| 2.6 | Fees | ⬜ |"]],
  ],
  "a step that one side has given another number": [
    edits(
      "| 3.3 | Overdue list (M4) |",
      "| 3.3 | Fees | ⬜ |\n| 3.4 | Overdue list (M4) |",
      "PROGRESS.md",
    ),
    sets("3.3", "running"),
    [["| 3.3 | Fees | ⬜ |", "| 3.3 | Overdue list (M4) | 🔄 |"]],
  ],
  "links that close a cycle together": [
    does("update", { id: "L2", dependsOn: ["L3"] }),
    does("update", { id: "L3", dependsOn: ["L2"] }),
    [["- **Depends on:** L3", ""], ["", "- **Depends on:** L2"]],
  ],
};
for (const [name, [left, right, expected]] of Object.entries(CLASHES)) {
  Deno.test(`a clash over ${name} is a conflict of just that`, async () => {
    assert.deepEqual((await merged(left, right)).conflicts, expected);
  });
}

Deno.test("an item done on one side and removed on the other is a conflict", async () => {
  const result = await merged(does("archive", { id: "T2" }), does("remove", { id: "T2" }));
  assert.match(conflictsIn(result[ARCHIVE])[0].join("\n"), /\[x\] T2[^]*\[ \] T2/);
});

Deno.test("an item that both archived is there once, with both notes", async () => {
  const result = await merged(
    does("archive", { id: "T2", note: "one" }),
    both(
      does("update", { id: "T2", title: "Restore" }),
      does("archive", { id: "T2", note: "two" }),
    ),
  );
  assert.deepEqual(result.conflicts, []);
  assert.deepEqual(result["BACKLOG.md"].match(/.*T2.*/g), ["- T2 — Restore — done (one; two)"]);
  assert.deepEqual(result[ARCHIVE].match(/.*T2.*/g), ["### [x] T2 — Restore — 🔵"]);
  assert.ok(result[ARCHIVE].endsWith("- **Done:** one\n- **Done:** two\n"));
});

Deno.test("an index line keeps each side's ending whole, and none twice", async () => {
  const lineAfter = async (one: string, other: string) => {
    const [ours, theirs] = [one, other].map((note) => does("archive", { id: "T2", note }));
    return /^- T2 .* — done \((.*)\)$/m.exec((await merged(ours!, theirs!))["BACKLOG.md"])?.[1];
  };
  assert.equal(await lineAfter("fixed; by hand", "fixed; twice"), "fixed; by hand; fixed; twice");
  assert.equal(await lineAfter("one", "one; two"), "one; two");
  assert.equal(
    await lineAfter("forced: a; same; b", "forced: c; same; d"),
    '"forced: a; same; b"; "forced: c; same; d"',
  );
});

Deno.test("the later stamp stands, whichever side has it", async () => {
  const [early, late] = ["2027-01-01T08:00", "2027-03-01T07:00"].map((stamp) =>
    edits("2026-12-14T09:30", stamp)
  );
  for (const result of [await merged(early, late), await merged(late, early)]) {
    assert.equal(
      result["BACKLOG.md"],
      DEMO["BACKLOG.md"].replace("2026-12-14T09:30", "2027-03-01T07:00"),
    );
  }
});

Deno.test("the same new item on both sides stays one item", async () => {
  const adds = does("add", { title: "Same", priority: "high" });
  const result = await merged(adds, both(adds, does("update", { id: "H7", status: "doing" })));
  assert.match(result["BACKLOG.md"], /H7 — Same — 🟠\n- \*\*Status:\*\* doing\n\n---/);
  assert.doesNotMatch(result["BACKLOG.md"], /H8/);
});

Deno.test("renumbering spares file names, longer words and text older than the ID", async () => {
  const files = { ...DEMO, "PROGRESS.md": `${DEMO["PROGRESS.md"]}\nLamps take an H7 bulb.\n` };
  const text = "H7, (H7/2), [T1/H7], (h7), `H7`, _H7_; not H70, XH7, docs/H7, H7.md or H7_a.";
  const result = await merged(
    does("add", { id: "H7", title: "Ours", priority: "high" }),
    does("add", { id: "H7", title: "Theirs", priority: "high", text }),
    files,
  );
  assert.ok(result["BACKLOG.md"].includes(
    "H8 — Theirs — 🟠\nH8, (H8/2), [T1/H8], (H8), `H8`, _H8_; not H70, XH7, docs/H7, H7.md or H7_a." +
      "\n\n- **Formerly:** H7\n",
  ));
  assert.equal(result["PROGRESS.md"], files["PROGRESS.md"]);
});

Deno.test("a side that converts the line ends converts the other side's lines too", async () => {
  const result = await merged(does("archive", { id: "T2" }), edits(/\n/g, "\r\n"));
  assert.match(result["BACKLOG.md"], /- T2 — .* — done\r\n$/);
  assert.doesNotMatch(result["BACKLOG.md"], /(?<!\r)\n/);
});

Deno.test("a fence that would swallow the other side's item is a conflict", async () => {
  const result = await merged(
    edits("- **Tags:** reports\n", "- **Tags:** reports\n\n```\n"),
    does("update", { id: "T2", append: "```\ncode\n```" }),
  );
  assert.equal(result.conflicts.length, 1);
});

Deno.test("views merge by node, and a node moved two ways is a conflict", async () => {
  const path = ".stepwell/views.json";
  const views = (...nodes) =>
    `${JSON.stringify({ version: 1, views: [{ name: "Map", nodes }] }, undefined, 2)}\n`;
  const writes = (...nodes) => (project) => project.write(path, views(...nodes));
  const files = { ...DEMO, [path]: views({ id: "H3", x: 0, y: 0 }) };
  const left = writes({ id: "H3", x: 1, y: 0 }, { id: "H4" });
  assert.equal(
    (await merged(left, writes({ id: "H3", x: 0, y: 2 }, { id: "H5" }), files))[path],
    views({ id: "H3", x: 1, y: 2 }, { id: "H4" }, { id: "H5" }),
  );
  const { conflicts } = await merged(left, writes({ id: "H3", x: 2, y: 0 }), files);
  assert.deepEqual(conflicts.flat().map((text) => text.trim()), ['"x": 1,', '"x": 2,']);
});

for (const name of ["clean-de", "clean-en", "drift-de", "real-project", "table-first"]) {
  Deno.test(`the sample ${name} merges to the bytes of one change after the other`, {
    ignore: !hasSamples,
  }, async () => {
    const inTurn = Project.copy(`${SAMPLES}/${name}`);
    const files = inTurn.snapshot();
    const { items } = await inTurn.call("backlog", { open: true });
    const [left, right] = [items[0], items.at(-1)].map(({ id }, index) =>
      both(
        does("add", { id: `Z${index + 1}`, title: `New ${index}`, priority: "low" }),
        does("archive", { id }),
      )
    );
    await both(left, right)(inTurn);
    assert.deepEqual(await merged(left, right, files), { ...inTurn.snapshot(), conflicts: [] });
  });
}

Deno.test("a view that one side renames and the other edits is renamed and edited", async () => {
  const renames = edits('"Repairs"', '"Fixes"', ".stepwell/views.json");
  const adds = does("view update", { name: "Repairs", items: ["L2"] });
  for (const result of [await merged(renames, adds), await merged(adds, renames)]) {
    assert.deepEqual(result.conflicts, []);
    const { views } = JSON.parse(result[".stepwell/views.json"]);
    assert.deepEqual(views.map(({ name }) => name), ["Spring launch", "Fixes"]);
    assert.equal(views[1].nodes.at(-1).id, "L2");
  }
});

Deno.test("links that close a cycle conflict also beside another conflict", async () => {
  const side = (assignee, id, other) =>
    both(does("update", { id: "K2", assignee }), does("update", { id, dependsOn: [other] }));
  const { conflicts } = await merged(side("agent-3", "L2", "L3"), side("agent-4", "L3", "L2"));
  assert.deepEqual(conflicts, [
    ["- **Assignee:** agent-3", "- **Assignee:** agent-4"],
    ["- **Depends on:** L3", ""],
    ["", "- **Depends on:** L2"],
  ]);
});

Deno.test("a stamp that one side takes out stays out, though the other renews it", async () => {
  const result = await merged(
    edits(/ \(As of.*/, ""),
    does("update", { id: "L4", status: "doing" }),
  );
  assert.match(result["BACKLOG.md"], /^# [^(\n]*\n/);
});

Deno.test("two sides that expect different verdicts conflict", async () => {
  const expects = (expect) => does("update", { id: "K2", expect });
  assert.equal((await merged(expects("proven"), expects("altered"))).conflicts.length, 1);
});
