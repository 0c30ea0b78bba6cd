import type { History } from "../../git/since.ts";
import { readLanding } from "../../plan/item/landing.ts";
import type { Plan } from "../../plan/plan.ts";
import type { RemoteTrunk } from "../../store/plan/store.ts";

/** The items that wait for these commits to land, or for a branch that now ends in one of them. */
export async function idsWaitingFor(
  commits: History["commits"],
  { plan, trunk }: { plan: Plan; trunk: RemoteTrunk },
): Promise<string[]> {
  const ids: string[] = [];
  for (const item of plan.items.values()) {
    const landing = readLanding(item);
    if (!landing) continue;
    const tips = await trunk.knownTipsOf(landing.branch);
    if (commits.some(({ id }) => id.startsWith(landing.commit) || tips.includes(id))) {
      ids.push(item.id);
    }
  }
  return ids;
}
