/** Arbitrary documents, and what must hold for reading any of them. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { highestOf } from "../../src/plan/edit/id_pool.ts";
import { PLAN_FILES } from "../../src/plan/format/paths.ts";
import { readCriteria } from "../../src/plan/item/body_parts.ts";
import { workValuesOf } from "../../src/plan/item/fields.ts";
import { Plan } from "../../src/plan/plan.ts";
import { finishedPhases, overviewOf } from "../../src/plan/query/overview.ts";
import { phaseContext } from "../../src/plan/query/phase_context.ts";
import { validate } from "../../src/plan/validate/validate.ts";

const LINES = [
  ...[
    "",
    "",
    "---",
    "## 🟠 HIGH",
    "## Done Index",
    "## Progress",
    "## Active Phases",
    "# T (As of: 01/2026",
  ],
  ...[
    "### [ ] H1 — Plain — 🟠",
    "### [x] H2 — Tail — 🟡 *(x)*",
    "### [ ] H3 - b - 🟠 - 🟢",
    "### [",
    "###",
  ],
  ...[
    "### Phase 1 — A",
    "**Scope (Steps):**",
    "- **1.1 a** **Goal:** b",
    "| 1.1 | a | 🔄 |",
    "|---|---|",
  ],
  ...[
    "- **Depends on:** H1, H2,",
    "  H3",
    "* **due**: 1/2/2026",
    "- **Parent:** H1",
    "- **Pru\u0308fung:** t",
  ],
  ...[
    "- H1 — a — done",
    "- H2 — b-c — erledigt (d — e)",
    "| x | L1–L3 y | `z` |",
    "> No open items.",
  ],
  ...[
    "```",
    "~~~ a",
    "<!--",
    "-->",
    "<<<<<<< a",
    "=======",
    ">>>>>>> b",
    "\\## x",
    "key: value",
    "\0",
  ],
];
const line = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom(...LINES) },
  fc.string({ unit: "binary", maxLength: 12 }),
  fc.tuple(fc.constantFrom(...LINES), fc.nat(30), fc.string({ unit: "grapheme", maxLength: 3 }))
    .map(([text, at, noise]) => text.slice(0, at) + noise + text.slice(at)),
);
const end = fc.constantFrom("\n", "\n", "\n", "\r\n", "\r", "", " ");

export const anyDocument = fc.tuple(
  fc.constantFrom("", "\uFEFF"),
  fc.array(fc.tuple(line, end), { maxLength: 30, size: "max" }),
).map(([bom, lines]) => bom + lines.flat().join(""));

export function checkReading(text) {
  const plan = new Plan(PLAN_FILES.map((path) => [path, text]));
  const { lines } = plan.file("BACKLOG.md");
  const bom = text.startsWith("\uFEFF") ? "\uFEFF" : "";
  assert.equal(bom + lines.map((one) => one.text + one.end).join(""), text);

  let lastLine = 0;
  for (const item of plan.backlog.items) {
    const spanned = lines.slice(item.line - 1, item.line - 1 + item.block.length);
    assert.ok(item.line > lastLine, "items do not overlap");
    lastLine = item.line + item.block.length - 1;
    assert.equal(item.raw, spanned.map((one) => one.text).join("\n"));
    // The shortcuts must agree with reading line by line.
    assert.deepEqual({ ...item.work }, workValuesOf(item.fields));
    assert.deepEqual(item.criteria, readCriteria(item.block, item.notes));
    const parts = item.fields.length + item.criteria.length;
    assert.equal(item.isUnstructured, item.block.length > 1 && parts === 0);
    assert.deepEqual([item.id, item.title], [item.heading.id, item.heading.title]);
    if (item.plainIcon) assert.equal(item.heading.tail, ` — ${item.plainIcon}`);
  }
  assert.equal(plan.highestNumber("H"), highestOf(plan.usedIds(), "H"));
  const { findings, warnings } = validate(plan);
  for (const { line } of [...findings, ...warnings]) assert.ok(line >= 1 && line <= lines.length);
  assert.equal(overviewOf(plan).activePhases.length, plan.progress.phases.length);
  assert.ok(finishedPhases(plan).length <= plan.progress.phases.length);
  for (const phase of plan.progress.phases) {
    assert.ok(phaseContext(plan, phase).startsWith(lines[phase.line - 1].text));
  }
}
