/** Reads what `submit --gate` reports, such as `lint=0 test=0`. */

/** A number after one of these is no exit code. */
const FIGURE = endingIn(
  "pass(?:ed|es|ing)?|ok|total|count|skipped|warnings?|cov(?:erage)?|files|lines|assertions|" +
    "time|duration|seconds|ms|pr|issue|milestone|round|commit|sha|version",
);
/** `tests=42` may count tests, but `tests=1` and `tests=127` tell how their command ended. */
const COUNT_OR_CODE = endingIn("tests|specs|suites|cases|checks");
const USUAL_EXIT_CODE = /^(?:-\d+|\d|101|12[467]|13[0479]|143|255)$/;
/** Here `true` is the bad news. */
const TROUBLE = endingIn("fail(?:ed|ing|ures?)?|errors?|dirty|timeout");
const FAILING_WORD = /^(?:fail(?:ed|ing|ure|s)?|error|red|timeout)$/i;
const PASSING_WORD = /^(?:0|ok|pass(?:ed)?|green|success)$/i;
const RESULT = /(?<![\w.:-])([\w.:-]+) ?= ?["']?([^\s,;)\]"']*[^\s,;)\]"'.!])/g;
const FAILURE_IN_PROSE =
  /(?<![\w=])[1-9]\d* (?:tests? )?fail(?:ed|ing|ures?)\b(?!=)|: ?fail(?:ed)?\b/gi;

/** The parts of the report that tell of a failure. */
export function gateFailures(gate: string): string[] {
  const results = [...gate.matchAll(RESULT)].filter(([, name, value]) => isFailure(name!, value!));
  return [...results, ...gate.matchAll(FAILURE_IN_PROSE)].map(([text]) => text.replace(/^: ?/, ""));
}

/** Whether a report without failures tells of a success, and has no number that may be one. */
export function isGreenGate(gate: string): boolean {
  const results = [...gate.matchAll(RESULT)].filter(([, name]) => !FIGURE.test(name!));
  return results.some(([, , value]) => PASSING_WORD.test(value!)) &&
    !results.some(([, , value]) => /^0*[1-9]\d*$/.test(value!));
}

function isFailure(name: string, value: string): boolean {
  if (!/^-?\d+$/.test(value)) {
    return FAILING_WORD.test(value) || value.toLowerCase() === `${TROUBLE.test(name)}`;
  }
  if (Number(value) === 0 || FIGURE.test(name)) return false;
  return !COUNT_OR_CODE.test(name) || /fail|error/i.test(name) || USUAL_EXIT_CODE.test(value);
}

function endingIn(words: string): RegExp {
  return new RegExp(`(?:^|[._:-])(?:${words})$`, "i");
}
