import assert from "node:assert/strict";
import { addItem } from "../../../src/plan/edit/add_item.ts";
import { reopenItem } from "../../../src/plan/edit/reopen_item.ts";
import { archiveItem, removeItem } from "../../../src/plan/edit/retire_item.ts";
import { updateItem } from "../../../src/plan/edit/update_item.ts";
import {
  B,
  BA,
  backlog,
  edit,
  lines,
  P,
  phase,
  planOf,
  problemsOf,
  progress,
  textOf,
  warningsOf,
} from "../../support/plans.ts";

const H1 = "### [ ] H1 — One — 🟠";
const H2 = "### [ ] H2 — Two — 🟠";
const H3 = "### [ ] H3 — Three — 🟠";
const NEW = { title: "New", priority: "🟠" };

/** Markdown before, a planner and its request, Markdown after. */
function check(before, planner, request, after) {
  assert.equal(textOf(edit(planOf({ [B]: before }), planner, request)), after);
}
function refuses(before, planner, request, message) {
  assert.throws(() => edit(planOf({ [B]: before }), planner, request), message);
}

Deno.test("add: goes to the end of its section, with its body and fields", () => {
  check(
    backlog(H1),
    addItem,
    {
      ...NEW,
      text: "\n- **Fix:** a\n  b\n\n",
      tags: ["x", "y"],
      dependsOn: ["H1"],
      due: "2.3.2027",
    },
    backlog(
      ...[H1, "", "### [ ] H2 — New — 🟠", "", "- **Fix:** a", "  b"],
      ...["- **Due:** 2027-03-02", "- **Tags:** x, y", "- **Depends on:** H1"],
    ),
  );
});

Deno.test("add: LOW is not WORKFLOW, and a priority without a section gets one", () => {
  const sections = (...more) => lines("## WORKFLOW", "", ...more, "## Done Index");
  refuses(sections(), addItem, { ...NEW, section: "LOW" }, /unknown section: LOW/);
  check(
    sections(),
    addItem,
    NEW,
    sections("## 🟠 HIGH", "", "### [ ] H1 — New — 🟠", "", "---", ""),
  );
});

Deno.test("add: refuses what cannot be an item", () => {
  const before = backlog(H1) + "- L1 — Gone — removed\n";
  refuses(before, addItem, { ...NEW, title: " " }, /missing title/);
  refuses(before, addItem, { ...NEW, title: "a\nb" }, /line break/);
  refuses(before, addItem, { ...NEW, title: "x".repeat(1001) }, /limit of 1,000/);
  refuses(before, addItem, { ...NEW, priority: "🔵" }, /missing id/);
  refuses(before, addItem, { ...NEW, id: "h7" }, /invalid id/);
  refuses(before, addItem, { ...NEW, id: "L1" }, /already in use: L1/);
  refuses(before, addItem, { ...NEW, due: "01/02/2027" }, /either way round/);
  refuses(before, addItem, { ...NEW, dependsOn: ["H9"] }, /unknown item id: H9/);
  assert.ok(edit(planOf(), addItem, { ...NEW, title: "🚀".repeat(1000) }).items.has("H1"));
});

Deno.test("add: is refused if its fence would close a stray one and hide items", () => {
  const request = { ...NEW, text: "```\ncode\n```" };
  refuses(backlog(H1, "```", "", H2), addItem, request, {
    code: "CHECK_FAILED",
    hint: /BACKLOG.md:6/,
  });
});

Deno.test("update: changes one part of a heading and keeps the rest", () => {
  const was = (heading) => backlog(heading, "- **Fix:** a");
  const id = "H1";
  check(
    was("### [x] H1 — Old — 🟠 *(a)*"),
    updateItem,
    { id, title: "New" },
    was("### [x] H1 — New — 🟠 *(a)*"),
  );
  check(
    was("### [ ] H1 — Old — 🟣"),
    updateItem,
    { id, title: "New" },
    was("### [ ] H1 — New — 🟣"),
  );
  check(
    was("### [ ] H1 — Old *(a)*"),
    updateItem,
    { id, priority: "🟠" },
    was(`### [ ] H1 — Old — 🟠 *(a)*`),
  );
  check(was("### [ ] H1"), updateItem, { id, title: "New" }, was("### [ ] H1 — New"));
  check(was(H1), updateItem, { id, priority: "🔴" }, was("### [ ] H1 — One — 🔴"));
});

