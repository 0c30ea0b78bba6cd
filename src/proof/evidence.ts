/** What was shown about a change, and whether that is enough to call an item done. */
import { quote, StepwellError } from "../base/error.ts";
import type { Citation, Grounds } from "../plan/item/ending.ts";
import type { StepProof } from "./step_state.ts";

export interface Evidence {
  /** The checks that were asked for. */
  steps: readonly string[];
  /** The git tree that they ran on, unless that was a person's folder. */
  tree?: string;
  /** Present if all of them pass. */
  citation?: Citation;
  failures: readonly StepFailure[];
  /** How each stands in a person's folder, and the command that would prove them there. */
  standing?: { proofs: readonly StepProof[]; command?: string };
}

export interface StepFailure {
  step: string;
  /** The end of a sentence about the step. */
  message: string;
  /** Failed assertions, differences from the snapshot, and the end of what it printed. */
  details: string[];
}

/** What an item asks for, and what its finisher offers in place of that. */
export interface Demand {
  checks: readonly string[];
  /** The checks that were taken from it. */
  dropped: readonly string[];
  /** The reason to finish without a passing check. */
  unverified?: string;
}

/** The grounds on which the item may be finished, or else the checks that stand in the way. */
export function weigh(
  { steps, citation, failures }: Evidence,
  { checks, dropped, unverified }: Demand,
): { grounds: Grounds } | { failures: readonly StepFailure[] } {
  const unasked = checks.filter((step) => !steps.includes(step))
    .map((step) => ({ step, message: "has not run on this code", details: [] }));
  const lacking = [...failures, ...unasked];
  if (lacking.length > 0) return unverified ? { grounds: { unverified } } : { failures: lacking };
  return { grounds: { ...dropped.length > 0 && { dropped, unverified }, proof: citation } };
}

/** The evidence that an ending has on record. */
export function evidenceOnRecord(citation: Citation | undefined): Evidence {
  return { steps: citation?.runs.flatMap(({ steps }) => steps) ?? [], citation, failures: [] };
}

/** For a preview, whose apply will run the checks. */
export function evidenceToCome(steps: readonly string[]): Evidence {
  return evidenceOnRecord(steps.length > 0 ? { runs: [{ steps }] } : undefined);
}

export function describeFailures(failures: readonly StepFailure[]): string {
  return failures.map(({ step, message }) => `the check ${quote(step)} ${message}`).join("; ");
}

export interface Refusal {
  /** Starts the message, such as "cannot finish H2". */
  refusal: string;
  /** Ends the hint. */
  advice?: string;
  /** Whether the checks have just run unseen, so that the hint should show what failed. */
  showsOutput?: boolean;
}

export function notProven(
  { failures, standing }: Pick<Evidence, "failures" | "standing">,
  { refusal, advice = "", showsOutput }: Refusal,
): StepwellError {
  const output = failures.find(({ details }) => details.length > 0)?.details ?? [];
  const hasFailed = standing?.proofs.some(({ state }) => state === "failing");
  const next = !standing
    ? "Mend the cause, and try again."
    : standing.command
    ? `${hasFailed ? "Mend the cause, then run" : "Run"} \`${standing.command}\` and try again.`
    : "Correct the name, or add the step with `stepwell pipeline add-step`.";
  const lines = showsOutput ? output.map((line) => line.replace(/\p{Cc}/gu, " ")) : [];
  return new StepwellError("NOT_PROVEN", `${refusal}: ${describeFailures(failures)}`, {
    hint: [...lines, `${next} ${advice}`.trim()].join("\n  "),
    data: standing,
  });
}
