import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyHunks } from "../../../src/base/hunks.ts";
import { happeningsBetween } from "../../../src/plan/activity/events.ts";
import { excerptOf } from "../../../src/plan/activity/excerpt.ts";
import { PlanFile } from "../../../src/plan/plan.ts";

const PIECES = [
  (n) => [`### [ ] H${n} — Item ${n} — 🟠`],
  (n) => [`### [x] H${n} — Item ${n} — 🟠`],
  (n) => [`- **Note:** 2027-01-05 10:00 UTC · ada — Note ${n}`],
  (n) => ["```", `### [ ] H${n} — An example`, "```"],
  (n) => ["<!--", `### [ ] H${n} — Put aside`, "-->"],
  (n) => [`Text ${n}`],
  () => ["- **Status:** blocked"],
  () => ["## 🟠 HIGH"],
  () => ["---"],
  () => [""],
];
const between = ({ before, after }) =>
  happeningsBetween([new PlanFile("BACKLOG.md", before)], [new PlanFile("BACKLOG.md", after)]);

Deno.test("an excerpt tells the same events as the whole file", async () => {
  const part = fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(..."====+-"));
  await fc.assert(
    fc.property(fc.array(part, { minLength: 5, maxLength: 40 }), (parts) => {
      const [lines, hunks] = [["# Backlog"], []];
      parts.forEach(([piece, sign], n) => {
        const [start, texts] = [lines.length, piece(n + 1)];
        if (sign === "+") return hunks.push({ start, removed: 0, added: texts });
        if (sign === "-") hunks.push({ start, removed: texts.length, added: [] });
        lines.push(...texts);
      });
      const whole = { before: lines.join("\n"), after: applyHunks(lines, hunks).join("\n") };
      assert.deepEqual(between(excerptOf(lines, hunks)), between(whole));
    }),
    { seed: 12, numRuns: 400 },
  );
});
