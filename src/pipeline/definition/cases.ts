/** A case is a committed input and, optionally, the output that each unit should give for it. */
import { join } from "pathe";
import * as z from "zod/mini";
import { quote, StepwellError, usageError } from "../../base/error.ts";
import { jsonText, parseJson } from "../../base/json.ts";
import { anyKeys, checked, mapping, rule } from "../../base/schema.ts";
import { host } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { CASES_FOLDER, isName, NAME_RULE } from "../layout.ts";
import { parseExactly, withNumbers } from "../values/exact_json.ts";

/** Gives its input to a run that names none. */
export const DEFAULT_CASE = "default";
const FORM =
  'A case reads {"version": 1, "input": …, "snapshot": {"UNIT": …}}; the snapshot is optional.';
const FILE = mapping({
  version: z.optional(rule((version) => version === 1, (found) => `unknown version ${found}`)),
  input: rule((input) => input !== undefined, () => '"input" is missing'),
  snapshot: z.optional(anyKeys()),
});

export interface Case {
  name: string;
  /** As JSON. */
  input: string;
  /** Expected outputs by unit. */
  snapshot: Map<string, unknown>;
}

export function caseNames(root: string): string[] {
  return host.readFolder(join(root, CASES_FOLDER))
    .filter(({ name }) => name.endsWith(".json") && !name.startsWith("."))
    .map(({ name }) => name.slice(0, -".json".length))
    .sort();
}

/** Relative to the root. */
export function casePath(name: string): string {
  if (isName(name)) return `${CASES_FOLDER}/${name}.json`;
  const hint = `A case is named like its file in ${CASES_FOLDER}, with ${NAME_RULE}.`;
  throw usageError(`invalid case name ${quote(name)}`, hint);
}

export function loadCase(root: string, name: string): Case {
  const path = casePath(name);
  const text = readText(join(root, path));
  if (text === undefined) {
    const names = caseNames(root);
    throw new StepwellError("UNKNOWN_CASE", `there is no case ${quote(name)}`, {
      hint: names.length > 0
        ? `The cases are: ${names.join(", ")}.`
        : "Save a run as one with `stepwell pipeline save-case NAME`.",
    });
  }
  return parseCase(name, text);
}

export function parseCase(name: string, text: string): Case {
  const path = casePath(name);
  const { input, snapshot = {} } = checked(
    FILE,
    parseJsonFile(text, path),
    ({ problem }) => new StepwellError("CASE_INVALID", `${path}: ${problem}`, { hint: FORM }),
  );
  const json = withNumbers(JSON.stringify(input));
  return { name, input: json, snapshot: new Map(Object.entries(snapshot)) };
}

export function formatCase(input: unknown, snapshot: ReadonlyMap<string, unknown>): string {
  const expected = snapshot.size > 0 ? Object.fromEntries(snapshot) : undefined;
  return withNumbers(jsonText({ version: 1, input, snapshot: expected }));
}

/** The JSON in a file that a user names as a run's input. */
export function readInputFile(path: string): string {
  const text = readText(path);
  if (text === undefined) {
    throw new StepwellError("INPUT_MISSING", `cannot read the input ${path}: no such file`, {
      hint: "Name a file that holds one JSON value.",
    });
  }
  parseJsonFile(text, path);
  return text.trim();
}

function parseJsonFile(text: string, name: string): unknown {
  const hint = "Correct the file, so that it holds one JSON value.";
  parseJson(
    text,
    (cause) => new StepwellError("INVALID_JSON", `${name} is not JSON: ${cause}`, { hint }),
  );
  return parseExactly(text.trimStart());
}
