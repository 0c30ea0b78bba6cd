/** The remote's branch that code lands on. */
import { defaultBranch } from "../git/remote.ts";
import { resolveCommit } from "../git/run.ts";
import type { LocalCopy } from "../store/shared/local_copy.ts";
import type { Remote } from "../store/shared/remote.ts";
import { refOf } from "../store/shared/state.ts";
import type { SharedPlan } from "../store/sharing.ts";

export async function trunkName(plan: SharedPlan, remote: Remote): Promise<string> {
  if (plan.trunk) return plan.trunk;
  const name = await defaultBranch(await remote.connection());
  // The first branch that a forge is sent becomes its default.
  return name && name !== plan.branch ? name : "main";
}

/** Where the clone last saw the trunk, by its own fetches or by stepwell's. */
export async function knownTrunkTips(plan: SharedPlan): Promise<string[]> {
  const refs = [`refs/remotes/${plan.remote}/${plan.trunk ?? "HEAD"}`, refOf(plan, "trunk")];
  const tips = await Promise.all(refs.map((ref) => resolveCommit(plan.repository.top, ref)));
  return tips.filter((tip) => tip !== undefined);
}

export async function fetchTrunk(
  { plan, remote }: LocalCopy,
  options: string[] = [],
): ReturnType<Remote["fetch"]> {
  return await remote.fetch({ branch: await trunkName(plan, remote), as: "trunk", options });
}
