/** What is stored of a run. Outputs, inputs and logs are blobs, named by their SHA-256. */

export type RunStatus = "running" | "ok" | "failed" | "interrupted";
export type UnitStatus = "ok" | "failed" | "cached" | "skipped";

/** A run's `run.json`. It is written when the run starts and replaced when it ends. */
export interface RunRecord {
  version: 1;
  id: string;
  startedAt: string;
  status: RunStatus;
  durationMs?: number;
  case?: string;
  input: string;
  /** The unit that it resumed from. */
  from?: string;
  /** Its input is that of one of the project's cases, or `{}` in a project without any. */
  ownInput?: true;
  /** Its outputs were compared with its case's snapshot. */
  compared?: true;
  /** Absent outside git, and before the first commit. */
  commit?: string;
  dirty?: boolean;
  /** The content that it ran on. Absent until it ends, and if that changed meanwhile. */
  tree?: string;
  /** Some of the files that were written while it ran. */
  changedFiles?: string[];
  steps: StepRecord[];
  counts: Record<UnitStatus, number>;
  warnings: string[];
}

export interface StepRecord {
  name: string;
  needs: string[];
  each: boolean;
  ignore: string[];
  /** Absent until the run ends. A step that was cut short counts as skipped. */
  status?: "ok" | "failed" | "skipped";
  /** It passed as it would in `check`, for the run's case and on the run's `tree`. */
  proves?: boolean;
  /** Why it proves nothing, if it passed. */
  gap?: ProofGap;
  /** It rests on an earlier result, which may have left other files behind than this tree would. */
  doubtful?: true;
  /** A hash of the value of each variable that it declares. */
  env?: Record<string, string>;
  /** For each pattern of its `inputs`, a hash of the files outside the tree that it matched. */
  inputs?: Record<string, string>;
}

export type ProofGap =
  | "changed-tree"
  | "other-input"
  | "earlier-result"
  | "snapshot"
  | "no-unit"
  | "no-test";

/** A line of a run's `units.jsonl`, which grows as units end. */
export interface UnitRecord {
  name: string;
  step: string;
  index?: number;
  status: UnitStatus;
  /** Since the start of the run. */
  startMs: number;
  durationMs: number;
  /** Identifies the unit's stdin, which is not stored. */
  stdin?: string;
  output?: string;
  outputBytes?: number;
  log?: string;
  exitCode?: number;
  /** For a cached unit: the run in which its command really ran. */
  ranIn?: string;
  /** It was taken over by `--from`, although the cache does not vouch for it. */
  reused?: boolean;
  /** Present if its tests could be counted. */
  tests?: TestTally;
  assertions?: AssertionResult[];
  /** Why it failed or was skipped. */
  reason?: Reason;
  /** For a failed unit: the end of what it printed. */
  excerpt?: string;
  /** How the output differs from the case's snapshot. */
  changes?: Change[];
}

export interface TestTally {
  passed: number;
  failed: number;
  skipped: number;
  /** The first few that failed. */
  failures: { name: string; file?: string; message?: string }[];
  /** The blob with the result of each. */
  results: string;
}

export interface Reason {
  code:
    | "EXIT"
    | "SIGNAL"
    | "TIMEOUT"
    | "NOT_STARTED"
    | "OUTPUT_TOO_LARGE"
    | "INVALID_JSON"
    | "TESTS"
    | "ASSERTION"
    | "SNAPSHOT"
    | "EACH"
    | "INPUT"
    | "NEEDS"
    | "INTERRUPTED";
  message: string;
}

export interface AssertionResult {
  name: string;
  expr: string;
  passed: boolean;
  /** For a failure: what it gave instead of `true`. */
  message?: string;
  /** For a failure: what it read. A path that matched nothing has no `value`. */
  values?: { path: string; value?: unknown }[];
}

/** One difference between two outputs. */
export interface Change {
  path: string;
  kind: "added" | "removed" | "changed";
  before?: unknown;
  after?: unknown;
  /** For two texts: their words, with long unchanged stretches shortened. */
  words?: { kind: "same" | "added" | "removed"; text: string }[];
}

export function hasPassed({ status }: UnitRecord): boolean {
  return status === "ok" || status === "cached";
}

export function countUnits(units: readonly UnitRecord[]): RunRecord["counts"] {
  const counts = { ok: 0, cached: 0, failed: 0, skipped: 0 };
  for (const unit of units) counts[unit.status]++;
  return counts;
}

/** Whether the units of a step have tests that can be counted, of which none has passed. */
export function ranNoTest(units: readonly UnitRecord[]): boolean {
  const tallies = units.flatMap(({ tests }) => tests ?? []);
  return tallies.length > 0 && tallies.every(({ passed }) => passed === 0);
}

/** The blobs that a unit names. */
export function blobsOf(
  { output, log, tests }: Pick<UnitRecord, "output" | "log" | "tests">,
): string[] {
  return [output, log, tests?.results].filter((hash) => hash !== undefined);
}
