/** Turns one unit's command, or an earlier result of it, into a verdict. */
import { Buffer, isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { quote } from "../../base/error.ts";
import type { ProcessTrees } from "../../process/process_trees.ts";
import { MAX_OUTPUT_BYTES, type ProcessResult, runProcess } from "../../process/run_process.ts";
import type { Step } from "../definition/definition.ts";
import type { Blobs } from "../records/blobs.ts";
import type { Reason, UnitRecord } from "../records/records.ts";

const EXCERPT = { lines: 20, characters: 2000 };
const SNAPSHOT_CHANGES = 10;
/** Twice the limit of stdout, which leaves room to escape every quote and line break. */
const MAX_ESCAPED_BYTES = 2 * MAX_OUTPUT_BYTES;
const NOT_TEXT: Reason = {
  code: "OUTPUT_TOO_LARGE",
  message: "its output is binary, and would pass 128 MiB as JSON; write it to a file instead",
};

/** What became of a unit, apart from its name and its times. */
export type Verdict = Omit<UnitRecord, "name" | "step" | "index" | "startMs" | "durationMs">;

export interface Workshop {
  blobs: Blobs;
  trees: ProcessTrees;
  signal: AbortSignal;
}

/** Runs the command and stores what it printed. */
export async function runUnit(step: Step, stdin: string, workshop: Workshop): Promise<Verdict> {
  const { blobs, trees, signal } = workshop;
  const request = { command: step.run, stdin, timeoutMs: step.timeout * 1000, signal };
  const result = await runProcess(trees, request);
  const stdout = new TextDecoder().decode(result.stdout);
  const problem = step.output === "json" ? jsonProblem(stdout, result.stdout) : undefined;
  // JSON is kept as it was printed, so that a 64-bit id reaches the next step intact.
  const isJson = step.output === "json" && !problem;
  const output = isJson ? stdout.trim() : textOutput(stdout);
  const reason = processFailure(step, result) ?? problem ?? (output ? undefined : NOT_TEXT);
  const hasOutput = output && (!reason || stdout !== "");
  return {
    status: reason?.code === "INTERRUPTED" ? "skipped" : reason ? "failed" : "ok",
    output: hasOutput ? blobs.put(output) : undefined,
    outputBytes: hasOutput ? Buffer.byteLength(output) : undefined,
    log: result.log ? blobs.put(result.log) : undefined,
    exitCode: result.exitCode,
    reason,
    excerpt: reason &&
      ([output ? stdout : "", result.log].map(endOf).filter(Boolean).join("\n") || undefined),
  };
}

/** Applies the step's assertions to a unit that has passed so far. */
export async function withAssertions(verdict: Verdict, step: Step, blobs: Blobs): Promise<Verdict> {
  if (verdict.reason || step.assert.length === 0) return verdict;
  const { checkAssertions } = await import("./assertions.ts");
  const assertions = await checkAssertions(step.assert, blobs.value(verdict.output!));
  const failed = assertions.filter(({ passed }) => !passed).map(({ name }) => quote(name));
  if (failed.length === 0) return { ...verdict, assertions };
  const message = `assertion${failed.length > 1 ? "s" : ""} ${failed.join(", ")} failed`;
  return { ...verdict, assertions, status: "failed", reason: { code: "ASSERTION", message } };
}

/** Compares a unit that has passed so far with the output that its case expects. */
export async function withSnapshot(
  verdict: Verdict,
  { step, blobs, expected }: { step: Step; blobs: Blobs; expected: unknown },
): Promise<Verdict> {
  if (verdict.reason || expected === undefined) return verdict;
  const { compareOutputs } = await import("../compare/compare.ts");
  const options = { ignore: step.ignore, limit: SNAPSHOT_CHANGES };
  const { changes, total } = compareOutputs(expected, blobs.value(verdict.output!), options);
  if (total === 0) return verdict;
  const others = total > 1 ? ` and ${total - 1} more` : "";
  const message = `the output differs from the snapshot at ${changes[0]!.path}${others}`;
  return { ...verdict, changes, status: "failed", reason: { code: "SNAPSHOT", message } };
}

/** Nothing if it is too large. That is counted first, since a NUL takes six bytes in JSON. */
function textOutput(stdout: string): string | undefined {
  let bytes = Buffer.byteLength(stdout);
  for (let at = 0; at < stdout.length && bytes <= MAX_ESCAPED_BYTES; at++) {
    const code = stdout.charCodeAt(at);
    if (code < 0x20) bytes += code === 0x09 || code === 0x0A || code === 0x0D ? 1 : 5;
  }
  return bytes > MAX_ESCAPED_BYTES ? undefined : JSON.stringify({ stdout });
}

function processFailure(step: Step, result: ProcessResult): Reason | undefined {
  if (result.stopped === "interrupted") return { code: "INTERRUPTED", message: "interrupted" };
  if (result.stopped === "timeout") {
    return { code: "TIMEOUT", message: `timed out after ${step.timeout} s` };
  }
  if (result.stopped === "overflow") {
    const message = "its output passed the limit of 64 MiB; write large data to a file instead";
    return { code: "OUTPUT_TOO_LARGE", message };
  }
  if (result.startError !== undefined) {
    const cause = result.startError.includes("ENOENT") ? "no such program" : result.startError;
    return {
      code: "NOT_STARTED",
      message: `cannot start ${quote([step.run].flat()[0])}: ${cause}`,
    };
  }
  if (result.signal) return { code: "SIGNAL", message: `killed by ${result.signal}` };
  if (result.exitCode === 0) return undefined;
  return { code: "EXIT", message: `exited with code ${result.exitCode}` };
}

function jsonProblem(text: string, bytes: Uint8Array): Reason | undefined {
  const problem = (message: string): Reason => ({ code: "INVALID_JSON", message });
  if (!isUtf8(bytes)) return problem("stdout is not UTF-8");
  const advice = "print logs to stderr, or set `output: text`";
  if (text.trim() === "") return problem(`stdout is empty, not a JSON value; ${advice}`);
  try {
    JSON.parse(text);
    return undefined;
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, " ");
    return problem(`stdout is not one JSON value (${cause}); ${advice}`);
  }
}

function endOf(text: string): string {
  const end = stripVTControlCharacters(text.trimEnd().slice(-EXCERPT.characters));
  return end.split(/\r?\n/).slice(-EXCERPT.lines).join("\n").toWellFormed();
}
