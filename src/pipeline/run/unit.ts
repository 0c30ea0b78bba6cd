/** Turns one unit's command, or an earlier result of it, into a verdict. */
import { stripVTControlCharacters } from "node:util";
import { quote } from "../../base/error.ts";
import { plural } from "../../base/words.ts";
import type { ProcessTrees } from "../../process/process_trees.ts";
import { type ProcessResult, runProcess } from "../../process/run_process.ts";
import type { PipelineStep } from "../definition/definition.ts";
import { commandOf } from "../definition/strict.ts";
import type { Blobs } from "../records/blobs.ts";
import type { Reason, TestTally, UnitRecord } from "../records/records.ts";
import { withoutPaths } from "../values/json.ts";
import { jsonOutput, textOutput } from "./output.ts";
import type { Stdin } from "./step_input.ts";

const EXCERPT = { lines: 20, characters: 2000, bytes: 64 * 1024 };
const SNAPSHOT_CHANGES = 10;
const BROKEN_PIPE = 141;
const NOT_TEXT: Reason = {
  code: "OUTPUT_TOO_LARGE",
  message: "its output is binary, and would pass 128 MiB as JSON; write it to a file instead",
};

/** What became of a unit, apart from its name and its times. */
export type Verdict = Omit<UnitRecord, "name" | "step" | "index" | "startMs" | "durationMs">;

export interface UnitTools {
  root: string;
  env?: Record<string, string>;
  blobs: Blobs;
  trees: ProcessTrees;
  signal: AbortSignal;
  onPrint?(chunk: Uint8Array): void;
}

/** Runs the command and stores what it printed. */
export async function runUnit(
  step: PipelineStep,
  stdin: Stdin,
  tools: UnitTools,
): Promise<Verdict> {
  const { blobs, trees, signal } = tools;
  // Starting a unit of a fan-out must stay cheap, and a test runner prints no JSON.
  const mayHaveTests = step.report !== undefined || (step.output === "text" && !step.each);
  using counter = mayHaveTests
    ? new (await import("./test_counter.ts")).TestCounter(step, tools)
    : undefined;
  const command = commandOf({ ...step, run: counter?.run ?? step.run });
  const timeoutMs = step.timeout * 1000;
  const result = await runProcess(trees, {
    command,
    env: counter?.env,
    variables: step.env,
    stdin,
    timeoutMs,
    signal,
    onPrint: tools.onPrint,
  });
  const tests = counter?.tally(result, blobs);
  const { stdout, log } = result;
  const json = step.output === "json" ? jsonOutput(stdout) : undefined;
  const [output, problem] = typeof json === "function" ? [json] : [textOutput(stdout), json];
  const reason = processFailure(step, result) ?? problem ?? disagreement(step, tests) ??
    (output ? undefined : NOT_TEXT);
  const stored = output && (!reason || stdout.length > 0) ? blobs.putPieces(output) : undefined;
  const lastLines = output ? stdout.subarray(-EXCERPT.bytes) : undefined;
  return {
    status: reason?.code === "INTERRUPTED" ? "skipped" : reason ? "failed" : "ok",
    output: stored?.hash,
    outputBytes: stored?.bytes,
    log: log ? blobs.put(log) : undefined,
    exitCode: result.exitCode,
    tests,
    reason,
    excerpt: reason &&
      ([new TextDecoder().decode(lastLines), log].map(endOf).filter(Boolean).join("\n") ||
        undefined),
  };
}

/** Applies the step's assertions to a unit that has passed so far. */
export async function withAssertions(
  verdict: Verdict,
  step: PipelineStep,
  blobs: Blobs,
): Promise<Verdict> {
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
  { step, blobs, expected }: { step: PipelineStep; blobs: Blobs; expected: unknown },
): Promise<Verdict> {
  if (verdict.reason || expected === undefined) return verdict;
  const { compareOutputs } = await import("../compare/compare.ts");
  const [before, after] = [expected, blobs.value(verdict.output!)]
    .map((output) => withoutPaths(output, step.ignore));
  const { changes, total } = compareOutputs(before, after, SNAPSHOT_CHANGES);
  if (total === 0) return verdict;
  const others = total > 1 ? ` and ${total - 1} more` : "";
  const message = `the output differs from the snapshot at ${changes[0]!.path}${others}`;
  return { ...verdict, changes, status: "failed", reason: { code: "SNAPSHOT", message } };
}

/** A step with assertions says for itself what counts as passing. */
function disagreement({ assert }: PipelineStep, tests: TestTally | undefined): Reason | undefined {
  if (!tests?.failed || assert.length > 0) return undefined;
  return {
    code: "TESTS",
    message: `exited with code 0, but ${plural(tests.failed, "test")} failed`,
  };
}

function processFailure(step: PipelineStep, result: ProcessResult): Reason | undefined {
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
  const cause = result.exitCode === BROKEN_PIPE
    ? "; if a pipe may be cut short, set `strict: false`"
    : "";
  return { code: "EXIT", message: `exited with code ${result.exitCode}${cause}` };
}

function endOf(text: string): string {
  const end = stripVTControlCharacters(text.trimEnd().slice(-EXCERPT.characters));
  return end.split(/\r?\n/).slice(-EXCERPT.lines).join("\n").toWellFormed();
}
