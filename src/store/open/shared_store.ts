/**
 * A plan on a branch of the remote. Each method loads its part of `shared/` when it is called, so a
 * local plan loads none of that, and a read of a fresh copy very little.
 */
import { isMergedFile } from "../../plan/format/paths.ts";
import { LENT_PLAN } from "../local_folder.ts";
import type { PlanStore, RemoteTrunk } from "../plan/store.ts";
import { BRANCH_FILE, CONFIG_FILE, type SharedPlan } from "../sharing.ts";

const freshness = () => import("../shared/freshness.ts");
const writing = () => import("../shared/write.ts");
const past = () => import("../shared/past.ts");
const notices = () => import("../shared/notices.ts");
const trunk = () => import("../shared/trunk.ts");

export function sharedStore(codeRoot: string, plan: SharedPlan): PlanStore {
  return {
    travelsWithCode: false,
    isAmongCode: () => false,
    filesAmongCode: () => [],
    homeOf(path) {
      if (path === BRANCH_FILE || path === CONFIG_FILE) return undefined;
      return isMergedFile(path) ? "planRoot" : "codeRoot";
    },
    copyFolderIn: (root, { isConfined }) => isConfined ? `${root}/${LENT_PLAN}` : undefined,
    // A push to a fork, or to another branch, brings the team nothing so far.
    countsAsLanded: async (push) => !!push && (await trunk()).isTrunkAt(plan, push),
    trunk: remoteTrunk(plan),
    refresh: async (limit) => (await freshness()).refreshIfOld(plan, limit?.maxAgeMs),
    prepare: async (command) => (await freshness()).prepare(codeRoot, plan, command),
    transact: async (action, options) => (await writing()).transactShared(plan, action, options),
    commitToGit: () => Promise.resolve(undefined),
    history: async (_, { span }) => (await past()).sharedHistory(codeRoot, plan, span),
    planAt: async (commit) => (await past()).planAt(plan, commit),
    notices: async (options) => (await notices()).noticesOf(codeRoot, plan, options),
  };
}

function remoteTrunk(plan: SharedPlan): RemoteTrunk {
  return {
    repository: plan.repository,
    configuredName: plan.trunk,
    knownTips: async () => (await trunk()).knownTrunkTips(plan),
    fetch: async () => (await trunk()).fetchTrunk(plan),
    tryFetch: async () => (await trunk()).tryFetchTrunk(plan),
    fetchHeads: async (wanted) => (await trunk()).fetchCodeHeads(plan, wanted),
    firstCommit: async () => (await trunk()).commitWhenShared(plan),
    isSharedAt: async (commit) => (await past()).isSharedAt(plan, commit),
    planSubjects: async (containing) => (await past()).planSubjects(plan, containing),
  };
}
