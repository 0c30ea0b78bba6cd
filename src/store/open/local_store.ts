/** A plan among the code's files. Every command loads this, so the work itself is loaded late. */
import { isPlanFile } from "../../plan/format/paths.ts";
import { planPaths } from "../plan/location.ts";
import type { PlanStore } from "../plan/store.ts";
import { BRANCH_FILE, likelySharedPlan } from "../sharing.ts";

export function localStore(root: string): PlanStore {
  /** The team may have shared the plan since this branch was cut. */
  async function refresh({ maxAgeMs }: { maxAgeMs?: number } = {}): Promise<boolean> {
    const plan = await likelySharedPlan(root);
    if (!plan) return false;
    await (await import("../shared/refresh.ts")).refresh(plan, { maxAgeMs, isGuess: true });
    return true;
  }
  const past = () => import("../past/local_plan.ts");

  return {
    travelsWithCode: true,
    isAmongCode: isPlanFile,
    filesAmongCode: planPaths,
    homeOf: (path) => path === BRANCH_FILE ? undefined : "planRoot",
    copyFolderIn: (root) => root,
    countsAsLanded: () => Promise.resolve(true),
    trunk: undefined,
    refresh,
    prepare: ({ writes }) => refresh(writes ? { maxAgeMs: Infinity } : {}),
    async transact(action, options) {
      const { transact } = await import("../journal/transaction.ts");
      return await transact(
        root,
        (commit) =>
          action((changes, { needsRemote: _, ...facts }) =>
            Promise.resolve({ entry: commit(changes, facts) })
          ),
        options,
      );
    },
    async commitToGit(message, others) {
      const { commitPlan } = await import("../../reconcile/commit_plan.ts");
      return await commitPlan(root, { message, paths: [...planPaths(root), ...others] });
    },
    history: async (plan, query) => (await past()).folderHistory({ root, plan }, query),
    planAt: async (commit) => (await past()).planAt(root, commit),
    notices: () => Promise.resolve([]),
  };
}
