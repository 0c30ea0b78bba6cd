import assert from "node:assert/strict";
import * as fc from "fast-check";
import { addItem } from "../../../src/plan/edit/add_item.ts";
import { claimItem } from "../../../src/plan/edit/claims.ts";
import { finishItems } from "../../../src/plan/edit/finish_item.ts";
import { addNote } from "../../../src/plan/edit/notes.ts";
import { reopenItem } from "../../../src/plan/edit/reopen_item.ts";
import { archiveItem, removeItem } from "../../../src/plan/edit/retire_item.ts";
import { updateItem } from "../../../src/plan/edit/update_item.ts";
import { B, BA, backlog, edit, lines, planOf, problemsOf, textOf } from "../../support/plans.ts";

const heading = (number) => `### [ ] H${number} — Item ${number} — 🟠`;
const H3 = heading(3);
const BROKEN = [
  ...["### H3", "### [] H3", "#### [ ] H3", "###[ ] H3", "    ### [ ] H3", "\u200B### [ ] H3"],
  ...["- [ ] H3", "[ ] H3", "H3"],
].map((start) => H3.replace("### [ ] H3", start));

const body = fc.subarray([
  "Some prose.",
  "- **Status:** doing",
  "- **Assignee:** ada",
  "- **Tags:** a, b",
  "- **Depends on:** H1",
  "- **Due:** 2027-05-01",
  "- [ ] A criterion",
  "- **Note:** Seen",
]);

const NOWHERE = { taken: new Map(), released: new Set() };
const update = (change) => (revision, id) => updateItem(revision, { id, ...change });
const EDITS = [
  ...[{ tags: ["c"] }, { tags: [] }, { dependsOn: [] }, { dependsOn: ["H1"] }].map(update),
  ...[{ status: "todo" }, { status: "blocked" }, { assignee: "" }, { due: "" }].map(update),
  ...[{ text: "New." }, { append: "More." }, { criteria: ["New"] }, { tick: ["all"] }].map(update),
  ...[{ title: "Renamed" }, { priority: "🟢" }, { position: "top" }].map(update),
  (revision, id) => addNote(revision, revision.items.get(id), { text: "Hello" }),
  (revision, id) => claimItem(revision, { id, actor: { name: "b", assignee: "b" } }, NOWHERE),
  (revision, id) => finishItems(revision, { ids: [id], by: "b", force: true }),
  (revision, id) => archiveItem(revision, { id }),
  (revision, id) => removeItem(revision, { id }),
  (revision) => addItem(revision, { title: "Added", priority: "🟠" }),
];

Deno.test("whatever is edited while a heading is broken, mending it gives the item back whole", () => {
  const attempts = fc.array(
    fc.tuple(fc.constantFrom(...EDITS), fc.constantFrom("H2", "H2", "H4")),
    {
      minLength: 1,
      maxLength: 4,
    },
  );
  const outcomes = new Set();
  fc.assert(
    fc.property(fc.constantFrom(...BROKEN), body, body, attempts, (broken, above, own, edits) => {
      const text = backlog(heading(1), "", heading(2), ...above, "", H3, ...own, "", heading(4));
      let plan = planOf({ [B]: text.replace(H3, broken) });
      for (const [planner, id] of edits) {
        try {
          plan = edit(plan, planner, id);
          outcomes.add(`edited ${id}`);
        } catch (error) {
          if (!error.hint) throw error;
          if (/BACKLOG.md:\d+\), which looks like/.test(error.message)) {
            outcomes.add(`refused ${id}`);
          }
        }
      }
      const mended = planOf({ [B]: textOf(plan).replace(broken, H3) }).items.get("H3");
      assert.deepEqual([mended?.raw, mended?.section.title], [[H3, ...own].join("\n"), "HIGH"]);
    }),
    { seed: 27, numRuns: 400 },
  );
  for (const outcome of ["edited H2", "edited H4", "refused H2"]) assert.ok(outcomes.has(outcome));
});

Deno.test("items that a forgotten fence hides are not replaced along with a description", () => {
  const plan = planOf({ [B]: backlog(heading(2), "```", H3, "```js", "```") });
  assert.throws(() => edit(plan, update({ text: "New." }), "H2"), { code: "ITEM_AMBIGUOUS" });
});

Deno.test("a broken heading in the archive does not come back with the item above", () => {
  const plan = planOf({ [BA]: lines("# Archive", "", "### [x] H2 — Two — 🟠", "", BROKEN[0]) });
  assert.throws(() => edit(plan, reopenItem, { id: "H2" }), { code: "ITEM_AMBIGUOUS" });
});

Deno.test("a line that is accepted as text holds no edit back", () => {
  const plan = planOf({ [B]: backlog(heading(2), `${BROKEN[0]} (accepted: ITEM_AMBIGUOUS)`) });
  assert.ok(edit(plan, archiveItem, { id: "H2" }).archived.has("H2"));
});

Deno.test("the links below a broken heading make no cycle", () => {
  const plan = planOf({ [B]: backlog(heading(2), BROKEN[0], "- **Depends on:** H2") });
  assert.deepEqual(problemsOf(plan), ["ITEM_AMBIGUOUS 6"]);
});
