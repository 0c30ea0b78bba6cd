import assert from "node:assert/strict";
import * as fc from "fast-check";
import { readDate } from "../../../src/plan/format/dates.ts";
import { archivePaths } from "../../../src/plan/format/paths.ts";
import { doubtReminder, staleReminder } from "../../../src/plan/format/reminders.ts";
import { pathsIn } from "../../../src/plan/item/fields.ts";
import { CODES } from "../../../src/plan/validate/codes.ts";
import {
  B,
  BA,
  backlog,
  lines,
  P,
  phase,
  planOf,
  problemsOf,
  progress,
} from "../../support/plans.ts";

const H1 = "### [ ] H1 — One — 🟠";
const H2 = "### [ ] H2 — Two — 🟠";
const DONE = "### [x] H1 — One — 🟠\n";
const inBacklog = (...texts) => ({ [B]: backlog(...texts) });
const indexed = (...texts) => ({ [B]: backlog("> No open items.") + lines(...texts) });
const running = (...rows) => ({
  [P]: progress([phase("Phase 1", "1.1 a")], ["| 1.1 | a | 🔄 |", ...rows]),
});
const idle = (...icons) => ({
  [P]: progress(
    [phase("Phase 1", "1.1 a", "1.2 b")],
    icons.map((icon, at) => `| 1.${at + 1} | x | ${icon} |`),
  ),
});

/** Files, and all that validation reports for them. */
const CASES = [
  [
    inBacklog("<<<<<<< a", H1, "- **A:** b", "=======", ">>>>>>> b"),
    "CONFLICT_MARKER 5",
    "CONFLICT_MARKER 8",
    "CONFLICT_MARKER 9",
  ],
  [inBacklog("### [~] H1 — One — 🟠"), "NOT_ARCHIVED 5"],
  [inBacklog(H1, H1), "ID_DUPLICATE 6"],
  [inBacklog("### [ ] R1-A — One — 🟠"), "ID_CONVENTION 5"],
  [indexed("- H1 — One — done"), "INDEX_WITHOUT_ARCHIVE 10"],
  [{ [BA]: DONE }, "ARCHIVE_WITHOUT_INDEX 1"],
  [{ [P]: progress([], ["| 1.1 | a | 🔄 |"]) }, "WIP_WITHOUT_PLAN 11"],
  [idle("✅", "✅"), "PLAN_WITHOUT_WIP 5"],
  [running("| 1.1 | b | ⬜ |", "| — | c | ✅ |", "| — | d | ✅ |"), "STEP_DUPLICATE 18"],
  [
    { [B]: "# B (Stand: 09/2026)\n### [ ] H1 — a — 🟠 *(done 01/2025)*\n" },
    "DATE_LEGACY 1",
    "DATE_LEGACY 2",
  ],
  [inBacklog(H1, "- **Depends on:** H2", H2, "- **Hängt ab von:** H1"), "DEP_CYCLE 7"],
  [inBacklog(`${H1} — 🟢`), "PRIO_DUPLICATE 5"],
  [inBacklog("### [ ] H1 — One — 🟣"), "PRIO_UNKNOWN 5"],
  [inBacklog("### [ ] H1"), "PRIO_MISSING 5", "TITLE_EMPTY 5"],
  [inBacklog(H1, "Prose."), "BLOCK_UNSTRUCTURED 5"],
  [
    inBacklog(H1, "- **Due:** 01/02/2027", "- **Status:** soon"),
    "FIELD_UNREADABLE 6",
    "FIELD_UNREADABLE 7",
  ],
  [
    inBacklog("#### [ ] H1 — a", "###[ ] H2 — b", "### H3 — c", "- [ ] H4 — d"),
    ...[5, 6, 7, 8].map((n) => `ITEM_AMBIGUOUS ${n}`),
  ],
  [inBacklog(`\u200B${H1}`, `\x1b[32m${H2}`), "ITEM_AMBIGUOUS 5", "ITEM_AMBIGUOUS 6"],
  [inBacklog("- [x] a", "- [ ] None", "* [ ] b", H1, "- **A:** b", "- [ ] c"), "TASKS_UNREAD 7"],
  [indexed("", H1), "ITEM_AMBIGUOUS 11"],
  [inBacklog(H1, "- **A:** b", "```", H2), "FENCE_UNCLOSED 7"],
  [inBacklog(H1, "- **A:** b", "```", H2, "```js", "```"), "ITEM_AMBIGUOUS 8"],
  [
    inBacklog(H1, "- **A:** b", "```", H2, "```", "x", "```"),
    "ITEM_AMBIGUOUS 8",
    "FENCE_UNCLOSED 11",
  ],
  [inBacklog(H1, "- **A:** b", "<!-- todo", H2, "- a --> b"), "ITEM_AMBIGUOUS 8"],
  ...[
    "\\[ \\] H9 — a",
    "- [ ] H8",
    "**[ ] H10**",
    "☐ H11",
    "H12: a — 🟠",
    "🟠 [ ] H19",
    "~~[x] H20~~",
    "H21 [ ]",
  ]
    .map((
      text,
    ) => [inBacklog(`### ${text}`, "### S3 bucket", "### [docs](a) of V2"), "ITEM_AMBIGUOUS 5"]),
  [
    running("| 0.1 | b | ❓ |", "| 0.2 | c |", "| 0.3 | d | ⬜ done |"),
    "STATUS_UNKNOWN 18",
    "ROW_INCOMPLETE 19",
    "STATUS_UNKNOWN 20",
  ],
  [running("", "---", "| 0.1 | b | ✅ |"), "ROW_IGNORED 20"],
  [inBacklog("> No open items.", "", H1), "EMPTY_MARKER_STALE 5"],
  [inBacklog(H1, "", "> Keine offenen Punkte"), "EMPTY_MARKER_STALE 7"],
  [running("| 1.10 | b | ⬜ |"), "SCOPE_ROW_MISSING 18"],
  [{ [B]: `${backlog(H1)}- H1 — One — done\n`, [BA]: DONE }, "ID_REUSED 5"],
  [inBacklog(H1, "- **Depends on:** H9"), "DEP_UNKNOWN 5"],
  [
    { ...indexed("- H1 — One — done"), "docs/archive/BACKLOG_ARCHIVE.p1.md": DONE },
    "INDEX_LOCATION 10",
  ],
  [inBacklog(doubtReminder("H1", "H2", ["step 1.1"])), "REFERENCE_AMBIGUOUS 5"],
  [
    inBacklog(staleReminder({ path: P, blob: "1a2b", renames: new Map([["H1", "H2"]]) })),
    "MERGE_UNFINISHED 5",
  ],
  [idle("⬜", "⬜"), "PHASE_PLANNED 5"],
  [idle("✅", "⬜"), "PHASE_MIDWAY 5"],
];

