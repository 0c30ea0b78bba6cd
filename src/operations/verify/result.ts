/** What `verify` found, as its result gives it. */
import { plural } from "../../base/words.ts";
import type { ProofVerdict, Verdict } from "../../plan/item/ending.ts";
import type { Stated } from "../../plan/query/readiness.ts";
import type { FinishedItem } from "../../project/verify/finished_items.ts";
import type { Objection } from "../../project/verify/objections.ts";
import type { StepFailure } from "../../proof/evidence.ts";
import type { Warning } from "../problems.ts";

export interface VerifyResult {
  ok: boolean;
  since: string;
  /** The merge base. */
  base: string;
  items: Stated<VerifiedItem>[];
  /** The steps that did not pass, with the end of what they printed. */
  failures: StepFailure[];
  /** The ids of the runs that it made, one for each case. */
  runs: string[];
  /** What makes the plan invalid. */
  findings: Warning[];
  /** What fails no item now, but a reviewer should see. */
  warnings: string[];
  interrupted?: true;
  /** Where the JUnit report was written. */
  junit?: string;
}

export interface VerifiedItem {
  id: string;
  title: string;
  file: string;
  line?: number;
  finishedBy: FinishedItem["by"];
  checks: string[];
  /** `allowed` has only problems that a flag allows, and `unchecked` has no check. */
  outcome: ProofVerdict | "failed" | "allowed" | "unchecked";
  /** Absent if a check fails. */
  verdict?: Verdict;
  /** What the verdict rests on. */
  basis?: string;
  problems: (Objection & { allowed: boolean })[];
}

/** The whole result in one line, which holds none of the plan's text. */
export function verdictOf({ items, findings, base }: VerifyResult): string {
  const counts = (["failed", "proven", "passed", "altered", "allowed", "unchecked"] as const)
    .map((outcome) => [items.filter((item) => item.outcome === outcome).length, outcome] as const)
    .filter(([count]) => count > 0).map(([count, outcome]) => `${count} ${outcome}`);
  const since = `since ${base.slice(0, 7)}`;
  const finished = items.length > 0
    ? `${plural(items.length, "item")} finished ${since}: ${counts.join(", ")}`
    : `No item was finished ${since}`;
  if (findings.length === 0) return finished;
  return `${finished}; the plan has ${plural(findings.length, "finding")}`;
}

/** What to do about the problems that there are. */
export function adviceOf({ items, findings }: VerifyResult): string[] {
  const codes = items.flatMap(({ problems }) => problems).filter(({ allowed }) => !allowed)
    .map(({ code }) => code);
  const failed = items.filter(({ problems }) =>
    problems.some(({ code }) => code === "CHECK_FAILED")
  );
  return [
    findings.length > 0 && "Mend the plan; `stepwell repair` does some of that by itself.",
    failed.some(({ finishedBy }) => finishedBy !== "commit") &&
    "Make the check pass, or take the item back with `stepwell reopen ID`.",
    failed.some(({ finishedBy }) => finishedBy === "commit") &&
    "Make the check pass, or reword the commit message that closes the item.",
    codes.some((code) => ["UNVERIFIED", "FORCED", "CHECK_WEAKENED"].includes(code)) &&
    "Reopen the item and finish it with its whole check, or accept it with --allow-unverified.",
    codes.includes("NOT_PROVEN") && "Add a test that fails without the change.",
    codes.includes("ALTERED") &&
    "Put the old tests back. If the change is meant, give the item `--expect altered` on the " +
      "trunk and merge that, or accept it with --allow-changed-steps.",
    codes.includes("STEP_CHANGED") &&
    "Merge the change to the pipeline first, or accept it with --allow-changed-steps.",
  ].filter((advice) => advice !== false);
}
