import { setImmediate } from "node:timers/promises";
import type jsonata from "jsonata";
import { quote } from "../../base/error.ts";
import type { PipelineStep } from "../definition/definition.ts";
import type { AssertionResult } from "../records/records.ts";
import { evaluate, ExpressionError, isFunction } from "../values/expression.ts";
import { abridge } from "../values/json.ts";

const MAX_VALUES = 8;
const VALUE_CHARACTERS = 300;

/** Judges an output by each assertion. Only `true` passes. */
export async function checkAssertions(
  assertions: PipelineStep["assert"],
  output: unknown,
): Promise<AssertionResult[]> {
  const results: AssertionResult[] = [];
  for (const { name, expr } of assertions) {
    try {
      const result = await evaluate(expr, output);
      if (result === true) {
        results.push({ name, expr, passed: true });
      } else {
        const message = `it gave ${result === undefined ? "nothing" : quote(result)}`;
        results.push({
          name,
          expr,
          passed: false,
          message,
          values: await valuesRead(expr, output),
        });
      }
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      // JSONata never yields to the event loop, where a Ctrl-C may have been waiting.
      await setImmediate();
      const values = error.isRunaway ? [] : await valuesRead(expr, output);
      results.push({ name, expr, passed: false, message: error.message, values });
    }
  }
  return results;
}

/** Evaluates once more, and notes what the paths and calls in the expression gave. */
async function valuesRead(expr: string, output: unknown): Promise<AssertionResult["values"]> {
  const values = new Map<string, unknown>();
  const observer = (node: jsonata.ExprNode, value: unknown) => {
    const isRead = ["path", "function"].includes(node.type) ||
      node.type === "variable" && !node.value;
    if (!isRead || values.size >= MAX_VALUES || isFunction(value)) return;
    const text = spell(node);
    if (!values.has(text)) values.set(text, abridge(plain(value), VALUE_CHARACTERS).value);
  };
  // The error, if any, is the one that the first evaluation gave.
  await evaluate(expr, output, observer).catch(() => {});
  return Array.from(values, ([path, value]) => ({ path, value }));
}

/** The observer sees a sequence before JSONata unwraps it. */
function plain(value: unknown): unknown {
  return Array.isArray(value) && "sequence" in value && value.length < 2 ? value[0] : value;
}

function spell(node: jsonata.ExprNode): string {
  const filter = node.stages || "predicate" in node ? "[…]" : "";
  switch (node.type as string) {
    case "path":
      return node.steps!.map(spell).join(".");
    case "function":
      return `${spell(node.procedure!)}(${node.arguments!.map(spell).join(", ")})${filter}`;
    case "variable":
      return `$${node.value}${filter}`;
    case "name":
      return `${node.value}${filter}`;
    case "string":
    case "number":
    case "value":
      return quote(node.value);
    default:
      return "…";
  }
}
