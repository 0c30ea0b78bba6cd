/**
 * One test of one run. `file` and `name` are the same in every checkout, and may repeat. A file or
 * package that fails to load is one failed result, named after it.
 */
export interface TestResult {
  file?: string;
  name: string;
  status: "passed" | "failed" | "skipped";
  message?: string;
}

export interface Output {
  stdout: string;
  stderr: string;
}

/** A test's name behind those of its suites. */
export function fullName(...names: (string | undefined)[]): string {
  return names.filter(Boolean).join(" > ");
}
