/** The gate for CI: it believes no note, and runs the checks of all that a branch has finished. */
import { quote } from "../../base/error.ts";
import { historySince } from "../../git/since.ts";
import { changedChecks } from "../../pipeline/proof/changed_checks.ts";
import { failureIn, type StepFailure } from "../../pipeline/proof/check_steps.ts";
import type { Run } from "../../pipeline/records/runs.ts";
import type { Controls } from "../../pipeline/run/execute.ts";
import type { Plan } from "../../plan/plan.ts";
import type { Folders } from "../../store/plan/location.ts";
import { checksWith } from "../checks.ts";
import { type FinishedItem, finishedItems } from "./finished_items.ts";
import { type Objection, objectionsTo, weakening } from "./objections.ts";
import { idsWaitingFor } from "./shared_plan.ts";
import { readVersions, type Version, type Versions } from "./versions.ts";

export interface Verification {
  /** The merge base. */
  base: string;
  /** As it is now. */
  plan: Plan;
  items: (FinishedItem & { checks: string[]; objections: Objection[] })[];
  /** One for each case. */
  runs: Run[];
  failures: StepFailure[];
  /** What fails no item now, but a reviewer should see. */
  remarks: string[];
}

export async function verifySince(
  ref: string,
  folders: Folders,
  controls: Controls,
): Promise<Verification> {
  // The runner loads while git is asked.
  const [{ base, commits }] = await Promise.all([
    historySince(folders.codeRoot, ref),
    loadRunner(),
  ]);
  const versions = await readVersions(folders, base);
  const { head } = versions;
  const { shared } = folders;
  const waiting = shared && await idsWaitingFor(commits, { plan: head.plan, shared });
  const { finished, unknown } = finishedItems(versions.base.plan, head.plan, { commits, waiting });
  const checked = finished.map((one) => ({ ...one, checks: checksWith(one.item, head.required) }));
  const steps = head.fault ? [] : [...new Set(checked.flatMap(({ checks }) => checks))];
  const runs = await runAfresh(folders.codeRoot, head, { steps, controls });
  const failures = steps.flatMap((step) => failureOf(step, runs) ?? []);
  const items = checked.map((one) => ({
    ...one,
    objections: [
      ...failures.filter(({ step }) => one.checks.includes(step)).map((failure): Objection => ({
        code: "CHECK_FAILED",
        message: `the check ${quote(failure.step)} ${failure.message}`,
      })),
      ...objectionsTo(one, versions),
    ],
  }));
  const remarks = [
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

function failureOf(step: string, runs: readonly Run[]): StepFailure | undefined {
  if (!runs[0]?.record.steps.some(({ name }) => name === step)) {
    return { step, message: "is no step of the pipeline", details: [] };
  }
  const [failure] = runs.flatMap((run) => failureIn(run, step) ?? []);
  if (failure || runs.some(({ units }) => units.some((unit) => unit.step === step))) return failure;
  return { step, message: "ran no unit, because its `each` gave nothing", details: [] };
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
