import assert from "node:assert/strict";
import * as fc from "fast-check";
import { addItem } from "../../src/plan/edit/add_item.ts";
import { planPhase } from "../../src/plan/edit/plan_phase.ts";
import { archiveItem, removeItem } from "../../src/plan/edit/retire_item.ts";
import { updateItem } from "../../src/plan/edit/update_item.ts";
import { updateProgress } from "../../src/plan/edit/update_progress.ts";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { PRIORITY_ICONS, STATUS_ICONS } from "../../src/plan/format/vocabulary.ts";
import { findPhase } from "../../src/plan/plan.ts";
import { validate } from "../../src/plan/validate/validate.ts";
import { anyDocument, checkReading } from "../support/fuzz.ts";
import { edit, planOf } from "../support/plans.ts";

Deno.test("any text reads without a throw, and its lines rejoin to it", async () => {
  await fc.assert(fc.property(anyDocument, checkReading), { seed: 3, numRuns: 1000 });
});

const WORDS = [
  ...[
    "a",
    "Größe",
    "日本",
    "|",
    "\\|",
    "\\",
    "—",
    "-",
    "–",
    "🟠",
    "🚀",
    "✅",
    "*(x)*",
    "_(y)_",
    "**",
    "*",
  ],
  ...[
    "#",
    "###",
    "---",
    "```",
    "<!--",
    "-->",
    "&#42;",
    "done",
    "removed",
    "step",
    "`",
    "(",
    ")",
    "[x]",
  ],
  ...["**Goal:**", "*(completed x)*", "$&", "\t", "\u00a0"],
];
const hostileLine = fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 5 })
  .chain((words) => fc.constantFrom(words.join(" "), words.join("")))
  .map((text) => text.trim()).filter(Boolean);
const BODY_LINES = [
  ...[
    "",
    "## 🔴 CRITICAL",
    "## Done Index",
    "### [ ] H77 — Forged — 🟠",
    "#### [ ] H78",
    "# Title",
  ],
  ...[
    "---",
    "\\---",
    "\\\\## x",
    "```",
    "~~~",
    "  ```",
    "- ```",
    "<!--",
    "-->",
    "| 9.9 | x | 🔄 |",
  ],
  ...[
    "> No open items.",
    "<<<<<<< ours",
    "=======",
    ">>>>>>> theirs",
    "- **Problem:** x",
    "### Notes",
  ],
];
const hostileBody = fc.tuple(
  fc.array(fc.oneof(fc.constantFrom(...BODY_LINES), hostileLine), { maxLength: 6 }),
  fc.constantFrom("\n", "\r\n"),
).map(([lines, end]) => lines.join(end));
const asStored = (body) => body.replaceAll("\r\n", "\n").replace(/^\n+/, "").trimEnd();

const step = fc.record({
  kind: fc.constantFrom(
    ..."add add add update update tag archive remove plan step step finish".split(" "),
  ),
  pick: fc.nat(),
  priority: fc.constantFrom(...PRIORITY_ICONS.slice(0, 4)),
  status: fc.constantFrom(...STATUS_ICONS),
  title: hostileLine,
  note: hostileLine,
  text: hostileBody,
});

/** Each gives the plan afterwards and what it touched, and checks that its texts read back. */
const ACTIONS = {
  add(plan, { title, priority, text }) {
    const after = edit(plan, addItem, { title, priority, text });
    const item = after.backlog.items.find(({ id }) => !plan.items.has(id));
    assert.deepEqual([item.title, item.priority, item.text], [title, priority, asStored(text)]);
    return [after, item.id];
  },
  update(plan, { pick, title, priority, text }, { id }) {
    const position = pick % 2 ? "top" : undefined;
    const after = edit(plan, updateItem, { id, title, priority, text, position });
    const item = after.items.get(id);
    assert.deepEqual([item.title, item.priority, item.text], [title, priority, asStored(text)]);
    return [after, id];
  },
  tag(plan, { note }, { id, raw }) {
    const set = edit(plan, updateItem, { id, assignee: `agent ${note}`, due: "2027-01-02" });
    assert.deepEqual([set.items.get(id).assignee, set.items.get(id).due], [
      `agent ${note}`,
      "2027-01-02",
    ]);
    const cleared = edit(set, updateItem, { id, assignee: "", due: "" });
    assert.equal(cleared.items.get(id).raw, raw);
    return [cleared, id];
  },
  archive(plan, { note }, { id, title, text }) {
    const after = edit(plan, archiveItem, { id, note });
    const item = after.archived.get(id).value;
    assert.deepEqual([item.title, item.value("done"), after.indexed.get(id).value.summary], [
      title,
      note,
      title,
    ]);
    assert.ok(item.text.startsWith(text));
    return [after, id];
  },
  remove(plan, { note }, { id }) {
    const after = edit(plan, removeItem, { id, note });
    assert.deepEqual([after.archived.get(id).value.value("removed"), after.indexed.has(id)], [
      note,
      false,
    ]);
    return [after, id];
  },
  plan(plan, { title, note }) {
    const number = plan.progress.rows.length + 1;
    const steps = [{ step: `${number}.1`, name: note }, { step: `${number}.2`, name: title }];
    const after = edit(plan, planPhase, { phase: `Phase ${number} — ${title}`, steps, goal: note });
    const phase = after.progress.phases.at(-1);
    assert.deepEqual([phase.title, phase.texts.goal], [title, note]);
    for (const read of [after.progress.rows.slice(-2), phase.scope]) {
      assert.deepEqual(read.map(({ step, name }) => ({ step, name })), steps);
    }
    return [after, phase.name];
  },
  step(plan, { pick, status, title }, _, { name, scope }) {
    const { step } = scope[pick % 2];
    const after = edit(plan, updateProgress, { phase: name, steps: [step], status, title });
    assert.equal(after.progress.rows.find((row) => row.step === step).status, status);
    assert.equal(findPhase(after, name).value.title, title);
    return [after, name, step];
  },
  finish(plan, { note }, _, { name, scope }) {
    const steps = scope.map(({ step }) => step);
    const after = edit(plan, updateProgress, { phase: name, steps, status: "✅", note });
    const { file, value } = findPhase(after, name);
    assert.deepEqual([file.path.includes("archive"), value.texts.verification], [true, note]);
    return [after, name, ...steps];
  },
};

