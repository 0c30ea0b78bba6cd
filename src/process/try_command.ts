import { tmpdir } from "node:os";
import { ProcessTrees } from "./process_trees.ts";
import { runProcess } from "./run_process.ts";
import type { Sandbox } from "./sandbox/sandbox.ts";

interface Trial {
  stdout: string;
  exitCode?: number;
  /** Why it did not end well, in one line. */
  failure?: string;
}

interface TrialOptions {
  cwd: string;
  env?: Record<string, string>;
  stdin?: string;
  sandbox?: Sandbox;
}

/** Long enough for `npx` to fetch a package. */
const PATIENCE_SECONDS = 60;

/** Runs a command that should end soon, only to see whether it works. */
export async function tryCommand(
  command: readonly string[],
  { stdin = "", ...place }: TrialOptions,
): Promise<Trial> {
  const trees = new ProcessTrees({ ...place, scratch: tmpdir() });
  const { signal } = new AbortController();
  const request = { command, stdin, timeoutMs: PATIENCE_SECONDS * 1000, signal };
  const { exitCode, startError, stopped, log, ...result } = await runProcess(trees, request)
    .finally(() => trees.close());
  const stdout = new TextDecoder().decode(result.stdout);
  if (exitCode === 0 && !stopped) return { stdout, exitCode };
  const lines = log.split(/\r?\n/).map((line) => line.trim()).filter(Boolean);
  const failure = startError
    ? startError.includes("ENOENT") ? `${command[0]} was not found` : startError
    : stopped
    ? `${command[0]} did not finish within ${PATIENCE_SECONDS} seconds`
    : lines.find((line) => /^(?:npm )?\w*error\b(?! code)/i.test(line)) ?? lines[0] ??
      `${command[0]} ended with ${exitCode ?? result.signal}`;
  return { stdout, exitCode, failure: failure.replace(/^error: /i, "").slice(0, 300) };
}
