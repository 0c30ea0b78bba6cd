/** The gate for CI: it believes no note, and runs the checks of all that a branch has finished. */
import { quote } from "../../base/error.ts";
import { snapshotFolder, withFilesMoved } from "../../git/scratch_commits.ts";
import { historySince } from "../../git/since.ts";
import { modifiedAmong } from "../../git/working_tree.ts";
import { parseCase } from "../../pipeline/definition/cases.ts";
import { changedChecks } from "../../proof/changed_checks.ts";
import type { StepFailure } from "../../proof/evidence.ts";
import type { Run } from "../../pipeline/records/runs.ts";
import type { Controls } from "../../pipeline/run/execute.ts";
import type { Plan } from "../../plan/plan.ts";
import { failureIn, trialOf } from "../../proof/trials.ts";
import type { Folders } from "../../store/plan/location.ts";
import { checksWith } from "../checks.ts";
import { type FinishedItem, finishedItems } from "./finished_items.ts";
import { type Objection, objectionsTo, weakening } from "./objections.ts";
import { type Checked, withVerdicts } from "./verdicts.ts";
import { readVersions, type Version, type Versions } from "./versions.ts";

export interface Verification {
  /** The merge base. */
  base: string;
  /** As it is now. */
  plan: Plan;
  items: (FinishedItem & Checked)[];
  /** One for each case. */
  runs: Run[];
  failures: StepFailure[];
  /** What fails no item now, but a reviewer should see. */
  remarks: string[];
}

export async function verifySince(
  ref: string,
  folders: Folders,
  { idsArriving, ...controls }: Controls & {
    /** For a shared plan: the waiting items whose work has come since the base. */
    idsArriving?(plan: Plan, base: string): Promise<string[]>;
  },
): Promise<Verification> {
  // The runner loads while git is asked.
  const [{ base, tip, commits }] = await Promise.all([
    historySince(folders.codeRoot, ref),
    loadRunner(),
  ]);
  const versions = await readVersions(folders, { commit: base, trunk: tip });
  const { head, isTeams } = versions;
  const waiting = await idsArriving?.(head.plan, base);
  const { finished, unknown } = finishedItems(versions.base.plan, head.plan, {
    commits,
    waiting,
    isTeams,
  });
  const checked = finished.map((one) => ({ ...one, checks: checksWith(one.item, head.required) }));
  const steps = head.fault ? [] : [...new Set(checked.flatMap(({ checks }) => checks))];
  const snapshot = steps.length > 0 ? await snapshotFolder(folders.codeRoot) : base;
  const runs = await runAfresh(folders.codeRoot, head, { steps, controls });
  const rewritten = await rewrittenFiles(folders.codeRoot, runs);
  const { failures } = trialOf({ root: folders.codeRoot, runs, rewritten }, steps);
  const passed = steps.filter((name) => !failures.some(({ step }) => step === name));
  const evaded = await evadedByCases(folders.codeRoot, versions, { steps: passed, controls });
  const objected = checked.map((one) => ({
    ...one,
    objections: [
      ...failures.filter(({ step }) => one.checks.includes(step)).map((failure): Objection => ({
        code: "CHECK_FAILED",
        message: `the check ${quote(failure.step)} ${failure.message}`,
      })),
      ...objectionsTo(one, versions),
      ...evaded.filter((step) => one.checks.includes(step)).map((step): Objection => ({
        code: "STEP_CHANGED",
        message: `the check ${quote(step)} fails on the input {}, which the new cases replace`,
      })),
    ],
  }));
  const start = versions.move
    ? await withFilesMoved(folders.codeRoot, { base, head: snapshot, ...versions.move })
    : base;
  const branch = { root: folders.codeRoot, base: start, snapshot, runs, hasPlan: !isTeams };
  const { items, remarks: onVerdicts } = await withVerdicts(objected, branch, controls);
  const remarks = [
    ...onVerdicts,
    ...unknown.map((id) => `a commit closes ${id}, which is no item`),
    ...runs.flatMap(({ record }) => record.changedFiles?.join(", ") ?? []).slice(0, 1)
      .map((files) => `files changed while the checks ran: ${files}`),
    ...softening(versions, items),
  ];
  return { base, plan: head.plan, items, runs, failures, remarks };
}

function loadRunner(): Promise<typeof import("../../pipeline/run/check.ts")> {
  return import("../../pipeline/run/check.ts");
}

async function runAfresh(
  root: string,
  pipeline: Version,
  { steps, controls }: { steps: readonly string[]; controls: Controls },
): Promise<Run[]> {
  const to = steps.filter((name) => pipeline.steps.some((step) => step.name === name));
  if (to.length === 0) return [];
  const { checkPipeline } = await loadRunner();
  return await checkPipeline(root, pipeline, { ...controls, to, noCache: true });
}

/** The tracked files that a step has changed, as a formatter or a `--fix` does. */
async function rewrittenFiles(root: string, runs: readonly Run[]): Promise<string[]> {
  const written = runs.flatMap(({ record }) => record.changedFiles ?? []);
  return written.length > 0 ? await modifiedAmong(root, written, runs[0]!.record.commit) : [];
}

/** A project's first case takes the place of the input `{}`. Gives the steps that fail on that. */
async function evadedByCases(
  root: string,
  { base, head }: Versions,
  { steps, controls }: { steps: readonly string[]; controls: Controls },
): Promise<string[]> {
  const to = steps.filter((name) => base.steps.some((step) => step.name === name));
  if (to.length === 0 || base.cases.size > 0 || head.cases.size === 0) return [];
  if ([...head.cases].some(([name, text]) => parseCase(name, text).input === "{}")) return [];
  const { checkPipeline } = await loadRunner();
  const [run] = await checkPipeline(root, head, { ...controls, to, cases: [], noCache: true });
  return to.filter((step) => failureIn(run!, step));
}

/** What would make it easier for a later branch to finish the items that are still open. */
function softening(versions: Versions, items: Verification["items"]): string[] {
  const { base, head } = versions;
  if (head.fault) return items.length > 0 ? [] : [`the pipeline cannot be read: ${head.fault}`];
  const finished = new Set(items.map(({ item }) => item.id));
  const open = base.plan.backlog.items.filter(({ id }) => !finished.has(id));
  const weakened = open.filter(({ checks }) => checks.length > 0).flatMap((earlier) => {
    const item = head.plan.items.get(earlier.id);
    if (!item) {
      return head.plan.knows(earlier.id)
        ? []
        : `${earlier.id} had a check, and is gone from the plan`;
    }
    if (item.checks.join() === earlier.checks.join()) return [];
    return weakening(item, earlier, versions).map(({ message }) => `${item.id}: ${message}`);
  });
  const unrequired = base.required.filter((name) => !head.required.includes(name))
    .map((name) => `the step "${name}" is no longer required`);
  const checks = [...new Set([...open.flatMap(({ checks }) => checks), ...base.required])];
  const told = new Set(items.flatMap(({ objections }) => objections.map(({ message }) => message)));
  const changed = changedChecks(base, head, checks).filter((message) => !told.has(message));
  return [...weakened, ...unrequired, ...changed];
}
