/** Which operations a batch can hold, and how they are read and checked before any is planned. */
import { quote, StepwellError, usageError } from "../../base/error.ts";
import { LIMITS } from "../../base/limits.ts";
import { edit as claim } from "../claims/claim.ts";
import { edit as note } from "../claims/note.ts";
import { edit as release } from "../claims/release.ts";
import { parseInput } from "../operation.ts";
import { optionalText } from "../params.ts";
import { edit as add } from "../plan/add.ts";
import { edit as archive } from "../plan/archive.ts";
import { edit as planPhase } from "../plan/plan_phase.ts";
import { edit as progressUpdate } from "../plan/progress_update.ts";
import { edit as remove } from "../plan/remove.ts";
import { edit as update } from "../plan/update.ts";
import type { PlanEdit } from "../plan_edit.ts";

/** One checked operation. */
export interface Request {
  /** Its place in the batch, from 1. */
  number: number;
  op: string;
  input: Record<string, unknown>;
}

interface BatchStep extends PlanEdit {
  /** The MCP tool that does the same, whose name serves as `op` too. */
  tool?: string;
}

/** The operations that a batch can hold. Each brings its own parameters and makes its own edits. */
export const BATCH_STEPS: Record<string, BatchStep> = {
  "add": { ...add, params: { ...add.params, ref: optionalText("") }, tool: "backlog_add" },
  "update": { ...update, tool: "backlog_update" },
  "note": { ...note, tool: "backlog_note" },
  "archive": { ...archive, tool: "archive_item" },
  "remove": { ...remove, tool: "backlog_remove" },
  "plan-phase": { ...planPhase, tool: "progress_plan_phase" },
  "progress-update": { ...progressUpdate, tool: "progress_update" },
  "claim": { ...claim, tool: "backlog_claim" },
  "release": release,
};

const FORMS = 'Give a JSON array, {"operations": […]}, or one JSON object on each line.';

/** `name` is what messages call the source. */
export function parseOperations({ name, text }: { name: string; text: string }): unknown[] {
  const whole = text.trim();
  if (whole === "") return [];
  try {
    const value = JSON.parse(whole);
    return [value?.operations ?? value].flat();
  } catch (error) {
    const isLines = /^\{.*\}[ \t]*[\r\n]/.test(whole);
    if (!isLines) throw usageError(`${name} is not JSON: ${(error as Error).message}`, FORMS);
  }
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    try {
      return line.trim() === "" ? [] : [JSON.parse(line.trim())];
    } catch (error) {
      throw usageError(
        `line ${index + 1} of ${name} is not JSON: ${(error as Error).message}`,
        FORMS,
      );
    }
  });
}

export function checkOperations(operations: readonly unknown[]): Request[] {
  if (operations.length === 0) throw usageError("the batch has no operations", FORMS);
  if (operations.length > LIMITS.batchOperations) {
    throw new StepwellError("BATCH_TOO_LARGE", "the batch is past the limit of 10,000 operations", {
      hint: "Split it into several.",
    });
  }
  return operations.map(checkOperationAt);
}

export function checkOperationAt(given: unknown, index: number): Request {
  const number = index + 1;
  const { op: word, ...values } = Object(given) as Record<string, unknown>;
  const op = Object.keys(BATCH_STEPS).find((name) =>
    word === name || word === name.replace("-", "_") || (word && word === BATCH_STEPS[name]!.tool)
  );
  if (op === undefined) {
    throw usageError(
      `operation ${number}: ${word === undefined ? "missing op" : `unknown op ${quote(word)}`}`,
      `Give an object whose op is one of ${Object.keys(BATCH_STEPS).join(", ")}.`,
    );
  }
  return checkOperation({ number, op, input: values });
}

/** The error, saying which operation it is about. */
export function blame({ number, op }: Request, error: unknown): unknown {
  if (!(error instanceof StepwellError)) return error;
  const { code, message, hint, exitCode, data } = error;
  return new StepwellError(code, `operation ${number} (${op}): ${message}`, {
    hint: hint.includes("Nothing was written") ? hint : `Nothing was written. ${hint}`,
    exitCode,
    data: { ...data, operation: number },
  });
}

function checkOperation(request: Request): Request {
  const { op, input } = request;
  if (op === "claim" && "release" in input) {
    const { release, ...rest } = input;
    return checkOperation({
      ...request,
      op: String(release) === "true" ? "release" : op,
      input: rest,
    });
  }
  const { params } = BATCH_STEPS[op]!;
  try {
    const stray = Object.keys(input).find((name) => !Object.hasOwn(params, name));
    if (stray === undefined) return { ...request, input: parseInput(params, input) };
    throw usageError(
      `unknown parameter ${quote(stray)}`,
      `It takes ${Object.keys(params).join(", ")}.`,
    );
  } catch (error) {
    throw blame(request, error);
  }
}
