/** What the stored runs say of one step: would `check` pass it on the present tree? */
import { withNeeds } from "../pipeline/definition/graph.ts";
import type { ProofGap, RunRecord } from "../pipeline/records/records.ts";
import type { Premises } from "../pipeline/run/premises.ts";

/** From worst to best. `unknown` is a name that the pipeline lacks. */
export const PROOF_STATES = ["unknown", "failing", "never-run", "stale", "proven"] as const;
export type ProofState = typeof PROOF_STATES[number];

export interface StepProof {
  step: string;
  state: ProofState;
  /** The run that decides the state. */
  run?: string;
  commit?: string;
  dirty?: boolean;
  /** The state as the end of a sentence about the step. */
  reason: string;
  /** Set if it failed on other files than the present ones. */
  isOutdated?: true;
  /** The first of the files that have made it stale. */
  changedFiles?: string[];
}

interface RunHistory {
  /** Newest first. */
  runs: readonly RunRecord[];
  cases: readonly string[];
  /** The present tree's fingerprint. */
  tree: string;
  /** The files in which it differs from an earlier tree, as far as that is remembered. */
  changedSince(tree: string): string[];
  /** What the steps read beside the tree, if they declare any such thing. */
  premises?: Premises;
}

interface StepOutcome {
  run: RunRecord;
  hasFailed: boolean;
  proves?: boolean;
  gap?: ProofGap;
}

const NAMED_FILES = 5;
const LISTED_FILES = 100;

const GAPS: Record<Exclude<ProofGap, "changed-tree">, string> = {
  "other-input": "on an input that is none of the project's cases",
  "earlier-result": "with results taken over from an earlier run",
  "snapshot": "that run did not compare the snapshot",
  "no-unit": "it ran no unit, because its `each` gave nothing",
  "no-test": "it ran no test",
};

/** Each of the project's cases must have passed on this tree, and its latest word counts. */
export function judge(step: string, history: RunHistory): StepProof {
  const { runs, cases, tree, premises } = history;
  const outdated = (run: RunRecord) => run.tree === tree && premises?.changedSince(run, step);
  const outcomes = runs.flatMap((run) => outcomeOf(step, run) ?? []);
  const from = ({ run: { id, commit, dirty } }: StepOutcome, state: ProofState, reason: string) => (
    { step, state, run: id, commit, dirty, reason }
  );
  const here = outcomes.filter(({ run, hasFailed, proves, gap }) =>
    run.tree === tree && run.ownInput && !outdated(run) &&
    (hasFailed || proves || gap === "no-unit" || gap === "no-test")
  );
  const lastWords = (cases.length > 0 ? cases : [undefined])
    .map((name) => here.find(({ run }) => run.case === name));
  const failure = lastWords.find((outcome) => outcome?.hasFailed);
  if (failure) return from(failure, "failing", `failed in run ${failure.run.id}`);
  const pass = here.find((outcome) => outcome.proves && lastWords.includes(outcome));
  const missing = cases.filter((_, position) => !lastWords[position]);
  const setback = pass &&
    lastWords.map((word) => word && laterFailure(step, word.run, runs)).find(Boolean);
  if (pass && missing.length === 0 && !setback) {
    return from(pass, "proven", `passed in run ${pass.run.id}`);
  }

  const last = pass ?? outcomes[0];
  if (!last) return { step, state: "never-run", reason: "has never run" };
  if (last.hasFailed) {
    const failed = from(last, "failing", `failed in its last run, ${last.run.id}`);
    if (last.run.tree === tree) return failed;
    return {
      ...failed,
      reason: `${failed.reason}, but files have changed since`,
      isOutdated: true,
    };
  }
  const stale = (why: string) => from(last, "stale", `passed in run ${last.run.id}, but ${why}`);
  if (setback) return stale(setback);
  if (pass) return stale(`not yet for the case ${inShort(missing)}`);
  const change = outdated(last.run);
  if (change) return stale(change);
  const { changedFiles } = last.run;
  if (changedFiles) {
    const advice = "list what a step writes in .gitignore, or under `artifacts` in the pipeline";
    return { ...stale(`${inShort(changedFiles)} changed while it ran (${advice})`), changedFiles };
  }
  if (last.run.tree === tree) return stale(GAPS[last.gap as keyof typeof GAPS]);
  const changed = history.changedSince(last.run.tree ?? "");
  if (changed.length === 0) return stale("files have changed since");
  return {
    ...stale(`files have changed since: ${inShort(changed)}`),
    changedFiles: changed.slice(0, LISTED_FILES),
  };
}

/** A later run may have left the step out, and seen one that it needs fail on the same tree. */
function laterFailure(
  step: string,
  passed: RunRecord,
  runs: readonly RunRecord[],
): string | undefined {
  const later = runs.slice(0, runs.indexOf(passed))
    .filter((run) => run.tree === passed.tree && run.ownInput && run.case === passed.case);
  for (const { name } of withNeeds(passed.steps, [step]).filter(({ name }) => name !== step)) {
    const last = later.flatMap((run) => outcomeOf(name, run) ?? []).find(({ hasFailed, proves }) =>
      hasFailed || proves
    );
    if (last?.hasFailed) return `${name}, which it needs, has since failed in run ${last.run.id}`;
  }
  return undefined;
}

function outcomeOf(step: string, run: RunRecord): StepOutcome | undefined {
  const own = run.steps.find(({ name }) => name === step);
  if (!own) return undefined;
  const hasFailed = withNeeds(run.steps, [step]).some(({ status }) => status === "failed");
  if (!hasFailed && own.status !== "ok") return undefined;
  return { run, hasFailed, proves: own.proves, gap: own.gap };
}

function inShort(names: readonly string[]): string {
  const others = names.length - NAMED_FILES;
  return names.slice(0, NAMED_FILES).join(", ") + (others > 0 ? ` and ${others} more` : "");
}