/** The bytes of every item, row and phase, by name. */
function unitsOf(plan) {
  const bytes = ({ block }) => block.map((line) => line.text + line.end).join("").trimEnd();
  const { rows, phases } = plan.progress;
  return new Map([
    ...[...plan.files.values()].filter(({ path }) => path.includes("BACKLOG"))
      .flatMap((file) => file.backlog.items).map((item) => [item.id, bytes(item)]),
    ...rows.map((row) => [row.step, bytes(row)]),
    ...[...phases, ...plan.phaseArchives.flatMap((file) => file.progress.phases)]
      .map((phase) => [phase.name, bytes(phase)]),
  ]);
}

const start = fc.record({
  locale: fc.constantFrom("en", "de"),
  end: fc.constantFrom("\n", "\r\n"),
  bom: fc.constantFrom("", "\uFEFF"),
  trimmed: fc.boolean(),
  sharded: fc.boolean(),
}).map(({ locale, end, bom, trimmed, sharded }) => {
  const files = starterFiles({ locale, stamp: "260101/0000", adopted: true });
  if (sharded) files["docs/archive/BACKLOG_ARCHIVE.legacy.md"] = "# Older items\n";
  const saved = (text) => bom + (trimmed ? text.trimEnd() : text).replaceAll("\n", end);
  return { end, bom, files: Object.entries(files).map(([path, text]) => [path, saved(text)]) };
});

Deno.test("after any operations with hostile text, a clean plan is clean and loses nothing", async () => {
  const harmless =
    /^(?:PHASE_PLANNED|PHASE_MIDWAY|BLOCK_UNSTRUCTURED|ITEM_AMBIGUOUS: .*seems to lack its end)/;
  await fc.assert(
    fc.property(
      start,
      fc.array(step, { minLength: 4, maxLength: 14 }),
      ({ files, end, bom }, steps) => {
        let plan = planOf(Object.fromEntries(files));
        for (const one of steps) {
          const choose = (list) => list[one.pick % list.length];
          const [item, phase] = [choose(plan.backlog.items), choose(plan.progress.phases)];
          const needs = { add: true, plan: true, step: phase, finish: phase };
          if (!(one.kind in needs ? needs[one.kind] : item)) continue;
          const [after, ...touched] = ACTIONS[one.kind](plan, one, item, phase);

          const { findings, warnings } = validate(after);
          const told = [...findings, ...warnings].map(({ code, message }) => `${code}: ${message}`);
          assert.deepEqual(told.filter((text) => !harmless.test(text)), []);
          const now = unitsOf(after);
          for (const [name, bytes] of unitsOf(plan)) {
            if (!touched.includes(name)) assert.equal(now.get(name), bytes);
          }
          for (const { path, text, lines } of after.files.values()) {
            assert.ok(lines.every((line) => line.end === end || line.end === ""), path);
            if (plan.files.has(path)) {
              assert.equal(
                text.startsWith("\uFEFF"),
                bom !== "" && files.some(([name]) => name === path),
              );
            }
          }
          plan = after;
        }
      },
    ),
    { seed: 4, numRuns: Number(Deno.env.get("STEPWELL_PROPERTY_RUNS") ?? 250) },
  );
});
