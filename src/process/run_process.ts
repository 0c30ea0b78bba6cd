/** Runs one command to its end, whatever it does, in bounded memory. */
import type { ChildProcess } from "node:child_process";
import { Capture, LogCapture } from "./capture.ts";
import type { Input, ProcessTrees } from "./process_trees.ts";
import type { OwnVariables } from "./sandbox/enclosure.ts";

export const MAX_OUTPUT_BYTES = 64 * 1024 * 1024;
/** How long a command may clean up between the request to end and its end. */
const GRACE_MS = 1000;
/** How long pipes may stay open after the exit, for a filter such as `tee` to pass on the rest. */
const DRAIN_MS = 250;
/** A flood of log is slowed down, or reading it would outrun the garbage collector. */
const LOG_BURST = { bytes: 1024 * 1024, pauseMs: 10 };

export interface ProcessRequest extends OwnVariables {
  command: string | readonly string[];
  stdin: Input;
  timeoutMs: number;
  /** How long it may print nothing. */
  silenceMs?: number;
  signal: AbortSignal;
  /** Hears that the command is about to be ended. */
  onStop?(): void;
  /** Gets the output as it comes. The result then has no `stdout`, and there is no limit to it. */
  onOutput?(chunk: Uint8Array, stream: "stdout" | "stderr"): void;
  /** Reads along on both streams, and takes nothing from the result. */
  onPrint?(chunk: Uint8Array): void;
}

export interface ProcessResult {
  exitCode?: number;
  signal?: string;
  /** Why stepwell ended it. */
  stopped?: "timeout" | "silence" | "interrupted" | "overflow";
  startError?: string;
  stdout: Uint8Array;
  /** The start and the end of stderr. */
  log: string;
}

export function runProcess(trees: ProcessTrees, request: ProcessRequest): Promise<ProcessResult> {
  return new Promise((resolve, reject) => {
    let child: ChildProcess;
    try {
      child = trees.start(request.command, request.stdin, request);
    } catch (error) {
      return resolve({ startError: (error as Error).message, stdout: new Uint8Array(), log: "" });
    }
    const outcome: Omit<ProcessResult, "stdout" | "log"> = {};
    let stdout = new Capture(MAX_OUTPUT_BYTES);
    let stdoutBytes = 0;
    let burstBytes = 0;
    const log = new LogCapture();
    const timers: ReturnType<typeof setTimeout>[] = [];
    const after = (ms: number, action: () => void) => void timers.push(setTimeout(action, ms));
    let silence: ReturnType<typeof setTimeout> | undefined;
    let hasExited = false;
    let hasFinished = false;
    let thrown: unknown;

    const stop = (why: ProcessResult["stopped"]) => {
      if (outcome.stopped || (hasExited && why !== "overflow")) return;
      outcome.stopped = why;
      request.onStop?.();
      trees.signal(child, "SIGTERM");
      after(GRACE_MS, () => trees.signal(child, "SIGKILL"));
    };
    const interrupt = () => stop("interrupted");
    const finish = () => {
      if (hasFinished) return;
      hasFinished = true;
      timers.forEach(clearTimeout);
      clearTimeout(silence);
      request.signal.removeEventListener("abort", interrupt);
      if (outcome.stopped) trees.signal(child, "SIGKILL");
      trees.release(child);
      for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
      if (thrown) reject(thrown);
      else resolve({ ...outcome, stdout: stdout.bytes, log: log.text() });
    };

    const awaitOutput = () => {
      clearTimeout(silence);
      if (request.silenceMs) silence = setTimeout(() => stop("silence"), request.silenceMs);
    };
    const passOn = (chunk: Uint8Array, stream: "stdout" | "stderr") => {
      awaitOutput();
      try {
        request.onOutput?.(chunk, stream);
      } catch (error) {
        // Thrown from here, as when a record cannot be written, it would end all of stepwell.
        thrown ??= error;
        stop("interrupted");
      }
      burstBytes += chunk.length;
      if (burstBytes < LOG_BURST.bytes) return;
      burstBytes = 0;
      child[stream]?.pause();
      after(LOG_BURST.pauseMs, () => child[stream]?.resume());
    };

    after(request.timeoutMs, () => stop("timeout"));
    awaitOutput();
    request.signal.addEventListener("abort", interrupt);
    if (request.signal.aborted) interrupt();
    child.stderr?.on("data", (chunk: Uint8Array) => {
      log.add(chunk);
      passOn(chunk, "stderr");
    });
    child.stdout?.on("data", (chunk: Uint8Array) => {
      if (request.onOutput) return passOn(chunk, "stdout");
      awaitOutput();
      stdoutBytes += chunk.length;
      if (stdoutBytes <= MAX_OUTPUT_BYTES) return stdout.add(chunk);
      stdout = new Capture();
      stop("overflow");
      child.stdout?.destroy();
    });
    if (request.onPrint) {
      for (const stream of [child.stdout, child.stderr]) stream?.on("data", request.onPrint);
    }
    child.on("error", (error) => {
      outcome.startError = error.message;
      finish();
    });
    child.on("exit", (code, signal) => {
      hasExited = true;
      outcome.exitCode = code ?? undefined;
      outcome.signal = signal ?? undefined;
      if (hasFinished) return;
      after(outcome.stopped ? GRACE_MS : DRAIN_MS, () => {
        // What it left in the background holds the pipes.
        trees.signal(child, "SIGKILL");
        after(2 * GRACE_MS, finish);
      });
    });
    child.on("close", finish);
  });
}
