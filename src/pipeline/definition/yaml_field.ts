import { isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { StepwellError } from "../../base/error.ts";
import { Field, type FieldPath, type FileFormat } from "../../base/field.ts";
import { PIPELINE_FILE } from "../layout.ts";

/** Makes the error for a mistake on a line of the file. */
export type LineError = (line: number, problem: string, hint: string) => StepwellError;

export function parseYaml(text: string, errorAt: LineError = definitionError): Field {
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

  const lineOf = (path: FieldPath): number => {
    const parent = document.getIn(path.slice(0, -1), true);
    const node = isMap(parent) && path.length > 0
      ? parent.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    if (isNode(node) && node.range) return lineAt(node.range[0]);
    return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
  };
  const format: FileFormat = {
    lineOf,
    error: (field, problem, hint = "Correct the line.") => errorAt(field.line, problem, hint),
    mismatch: (field, expected, hint) =>
      expected === "object" ? field.error(`${field.label} must be a mapping`, hint) : undefined,
  };
  try {
    return new Field(document.toJS() ?? {}, format);
  } catch (error) {
    throw errorAt(1, (error as Error).message, "Check the file's anchors and merge keys.");
  }
}

export function definitionError(line: number, problem: string, hint: string): StepwellError {
  return new StepwellError("PIPELINE_INVALID", `${PIPELINE_FILE}:${line}: ${problem}`, {
    hint,
    data: { file: PIPELINE_FILE, line },
  });
}
