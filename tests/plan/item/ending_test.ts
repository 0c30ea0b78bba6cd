import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  asStepWords,
  readEnding,
  readStepWaivers,
  writeEnding,
  writeStepRemark,
} from "../../../src/plan/item/ending.ts";
import { Project } from "../../support/project.ts";

const defined = (value) => JSON.parse(JSON.stringify(value));
const RUN = { steps: ["lint", "run"], id: "a001a23a", commit: "9f8e7d6", isDirty: true };
const PIECES = [
  ...['"', "\\", "; ", " ", "(", ")", "ok", "H2: ", "forced: ", "unverified: ", "proven: "],
  ...["landed in 5eca9b6", "approved by a person", "the check tests was dropped"],
  ...["proven: tests in run a001a23a", " and lint in run b002b34b"],
  ...["passed: ", "altered: ", " (tests in run a001a23a)", "<!--", "[", "H2: unverified: "],
];
const words = fc.array(fc.constantFrom(...PIECES), { minLength: 1, maxLength: 6 })
  .map((pieces) => pieces.join("").trim()).filter(Boolean);
/** A basis may hold a test's name, which an agent has chosen. */
const citations = fc.record({
  verdict: fc.constantFrom("proven", "passed", "altered"),
  basis: words.map((text) => text.replace(/ +/g, " ")),
  runs: fc.constantFrom([RUN], [{ steps: ["and"], id: "b002b34b" }, RUN]),
});

Deno.test("an ending reads back as it was written, whatever a person says in it", () => {
  const endings = fc.record({
    commit: fc.constant("5eca9b6"),
    note: words,
    isApproved: fc.constant(true),
    forced: words,
    dropped: fc.constantFrom(["tests"], ["tests", "lint"]),
    unverified: words,
    proof: citations,
  }, { requiredKeys: [] });
  const readsBack = (ending) =>
    assert.deepEqual(defined(readEnding(writeEnding(ending))), defined(ending));
  fc.assert(fc.property(endings, readsBack), { seed: 21, numRuns: 3000 });
});

Deno.test("plain words stand unquoted, even with a colon or a semicolon", () => {
  const note = 'Fixed: "holds"; 14 tests';
  assert.equal(writeEnding({ note, forced: "open child H3" }), `${note}; forced: open child H3`);
});

Deno.test("beside a step, no words pass for a waiver, and none hide one", () => {
  const isTold = (note, reason) => {
    const line = `${asStepWords(note)}; ${writeStepRemark("H1", { unverified: reason })}`;
    assert.deepEqual(readStepWaivers(line).map(({ id }) => id), ["H1"]);
  };
  fc.assert(fc.property(words, words, isTold), { seed: 21, numRuns: 1000 });
});

Deno.test("beside a step, no basis passes for a waiver", () => {
  const hasNone = (proof) => readStepWaivers(writeStepRemark("H1", { proof })).length === 0;
  fc.assert(fc.property(citations, hasNone), { seed: 21, numRuns: 1000 });
});

Deno.test("what 1.1.0 called proven has only passed", () => {
  assert.equal(readEnding("Built; proven: tests in run a001a23a").proof.verdict, "passed");
});

Deno.test("a note that reads like a waiver does not make its item unverified", async () => {
  const project = Project.fresh();
  await project.apply("add", { id: "H1", title: "Refuse addresses", priority: "high" });
  await project.apply("done", { id: "H1", note: "unverified: addresses are now refused" });
  assert.equal((await project.call("status")).unverified, undefined);
  const { archive } = await project.call("show", { id: "H1" });
  assert.equal(archive.doneLine, '"unverified: addresses are now refused"');
});
