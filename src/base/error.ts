import { cut } from "./words.ts";

/** Extra facts that an error can carry. */
interface ErrorDetails {
  /** What to do next. */
  hint: string;
  /** The CLI's exit code: 1 unless given, 2 for a mistake in the call itself. */
  exitCode?: number;
  /** Facts for programs, such as the missing files. */
  data?: Record<string, unknown>;
}

/** An expected failure: its message names the cause, its hint the next step. */
export class StepwellError extends Error {
  override readonly name = "StepwellError";
  /** A stable name for the kind of failure, such as `UNKNOWN_ITEM`. */
  readonly code: string;
  readonly hint: string;
  readonly exitCode: number;
  readonly data: Record<string, unknown> | undefined;

  constructor(code: string, message: string, details: ErrorDetails) {
    super(message);
    this.code = code;
    this.hint = details.hint;
    this.exitCode = details.exitCode ?? 1;
    this.data = details.data;
  }
}

/** A mistake in the call itself, as opposed to one that depends on the project. */
export function usageError(message: string, hint: string): StepwellError {
  return new StepwellError("USAGE", message, { hint, exitCode: 2 });
}

/** What `read` gives, or `otherwise` if it fails in an expected way. */
export function unlessRefused<T>(read: () => T, otherwise: T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof StepwellError) return otherwise;
    throw error;
  }
}

/** A caller's value as it appears in a message: quoted, on one line, and short. */
export function quote(value: unknown): string {
  return cut(JSON.stringify(value) ?? String(value), 80);
}

/** For an ID that the plan does not have. `what` is the kind of item that was wanted. */
export function unknownItem(
  id: string,
  plan: { knows(id: string): boolean },
  what = "item",
): StepwellError {
  const upper = id.trim().toUpperCase();
  const hint = plan.knows(upper)
    ? `IDs are case-sensitive: did you mean ${upper}?`
    : "`stepwell backlog` lists the open items.";
  return new StepwellError("UNKNOWN_ITEM", `unknown ${what} id: ${id}`, { hint });
}
