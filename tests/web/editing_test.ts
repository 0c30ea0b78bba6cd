import assert from "node:assert/strict";
import * as fc from "fast-check";
import { placementOf, positionOf, withMove } from "../../src/web/client/board/placement.ts";
import {
  descriptionOf,
  excerptOf,
  withDescription,
} from "../../src/web/client/item/description.ts";
import { codeSpans } from "../../src/web/client/ui/format.ts";
import { readBoard } from "../../src/web/server/board.ts";
import { Project } from "../support/project.ts";

const BODY =
  "- **Status:** doing\n- **Problem:** Slow.\n- **Tags:** ui\n- **Fix:** Cache.\n- **Due:** 2027-01-15";

Deno.test("a description leaves out the fields with controls, but not their look-alikes in code", () => {
  assert.equal(descriptionOf(BODY), "- **Problem:** Slow.\n- **Fix:** Cache.");
  const code = "```\n- **Status:** doing\n```";
  assert.equal(descriptionOf(`${code}\n\n- **Zuständig:** agent-1`), code);
  assert.equal(excerptOf(`- **Location:** \`a.ts\`\n${BODY}`), "Slow.\nFix: Cache.");
});

Deno.test("a new description leaves the fields where they stood", () => {
  assert.equal(withDescription(BODY, descriptionOf(BODY)), BODY);
  for (const [from, to] of [["Cache", "Index"], ["Slow", "Very slow"]]) {
    assert.equal(
      withDescription(BODY, descriptionOf(BODY).replace(from, to)),
      BODY.replace(from, to),
    );
  }
  assert.equal(withDescription("Old\n\n- **Tags:** ui", "New"), "New\n\n- **Tags:** ui");
  assert.equal(withDescription("Old\n\n- **Tags:** ui", ""), "- **Tags:** ui");
  const fenced = "```\nA\nB\n```";
  assert.equal(withDescription("A\n- **Tags:** ui\nB", fenced), `- **Tags:** ui\n\n${fenced}`);
});

Deno.test("wherever a card is dropped, the file puts it where the board showed it", async () => {
  const project = Project.copy();
  const read = async () => (await readBoard({ id: "demo", root: project.root })).cards;
  const columns = fc.constantFrom("todo", "doing", "review");
  await fc.assert(
    fc.asyncProperty(fc.nat(14), columns, fc.nat(15), async (which, column, place) => {
      const all = await read();
      const card = all[which];
      const others = all.filter((other) => other.column === column && other !== card);
      const placement = placementOf({
        card,
        column,
        index: place % (others.length + 1),
        others,
        all,
      });
      await project.apply("update", {
        id: card.id,
        status: column,
        ...positionOf(card, placement, all),
      });
      const after = await read();
      const ids = (cards) => cards.filter((other) => other.column === column).map(({ id }) => id);
      assert.equal(ids(after).indexOf(card.id), placement.index);
      assert.deepEqual(ids(after), ids(withMove(all, card, placement)));
      if (column !== card.column) {
        assert.equal(after.find(({ id }) => id === card.id).priority, card.priority);
      }
    }),
    { seed: 5, numRuns: 60 },
  );
});

Deno.test("a field that says more than its control stays in the description", () => {
  for (
    const line of [
      "Status:** waiting for the vendor",
      "Due:** after the fair",
      "Depends on:** H3 (the API half)",
    ]
  ) {
    assert.equal(descriptionOf(`- **${line}\n- **Assignee:** Ada`), `- **${line}`);
  }
  assert.equal(
    descriptionOf("- **Due:** 2027-01-15\n- **Due:** 2027-02-01"),
    "- **Due:** 2027-02-01",
  );
});

Deno.test("a card's excerpt leaves out criteria, notes and what an import added", () => {
  const body = "Slow.\n- [ ] Fast\n- **Note:** 2027-01-04 10:00 UTC · Ada — Tried\n  a cache";
  assert.equal(excerptOf(body), "Slow.");
  assert.equal(excerptOf("- **Created:** 2026-01-01\n- **Imported from:** beads a-1"), "");
});

Deno.test("a field that is typed into the description replaces its earlier value", () => {
  const typed = "Slow.\n- **Assignee:** me";
  assert.equal(withDescription("- **Assignee:** bot\nSlow.", typed), typed);
  const doubled = `- **Assignee:** bot\n${typed}`;
  assert.equal(withDescription(doubled, descriptionOf(doubled)), doubled);
  assert.match(withDescription("- **Tags:** ui", "- **Tags:** mail"), /mail[^]*ui/);
});

Deno.test("what stands in backticks is code, and a backtick that closes nothing stays", () => {
  const shown = (text) =>
    codeSpans(text).map(({ text, isCode }) => isCode ? `<${text}>` : text).join("");
  assert.equal(shown("Run `a` or `b c`."), "Run <a> or <b c>.");
  assert.equal(shown("Write `` `x` `` there"), "Write <`x`> there");
  for (const text of ["Press the ` key", "One ` here,\none ` there", "```sh\nls\n```", "``a`"]) {
    assert.equal(shown(text), text);
  }
});
