import { join } from "pathe";
import { readText } from "../host/text_file.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import { PlanFile } from "../plan/plan.ts";
import { PROOF_STATES, type ProofState, type StepProof } from "../proof/step_state.ts";
import { readProofs } from "../proof/stored_runs.ts";
import type { Caller } from "./caller.ts";
import { checksWith, requiredChecks } from "./checks.ts";

interface ItemProof {
  id: string;
  title: string;
  /** That of its worst check. */
  state: ProofState;
  checks: StepProof[];
}

/** What the stored runs say of each open item that has checks. It runs no step. */
export async function proofsOfOpenItems({ codeRoot, planRoot }: Caller): Promise<ItemProof[]> {
  const { backlog } = new PlanFile(BACKLOG, readText(join(planRoot, BACKLOG)) ?? "");
  const required = await requiredChecks(codeRoot);
  const items = backlog.items.filter(({ open }) => open)
    .map((item) => ({ id: item.id, title: item.title, names: checksWith(item, required) }))
    .filter(({ names }) => names.length > 0);
  if (items.length === 0) return [];
  const steps = [...new Set(items.flatMap(({ names }) => names))];
  const proofs = await readProofs(codeRoot, steps);
  return items.map(({ id, title, names }) => {
    const checks = names.map((name) => proofs[steps.indexOf(name)]!);
    const state = PROOF_STATES.find((state) => checks.some((proof) => proof.state === state))!;
    return { id, title, state, checks };
  });
}