Deno.test("update: a new priority moves the item, and both placeholders follow", () => {
  const before = edit(planOf(), addItem, NEW);
  const moved = edit(before, updateItem, { id: "H1", priority: "🟢" });
  assert.equal(
    textOf(moved),
    textOf(edit(planOf(), addItem, { ...NEW, id: "H1", priority: "🟢" })),
  );
});

Deno.test("update: an item keeps the priority it had from its section when it moves", () => {
  const before = lines("## 🟠 HIGH", "### [ ] H1 — One", "## Ideas");
  const item = edit(planOf({ [B]: before }), updateItem, { id: "H1", section: "ideas" }).items.get(
    "H1",
  );
  assert.deepEqual([item.section.title, item.priority], ["Ideas", "🟠"]);
});

Deno.test("update: position", () => {
  const before = backlog(H1, "", H2, "", H3);
  check(before, updateItem, { id: "H3", position: "top" }, backlog(H3, "", H1, "", H2));
  check(before, updateItem, { id: "H1", position: 2 }, backlog(H2, "", H1, "", H3));
  check(before, updateItem, { id: "H1", position: "bottom" }, backlog(H2, "", H3, "", H1));
  check(before, updateItem, { id: "H2", position: 2 }, before);
  refuses(before, updateItem, { id: "H1", position: 4 }, /invalid position: 4/);
});

Deno.test("update: fields change one by one, and text is appended", () => {
  const before = backlog(H1, "- **tags**: a", "  - why", "", "Prose.", "", H2);
  const after = (...body) => backlog(H1, ...body, "", H2);
  const id = "H1";
  check(before, updateItem, { id, tags: ["b"] }, after("- **tags**: b", "  - why", "", "Prose."));
  check(
    before,
    updateItem,
    { id, status: "review" },
    after("- **tags**: a", "  - why", "- **Status**: review", "", "Prose."),
  );
  check(
    before,
    updateItem,
    { id, append: "More." },
    after("- **tags**: a", "  - why", "", "Prose.", "", "More."),
  );
  check(
    after("- **Status:** doing"),
    updateItem,
    { id, status: "todo", append: "- a" },
    after("- a"),
  );
});

Deno.test("update: a link that closes a cycle is refused and named, also through the text", () => {
  const before = backlog(H1, "- **Depends on:** H2", "", H2, "- **Depends on:** H3", "", H3);
  refuses(before, updateItem, { id: "H3", dependsOn: ["H1"] }, /H3 → H1 → H2 → H3/);
  refuses(before, updateItem, { id: "H3", text: "- **Depends on:** H3" }, /H3 → H3/);
  refuses(before, updateItem, { id: "H1", parent: "H3" }, /H3 → H1 → H2 → H3/);
});

Deno.test("archive and remove: the block moves, and the index says how", () => {
  let plan = planOf({
    [B]: backlog(H1, "- **Fix:** a", "", "### [x] H2 — Two — 🟠"),
    [BA]: "# Archive\n",
  });
  plan = edit(plan, archiveItem, { id: "H1", note: " 4be91c7 " });
  plan = edit(plan, removeItem, { id: "H2", note: "no demand" });
  assert.equal(
    textOf(plan),
    backlog("> No open items.") +
      lines("", "- H1 — One — done (4be91c7)", "- H2 — Two — removed (no demand)"),
  );
  assert.equal(
    textOf(plan, BA),
    lines(
      ...[
        "# Archive",
        "",
        "---",
        "",
        "### [x] H1 — One — 🟠",
        "- **Fix:** a",
        "- **Done:** 4be91c7",
      ],
      ...["", "---", "", H2, "- **Removed:** no demand"],
    ),
  );
  assert.throws(() => edit(plan, archiveItem, { id: "H2" }), /already archived/);
  refuses(lines("## 🟠 HIGH", H1), archiveItem, { id: "H1" }, /no Done Index/);
});

Deno.test("archive: the language comes from the headings, never from the items' words", () => {
  const germanText = backlog(H1, "- **Ort:** erledigt, Fortschritt, import, report, Abnahme");
  assert.match(textOf(edit(planOf({ [B]: germanText }), archiveItem, { id: "H1" })), / — done\n/);
  const german = edit(edit(planOf({}, "de"), addItem, { ...NEW, due: "2027-01-01" }), archiveItem, {
    id: "H1",
    note: "gut",
  });
  assert.match(textOf(german, BA), /- \*\*Fällig:\*\* 2027-01-01\n- \*\*Erledigt:\*\* gut\n$/);
  const forced = edit(planOf({ [B]: backlog(H1) }), archiveItem, { id: "H1" }, { locale: "de" });
  assert.match(textOf(forced), / — erledigt\n/);
});

