/**
 * Ties the plan to the pipeline: an item with a Check is done only when that check has passed.
 * `status` loads this module too, so it imports the pipeline only where one is needed.
 */
import { quote, StepwellError } from "../base/error.ts";
import type { StepProof } from "../pipeline/proof/proof.ts";
import { oneLine } from "../plan/edit/caller_text.ts";
import { BACKLOG, PROGRESS } from "../plan/format/paths.ts";
import type { Item } from "../plan/item/item.ts";
import type { Plan } from "../plan/plan.ts";
import { citedIds, rowsByPhase } from "../plan/progress/steps.ts";
import type { Problem } from "../plan/validate/codes.ts";
import { type Caller, controlsOf } from "./caller.ts";

const UNVERIFIED = "unverified: ";

export interface ProofRequest {
  /** The reason to finish without a passing check. */
  unverified?: string;
  /** Ends the hint of a refusal. */
  advice?: string;
}

/** What to cite for each item's checks, or a refusal. It is called under the lock on an apply. */
export async function citeChecks(
  items: readonly Item[],
  { unverified, advice }: ProofRequest,
  caller: Caller,
): Promise<Map<string, string>> {
  const reason = oneLine("reason", unverified ?? "");
  const { citeProofs, isProven, notProven, readProofs } = await import(
    "../pipeline/proof/proof.ts"
  );
  let proofs: StepProof[] = [];
  try {
    proofs = await readProofs(caller.codeRoot, checksOf(items));
  } catch (error) {
    // A broken pipeline is just what one may need to go past.
    if (!reason || !(error instanceof StepwellError)) throw error;
  }
  const citations = new Map<string, string>();
  for (const { id, checks } of items) {
    const own = proofs.filter(({ step }) => checks.includes(step));
    const holds = own.length > 0 && own.every(isProven);
    if (!holds && !reason) {
      const words = { refusal: `cannot finish ${id}`, advice };
      throw await notProven(caller.codeRoot, own, words);
    }
    citations.set(id, holds ? citeProofs(own) : UNVERIFIED + reason);
  }
  return citations;
}

/** `--verify`: runs the items' checks. It is called before the lock is taken. */
export function runChecks(items: readonly Item[], caller: Caller): Promise<void> {
  return verify(checksOf(items), caller);
}

export interface StepRequest {
  /** Runs the steps that lack a proof first. Ask for it only while no lock is held. */
  verify?: boolean;
  /** Starts the message of a refusal, such as "submit refused". */
  refusal: string;
}

/**
 * What to cite for steps that have passed on the present tree, such as "proven: tests in run
 * a1b2c3d4 at commit 9f8e7d6". Otherwise it throws `NOT_PROVEN`, with the command that proves them.
 */
export async function proveSteps(
  steps: readonly string[],
  request: StepRequest,
  caller: Caller,
): Promise<string> {
  if (request.verify) await verify(steps, caller);
  const { citeProofs, isProven, notProven, readProofs } = await import(
    "../pipeline/proof/proof.ts"
  );
  const proofs = await readProofs(caller.codeRoot, steps);
  if (proofs.every(isProven)) return citeProofs(proofs);
  throw await notProven(caller.codeRoot, proofs, request);
}

/**
 * Refuses an undo that calls an item done again, by its block or its step, unless its checks hold
 * now. An item that comes back marked as unverified claims no proof, and so needs none.
 */
export async function guardRestored(before: Plan, after: Plan, caller: Caller): Promise<void> {
  const checked = [...before.items.values()].filter(({ checks }) => checks.length > 0);
  if (checked.length === 0) return;
  const done = new Set(after.progress.rows.filter((row) => row.status === "✅").map((r) => r.step));
  const byStep = [...rowsByPhase(before.progress)].flatMap(([phase, rows]) =>
    rows.filter(({ step, status }) => status !== "✅" && done.has(step))
      .flatMap((row) => citedIds(row, phase))
  );
  const excused = unverifiedIds(after);
  for (const { id, checks } of checked) {
    const isArchived = !after.items.has(id) && after.archived.get(id)?.value.open === false;
    if (excused.has(id) || !(isArchived || byStep.includes(id))) continue;
    await proveSteps(checks, { refusal: `the undo would finish ${id}` }, caller);
  }
}

/** A `CHECK_UNKNOWN` for each Check that names no step. Called only if an open item has one. */
export async function unknownChecks(plan: Plan, { codeRoot }: Caller): Promise<Problem[]> {
  const { findPipeline } = await import("../pipeline/definition/definition.ts");
  let steps: string[] = [];
  let cause = "which is no step of the pipeline";
  try {
    const pipeline = findPipeline(codeRoot);
    if (pipeline) steps = pipeline.steps.map(({ name }) => name);
    else cause = "but the project has no pipeline";
  } catch (error) {
    if (!(error instanceof StepwellError)) throw error;
    cause = `but the pipeline cannot be read: ${error.message}`;
  }
  return plan.backlog.items.flatMap((item) =>
    item.checks.filter((name) => !steps.includes(name)).map((name) => ({
      code: "CHECK_UNKNOWN",
      file: BACKLOG,
      line: item.line,
      message: `${item.id} has the check ${quote(name)}, ${cause}`,
      subject: item.id,
    }))
  );
}

/** How many items were finished unverified, by their own note or by their step's. */
export function countUnverified(plan: Plan): number {
  return unverifiedIds(plan).size;
}

function unverifiedIds(plan: Plan): Set<string> {
  const archived = [...plan.archived.values()].filter(({ value: { checks, fields } }) =>
    checks.length > 0 &&
    `; ${fields.findLast(({ key }) => key === "done")?.value}`.includes(`; ${UNVERIFIED}`)
  );
  const byStep = [plan.file(PROGRESS), ...plan.phaseArchives]
    .flatMap(({ text }) => [...text.matchAll(new RegExp(`\\b([A-Z]\\d+):\\s+${UNVERIFIED}`, "g"))])
    .map(([, id]) => id!)
    // Once the item is archived, its own note has the last word.
    .filter((id) => plan.items.has(id));
  return new Set([...archived.map(({ value }) => value.id), ...byStep]);
}

async function verify(steps: readonly string[], caller: Caller): Promise<void> {
  const { verifySteps } = await import("../pipeline/proof/proof.ts");
  await verifySteps(caller.codeRoot, steps, () => controlsOf(caller));
}

function checksOf(items: readonly Item[]): string[] {
  return [...new Set(items.flatMap(({ checks }) => checks))];
}
