import { BACKLOG, PROGRESS } from "../plan/format/paths.ts";
import { type Stated, withStates } from "../plan/query/readiness.ts";
import { PROOF_STATES, type ProofState, type StepProof } from "../proof/step_state.ts";
import { readProofs } from "../proof/stored_runs.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { Caller } from "./caller.ts";
import { checksWith, requiredChecks } from "./checks.ts";
import { readingOf } from "./read.ts";

interface ItemProof {
  id: string;
  title: string;
  /** The state of its worst check. */
  checkState: ProofState;
  checks: StepProof[];
}

/** What the stored runs say of each open item that has checks. It runs no step. */
export async function proofsOfOpenItems(caller: Caller): Promise<Stated<ItemProof>[]> {
  const { codeRoot, planRoot } = caller;
  const plan = await loadPlan(planRoot, { only: [BACKLOG, PROGRESS], lenient: true });
  const required = await requiredChecks(codeRoot);
  const items = plan.backlog.items.filter(({ open }) => open)
    .map((item) => ({ id: item.id, title: item.title, names: checksWith(item, required) }))
    .filter(({ names }) => names.length > 0);
  if (items.length === 0) return [];
  const steps = [...new Set(items.flatMap(({ names }) => names))];
  const proofs = await readProofs(codeRoot, steps);
  const entries = items.map(({ id, title, names }) => {
    const checks = names.map((name) => proofs[steps.indexOf(name)]!);
    const checkState = PROOF_STATES.find((worst) => checks.some(({ state }) => state === worst))!;
    return { id, title, checkState, checks };
  });
  return withStates(entries, await readingOf(plan, caller));
}
