/** Finds the tests of one run among those of another. */
import { groupBy } from "../base/groups.ts";
import type { TestResult } from "../pipeline/results/test_result.ts";
import type { Trial } from "./evidence.ts";

/** Node reports a file without any test as one that has passed, which is left out here. */
export function passedIn({ tests = [] }: Trial): TestResult[] {
  return tests.filter((test) => test.status === "passed" && !isWholeFile(test));
}

export function failedIn({ tests = [] }: Trial): TestResult[] {
  return tests.filter(({ status }) => status === "failed");
}

export function skippedIn({ tests = [] }: Trial): TestResult[] {
  return tests.filter(({ status }) => status === "skipped");
}

export function isWholeFile({ file, name }: TestResult): boolean {
  return name === file;
}

/**
 * The tests that have no match among the others. A test may have moved to another file, and its
 * name may hold a number that differs in each run, such as a port.
 */
export function apartFrom(tests: TestResult[], others: TestResult[] = []): TestResult[] {
  const keys = [
    ({ file, name }: TestResult) => `${file}\0${name}`,
    ({ name }: TestResult) => name.replace(/[\da-f-]{8,}|\d{4,}/gi, "#"),
  ];
  for (const keyOf of keys) {
    const unmatched = groupBy(others, keyOf);
    tests = tests.filter((test) => !unmatched.get(keyOf(test))?.pop());
    others = [...unmatched.values()].flat();
  }
  return tests;
}

export function among(tests: TestResult[], others: TestResult[] = []): TestResult[] {
  const rest = new Set(apartFrom(tests, others));
  return tests.filter((test) => !rest.has(test));
}

/**
 * The failures of an earlier run of which the work's run knows nothing. One that kept other tests
 * from loading is not among them, since it stands for those.
 */
export function vanishedFailures(earlier: Trial, work: Trial): TestResult[] {
  const unloaded = apartFrom(passedIn(work), earlier.tests);
  return apartFrom(failedIn(earlier), passedIn(work))
    .filter(({ file }) => !unloaded.some((test) => !file || test.file === file));
}
