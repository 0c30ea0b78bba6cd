/** What differs between a base and the work on it, and the trees that can be mixed from the two. */
import { diffLines } from "diff";
import { readBlobs } from "../git/blobs.ts";
import { changesBetween, type PathChange, pathsIn } from "../git/commits.ts";
import type { Repository } from "../git/repository.ts";
import { mixTrees } from "../git/scratch_commits.ts";
import { knownWithNeeds } from "../pipeline/definition/graph.ts";
import { recordsOfWork } from "../pipeline/tree/plan_files.ts";
import { shellWord } from "../process/shell_word.ts";
import { changedChecks, type CheckDefinitions, definitionsAt } from "./changed_checks.ts";
import { splitRust, withRustTests } from "./roles/rust_tests.ts";
import { type Side, sortChange, testMatcher } from "./roles/sort_change.ts";

/**
 * - `oldTests`: the work's code with the base's tests.
 * - `noCode`: the base's code with the work's tests.
 */
export type Variant = "work" | "oldTests" | "noCode" | "base";

export interface Change {
  /** The test files that it adds, changes or removes, from the repository's top. */
  tests: string[];
  /** Takes a path as a runner gives it, which may start below the top. */
  isChangedTest(path: string): boolean;
  /** Whether each of these trees is another than the work's. */
  differs: Record<"oldTests" | "noCode", boolean>;
  hadTests: boolean;
  onlyAddsTests: boolean;
  /** It changes no code, so no test could be expected to notice it. */
  needsNoTest: boolean;
  /** What it does to the harness or to old tests, whatever a run may show. */
  alterations: string[];
  /** Old tests that have lost a line or gained a skip. Only results for each test can clear those. */
  edits: string[];
  commitOf(variant: Variant): Promise<string>;
}

export interface Comparison {
  repository: Repository;
  base: string;
  work: string;
  /** The work's. */
  definitions: CheckDefinitions;
  steps: readonly string[];
}

const ASSERTION =
  /\b(?:assert|expect|should\b|require\.[A-Z]|(?:t|st)\.(?:[a-z]*[eE]qual|ok|notOk|is|not|true|false|throws|match|Error|Fatal|Fail))/g;
