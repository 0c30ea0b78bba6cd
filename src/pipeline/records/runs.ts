/** Reads stored runs. */
import { jsonIn } from "../../base/json.ts";
import { withNeeds } from "../definition/graph.ts";
import { readStored, readStoredText } from "../layout.ts";
import { isLeased } from "./leases.ts";
import { countUnits, hasPassed, type RunRecord, type UnitRecord } from "./records.ts";
import { findOnShelf, type RunFolder, runFolders } from "./run_folders.ts";

export const RUN_FILE = "run.json";
export const UNITS_FILE = "units.jsonl";
/** Names each unit whose command has started, one to a line. It may be missing. */
export const STARTS_FILE = "starts.txt";

interface StoredRun {
  record: RunRecord;
  folder: string;
}

export interface Run {
  record: RunRecord;
  /** In the order of the steps. */
  units: UnitRecord[];
}

/** The runs, newest first, each read only when it is reached. */
export function* storedRuns(root: string): Generator<StoredRun> {
  for (const entry of runFolders(root, "runs")) {
    const run = readRun(root, entry);
    if (run) yield run;
  }
}

export function readRun(root: string, { id, folder }: RunFolder): StoredRun | undefined {
  const read = () => readStored<RunRecord>(`${folder}/${RUN_FILE}`);
  let record = read();
  if (record?.status !== "running") return record && { record, folder };
  if (!isLeased(root, id)) {
    // It may have ended just now. If not, its process was killed.
    record = read();
    if (record?.status !== "running") return record && { record, folder };
    record.status = "interrupted";
  }
  record.counts = countUnits(withUnits({ record, folder }).units);
  return { record, folder };
}

/** The run with this id or unique prefix, or the `latest` or `previous` one. */
export function findRun(root: string, name = "latest"): StoredRun {
  return findOnShelf(root, { shelf: "runs", name, read: (at) => readRun(root, at) });
}

/** The run with just this id, if it was made in this folder and is still there. */
export function runWithId(root: string, id: string | undefined): StoredRun | undefined {
  const entry = runFolders(root, "runs").find((candidate) => candidate.id === id);
  return entry && readRun(root, entry);
}

export function loadRun(root: string, name?: string): Run {
  return withUnits(findRun(root, name));
}

/** The units that have started and are not among the `ended`: they run, or did at a kill. */
export function unfinishedUnits({ folder }: StoredRun, ended: readonly UnitRecord[]): string[] {
  const names = new Set(ended.map(({ name }) => name));
  const started = (readStoredText(`${folder}/${STARTS_FILE}`) ?? "").split("\n").slice(0, -1);
  return started.filter((name) => !names.has(name));
}

export function withUnits({ record, folder }: StoredRun): Run {
  // A kill can cut off the last line.
  const units = (readStoredText(`${folder}/${UNITS_FILE}`) ?? "").split("\n")
    .flatMap((line) => line && jsonIn<UnitRecord>(line) || []);
  const order = new Map(record.steps.map(({ name }, position) => [name, position]));
  units.sort((a, b) => order.get(a.step)! - order.get(b.step)! || (a.index ?? 0) - (b.index ?? 0));
  return { record, units };
}

/** The failed unit to resume from. */
export function firstFailure(units: readonly UnitRecord[]): UnitRecord | undefined {
  return units.find(({ status }) => status === "failed") ?? units.find((unit) => !hasPassed(unit));
}

/** The first unit of a step, or of one that it needs, which did not pass. */
export function firstFailureFor({ record, units }: Run, step: string): UnitRecord | undefined {
  const involved = withNeeds(record.steps, [step]).map(({ name }) => name);
  return firstFailure(units.filter((unit) => involved.includes(unit.step)));
}
