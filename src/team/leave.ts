/** Moves a shared plan back into the code's tree. */
import { StepwellError } from "../base/error.ts";
import { jsonText } from "../base/json.ts";
import { changesBetween } from "../markdown/edit.ts";
import { mergeCopies } from "../reconcile/replay.ts";
import { transactHere } from "../store/journal/transaction.ts";
import { branchFacts, readCopy, readPlanFiles } from "../store/shared/files.ts";
import { type LocalCopy, withLocalCopy } from "../store/shared/local_copy.ts";
import { oldEdits } from "../store/shared/old_copy.ts";
import { problemError } from "../store/shared/problems.ts";
import { pull, resetTo } from "../store/shared/pull.ts";
import { rememberSharing } from "../store/shared/refresh.ts";
import { PATIENTLY } from "../store/shared/remote.ts";
import { Sender } from "../store/shared/send.ts";
import { BRANCH_FILE, type SharedPlan } from "../store/sharing.ts";
import { configChange, editedOldCopy, type Move, pointerChanges } from "./move.ts";
import { conflictsOf, requireSharedPlan } from "./status.ts";

export async function leavePlan(
  codeRoot: string,
  { apply }: { apply: boolean },
): Promise<Move> {
  const plan = requireSharedPlan(codeRoot);
  const followed = !plan.isConfigured &&
    await withLocalCopy(plan, PATIENTLY, (copy) => follow(codeRoot, copy, { apply }));
  if (followed) return { ...followed, follows: true };
  if (await oldEdits(codeRoot, plan)) throw editedOldCopy();
  const planned = () => {
    refuseOpenConflicts(plan);
    return [
      ...changesBetween(readPlanFiles(codeRoot), readPlanFiles(plan.folder), `from ${plan.branch}`),
      configChange(codeRoot, undefined),
      ...pointerChanges(codeRoot, undefined),
    ].filter(({ before, after }) => before !== after);
  };
  if (!apply) return { plan, changes: planned(), applied: false };
  return await withLocalCopy(plan, PATIENTLY, async (copy) => {
    const sender = new Sender(copy);
    let problem = await pull(copy);
    // The mark stops the others, so that no write arrives after the files are taken.
    while (!problem && !copy.state.hasLeft) {
      const before = await copy.commitHandEdits();
      refuseOpenConflicts(plan);
      const facts = { ...branchFacts(before.get(BRANCH_FILE))!, hasLeft: true };
      const after = new Map([...before, [BRANCH_FILE, jsonText(facts)]]);
      const commit = await copy.commitFiles("move the plan back to the code", [before, after]);
      const outcome = await sender.push(commit);
      if (outcome === "pushed") {
        await copy.moveTo(commit, [before, after], { base: commit, hasLeft: true });
      } else if (outcome !== "again") problem = outcome;
    }
    // With the branch gone, this copy is all there is.
    if (problem && problem.kind !== "deleted") throw problemError(plan, problem);
    const changes = planned();
    return await conclude(codeRoot, { plan, changes });
  });
}

/** If another clone has brought the plan back already, this one's unsent changes merge into it. */
async function follow(
  codeRoot: string,
  copy: LocalCopy,
  { apply }: { apply: boolean },
): Promise<Move | undefined> {
  await pull(copy);
  const { plan, state: { hasLeft, base } } = copy;
  const theirs = readPlanFiles(codeRoot);
  if (!hasLeft || theirs.size === 0) return undefined;
  const versions = { base: await copy.filesAt(base!), ours: readCopy(plan.folder), theirs };
  const { files } = await mergeCopies(versions);
  const changes = changesBetween(theirs, files, `from ${plan.branch}`);
  if (!apply) return { plan, changes, applied: false };
  const move = await conclude(codeRoot, { plan, changes });
  await resetTo(copy, base!);
  return move;
}

async function conclude(codeRoot: string, move: Omit<Move, "applied">): Promise<Move> {
  const facts = { summary: "team leave", transient: true };
  await transactHere(codeRoot, (commit) => commit(move.changes, facts));
  rememberSharing(move.plan, { isShared: false });
  return { ...move, applied: true };
}

function refuseOpenConflicts(plan: SharedPlan): void {
  const [conflict] = conflictsOf(plan);
  if (!conflict) return;
  throw new StepwellError("OPEN_CONFLICT", `${conflict.file} holds an edit that was set aside`, {
    hint: "Put into the plan what should stay, and delete that file. " +
      "`stepwell team status` lists them all.",
  });
}
