/** Tells an agent that could not work from one that worked badly. */
import type { ProcessResult } from "../../process/run_process.ts";
import { resetTimeIn } from "./reset_time.ts";
import type { Transcript } from "./transcript.ts";

export interface Unavailability {
  /** Waiting mends a `limit` or an `outage`, but no `login` or `start`. `unknown` may be either. */
  kind: "limit" | "outage" | "login" | "start" | "unknown";
  /** Completes a sentence about the agent. */
  cause: string;
  /** When the client says that it is over. */
  resetsAt?: Date;
  /** Whether it rests only on what a command printed, which any new work of the agent's refutes. */
  isGuess?: boolean;
}

type Exit = Omit<ProcessResult, "stdout" | "log">;
type Heard = Pick<Transcript, "error" | "tail" | "resetsAt" | "hasWorked" | "isOver">;

/** `EX_TEMPFAIL`, by which a command says "try again later". */
const TRY_LATER = 75;
const NOT_RUNNABLE = [126, 127];
/** In characters. A command that has printed more than this did start. */
const BRIEF_OUTPUT = 1500;
/** What an interpreter says of a missing script, or a program of its command line. */
const MISCALLED =
  /can't open (?:file|perl script)|^\S*sh: \d+: cannot open |No module named|Cannot find module|Module not found|\(LoadError\)|Missing script|could not determine executable|(?:unknown|unrecognized|unexpected|invalid) (?:option|argument|flag|command)|^usage: [a-z./]+ [[<-]/i;
const LIMITED =
  /rate.?limit|usage.?limit|hit your .*limit|out of (?:extra )?usage|too many requests|quota|resource.exhausted|exhausted your|overloaded|at capacity|high demand|credit balance|(?:status|error|http|code)\W{0,3}[45]29\b|\([45]29\)/i;
const LOGGED_OUT =
  /not (?:logged|signed) in|please (?:run \S*)?log ?in|(?:log|sign) ?in again|failed to authenticate|authentication.(?:failed|error|required)|token (?:has |is )?(?:expired|revoked)|401 unauthorized|\(401\)|invalid.{0,5}api.?key|API_KEY/i;
const UNREACHABLE =
  /disconnected|connection|(?:unable to|cannot) connect|reconnecting|socket|network|fetch failed|terminated|premature close|timed out|\bE(?:CONN[A-Z]+|TIMEDOUT|NOTFOUND|AI_AGAIN|PIPE)\b|unavailable|bad gateway|server.error|(?:status|error|http|code)\W{0,3}5\d\d\b|\(5\d\d\)/i;

/** `isClient` says that it reports its work as events, which a user's command need not. */
export function unavailability(
  exit: Exit,
  heard: Heard,
  { isClient, now }: { isClient: boolean; now: Date },
): Unavailability | undefined {
  const { exitCode, startError, stopped } = exit;
  const { error, tail, isOver, hasWorked } = heard;
  if (startError) return { kind: "start", cause: `cannot start: ${startError}` };
  if (isClient && isOver && !error) return undefined;
  if (isClient && stopped && !error) {
    return hasWorked ? undefined : { kind: "outage", cause: "gave no answer" };
  }

  // Further up, the output may be about the project's own logins and limits.
  const lastLines = tail.trim().split("\n").slice(-3);
  const lines = (error ? [error] : exitCode && !stopped ? lastLines : [])
    .map((line) => line.slice(0, 300));
  const last = lines.at(-1) || exit.signal || `exit code ${exitCode}`;
  const saying = (words: RegExp) => lines.find((line) => words.test(line));
  const isGuess = !isClient && !error && exitCode !== TRY_LATER;

  if (saying(LIMITED) || exitCode === TRY_LATER || (error && heard.resetsAt)) {
    const resetsAt = heard.resetsAt ?? resetTimeIn(error ?? lines.join("\n"), now);
    const cause = `is rate-limited: ${saying(LIMITED) ?? last}`;
    return { kind: "limit", cause, resetsAt, isGuess };
  }
  if (saying(LOGGED_OUT)) {
    return { kind: "login", cause: `is not logged in: ${saying(LOGGED_OUT)}`, isGuess };
  }
  // Node prints a stack below the cause, and others their usage.
  const miscalled = lines.length > 0 && !hasWorked && tail.length <= BRIEF_OUTPUT &&
    tail.split("\n").find((line) => MISCALLED.test(line))?.trim().slice(0, 300);
  if (miscalled || NOT_RUNNABLE.includes(exitCode ?? 0)) {
    return { kind: "start", cause: `cannot start: ${miscalled || last}`, isGuess };
  }
  if (!error && (!isClient || exitCode === 0)) return undefined;
  return saying(UNREACHABLE)
    ? { kind: "outage", cause: `was cut off: ${saying(UNREACHABLE)}` }
    : { kind: "unknown", cause: `failed: ${last}` };
}
