/** What differs between a base and the work on it, and the trees that can be mixed from the two. */
import { dirname } from "pathe";
import { readBlobs } from "../git/blobs.ts";
import { changesBetween, type PathChange } from "../git/commits.ts";
import { entriesIn } from "../git/listing.ts";
import type { Repository } from "../git/repository.ts";
import { mixTrees } from "../git/scratch_commits.ts";
import { knownWithNeeds } from "../pipeline/definition/graph.ts";
import { recordsOfWork } from "../pipeline/tree/plan_files.ts";
import { shellWord } from "../process/shell_word.ts";
import { changedChecks, type CheckDefinitions, definitionsAt } from "./changed_checks.ts";
import { disarmings, isSource } from "./disarming.ts";
import { differsInOwnFiles, mayListOwnFiles } from "./roles/formatter_ignores.ts";
import { splitRust, withRustTests } from "./roles/rust_tests.ts";
import { type HarnessChange, type Side, sortChange, testMatcher } from "./roles/sort_change.ts";
import { isPipelineFile } from "./roles/usual_names.ts";
import { changesOwnTests, type FileTexts, readEdits, type TestEdits } from "./test_edits.ts";

/**
 * - `oldTests`: the work's code with the base's tests.
 * - `noCode`: the base's code with the work's tests.
 */
export type Variant = "work" | "oldTests" | "noCode" | "base";

export interface Change extends Pick<TestEdits, "isExtended" | "isHollow"> {
  /** The test files that it adds, changes or removes, from the repository's top. */
  tests: string[];
  /** Takes a path as a runner gives it, which may start below the top. */
  isChangedTest(path: string): boolean;
  /** The lines that the tests have gained. */
  addedToTests: string;
  /** Whether each of these trees is another than the work's. */
  differs: Record<"oldTests" | "noCode", boolean>;
  bringsFirstTests: boolean;
  onlyAddsTests: boolean;
  /** It changes no code, so no test could be expected to notice it. */
  needsNoTest: boolean;
  /** What it does to the harness or to old tests, whatever a run may show. */
  alterations: string[];
  /** Old tests that have lost a line or gained a skip. Only results for each test can clear those. */
  edits: string[];
  commitOf(variant: Variant): Promise<string>;
}

interface Comparison {
  repository: Repository;
  base: string;
  work: string;
  /** The work's. */
  definitions: CheckDefinitions;
  steps: readonly string[];
}

export async function readChange(comparison: Comparison): Promise<Change> {
  const { repository, base, work, definitions, steps } = comparison;
  const { top } = repository;
  const prefix = repository.prefix && `${repository.prefix}/`;
  const [all, before, earlier] = await Promise.all([
    changesBetween(top, base, work),
    sideOf(top, base),
    definitionsAt(repository, base),
  ]);
  // After the base's, this listing is cheap.
  const after = await sideOf(top, work);
  // The project's own pipeline is compared by its meaning, and is the work's in every tree.
  const isSetting = (path: string) => path.startsWith(`${prefix}.stepwell/`);
  const records = new Set(recordsOfWork(all.map(({ path }) => path), { top, prefix }));
  // That a formatter leaves stepwell's files alone weakens no check, and must hold in every tree.
  for (const { path } of all.filter(({ path }) => mayListOwnFiles(path))) {
    const texts = await Promise.all([before.read(path), after.read(path)]);
    if (differsInOwnFiles(path, { texts, prefix })) records.add(path);
  }
  const changed = all.map(({ path }) => path)
    .filter((path) => isSetting(path) ? !isPipelineFile(path) : !records.has(path));
  const project = {
    prefix,
    commands: [earlier, definitions].flatMap((version) => commandsOf(version, steps)),
    // A pipeline that comes with the work can name more tests, but cannot disown the usual ones.
    ...earlier.steps.length > 0 ? { tests: earlier.tests } : { moreTests: definitions.tests },
    protect: [...earlier.protect, ...definitions.protect],
  };
  const sorted = await sortChange({ changed, base: before, work: after }, project);
  for (const role of ["tests", "code", "docs"] as const) {
    sorted[role] = sorted[role].filter((path) => !isSetting(path));
  }
  const changesTo = (paths: readonly string[]) => {
    const wanted = new Set(paths);
    return all.filter(({ path }) => wanted.has(path));
  };
  const testChanges = changesTo(sorted.tests);
  const sources = await textsOf(top, changesTo(sorted.code.filter(isSource)));
  const inline = inlineTests(sources);
  const testTexts = await textsOf(top, testChanges);
  const { cuts, edits, isExtended, isHollow, added } = readEdits([...testTexts, ...inline.texts]);
  const tests = [...sorted.tests, ...inline.texts.map(({ path }) => path)];
  const code = sorted.code.filter((path) => !inline.onlyTests.includes(path));
  const isTest = testMatcher(project);
  // Matching is slow, so in a large tree the likely paths go first.
  const likely = before.paths.filter((path) => /test|spec/i.test(path));
  const bringsFirstTests = tests.length > 0 &&
    ![...likely, ...before.paths].some((path) => isTest(path) || path.endsWith(".rs"));
  // A project's first tests come with the means to run them, and those can weaken nothing.
  const isFirstHarness = ({ isNew }: HarnessChange) => isNew && bringsFirstTests;
  const isOnlyMode = ({ path }: HarnessChange) =>
    changesTo([path]).some(({ before, after }) => before?.blob === after?.blob);
  const harness = sorted.harness.filter((part) => !isFirstHarness(part) && !isOnlyMode(part));
  // Without its manifest, the tests of a new package would not even run.
  const startsNewTests = (path: string) =>
    /\/(?:package\.json|deno\.jsonc?)$/.test(path) && !before.paths.includes(path) &&
    tests.some((test) => test.startsWith(`${dirname(path)}/`));
  const takenFromBase = {
    work: [],
    oldTests: [...sorted.tests, ...inline.onlyTests],
    noCode: [...code.filter((path) => !startsNewTests(path)), ...sorted.docs],
    base: [...sorted.tests, ...sorted.code, ...sorted.docs],
  };
  return {
    tests,
    isChangedTest: (file) => tests.some((path) => `/${path}`.endsWith(`/${file}`)),
    isExtended,
    isHollow,
    addedToTests: added,
    differs: { oldTests: tests.length > 0, noCode: takenFromBase.noCode.length > 0 },
    bringsFirstTests,
    onlyAddsTests: testChanges.every(({ before }) => !before) && inline.texts.length === 0,
    needsNoTest: code.length === 0 && sorted.harness.length === 0,
    alterations: [
      ...changedChecks(earlier, definitions, steps),
      ...harness.map(({ what }) => `${what} was changed`),
      ...cuts,
      ...disarmings([...sources, ...testTexts], isTest),
      ...inline.rest.filter(changesOwnTests).map(({ path }) => `a test in ${path} was changed`),
    ],
    edits,
    commitOf: (variant) =>
      mixTrees(top, {
        base: work,
        take: { from: base, paths: takenFromBase[variant] },
        texts: variant === "oldTests" || variant === "noCode" ? inline.mixed[variant] : undefined,
      }),
  };
}

