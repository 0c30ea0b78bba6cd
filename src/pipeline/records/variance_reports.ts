/** What is stored of a variance measurement. A report stands alone: it refers to no blob. */
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readStored } from "../layout.ts";
import type { PassRate, Spread } from "../values/statistics.ts";
import { findOnShelf, type RunFolder, runFolders } from "./run_folders.ts";

export interface VarianceReport {
  version: 1;
  id: string;
  startedAt: string;
  /** What was repeated; absent for the whole pipeline. */
  unit?: string;
  case?: string;
  /** The repetitions that ran to their end. */
  runs: number;
  interrupted: boolean;
  units: UnitVariance[];
}

export interface UnitVariance {
  name: string;
  /** How often the unit passed, of the times that it ran. */
  passRate: PassRate;
  /** How many repetitions gave an output. The figures below are about those. */
  samples: number;
  distinctOutputs: number;
  /** The most frequent outputs. */
  outputs: { count: number; output: unknown }[];
  durationMs: Spread;
  /** The paths with the least agreement. */
  paths: PathVariance[];
  pathCount: number;
  assertions: (PassRate & { name: string })[];
  /** Why repetitions failed. */
  failures: { count: number; message: string }[];
}

export interface PathVariance {
  path: string;
  /** The share of outputs with the most frequent value. Having none counts as a value. */
  agreement: number;
  distinct: number;
  /** Of the numbers at this path, which `values` lists in the order of the repetitions. */
  numbers?: Spread & { values: number[] };
}

const REPORT_FILE = "report.json";

export function saveReport({ folder }: RunFolder, report: VarianceReport): void {
  host.makeFolder(folder);
  replaceFile(`${folder}/${REPORT_FILE}`, JSON.stringify(report));
}

export function loadReport(root: string, name = "latest"): VarianceReport {
  return findOnShelf(root, { shelf: "variance", name, read: readReport });
}

interface ReportSummary extends Omit<VarianceReport, "version" | "units"> {
  unitCount: number;
  varyingUnits: number;
}

/** Newest first. */
export function reportSummaries(root: string): ReportSummary[] {
  const reports = runFolders(root, "variance").flatMap((entry) => readReport(entry) ?? []);
  return reports.map(({ version: _version, units, ...summary }) => ({
    ...summary,
    unitCount: units.length,
    varyingUnits: units.filter(({ distinctOutputs }) => distinctOutputs > 1).length,
  }));
}

function readReport({ folder }: RunFolder): VarianceReport | undefined {
  return readStored<VarianceReport>(`${folder}/${REPORT_FILE}`);
}
