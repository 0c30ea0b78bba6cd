/** Reads a YAML file against a schema, and reports each mistake with its line. */
import { isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import * as z from "zod/mini";
import { StepwellError } from "../../base/error.ts";
import { checked, lookUp, type Place, rule, unlessBlank } from "../../base/schema.ts";

interface YamlFile<T> {
  content: T;
  lineOf(...place: Place): number;
}

/** Makes the error for a mistake on a line of the file. */
export type LineError = (line: number, problem: string, hint: string) => StepwellError;

export const VERSION_1 = unlessBlank(
  rule(
    (version) => version === "1",
    (found) => `unknown version ${found}`,
    "Write 1, or update stepwell.",
  ),
);
export const YES_OR_NO = z.pipe(z.enum(["true", "false"]), z.transform((word) => word === "true"));

export function lineErrorsOf(file: string, code: string): LineError {
  return (line, problem, hint) =>
    new StepwellError(code, `${file}:${line}: ${problem}`, { hint, data: { file, line } });
}

export function readYaml<T>(
  text: string,
  schema: z.ZodMiniType<T>,
  errorAt: LineError,
): YamlFile<T> {
  const lineCounter = new LineCounter();
  // In the failsafe schema every scalar is text, so `run: true` and `[sleep, 1.0]` stay as typed.
  const options = { schema: "failsafe", merge: true, prettyErrors: false, lineCounter };
  const document = parseDocument(text, options);
  const lineAt = (offset: number) => Math.max(1, lineCounter.linePos(offset).line);
  const hint =
    "Correct the YAML. Text that holds `: ` or ` #`, or starts with a symbol, needs quotes.";
  // An unresolved tag is only a warning, but `run: ! grep x` would lose its `!`.
  const [error] = [...document.errors, ...document.warnings];
  if (error) throw errorAt(lineAt(error.pos[0]), error.message, hint);
  visit(document, {
    Alias(_, alias) {
      if (alias.resolve(document)) return;
      throw errorAt(lineAt(alias.range![0]), `unknown anchor *${alias.source}`, hint);
    },
    Scalar(_, scalar) {
      if (scalar.tag !== "!") return;
      throw errorAt(lineAt(scalar.range![0]), 'YAML drops a "!" before a value', hint);
    },
  });

  let given: unknown;
  try {
    given = document.toJS() ?? {};
  } catch (error) {
    throw errorAt(1, (error as Error).message, "Check the file's anchors and merge keys.");
  }

  const lineOf = (...path: Place): number => {
    const { place } = lookUp(given, path);
    const parent = document.getIn(place.slice(0, -1), true);
    const node = isMap(parent) && place.length > 0
      ? parent.items.find(({ key }) => isScalar(key) && key.value === place.at(-1))?.key
      : document.getIn(place, true);
    if (isNode(node) && node.range) return lineAt(node.range[0]);
    return place.length > 0 ? lineOf(...place.slice(0, -1)) : 1;
  };
  const content = checked(
    schema,
    given,
    ({ place, problem, hint = "Correct the line." }) => errorAt(lineOf(...place), problem, hint),
  );
  return { content, lineOf };
}