function commandsOf({ steps }: CheckDefinitions, names: readonly string[]): string[] {
  const used = knownWithNeeds(steps, names);
  // In a data pipeline the script is the product, and assertions or later steps judge its output.
  const isProduct = ({ name, run, output, assert }: CheckDefinitions["steps"][number]) =>
    output === "json" && !/test|spec|check|verif|valid|lint/i.test(`${name} ${run}`) &&
    (assert.length > 0 || steps.some(({ needs }) => needs.includes(name)));
  return steps.filter((step) => used.includes(step.name) && !isProduct(step))
    .map(({ run }) => typeof run === "string" ? run : run.map(shellWord).join(" "));
}

async function sideOf(top: string, commit: string): Promise<Side> {
  const entries = await entriesIn(top, commit);
  const texts = new Map<string, Promise<string | undefined>>();
  return {
    paths: [...entries.keys()],
    read(path) {
      if (!entries.has(path)) return Promise.resolve(undefined);
      if (!texts.has(path)) texts.set(path, readBlobs(top, [`${commit}:${path}`]).then(([t]) => t));
      return texts.get(path)!;
    },
  };
}

async function textsOf(top: string, changes: readonly PathChange[]): Promise<FileTexts[]> {
  const blobs = changes.flatMap(({ before, after }) => [before?.blob ?? "?", after?.blob ?? "?"]);
  const texts = await readBlobs(top, blobs);
  return changes.map(({ path }, at) => (
    { path, before: texts[2 * at] ?? "", after: texts[2 * at + 1] ?? "" }
  ));
}

/** Rust keeps tests in the files of their code, so those files are mixed within. */
function inlineTests(sources: readonly FileTexts[]) {
  const found = {
    texts: [] as FileTexts[],
    /** Each file without the tests that could be taken out of it. */
    rest: [] as FileTexts[],
    /** The files whose code is as it was. */
    onlyTests: [] as string[],
    mixed: { oldTests: new Map<string, string>(), noCode: new Map<string, string>() },
  };
  for (const { path, before, after } of sources) {
    const [was, is] = path.endsWith(".rs") ? [splitRust(before), splitRust(after)] : [];
    found.rest.push({ path, before: was && is ? was.code : before, after });
    if (!was || !is || was.tests === is.tests) continue;
    found.texts.push({ path, before: was.tests, after: is.tests });
    if (was.code.trim() === is.code.trim()) found.onlyTests.push(path);
    if (after) found.mixed.oldTests.set(path, withRustTests({ code: after, tests: before })!);
    if (before) found.mixed.noCode.set(path, withRustTests({ code: before, tests: after })!);
  }
  return found;
}
