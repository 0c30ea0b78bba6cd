/** The remote's branches of the code, above all the one that it lands on. */
import { join } from "pathe";
import { defaultBranch } from "../../git/remote.ts";
import { resolveCommit } from "../../git/run.ts";
import { host } from "../../host/mod.ts";
import { isPlainName, type SharedPlan } from "../sharing.ts";
import { readBranchFacts } from "./files.ts";
import { withLocalCopy } from "./local_copy.ts";
import { PATIENTLY, Remote } from "./remote.ts";
import { refOf } from "./state.ts";

export async function trunkName(
  plan: SharedPlan,
  remote: Remote = new Remote(plan, PATIENTLY),
): Promise<string> {
  if (plan.trunk) return plan.trunk;
  const name = await defaultBranch(await remote.connection());
  // The first branch that a forge is sent becomes its default.
  return name && name !== plan.branch ? name : "main";
}

export function knownTrunkTips(plan: SharedPlan): Promise<string[]> {
  return tipsOf(plan, [
    `refs/remotes/${plan.remote}/${plan.trunk ?? "HEAD"}`,
    refOf(plan, "trunk"),
  ]);
}

export function fetchTrunk(plan: SharedPlan): Promise<string | undefined> {
  // What has landed cannot be told from a history that is cut off.
  const options = host.stat(join(plan.repository.commonFolder, "shallow")) ? ["--unshallow"] : [];
  return withLocalCopy(
    plan,
    PATIENTLY,
    async ({ remote }) =>
      remote.fetchTip({ branch: await trunkName(plan, remote), as: "trunk", options }),
  );
}

export function tryFetchTrunk(plan: SharedPlan): Promise<string | undefined> {
  return withLocalCopy(
    plan,
    { timeoutMs: plan.timeoutSeconds * 1000 },
    async ({ remote }) =>
      remote.tryFetchTip({ branch: await trunkName(plan, remote), as: "trunk" }),
  );
}

/** A branch's name comes from the plan's text, so only a plain one is handed to git. */
export function knownBranchTips(plan: SharedPlan, branch: string): Promise<string[]> {
  const places = isPlainName(branch) ? ["heads", `remotes/${plan.remote}`] : [];
  return tipsOf(plan, places.map((place) => `refs/${place}/${branch}`));
}

export async function fetchCodeBranch(plan: SharedPlan, branch: string): Promise<string[]> {
  if (!isPlainName(branch) || branch === "HEAD" || branch === await trunkName(plan)) return [];
  const [theirs, own] = await Promise.all([
    withLocalCopy(plan, PATIENTLY, ({ remote }) => remote.tryFetchTip({ branch, as: "code" })),
    resolveCommit(plan.repository.top, `refs/heads/${branch}`),
  ]);
  return [...new Set([theirs, own])].filter((tip) => tip !== undefined);
}

export async function commitWhenShared(plan: SharedPlan): Promise<string | undefined> {
  const from = readBranchFacts(plan.folder)?.from;
  return from && await resolveCommit(plan.repository.top, from);
}

async function tipsOf({ repository }: SharedPlan, refs: string[]): Promise<string[]> {
  const tips = await Promise.all(refs.map((ref) => resolveCommit(repository.top, ref)));
  return tips.filter((tip) => tip !== undefined);
}
