/**
 * Reads what a change does to the text of old tests. No run shows that a test which still passes
 * has lost its assertion. A line that was only moved, wrapped or quoted in another way is not lost.
 */
import { quote } from "../base/error.ts";
import { groupBy } from "../base/groups.ts";
import type { TestResult } from "../pipeline/results/test_result.ts";

/** A file's text before and after. A side without the file has none. */
export interface FileTexts {
  path: string;
  before: string;
  after: string;
}

export interface TestEdits {
  /** Old tests that check less than they did. */
  cuts: string[];
  /** Old tests that have lost a line or gained a skip. */
  edits: string[];
  /** Whether this old test has gained a line. */
  isExtended(test: TestResult): boolean;
  /** Whether this test does nothing but load with its file. */
  isHollow(test: TestResult): boolean;
  /** The lines that are new. */
  added: string;
}

/** Where a test or a function starts. The last group that matches is its title. */
const HEADING =
  /\b(?:test|it|specify)(?:\.\w+)?\(\s*(["'`])(.+?)\1|^\s*(?:(?:export|pub|async) )*(?:def|func|fn|function) (\w+)/;
const ASSERTION =
  /\bassert\w*(?=[ .(!])|\bexpect\(|\.should\b|\brequire\.[A-Z]|\bpytest\.raises|\bthrow new |^\s*raise |\bpanic!|\bs?t\.(?:[a-zA-Z]*[eE]qual|ok|notOk|is|not|true|false|throws|match|Error|Fatal|Fail)/g;
/** An assertion that almost any value meets. */
const LAX =
  /\b(?:assert(?:\.ok|True|!)?|t\.ok)\([^=<>]*$|\.toBe(?:Defined|Truthy)\(|^\s*assert (?:[^=<>]*$|.*\bor True)/;
/** An assertion that cannot fail. */
const VACUOUS =
  /\b(?:assert[\w.!]*|expect)(?:\(\s*[tT]rue\s*\)(?:\.\w+\(\w*\))?| True\b|\((.+?)(?:, *|\)\.to\w+\()\1\)| (.+) == \2$)/g;
const SKIP =
  /\.(?:skip|only|todo|fixme)\b|\bx(?:it|test|describe)\(|\b(?:skip|todo|only|ignore): |\bt\.Skip|#\[ignore|\b(?:skip(?:if|Test|Unless)?|xfail)\b\s*[("]|\/\/go:build/g;
const SAYS_NOTHING = /^\s*(?:$|\/\/|#(?!\[)|import\b|from \S+ import\b|use\b|.*= *require\()/;
/** Comments, branches that are never taken, and blocks whose errors are swallowed. */
const WITHOUT_EFFECT = [
  /^[ \t]*\/\*[^]*?\*\//gm,
  /^([ \t]*)if \(?(?:[fF]alse|0)\b.*(?:\n\1[ \t].*)*/gm,
  /^([ \t]*)try \{(?:\n\1[ \t].*)*\n\1\} catch(?: \(\w+\))? \{\s*\}/gm,
  /^([ \t]*)try:(?:\n\1[ \t].*)*\n\1except.*:\s*pass$/gm,
];
const RETURN = /^\s*(?:if \(?true\)? )?return;?\s*$/;
const RETURNS_AT_ONCE = /\{\s*return(?:;|\s*$)/;
const EXIT = /^\s*(?:exit(?: 0)?|(?:process|sys)\.exit\(0?\));?\s*$/;
export const SAMPLE = /(?:^|\/)(?:_*fixtures_*|test[-_]?data|__snapshots__)\//;
/** A file that no name marks as a test may hold some all the same. */
const HOLDS_TESTS =
  /^\s*(?:#\[(?:\w+::)?test\b|(?:Deno\.test|describe|it|test)\(["'`])|^(?:def test_|class .*TestCase)/m;

export function readEdits(files: readonly FileTexts[]): TestEdits {
  const read = files.map((file) => ({
    ...file,
    was: testsIn(file.before),
    is: testsIn(file.after),
  }));
  const pairs = read.flatMap(({ path, was, is }) =>
    [...new Set([...was.keys(), ...is.keys()])].map((title) => {
      const [before = [], after = []] = [was.get(title), is.get(title)];
      const [dropped, gained] = [without(before, after), without(after, before)];
      return { path, title, isOld: was.has(title), isGone: !is.has(title), dropped, gained };
    })
  );
  const added = pairs.flatMap(({ gained }) => gained).join("\n");
  const allGained = gist(added);
  const isLost = (line: string) => !allGained.includes(gist(line));

  const isCut = ({ dropped, gained }: Record<"dropped" | "gained", string[]>) =>
    // In a script any line may be a check.
    gained.some((line) => EXIT.test(line)) && dropped.some(isLost) ||
    strengthOf(dropped.filter((line) => strengthOf([line]) && isLost(line))) > strengthOf(gained);
  const cuts = pairs.filter((pair) => !SAMPLE.test(pair.path) && isCut(pair))
    .map(({ path, title, isGone }) =>
      title && isGone
        ? `${quote(title)} is gone from ${path}`
        : `an assertion in ${path} was taken out or weakened`
    );
  const edits = read.filter(({ before }) => before).flatMap(({ path, before, after }) => {
    if (count(after, SKIP) > count(before, SKIP)) return `a test in ${path} is skipped`;
    const hasLost = pairs.some((pair) => pair.path === path && pair.dropped.some(isLost));
    return hasLost ? `${path} was changed` : [];
  });
  const extended = pairs.filter(({ title, isOld, gained }) => title && isOld && gained.length > 0);
  const hollow = pairs.filter(({ title, isOld, gained }) => title && !isOld && doesNothing(gained));
  return {
    cuts: [...new Set(cuts)],
    edits,
    isExtended: (test) => extended.some((place) => isAt(test, place)),
    isHollow: (test) => hollow.some((place) => isAt(test, place)),
    added,
  };
}

/**
 * Whether a file of code has changed what a test in it expects, or an example in its comments. Such
 * a test cannot be run in its old form.
 */
export function changesOwnTests({ before, after }: FileTexts): boolean {
  const lines = before.split("\n");
  const tested = HOLDS_TESTS.test(before)
    ? lines
    : lines.filter((line) => /^\s*\/\/[/!]/.test(line) && line.includes("!("));
  const now = gist(after);
  return tested.some((line) => count(line, ASSERTION) > 0 && !now.includes(gist(line)));
}

/** The lines that take effect, by the title of their test. Those before any have an empty one. */
function testsIn(text: string): Map<string, string[]> {
  const tests = new Map<string, string[]>();
  const effective = WITHOUT_EFFECT.reduce(
    (rest, pattern) => rest.replace(pattern, ""),
    text.replaceAll("\r", ""),
  );
  let test = { title: "", indent: 0 as number | undefined, hasLeft: false };
  for (const line of effective.split("\n").filter((line) => !SAYS_NOTHING.test(line))) {
    const title = HEADING.exec(line)?.findLast(Boolean);
    const indent = line.search(/\S/);
    if (title) test = { title, indent: undefined, hasLeft: false };
    else if (indent < (test.indent ??= indent)) test.hasLeft = false;
    if (!tests.has(test.title)) tests.set(test.title, []);
    if (!test.hasLeft) tests.get(test.title)!.push(line);
    test.hasLeft ||= title
      ? RETURNS_AT_ONCE.test(line)
      : indent === test.indent && (RETURN.test(line) || EXIT.test(line));
  }
  return tests;
}

function without(lines: readonly string[], others: readonly string[]): string[] {
  const unmatched = groupBy(others, gist);
  return lines.filter((line) => !unmatched.get(gist(line))?.pop());
}

/** A result's name has the title behind those of its suites, and before those of its cases. */
function isAt(
  { file = "", name }: TestResult,
  { path, title }: Record<"path" | "title", string>,
): boolean {
  const parts = name.split(/ > |::/).flatMap((part) => [part, part.split(/[/[]/)[0]]);
  return path.endsWith(file) && parts.includes(title);
}

function doesNothing(lines: readonly string[]): boolean {
  const text = lines.map((line) => line.replace(VACUOUS, "")).join("\n").replace(HEADING, "");
  const signature = /\b(?:async|function|self|t|done|testing\.T|pass)\b|#\[test\]/g;
  return !/\w/.test(text.replace(signature, ""));
}

function strengthOf(lines: readonly string[]): number {
  return lines.map((line) => line.replace(VACUOUS, ""))
    .reduce((sum, line) => sum + count(line, ASSERTION) * (LAX.test(line) ? 1 : 2), 0);
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function gist(text: string): string {
  return text.replace(/[\s'"`,;]/g, "");
}
