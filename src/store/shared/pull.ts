/** Brings the remote's commits into a local copy. */
import { StepwellError } from "../../base/error.ts";
import { setRef } from "../../git/branches.ts";
import { commonCommit, isAncestor, listCommits } from "../../git/history.ts";
import { BACKLOG } from "../../plan/format/paths.ts";
import type { Snapshot } from "../../plan/merge/plan_merge.ts";
import type { UnattendedMerge } from "../../plan/merge/unattended.ts";
import { BRANCH_FILE, type SharedPlan } from "../sharing.ts";
import { branchFacts, readCopy } from "./files.ts";
import type { LocalCopy } from "./local_copy.ts";
import { writableRef } from "./remote.ts";
import type { CopyState, RemoteProblem } from "./state.ts";

const RENUMBERINGS_KEPT = 50;

/** Fetches, and puts what is unsent on top of the remote's tip. Gives what prevents that. */
export async function pull(
  copy: LocalCopy,
  known?: { tip: string | undefined },
): Promise<RemoteProblem | undefined> {
  const fetched = known ?? await copy.remote.fetch();
  const problem = "kind" in fetched ? fetched : await followTip(copy, fetched.tip);
  const now = Date.now();
  copy.save({ askedAt: now, problem, ...!problem && { fetchedAt: now } });
  return problem;
}

/** Makes the files those of `tip`, with the changes that the head has made since `fork`. */
export async function rebase(
  copy: LocalCopy,
  tip: string,
  fork: string | undefined,
): Promise<void> {
  const ours = await copy.commitHandEdits();
  const head = copy.state.head?.commit;
  const { theirs, hasLeft } = await requirePlanAt(copy, tip);
  // Files without a state, as after someone has tidied the folder, may hold the only copy of an edit.
  if (!head && ours.size > 0) await copy.keepAs(`replaced-${Date.now()}`, ours);
  if (!head || fork === head) {
    return await copy.moveTo(tip, [ours, theirs], { base: tip, hasLeft });
  }
  if (fork === tip) return copy.save({ base: tip });

  const { replay } = await import("../../reconcile/replay.ts");
  const base = fork ? await copy.filesAt(fork) : new Map();
  const unsent = await listCommits(copy.top, head, ...fork ? [`^${fork}`] : []);
  const merge = await replay(unsent, { base, ours, theirs }, (id) => copy.filesAt(id));
  const commit = await copy.makeCommits(merge.commits, { after: merge.files, parent: tip });
  await copy.moveTo(commit, [ours, merge.files], {
    base: tip,
    hasLeft,
    ...newsOfMerge(copy, merge),
  });
}

/** Makes the files those of `tip`, whatever they were. Gives a commit that keeps the old ones. */
export async function resetTo(copy: LocalCopy, tip: string): Promise<string> {
  const ours = readCopy(copy.plan.folder);
  const { theirs, hasLeft } = await requirePlanAt(copy, tip);
  const kept = await copy.keepAs(`replaced-${Date.now()}`, ours);
  await copy.moveTo(tip, [ours, theirs], { base: tip, hasLeft });
  return kept;
}

/** What the user must hear of a merge. */
export function newsOfMerge(
  copy: LocalCopy,
  { renames, clashes }: UnattendedMerge,
): Partial<CopyState> {
  const at = Date.now();
  const renumbered = Array.from(renames, ([from, to]) => ({ from, to, at }));
  const subjects = [...new Set(clashes.map(({ subject }) => subject))];
  return {
    renumbered: [...copy.state.renumbered ?? [], ...renumbered].slice(-RENUMBERINGS_KEPT),
    ...subjects.length > 0 && { clashed: { subjects, at } },
  };
}

async function followTip(
  copy: LocalCopy,
  tip: string | undefined,
): Promise<RemoteProblem | undefined> {
  const { base, head } = copy.state;
  if (tip !== undefined && tip === base) return undefined;
  if (tip === undefined || (base && !await isAncestor(copy.top, base, tip))) {
    // No other ref may be left that keeps this copy's history.
    if (head) await setRef(copy.top, writableRef(copy.plan, "head"), head.commit);
    return { kind: tip ? "rewritten" : "deleted" };
  }
  // A push whose reply was lost is part of the tip, and so is not replayed.
  const isInStep = !head || head.commit === base;
  await rebase(copy, tip, isInStep ? base : await commonCommit(copy.top, head.commit, tip));
  return undefined;
}

async function requirePlanAt(
  copy: LocalCopy,
  tip: string,
): Promise<{ theirs: Snapshot; hasLeft: boolean | undefined }> {
  const theirs = await copy.filesAt(tip);
  if (!theirs.has(BACKLOG) || !theirs.has(BRANCH_FILE)) throw noPlanOn(copy.plan);
  return { theirs, hasLeft: branchFacts(theirs.get(BRANCH_FILE))?.hasLeft };
}

function noPlanOn({ branch }: SharedPlan): StepwellError {
  return new StepwellError("NO_PLAN_ON_BRANCH", `the branch ${branch} holds no shared plan`, {
    hint: `Nothing was overwritten. Restore ${BACKLOG} and ${BRANCH_FILE} on that branch, or ` +
      "correct the branch's name in .stepwell/config.json.",
  });
}
