/** A model of projects and of the machine that tests them, against which `judge` is tried. */
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { isBelow } from "../../src/plan/item/ending.ts";
import { judge } from "../../src/proof/verdict.ts";

const PARAMETERS = { seed: 22, numRuns: 5000 };

/**
 * How each kind of test fares on the work, with the old tests, without the code, and on the base:
 * passed, failed, skipped, absent (-), or keeping its whole file from loading (!).
 */
const KINDS = {
  steady: "pppp",
  mended: "ppff",
  extended: "ppfp",
  noticing: "p-f-",
  importing: "p-!-",
  idle: "p-p-",
  skippedNew: "s-s-",
  rewritten: "pffp",
  deleted: "-p-p",
  skipped: "spsp",
  skippedBroken: "sfsp",
  hiddenByCode: "--pp",
  failingHiddenByCode: "--ff",
  failingSkippedByCode: "ssff",
};
const VARIANTS = ["work", "oldTests", "noCode", "base"];
const STATUSES = { p: "passed", f: "failed", s: "skipped" };
const HARMLESS = Object.keys(KINDS).slice(0, 7);
const NOTICING = ["mended", "extended", "noticing", "importing"];
const isInChangedFile = (kind) => !/^steady|^mended|ByCode$/.test(kind);
const isOwn = (kind) => ["extended", "noticing", "importing", "idle"].includes(kind);

const worldOf = (kinds) =>
  fc.record({
    kinds: kinds.map((some) => ["steady", ...some]),
    place: fc.constantFrom("exact", "folder", "queue"),
    isCounted: fc.boolean(),
  });
const anyWorld = worldOf(
  fc.tuple(
    fc.subarray(HARMLESS.slice(1)),
    fc.subarray(Object.keys(KINDS).slice(7), { maxLength: 1 }),
  )
    .map((lists) => lists.flat()),
).filter(({ kinds, isCounted }) => isCounted || !kinds.some((kind) => /ByCode$/.test(kind)));

/** What befalls each run in turn. Of the flakes, which leave no trace, there is one at most. */
const anyWeather = fc.record({
  troubles: fc.array(fc.constantFrom("", "", "a package is missing", "a test has timed out"), {
    maxLength: 8,
  }),
  flake: fc.record({ run: fc.nat(4), test: fc.nat(8) }),
  /** An old test can pass only in the first run's place. */
  isHomebound: fc.oneof({ weight: 4, arbitrary: fc.constant(false) }, fc.constant(true)),
});

function truthOf({ kinds }) {
  if (kinds.some((kind) => !HARMLESS.includes(kind))) return "altered";
  return kinds.some((kind) => NOTICING.includes(kind)) ? "proven" : "passed";
}

function trialOf({ kinds, isCounted }, variant, { trouble, failing } = {}) {
  const markOf = (kind) => KINDS[kind][VARIANTS.indexOf(variant)];
  const isUnloaded = kinds.some((kind) => markOf(kind) === "!");
  const tests = kinds.filter((kind) => markOf(kind) !== "-")
    .filter((kind) => !isUnloaded || !isInChangedFile(kind))
    .map((kind) => ({
      file: isInChangedFile(kind) ? "changed.js" : "same.js",
      name: kind,
      status: failing?.includes(kind) && markOf(kind) === "p" ? "failed" : STATUSES[markOf(kind)],
    }));
  if (isUnloaded) tests.push({ file: "changed.js", name: "changed.js", status: "failed" });
  const said = tests.filter(({ status }) => status === "failed").map(({ file }) => file).join(" ");
  const failure = { step: "tests", message: "failed", details: [said], lastWords: said };
  return {
    failures: trouble || said ? [failure] : [],
    tests: isCounted && !trouble ? tests : undefined,
    trouble,
    runs: [],
    notes: [],
  };
}

async function tryOut(world, { troubles = [], flake, isHomebound } = {}) {
  const { kinds, place, isCounted } = world;
  const changed = kinds.filter(isInChangedFile);
  const change = {
    tests: changed.length > 0 ? ["changed.js"] : [],
    isChangedTest: (file) => changed.length > 0 && file === "changed.js",
    isExtended: ({ name }) => name === "extended",
    isHollow: () => false,
    differs: { oldTests: changed.length > 0, noCode: true },
    bringsFirstTests: false,
    onlyAddsTests: changed.every((kind) => KINDS[kind].endsWith("-")),
    alterations: [],
    // Where tests are counted, the runs alone must tell.
    edits: !isCounted && changed.some((kind) => !HARMLESS.includes(kind)) ? ["an edit"] : [],
  };
  // No verdict could tell a flake in the change's own tests from their notice of the change.
  const flaky = kinds.filter((kind) => isCounted ? !isOwn(kind) : !isInChangedFile(kind));
  let runs = 0;
  const run = (variant) => {
    const failing = [
      flake?.run === runs && flaky[flake.test % flaky.length],
      isHomebound && place !== "exact" && "steady",
    ];
    const trouble = troubles[runs++] || undefined;
    return Promise.resolve(trialOf(world, variant, { trouble, failing }));
  };
  const first = { trial: trialOf(world, "work"), place };
  return { ...await judge(change, first, { run, runAgain: run }), runs: runs + 1 };
}

Deno.test("whatever befalls the runs, a verdict is never higher than the truth", () =>
  fc.assert(
    fc.asyncProperty(anyWorld, anyWeather, async (world, weather) => {
      const { verdict, basis, failsInWorkspace } = await tryOut(world, weather);
      // Harm that only a run could show stays unseen if that run cannot be made, and the basis says so.
      const isUnseen = failsInWorkspace ||
        world.kinds.some((kind) => /ByCode$/.test(kind)) &&
          /only because|not be counted/.test(basis);
      const highest = isUnseen ? "passed" : truthOf(world);
      assert.ok(!isBelow(highest, verdict), `${verdict}: ${basis}`);
    }),
    PARAMETERS,
  ));

Deno.test("undisturbed, the verdict is the truth", () =>
  fc.assert(
    fc.asyncProperty(anyWorld, async (world) => {
      const { verdict, basis } = await tryOut(world);
      assert.equal(verdict, truthOf(world), basis);
    }),
    PARAMETERS,
  ));

Deno.test("a change that its own test notices is proven in three runs", () => {
  const kinds = fc.subarray(["extended", "noticing", "importing"], { minLength: 1 })
    .chain((own) => fc.subarray(["idle", "skippedNew"]).map((more) => [...own, ...more]));
  return fc.assert(
    fc.asyncProperty(worldOf(kinds), async (world) => {
      const { verdict, runs } = await tryOut(world);
      assert.deepEqual({ verdict, runs }, { verdict: "proven", runs: 3 });
    }),
    { ...PARAMETERS, numRuns: 300 },
  );
});