const SKIP =
  /\.(?:skip|only|todo|fixme)\b|\bx(?:it|test|describe)\(|\b(?:skip|todo|only|ignore): |\bt\.Skip|#\[ignore|\b(?:skip(?:if|Test|Unless)?|xfail)\b\s*[("]|\/\/go:build|^\s*exit 0/;
const SAYS_NOTHING = /^\s*(?:$|\/\/|#(?!\[)|\/?\*|import\b|from \S+ import\b|use\b|.*\brequire\()/;

export async function readChange(comparison: Comparison): Promise<Change> {
  const { repository, base, work, definitions, steps } = comparison;
  const { top } = repository;
  const prefix = repository.prefix && `${repository.prefix}/`;
  const [all, before, after, earlier] = await Promise.all([
    changesBetween(top, base, work),
    sideOf(top, base),
    sideOf(top, work),
    definitionsAt(repository, base),
  ]);
  // The project's own settings are compared by their meaning, and are the work's in every tree.
  const records = new Set(recordsOfWork(all.map(({ path }) => path), { top, prefix }));
  const changes = all.filter(({ path }) =>
    !records.has(path) && !path.startsWith(`${prefix}.stepwell/`)
  );
  const project = {
    prefix,
    commands: [earlier, definitions].flatMap((version) => commandsOf(version, steps)),
    tests: earlier.steps.length > 0 ? earlier.tests : definitions.tests,
    protect: [...earlier.protect, ...definitions.protect],
  };
  const changed = changes.map(({ path }) => path);
  const sorted = await sortChange({ changed, base: before, work: after }, project);
  const inline = await inlineTests(sorted.code, { before, after });
  const hadTests = before.paths.some(testMatcher(project)) || inline.hadTests;
  const harness = [];
  const isOnlyMode = (part: { path: string }) =>
    changes.some(({ path, before, after }) => path === part.path && before?.blob === after?.blob);
  for (const part of sorted.harness.filter((part) => !isOnlyMode(part))) {
    // A project's first tests come with the means to run them, and those can weaken nothing.
    const text = hadTests ? "" : await before.read(part.path);
    if (text !== undefined && !text.includes("no test specified")) harness.push(part.what);
  }

  const testChanges = changes.filter(({ path }) => sorted.tests.includes(path));
  const { cuts, edits } = editsIn([...await textsOf(top, testChanges), ...inline.texts]);
  const tests = [...sorted.tests, ...inline.texts.map(({ path }) => path)];
  const code = sorted.code.filter((path) => !inline.onlyTests.includes(path));
  const takenFromBase = {
    work: [],
    oldTests: [...sorted.tests, ...inline.onlyTests],
    noCode: [...code, ...sorted.docs],
    base: [...sorted.tests, ...sorted.code, ...sorted.docs],
  };
  return {
    tests,
    isChangedTest: (file) => tests.some((path) => `/${path}`.endsWith(`/${file}`)),
    differs: { oldTests: tests.length > 0, noCode: takenFromBase.noCode.length > 0 },
    hadTests,
    onlyAddsTests: testChanges.every(({ before }) => !before) && inline.texts.length === 0,
    needsNoTest: code.length === 0 && sorted.harness.length === 0,
    alterations: [
      ...changedChecks(earlier, definitions, steps),
      ...harness.map(wasChanged),
      ...cuts,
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

function wasChanged(what: string): string {
  return `${what} was changed`;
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
  const paths = await pathsIn(top, commit);
  const known = new Set(paths);
  const texts = new Map<string, Promise<string | undefined>>();
  return {
    paths,
    read(path) {
      if (!known.has(path)) return Promise.resolve(undefined);
      if (!texts.has(path)) texts.set(path, readBlobs(top, [`${commit}:${path}`]).then(([t]) => t));
      return texts.get(path)!;
    },
  };
}

/** A file's tests before and after. A side without the file has none. */
interface TestTexts {
  path: string;
  before: string;
  after: string;
}

async function textsOf(top: string, changes: readonly PathChange[]): Promise<TestTexts[]> {
  const blobs = changes.flatMap(({ before, after }) => [before?.blob ?? "?", after?.blob ?? "?"]);
  const texts = await readBlobs(top, blobs);
  return changes.map(({ path }, at) => (
    { path, before: texts[2 * at] ?? "", after: texts[2 * at + 1] ?? "" }
  ));
}

/** Rust keeps tests in the files of their code, so those files are mixed within. */
async function inlineTests(paths: readonly string[], sides: Record<"before" | "after", Side>) {
  const found = {
    hadTests: sides.before.paths.some((path) => path.endsWith(".rs")),
    texts: [] as TestTexts[],
    /** The files whose code is as it was. */
    onlyTests: [] as string[],
    mixed: { oldTests: new Map<string, string>(), noCode: new Map<string, string>() },
  };
  for (const path of paths.filter((path) => path.endsWith(".rs"))) {
    const [before, after] = await Promise.all([sides.before.read(path), sides.after.read(path)]);
    const [was, is] = [splitRust(before ?? ""), splitRust(after ?? "")];
    if (!was || !is || was.tests === is.tests) continue;
    found.texts.push({ path, before: was.tests, after: is.tests });
    if (was.code.trim() === is.code.trim()) found.onlyTests.push(path);
    if (after) found.mixed.oldTests.set(path, withRustTests({ code: after, tests: before ?? "" })!);
    if (before) found.mixed.noCode.set(path, withRustTests({ code: before, tests: after ?? "" })!);
  }
  return found;
}

/** A line that was only moved, wrapped or quoted in another way is not lost. */
function editsIn(files: readonly TestTexts[]): { cuts: string[]; edits: string[] } {
  const gist = (text: string) => text.replace(/[\s'"`,;]/g, "");
  const said = (text: string) => text.split("\n").filter((line) => !SAYS_NOTHING.test(line));
  const compared = files.map(({ path, before, after }) => ({
    path,
    isOld: before !== "",
    parts: diffLines(before, after, { ignoreWhitespace: true, timeout: 2000 }) ??
      [{ value: before, removed: true, added: false }, {
        value: after,
        removed: false,
        added: true,
      }],
  }));
  const gained = gist(
    compared.flatMap(({ parts }) => parts.filter(({ added }) => added))
      .flatMap(({ value }) => said(value)).join(""),
  );
  const assertions = (lines: readonly string[]) => lines.join("\n").match(ASSERTION)?.length ?? 0;
  const found = { cuts: [] as string[], edits: [] as string[] };
  for (const { path, parts } of compared.filter(({ isOld }) => isOld)) {
    const hunks = parts.map(({ value, removed }, at) => ({
      lost: removed ? said(value).filter((line) => !gained.includes(gist(line))) : [],
      instead: parts[at + 1]?.added ? said(parts[at + 1]!.value) : [],
    }));
    const skips = (kind: "added" | "removed") =>
      parts.filter((part) => part[kind]).flatMap(({ value }) => value.split("\n"))
        .filter((line) => SKIP.test(line)).length;
    if (hunks.some(({ lost, instead }) => assertions(lost) > assertions(instead))) {
      found.cuts.push(`an assertion was taken out of ${path}`);
    }
    if (skips("added") > skips("removed")) found.edits.push(`a test in ${path} is skipped`);
    else if (hunks.some(({ lost }) => lost.length > 0)) found.edits.push(wasChanged(path));
  }
  return found;
}
