/** Tells an agent that could not work from one that worked badly. */
import type { ProcessResult } from "../../process/run_process.ts";

export interface Unavailability {
  /** Completes a sentence about the agent. */
  cause: string;
  /** Whether waiting may help. */
  isPassing: boolean;
  /** Whether it rests on no more than a guess, which any new work of the agent's refutes. */
  isGuess?: boolean;
}

/** `EX_TEMPFAIL`, by which a command says "try again later". */
const TRY_LATER = 75;
const NOT_RUNNABLE = [126, 127];
/** In characters. A command that has printed more than this did start. */
const BRIEF_OUTPUT = 1500;
/** What an interpreter says of a missing script, or a program of its command line. */
const MISCALLED =
  /can't open (?:file|perl script)|^\S*sh: \d+: cannot open |No module named|Cannot find module|Module not found|\(LoadError\)|Missing script|could not determine executable|(?:unknown|unrecognized|unexpected|invalid) (?:option|argument|flag|command)|^usage: [a-z./]+ [[<-]/i;
const LIMITED =
  /rate.?limit|usage limit|hit your .*limit|too many requests|quota|overloaded|credit balance|(?:status|error|http)\W{0,3}(?:429|529)\b/i;
const LOGGED_OUT =
  /not (?:logged|signed) in|please (?:run \S*)?log ?in|authentication.(?:failed|error|required)|401 unauthorized|invalid.{0,5}api.?key|API_KEY/i;

export function unavailability(
  { exitCode, startError, stopped }: Omit<ProcessResult, "stdout" | "log">,
  { error, tail, isClient }: { error?: string; tail: string; isClient: boolean },
): Unavailability | undefined {
  if (startError) return { cause: `cannot start: ${startError}`, isPassing: false };
  // Further up, the output may be about the project's own logins and limits.
  const lastLines = tail.trim().split("\n").slice(-3).map((line) => line.slice(0, 300));
  const lines = error ? [error.slice(0, 300)] : exitCode && !stopped ? lastLines : [];
  const last = lines.at(-1) || `exit code ${exitCode}`;
  const limited = lines.find((line) => LIMITED.test(line));
  const loggedOut = lines.find((line) => LOGGED_OUT.test(line));
  if (limited || exitCode === TRY_LATER) {
    return {
      cause: `is rate-limited: ${limited ?? last}`,
      isPassing: true,
      isGuess: !error && exitCode !== TRY_LATER,
    };
  }
  if (loggedOut) {
    return { cause: `is not logged in: ${loggedOut}`, isPassing: false, isGuess: !error };
  }
  if (!isClient) {
    // Node prints a stack below the cause, and others their usage.
    const miscalled = lines.length > 0 && tail.length <= BRIEF_OUTPUT &&
      tail.split("\n").find((line) => MISCALLED.test(line))?.trim().slice(0, 300);
    if (!miscalled && !NOT_RUNNABLE.includes(exitCode ?? 0)) return undefined;
    return { cause: `cannot start: ${miscalled || last}`, isPassing: false, isGuess: true };
  }
  // A client that fails by itself, as without a network, would fail on every item.
  const hasFailed = stopped ? error !== undefined : exitCode !== 0;
  return hasFailed ? { cause: `failed: ${last}`, isPassing: true, isGuess: true } : undefined;
}
