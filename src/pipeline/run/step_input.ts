/** What a step's units read on stdin. */
import { quote } from "../../base/error.ts";
import { isObject } from "../../base/json.ts";
import type { Pieces } from "../../process/pieces.ts";
import type { PipelineStep } from "../definition/definition.ts";
import { type Blobs, hashOf, measure } from "../records/blobs.ts";
import type { Reason, UnitRecord } from "../records/records.ts";
import { parseExactly, withNumbers } from "../values/exact_json.ts";

const MAX_INPUT_BYTES = 256 * 1024 * 1024;
const HELD_BYTES = 1024 * 1024;
const MAX_UNITS = 100_000;

export interface StepOutput {
  step: PipelineStep;
  units: readonly UnitRecord[];
}

/** Some JSON. A large one comes in pieces. */
export type Stdin = string | Pieces;

/** The JSON that a step gets from the steps it needs, or why it cannot have it. */
export function joinOutputs(
  step: PipelineStep,
  needs: readonly StepOutput[],
  blobs: Blobs,
): Stdin | Reason {
  const units = needs.flatMap((need) => need.units);
  const bytes = units.reduce((sum, unit) => sum + (unit.outputBytes ?? 0), 0);
  if (bytes > MAX_INPUT_BYTES) {
    const message = "its input passes the limit of 256 MiB; hand large data on in files instead";
    return { code: "INPUT", message };
  }
  // `each` has to parse it anyway.
  if (bytes <= HELD_BYTES || step.each) return partsOf(needs, (hash) => blobs.text(hash)).join("");
  const parts = partsOf(needs, (hash) => blobs.pieces(hash));
  return function* () {
    for (const part of parts) yield* typeof part === "string" ? [part] : part();
  };
}

/** The outputs, with the brackets, keys and commas that join them. */
function partsOf<T>(needs: readonly StepOutput[], read: (hash: string) => T): (string | T)[] {
  const lists = needs.map(({ step, units }) => {
    const outputs = units.flatMap((unit) => [",", read(unit.output!)]).slice(1);
    return step.each ? ["[", ...outputs, "]"] : outputs;
  });
  if (lists.length === 1) return lists[0]!;
  const keyOf = (at: number) => `${at > 0 ? "," : "{"}${JSON.stringify(needs[at]!.step.name)}:`;
  return [...lists.flatMap((list, at) => [keyOf(at), ...list]), "}"];
}

export function hashOfStdin(stdin: Stdin): string {
  return typeof stdin === "string" ? hashOf(stdin) : measure(stdin).hash;
}

export function withLineEnd(stdin: Stdin): Stdin {
  if (typeof stdin === "string") return `${stdin}\n`;
  return function* () {
    yield* stdin();
    yield "\n";
  };
}

/** The JSON of each element that `each` gives, or why there is no list. */
export async function fanOut(expr: string, inputJson: string): Promise<string[] | Reason> {
  const failure = (problem: string): Reason => ({
    code: "EACH",
    message: `\`each: ${expr}\` ${problem}`,
  });
  const input = parseExactly(inputJson);
  let result: unknown;
  const field = fieldAt(expr, input);
  if (field) {
    if (!Array.isArray(field.value)) {
      const keys = isObject(input) ? `; the input's keys are ${quote(Object.keys(input))}` : "";
      const given = field.value === undefined ? `nothing${keys}` : quote(field.value);
      return failure(`must give a list, but gave ${given}`);
    }
    result = field.value;
  } else {
    const { evaluate } = await import("../values/expression.ts");
    try {
      result = await evaluate(expr, input);
    } catch (error) {
      return failure(`failed: ${(error as Error).message}`);
    }
  }
  // JSONata gives a lone match bare, and no match as nothing.
  const elements = Array.isArray(result) ? result : result === undefined ? [] : [result];
  if (elements.length > MAX_UNITS) {
    return failure(`gave ${elements.length} elements, past the limit of ${MAX_UNITS}`);
  }
  return elements.map((element) => withNumbers(JSON.stringify(element) ?? "null"));
}

/** Whether an expression only names a field, and so needs no JSONata. */
export function isFieldPath(expr: string): boolean {
  return /^(\$|[A-Za-z_]\w*)(\.[A-Za-z_]\w*)*$/.test(expr.trim());
}

/** The field that `expr` names, unless it is more than a path or maps over a list. */
function fieldAt(expr: string, input: unknown): { value: unknown } | undefined {
  if (!isFieldPath(expr)) return undefined;
  let value = input;
  for (const key of expr.trim().split(".").filter((key) => key !== "$")) {
    if (Array.isArray(value)) return undefined;
    value = isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
  }
  return { value };
}