for (const [files, ...expected] of CASES) {
  Deno.test(`validate: ${expected.join(", ")}`, () =>
    assert.deepEqual(problemsOf(planOf(files)), expected));
}

Deno.test("validate: every code about the plan's text has a case", () => {
  const covered = new Set(CASES.flatMap((one) => one.slice(1)).map((text) => text.split(" ")[0]));
  assert.deepEqual(Object.keys(CODES).filter((code) => !covered.has(code)), [
    "PROJECT_NOT_INITIALIZED",
    "CHECK_UNKNOWN",
    "STEP_NOT_STRICT",
  ]);
});

Deno.test("validate: code and comments are no structure, and starter files are clean", () => {
  const hidden = [
    "```md",
    H1,
    "## Done Index",
    "(done 01/2025)",
    "<<<<<<< a",
    "```",
    "<!--",
    H1,
    "-->",
  ];
  const plan = planOf({
    ...inBacklog(H1, "- **A:** b", ...hidden),
    ...running("<!--", "| 1.1 | a | ❓ |", "-->"),
  });
  assert.deepEqual([plan.backlog.items.length, plan.progress.rows.length, problemsOf(plan)], [
    1,
    1,
    [],
  ]);
  for (const locale of ["en", "de"]) assert.deepEqual(problemsOf(planOf({}, locale)), []);
});

Deno.test("archives are read by phase, then by name, the mandatory file last", () => {
  const shard = (name) => `docs/archive/BACKLOG_ARCHIVE${name}.md`;
  const paths = [".p10", ".legacy", "", "_a", ".p2"].map(shard);
  assert.deepEqual(archivePaths(BA, paths), [".p2", ".p10", ".legacy", "_a", ""].map(shard));
});

Deno.test("readDate: takes what is beyond doubt, and nothing else", () => {
  const spellings = [
    "2027-03-14",
    "2027/3/14",
    "14.03.2027",
    "14/03/2027",
    "03/14/2027",
    "14 March 2027",
  ];
  for (
    const text of [
      ...spellings,
      "Mar 14th, 2027",
      "14. März 2027",
      "Sun, 14 Mar 2027",
      "2027-03-14T10:00 at best",
    ]
  ) {
    assert.equal(readDate(text).date, "2027-03-14", text);
  }
  for (
    const text of ["03/04/2027", "14.03.27", "2027-02-30", "2027-13-01", "14 Foo 2027", "soon"]
  ) {
    assert.equal(readDate(text).date, undefined, text);
  }
});

Deno.test("pathsIn: backticked paths first, without lines, globs, dates or repeats", () => {
  const location =
    "see lib/b.ts:4, `src/a.ts:10-12` and `src/*.ts` (09/2026, e.g. README.md, src/a.ts)";
  assert.deepEqual(pathsIn(location), ["src/a.ts", "lib/b.ts", "README.md"]);
});

Deno.test("validate: reports the same whether or not it can take the archive at a glance", async () => {
  const id = fc.constantFrom("H1", "H2", "H12", "x1");
  const block = fc.tuple(fc.constantFrom(" ", "x", "X"), id).map(([mark, id]) =>
    `### [${mark}] ${id} — a — 🟠`
  );
  const other = fc.constantFrom(
    "---",
    "```",
    "## Done Index",
    "### Notes",
    "- H1 — a — done",
    "a: b",
  );
  const entry = fc.tuple(id, fc.constantFrom("done", "removed")).map(([id, word]) =>
    `- ${id} — a — ${word}`
  );
  const few = (line) => fc.array(line, { maxLength: 3 });
  await fc.assert(
    fc.property(
      few(fc.oneof(block, block, other)),
      few(entry),
      fc.boolean(),
      (blocks, entries, hasTitle) => {
        const archive = lines(...hasTitle ? ["# A"] : [], ...blocks);
        const files = { [B]: backlog(H1) + lines(...entries), [BA]: archive };
        // Any shard rules the glance out.
        const slow = planOf({ ...files, "docs/archive/PROGRESS_ARCHIVE.p0.md": "" });
        assert.deepEqual(problemsOf(planOf(files)), problemsOf(slow));
      },
    ),
    { seed: 6, numRuns: 2000 },
  );
});
