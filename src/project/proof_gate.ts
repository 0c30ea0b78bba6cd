/**
 * Ties the plan to the pipeline: an item with checks is done only when those have passed.
 * Everyday commands load this module too, so it imports the pipeline only where one is needed.
 */
import { StepwellError } from "../base/error.ts";
import { host } from "../host/mod.ts";
import type { StepProof } from "../proof/step_state.ts";
import { oneLine } from "../plan/edit/caller_text.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import type { Item } from "../plan/item/item.ts";
import { unreadChecks, whyNotRead } from "../plan/item/loose_fields.ts";
import type { Plan } from "../plan/plan.ts";
import { idsOfDoneSteps } from "../plan/query/done_steps.ts";
import { UNVERIFIED, unverifiedIds } from "../plan/query/waivers.ts";
import { type Caller, controlsOf } from "./caller.ts";
import { checksWith, lostChecksOf, requiredChecks } from "./checks.ts";

export interface ProofRequest {
  /** The reason to finish without a passing check. */
  unverified?: string;
  /** Ends the hint of a refusal. */
  advice?: string;
  /** Runs the checks that the finished items lack a proof of. */
  verify?: boolean;
  /** For a preview whose apply will run the checks: one that lacks a proof stops nothing yet. */
  checksRunLater?: boolean;
}

/**
 * What to cite for each of the items that has checks, or a refusal. It is called under the lock
 * on an apply.
 */
export async function citeChecks(
  { items, plan }: { items: readonly Item[]; plan: Plan },
  request: ProofRequest,
  caller: Caller,
): Promise<Map<string, string>> {
  const citations = new Map<string, string>();
  const reason = oneLine("reason", request.unverified ?? "");
  const prove = prover(caller);
  for (const item of items) {
    refuseRunnersItem(item, caller);
    try {
      const refusal = `cannot finish ${item.id}`;
      refuseUnreadCheck(item, plan, refusal);
      const steps = checksWith(item, await requiredChecks(caller.codeRoot));
      const lost = await lostChecksOf(item, steps, caller);
      const parts = lost.length > 0 ? [waiverFor(lost, reason)] : [];
      if (steps.length > 0) {
        parts.push(
          request.checksRunLater
            ? `proven: ${steps.join(", ")} if that passes`
            : await prove(steps, { ...request, refusal }),
        );
      }
      if (parts.length > 0) citations.set(item.id, parts.join("; "));
    } catch (error) {
      // That may be a broken pipeline, which is just what one may need to go past.
      if (!reason || !(error instanceof StepwellError)) throw error;
      citations.set(item.id, UNVERIFIED + reason);
    }
  }
  return citations;
}

/** `--verify`: runs the items' checks. It is called before the lock is taken. */
export async function runChecks(items: readonly Item[], caller: Caller): Promise<void> {
  const required = await requiredChecks(caller.codeRoot);
  await verify([...new Set(items.flatMap((item) => checksWith(item, required)))], caller);
}

export interface StepRequest {
  /** Starts the message of a refusal, such as "submit refused". */
  refusal: string;
  /** Ends its hint. */
  advice?: string;
  /** Runs the steps that lack a proof first. Ask for it only while no lock is held. */
  verify?: boolean;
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
  return await prover(caller)(steps, request);
}

/**
 * Refuses an undo that calls an item done again, by its block or its step, unless its checks hold
 * now. An item that comes back marked as unverified claims no proof, and so needs none.
 */
export async function guardRestored(before: Plan, after: Plan, caller: Caller): Promise<void> {
  const byStep = idsOfDoneSteps(before, after);
  const finished = [...before.items.values()].filter(({ id }) =>
    byStep.has(id) || (!after.items.has(id) && after.archived.get(id)?.value.open === false)
  );
  if (finished.length === 0) return;
  const excused = unverifiedIds(after);
  const prove = prover(caller);
  for (const item of finished.filter(({ id }) => !excused.has(id))) {
    const steps = checksWith(item, await requiredChecks(caller.codeRoot));
    if (steps.length > 0) await prove(steps, { refusal: `the undo would finish ${item.id}` });
  }
}

/** How many items were finished unverified, by their own note or by their step's. */
export function countUnverified(plan: Plan): number {
  return unverifiedIds(plan).size;
}

function waiverFor(lost: readonly string[], reason: string): string {
  const what = lost.length > 1 ? `checks ${lost.join(", ")} were` : `check ${lost[0]} was`;
  return `${UNVERIFIED}the ${what} dropped${reason && ` (${reason})`}`;
}

function refuseUnreadCheck(item: Item, plan: Plan, refusal: string): void {
  const [unread] = unreadChecks(item, plan.backlog);
  if (!unread) return;
  throw new StepwellError("NOT_PROVEN", `${refusal}: ${whyNotRead(unread, item.id)}`, {
    hint: `Correct the line in ${BACKLOG}, or reword it if it is not meant as a check.`,
  });
}

/** `proveSteps` for many items, which looks at the tree once for each set of steps. */
function prover(
  { codeRoot }: Caller,
): (steps: readonly string[], request: StepRequest) => Promise<string> {
  const known = new Map<string, StepProof[]>();
  return async (steps, request) => {
    const { citeProofs, isProven, notProven, readProofs } = await import(
      "../proof/stored_runs.ts"
    );
    const proofs = known.get(steps.join()) ?? await readProofs(codeRoot, steps);
    known.set(steps.join(), proofs);
    if (proofs.every(isProven)) return citeProofs(proofs);
    throw await notProven(codeRoot, proofs, request);
  };
}

async function verify(steps: readonly string[], caller: Caller): Promise<void> {
  if (steps.length === 0) return;
  const { runUnproven } = await import("../proof/prove.ts");
  await runUnproven(caller.codeRoot, steps, () => controlsOf(caller));
}

/** An agent of `stepwell work` has no copy of a shared plan, so it would finish the item for all. */
function refuseRunnersItem({ id }: Item, { store }: Caller): void {
  if (store.travelsWithCode || host.env("STEPWELL_ITEM") !== id) return;
  throw new StepwellError("RUNNER_FINISHES", `${id} is finished for you when your work lands`, {
    hint: "Tick its criteria with `note` or `update`, and then end your turn.",
  });
}
