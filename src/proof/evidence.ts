/** What was shown about a change, and whether that is enough to call an item done. */
import { quote, StepwellError } from "../base/error.ts";
import type { TestResult } from "../pipeline/results/test_result.ts";
import {
  type Citation,
  type CitedRun,
  type Grounds,
  isBelow,
  type ProofVerdict,
} from "../plan/item/ending.ts";
import type { StepProof } from "./step_state.ts";

export interface Evidence {
  /** The checks that were asked for. */
  steps: readonly string[];
  /** The git tree that they ran on, unless that was a person's folder. */
  tree?: string;
  /** Present if all of them pass. */
  citation?: Citation;
  failures: readonly StepFailure[];
  /** What would raise its verdict. */
  advice?: string;
  /** The change is to documents or tests alone. */
  needsNoTest?: boolean;
  /** How each stands in a person's folder, and the command that would prove them there. */
  standing?: { proofs: readonly StepProof[]; command?: string };
}

export interface StepFailure {
  step: string;
  /** The end of a sentence about the step. */
  message: string;
  /** Failed assertions, differences from the snapshot, and the end of what it printed. */
  details: string[];
  /** The names of the first tests that failed. */
  tests?: string[];
  /** The hosts that the sandbox refused in its run. */
  refused?: string[];
  /** The last lines that it printed. */
  lastWords?: string;
  /** No test and no assertion has failed. The work must do better, but an older tree need not. */
  isHarmless?: boolean;
}

/** What one run of some checks on one tree has shown. */
export interface Trial {
  failures: StepFailure[];
  runs: readonly CitedRun[];
  /** Absent if the tests cannot be counted. */
  tests?: TestResult[];
  /** The cause of a failure, if that lies with the machine and not with the code. */
  trouble?: string;
  /** What the workspace may lack. */
  notes: string[];
}

export const ONLY_CHECKED = "only the checks were run";

/** What an item asks for, and what its finisher offers in place of that. */
interface Demand {
  checks: readonly string[];
  /** The checks that were taken from it. */
  dropped: readonly string[];
  /** The lowest verdict that it accepts. */
  expect: ProofVerdict;
  /** The reason to finish without a passing check. */
  unverified?: string;
}

/** The grounds on which the item may be finished. Else its failing checks, or the verdict it needs. */
export function weigh(
  { steps, citation, failures }: Evidence,
  { checks, dropped, expect, unverified }: Demand,
): { grounds: Grounds } | { failures: readonly StepFailure[] } | { needs: ProofVerdict } {
  const unasked = checks.filter((step) => !steps.includes(step))
    .map((step) => ({ step, message: "has not run on this code", details: [] }));
  const lacking = [...failures, ...unasked];
  const isToCome = citation?.runs.some(({ id }) => !id);
  const isTooLow = !isToCome && isBelow(citation?.verdict ?? "passed", expect);
  if (lacking.length === 0 && !isTooLow) {
    return { grounds: { ...dropped.length > 0 && { dropped, unverified }, proof: citation } };
  }
  if (unverified) return { grounds: { unverified } };
  return lacking.length > 0 ? { failures: lacking } : { needs: expect };
}

/** The evidence that an ending has on record. */
export function evidenceOnRecord(citation: Citation | undefined): Evidence {
  return { steps: citation?.runs.flatMap(({ steps }) => steps) ?? [], citation, failures: [] };
}

/** For a preview, whose apply will run the checks. */
export function evidenceToCome(steps: readonly string[]): Evidence {
  return evidenceOnRecord(
    steps.length > 0 ? { verdict: "passed", basis: "", runs: [{ steps }] } : undefined,
  );
}

export function describeFailures(failures: readonly StepFailure[]): string {
  return failures.map(({ step, message }) => `the check ${quote(step)} ${message}`).join("; ");
}

interface Refusal {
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

/** The refusal of evidence whose verdict is below the one that the item needs. */
export function belowExpectation(
  { citation, advice }: Evidence,
  { needs, refusal, howToAccept }: { needs: ProofVerdict; refusal: string; howToAccept?: string },
): StepwellError {
  const { verdict, basis } = citation ?? { verdict: "unchecked", basis: "it has no check" };
  const asked = needs === "proven" ? ", and it must be proven" : "";
  return new StepwellError(
    "NOT_PROVEN",
    `${refusal}: its verdict is ${verdict}${asked}: ${basis}`,
    {
      hint: [advice ?? "Give it a check.", howToAccept].filter(Boolean).join(" "),
      data: { verdict },
    },
  );
}
