/**
 * Claims across the worktrees of a repository. Their files say who holds what; what is kept here
 * only tells a live claim from a copy that a worktree inherited with a commit.
 */
import { STATE_FILE } from "../flow/paths.ts";
import { absolutePath, host, nativePath } from "../host/mod.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import type { Item } from "../plan/item/item.ts";
import { isTaken } from "../plan/item/state.ts";
import { Plan } from "../plan/plan.ts";
import type { Elsewhere } from "../plan/query/readiness.ts";
import type { Release } from "../store/lists/releases.ts";
import { worktreesFolder } from "../store/local_folder.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { Folders } from "../store/plan/location.ts";
import { type SiblingPlan, Siblings } from "../store/plan/siblings.ts";

const FINISHED = "finished";
const RELEASES_KEPT = 1000;

const releaseList = async () => (await import("../store/lists/releases.ts")).RELEASE_LIST;

/**
 * Asks git what it must, which is best done before the lock is taken. The function that it gives
 * then reads the worktrees as they stand.
 */
export async function surveyClaims(
  { codeRoot, planRoot: root }: Folders,
): Promise<(plan: Plan, siblings: Siblings) => Elsewhere> {
  const flowStep = await stepOfFlow(codeRoot);
  const folder = worktreesFolder(root);
  const bases = folder ? await commonBacklogs(root) : undefined;
  const releases = folder ? (await releaseList()).read(folder) : [];
  return (plan, siblings) => {
    const isReleased = releaseTest(releases, [{ root, plan }, ...siblings.plans]);
    const taken = new Map<string, { worktree: string; item?: Item }>();
    for (const sibling of siblings.plans) {
      const base = bases?.get(sibling.root);
      for (const [id, hold] of holdsIn(sibling.plan, plan)) {
        // What both sides started from, and this side has since changed, is no news.
        const isInherited = base && holdOf(base.items.get(id)) === hold;
        const isKnownAsFinished = taken.has(id) && !taken.get(id)!.item;
        if (isInherited || isReleased(hold) || isKnownAsFinished) continue;
        const item = hold === FINISHED ? undefined : sibling.plan.items.get(id);
        taken.set(id, { worktree: nativePath(sibling.root), item });
      }
    }
    const released = (releases.length > 0 ? [...plan.items.values()] : []).filter((item) =>
      isReleased(holdOf(item))
    );
    return { taken, released: new Set(released), flowStep };
  };
}

/** Tells the other worktrees that their copies of these items' claims no longer count. */
export async function recordReleases(root: string, items: readonly Item[]): Promise<void> {
  // Without its time, one claim could not be told from the same worker's next.
  const claims = items.flatMap((item) => item.value("claimed") && holdOf(item) || []);
  const folder = claims.length > 0 && worktreesFolder(root);
  if (!folder) return;
  const added = claims.map((claim) => ({ claim, root }));
  await (await releaseList()).update(folder, (old) => old.concat(added).slice(-RELEASES_KEPT));
}

/** The step on which the project's flow is working. `status` reports a flow that cannot be read. */
async function stepOfFlow(codeRoot: string): Promise<string | undefined> {
  const path = `${codeRoot}/${STATE_FILE}`;
  try {
    if (!host.stat(path)) return undefined;
    const { loadFlow, placeOf } = await import("../flow/load.ts");
    const { status, plan } = (await loadFlow(placeOf(path))).state;
    return status === "RUNNING" ? plan?.step : undefined;
  } catch {
    return undefined;
  }
}

/** Names the claim on an item, or says that it is ticked or gone. */
function holdOf(item: Item | undefined): string | undefined {
  if (!item?.open) return FINISHED;
  return isTaken(item)
    ? `${item.id} ${item.value("claimed") ?? "-"} ${item.assignee ?? ""}`
    : undefined;
}

/** What another plan holds of the items that are open in this one, where the two differ. */
function holdsIn(other: Plan, own: Plan): Map<string, string> {
  const holds = new Map<string, string>();
  if (other.file(BACKLOG).text === own.file(BACKLOG).text) return holds;
  for (const [id, item] of own.items) {
    const hold = item.open && other.knows(id) ? holdOf(other.items.get(id)) : undefined;
    if (hold && hold !== holdOf(item)) holds.set(id, hold);
  }
  return holds;
}

function releaseTest(
  releases: readonly Release[],
  plans: readonly SiblingPlan[],
): (hold: string | undefined) => boolean {
  const releasedIn = new Map(releases.map(({ claim, root }) => [claim, root]));
  const real = (path: string) => host.stat(path) && absolutePath(host.realPath(path));
  return (hold) => {
    const where = hold && releasedIn.get(hold);
    if (!where) return false;
    // An undo puts the claim back where it was released.
    const plan = plans.find(({ root }) => real(root) === real(where))?.plan;
    return holdOf(plan?.items.get(hold.split(" ")[0]!)) !== hold;
  };
}

/** For each worktree that holds anything, the backlog of the last commit that it shares with this. */
async function commonBacklogs(root: string): Promise<Map<string, Plan>> {
  const bases = new Map<string, Plan>();
  const { plans } = new Siblings(root);
  const own = await loadPlan(root, { only: [BACKLOG] });
  const holders = plans.filter(({ plan }) => holdsIn(plan, own).size > 0);
  if (holders.length === 0) return bases;
  const { sharedText } = await import("../git/worktree_list.ts");
  await Promise.all(holders.map(async (sibling) => {
    const text = await sharedText(BACKLOG, { root, other: sibling.root });
    if (text) bases.set(sibling.root, new Plan([[BACKLOG, text]], own));
  }));
  return bases;
}
