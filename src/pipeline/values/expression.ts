/** JSONata, with limits that stop a runaway expression without a second thread. */
import { createContext, Script } from "node:vm";
import jsonata from "jsonata";
import { holdsNumber, isHeldNumber, withDigits } from "./exact_json.ts";
import { canonicalJson } from "./json.ts";

const TIME_LIMIT_MS = 5000;
const LIMITS = { timeout: TIME_LIMIT_MS, stack: 200_000, sequence: 5_000_000 };
/** The codes with which JSONata reports that one of the limits was passed. */
const RUNAWAY_CODES = ["D1011", "D1012", "D2015"];
const TOO_LARGE = "is too large to compare or compute with exactly; have the step print it as text";

/** An expression that does not parse, or fails on its input. */
export class ExpressionError extends Error {
  constructor(message: string, readonly isRunaway = false) {
    super(isRunaway ? `it was stopped: ${message}` : message);
  }
}

/** Sees the value of each part of an expression. */
type Observer = (node: jsonata.ExprNode, value: unknown) => void;

const compiled = new Map<string, jsonata.Expression>();

/** Throws an `ExpressionError` unless `source` is JSONata. */
export function checkSyntax(source: string): void {
  compiled.set(source, compile(source));
}

/** The value of an expression, `undefined` if it matches nothing. */
export async function evaluate(
  source: string,
  input: unknown,
  observer?: Observer,
): Promise<unknown> {
  const isExact = !holdsNumber(input);
  const expression = (isExact && !observer && compiled.get(source)) || compile(source);
  if (observer || !isExact) {
    const operands = operandsIn(expression.ast());
    expression.assign(
      Symbol.for("jsonata.__evaluate_exit") as unknown as string,
      (node: jsonata.ExprNode, _input: unknown, _scope: unknown, value: unknown) => {
        const held = operands.has(node) && [value].flat().find(isHeldNumber);
        if (held) throw new ExpressionError(`${withDigits(held)} ${TOO_LARGE}`);
        observer?.(node, value);
      },
    );
  }
  try {
    const result = await expression.evaluate(input);
    if (isFunction(result)) throw new Error("it gives a function, not a value");
    return result;
  } catch (error) {
    throw explained(error);
  }
}

/** The parts of an expression whose values it compares or computes with, and not just hands on. */
function operandsIn(part: unknown, found = new Set<unknown>()): Set<unknown> {
  if (typeof part !== "object" || part === null) return found;
  const { type, lhs, rhs, procedure, arguments: given = [] } = part as jsonata.ExprNode;
  if (type === "binary" || type as string === "apply") found.add(lhs).add(rhs);
  if ("expression" in part) found.add(part.expression);
  if (!["count", "exists"].includes(procedure?.value)) given.forEach((node) => found.add(node));
  for (const inner of Object.values(part)) operandsIn(inner, found);
  return found;
}

export function isFunction(value: unknown): boolean {
  const marks = value as { _jsonata_function?: boolean; _jsonata_lambda?: boolean } | undefined;
  return typeof value === "function" || !!(marks?._jsonata_function || marks?._jsonata_lambda);
}

function compile(source: string): jsonata.Expression {
  try {
    const RegexEngine = StoppableRegExp as unknown as RegExpConstructor;
    const expression = jsonata(source, { ...LIMITS, RegexEngine });
    expression.registerFunction("distinct", distinct, "<x:x>");
    return expression;
  } catch (error) {
    throw explained(error);
  }
}

function explained(error: unknown): ExpressionError {
  if (error instanceof ExpressionError) return error;
  const { code = "", message, position } = error as Partial<jsonata.JsonataError>;
  if (RUNAWAY_CODES.includes(code)) return new ExpressionError(`${message}`, true);
  return new ExpressionError(`${message}${position ? ` (at character ${position})` : ""}`);
}

/** JSONata's own `$distinct` takes quadratic time, during which it never looks at the clock. */
function distinct(values: unknown): unknown {
  if (!Array.isArray(values)) return values;
  const seen = new Set<string>();
  const kept = values.filter((value) => seen.size < seen.add(canonicalJson(value)).size);
  return Object.assign(kept, "sequence" in values && { sequence: true });
}

let guard: { script: Script; context: { task?: () => unknown } } | undefined;

/** Backtracking never returns to JSONata's clock, but the time-out of a script interrupts it. */
class StoppableRegExp {
  lastIndex = 0;
  private spentMs = 0;

  constructor(private readonly pattern: RegExp) {}

  exec(text: string): RegExpExecArray | null {
    const { script, context } = guard ??= {
      script: new Script("task()"),
      context: createContext({}),
    };
    const started = performance.now();
    context.task = () => this.pattern.exec(text);
    this.pattern.lastIndex = this.lastIndex;
    try {
      const timeout = Math.max(1, Math.ceil(TIME_LIMIT_MS - this.spentMs));
      const match = script.runInContext(context, { timeout });
      this.lastIndex = this.pattern.lastIndex;
      this.spentMs += performance.now() - started;
      if (this.spentMs < TIME_LIMIT_MS) return match;
    } catch (error) {
      if ((error as { code?: string }).code !== "ERR_SCRIPT_EXECUTION_TIMEOUT") throw error;
    } finally {
      context.task = undefined;
    }
    const message = `/${this.pattern.source}/ ran for more than ${TIME_LIMIT_MS / 1000} s`;
    throw new ExpressionError(message, true);
  }
}