Deno.test("archive: with shards, block and index line go to the current phase's file", () => {
  let plan = planOf({
    [B]: backlog(H1, "", H2).replaceAll("\n", "\r\n"),
    [P]: progress([phase("Phase 7", "7.1 a")], ["| 7.1 | a | 🔄 |"]),
    "docs/archive/PROGRESS_ARCHIVE.p6.md": "# Six\n",
  });
  plan = edit(edit(plan, archiveItem, { id: "H1" }), removeItem, { id: "H2" });
  assert.equal(
    textOf(plan, "docs/archive/BACKLOG_ARCHIVE.p7.md"),
    lines(
      ...["# BACKLOG_ARCHIVE.p7.md — Shard (Phase 7, append-only)", ""],
      "> Created 2027-03-14T09:30 — blocks are added at the end and never edited.",
      "> Contains: the items finished or dropped during this phase.",
      ...["", "---", "", "### [x] H1 — One — 🟠", "", "---", "", H2, "", "## ✅ Done Index", ""],
      ...[
        "> One line for each item in this file.",
        "",
        "- H1 — One — done",
        "- H2 — Two — removed",
      ],
    ).replaceAll("\n", "\r\n"),
  );
  assert.doesNotMatch(textOf(plan), /H1/);
  assert.deepEqual(problemsOf(plan), []);
});

Deno.test("every edit is refused while a merge conflict stands", () => {
  refuses(
    backlog("<<<<<<< HEAD", H1, "=======", H2, ">>>>>>> b"),
    addItem,
    NEW,
    /conflict at BACKLOG.md:5/,
  );
});

Deno.test("add: skips the IDs of items that a forgotten fence hides", () => {
  const plan = planOf({ [B]: backlog(H1, "```", H2, "```", "code", "```") });
  assert.ok(edit(plan, addItem, NEW).items.has("H3"));
});

Deno.test("a field that leaves along with a body is named in a warning", () => {
  const plan = planOf({ [B]: backlog(H1, "- **Assignee:** x", "- **Tags:** a") });
  assert.match(
    warningsOf(plan, updateItem, { id: "H1", text: "New.\n- **Due:** 2027-01-01", tags: [] }),
    /drops Assignee: x\.$/,
  );
});

Deno.test("archive: an unclosed fence cannot spoil the archive, and reads back the same", () => {
  let plan = planOf({ [B]: backlog(H2, "```", "code", "```", "", H1, "```") });
  plan = edit(edit(plan, archiveItem, { id: "H1" }), archiveItem, { id: "H2" });
  assert.deepEqual(["H1", "H2"].map((id) => plan.findArchived(id).text), ["```", "```\ncode\n```"]);
});

Deno.test("archive: no placeholder goes above items that follow a rule", () => {
  const plan = edit(planOf({ [B]: backlog(H1, "", "---", "", H2) }), archiveItem, { id: "H1" });
  assert.doesNotMatch(textOf(plan), /No open items/);
});

Deno.test("reopen: keeps the author's own Done bullet, and names the note that it drops", () => {
  const before = planOf({ [B]: backlog(H1, "- **Done:** parser", "- **Left:** codegen") });
  const archived = (note) => edit(before, archiveItem, { id: "H1", note });
  assert.equal(
    edit(archived(), reopenItem, { id: "H1" }).items.get("H1").raw,
    before.items.get("H1").raw,
  );
  assert.match(
    warningsOf(archived("4be91c7"), reopenItem, { id: "H1" }),
    /loses its note "Done: 4be91c7"/,
  );
});

Deno.test("update: a new text keeps the Check, unless that is cleared by name", () => {
  const plan = planOf({ [B]: backlog(H1, "- **Check:** tests") });
  const text = (more) =>
    edit(plan, updateItem, { id: "H1", text: "New.", ...more }).items.get("H1").text;
  assert.deepEqual([text(), text({ check: [] })], [
    "New.\n- **Check:** tests",
    "New.\n- **Dropped check:** tests",
  ]);
});

Deno.test("a status in prose, and an ID that is archived twice, are named in a warning", () => {
  const plan = planOf({ [B]: backlog(H1, "- **Status:** ask legal"), [BA]: "### [x] H1 — Old\n" });
  assert.match(warningsOf(plan, updateItem, { id: "H1", status: "doing" }), /was "ask legal"/);
  assert.match(warningsOf(plan, archiveItem, { id: "H1" }), /archive has another H1/);
});
