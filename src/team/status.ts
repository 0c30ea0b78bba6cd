/** Where a clone stands with the shared plan. */
import { join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { listCommits } from "../git/history.ts";
import { nativePath } from "../host/mod.ts";
import { DOUBTS, waitingItems } from "../plan/item/landing.ts";
import type { State } from "../plan/item/state.ts";
import { readConflict } from "../reconcile/replay.ts";
import { loadPlan } from "../store/plan/load.ts";
import { digestOf, isConflictFile, readCopy } from "../store/shared/files.ts";
import { hasEditedOldCopy, secondsSince } from "../store/shared/notices.ts";
import { problemError } from "../store/shared/problems.ts";
import { hasUnsent, readState, type RemoteProblem } from "../store/shared/state.ts";
import { type SharedPlan, sharedPlanOf } from "../store/sharing.ts";

export interface TeamStatus {
  remote: string;
  branch: string;
  /** The local copy. */
  folder: string;
  /** The first of these that holds. `blocked`: see `problem`. `left`: the plan is in the code again. */
  state: "left" | "blocked" | "offline" | "conflicts" | "unsent" | "in-step";
  /** When the remote last answered. */
  fetchedAt?: string;
  ageSeconds?: number;
  problem?: RemoteProblem;
  /** The subjects of the changes that only this clone has, oldest first. */
  unsent: string[];
  /** The edits that were set aside. `id` is the item's, or else the name of the file. */
  conflicts: { id: string; file: string; kept: string; setAside: string }[];
  /** The items that are done but for their code reaching the trunk. `doubt` needs a person. */
  waiting: {
    id: string;
    title: string;
    state: State;
    branch: string;
    commit: string;
    doubt?: string;
  }[];
  /** Provisional IDs that have changed within the last day. */
  renumbered: { from: string; to: string }[];
  /** Whether this branch has edited a copy of the plan from before `team init`. */
  hasOldEdits: boolean;
}

const DAY_MS = 24 * 60 * 60 * 1000;

export function requireSharedPlan(codeRoot: string): SharedPlan {
  const plan = sharedPlanOf(codeRoot);
  if (plan) return plan;
  throw new StepwellError("PLAN_NOT_SHARED", "this project's plan is not shared", {
    hint: "It travels with the code. `stepwell team init` moves it to a branch of the remote.",
  });
}

/** Gives nothing unless the plan is shared. */
export async function statusIfShared(codeRoot: string): Promise<TeamStatus | undefined> {
  const plan = sharedPlanOf(codeRoot);
  return plan && await teamStatus(codeRoot, plan);
}

export async function teamStatus(codeRoot: string, plan: SharedPlan): Promise<TeamStatus> {
  const { remote, branch, folder } = plan;
  const { items } = await loadPlan(folder, { lenient: true });
  const state = readState(plan);
  const { problem, fetchedAt, renumbered = [] } = state;
  const unsent = await unsentChanges(plan);
  const conflicts = conflictsOf(plan);
  const signs = {
    "left": state.hasLeft,
    "blocked": problem && problem.kind !== "unreachable",
    "offline": problem,
    "conflicts": conflicts.length > 0,
    "unsent": unsent.length > 0,
    "in-step": true,
  };
  return {
    remote,
    branch,
    folder: nativePath(folder),
    state: (Object.keys(signs) as TeamStatus["state"][]).find((name) => signs[name])!,
    fetchedAt: fetchedAt ? new Date(fetchedAt).toISOString() : undefined,
    ageSeconds: secondsSince(fetchedAt),
    problem,
    unsent,
    conflicts,
    waiting: waitingItems({ items }).map(({ item: { id, title }, landing }) => {
      const { branch, commit, doubt } = landing;
      const remark = doubt && { doubt: `its code is ${DOUBTS[doubt]}` };
      return { id, title, state: "review", branch, commit, ...remark };
    }),
    renumbered: renumbered.filter(({ at }) => Date.now() - at < DAY_MS).map(({ from, to }) => ({
      from,
      to,
    })),
    hasOldEdits: !state.hasLeft && await hasEditedOldCopy(codeRoot, plan),
  };
}

/** A status's `problem` in words, with the next step. */
export function explainProblem({ branch, problem }: TeamStatus): StepwellError | undefined {
  return problem && problemError({ branch }, problem);
}

export async function unsentChanges(plan: SharedPlan): Promise<string[]> {
  const state = readState(plan);
  const { base, head } = state;
  if (!head) return [];
  const commits = hasUnsent(state)
    ? await listCommits(plan.repository.top, head.commit, ...base ? [`^${base}`] : [])
    : [];
  const isEdited = await digestOf(readCopy(plan.folder)) !== head.digest;
  return [
    ...commits.map(({ message }) => message.split("\n", 1)[0]!),
    ...isEdited ? ["edits by hand"] : [],
  ];
}

export function conflictsOf({ folder }: SharedPlan): TeamStatus["conflicts"] {
  return [...readCopy(folder)].filter(([path]) => isConflictFile(path)).map(([path, text]) => ({
    id: /^# (.+)/.exec(text)?.[1] ?? path,
    file: nativePath(join(folder, path)),
    ...readConflict(text),
  }));
}
