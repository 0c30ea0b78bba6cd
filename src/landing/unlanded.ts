/** Whether the code that an item was done with has yet to reach the remote's trunk. */
import { StepwellError } from "../base/error.ts";
import { findCommits, isAncestor } from "../git/history.ts";
import { currentBranch, resolveCommit } from "../git/run.ts";
import { currentUser } from "../git/user.ts";
import { uncommitted } from "../git/working_tree.ts";
import { recordsOfWork } from "../pipeline/tree/plan_files.ts";
import { type Actor, isHeldBy } from "../plan/edit/claims.ts";
import { BACKLOG } from "../plan/format/paths.ts";
import { closedIds } from "../plan/item/closing_words.ts";
import { type Landing, readLanding, waitingItems } from "../plan/item/landing.ts";
import type { Item } from "../plan/item/item.ts";
import type { Plan } from "../plan/plan.ts";
import { startOf } from "../project/work_base.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { Folders } from "../store/plan/location.ts";
import type { RemoteTrunk } from "../store/plan/store.ts";
import { CONFIG_FILE } from "../store/sharing.ts";
import { findIn } from "./recognise.ts";
import { workOf } from "./work.ts";

const PATHS_SHOWN = 5;

interface Finishing {
  /** Without any, they are the actor's items. */
  ids: readonly string[];
  actor: Actor;
  offline?: boolean;
}

/** Where the code stands of the items that are being finished. */
export async function whereCodeStands(
  folders: Folders,
  trunk: RemoteTrunk,
  { ids, actor, offline = false }: Finishing,
): Promise<{
  landing?: Awaited<ReturnType<typeof landingOf>>;
  awaited?: Map<string, string>;
  commits?: Map<string, string>;
}> {
  const plan = await loadPlan(folders.planRoot, { only: [BACKLOG] });
  const place = { codeRoot: folders.codeRoot, trunk };
  const landing = await landingOf(plan, { ...place, offline });
  if (landing) return { landing };
  const items = [...plan.items.values()]
    .filter((item) => ids.length > 0 ? ids.includes(item.id) : isHeldBy(actor, item));
  return {
    awaited: await stillAwaited(items, { ...place, actor }),
    commits: await landedCommits(items, place),
  };
}

interface Place {
  codeRoot: string;
  trunk: RemoteTrunk;
}

/** What must land first, unless the trunk has all of this code. */
async function landingOf(
  plan: Plan,
  { codeRoot, trunk, offline }: Place & { offline: boolean },
): Promise<(Landing & { strays: string[]; builtOn: string[] }) | undefined> {
  const [head, branch, changed] = await Promise.all([
    resolveCommit(codeRoot, "HEAD"),
    currentBranch(codeRoot),
    uncommittedCode(trunk),
  ]);
  if (changed.some(({ isTracked }) => isTracked)) throw notCommitted(changed);
  const work = head ? await unlandedWork(trunk, head, { offline }) : undefined;
  // Beside commits, an untracked file is likely a stray. Without any, it is likely the work.
  if (!work && changed.length > 0) throw notCommitted(changed);
  if (!work) return undefined;
  const awaited = new Set([...plan.items.values()].flatMap(({ dependsOn }) => dependsOn));
  const below = waitingItems(plan).filter(({ item }) => awaited.has(item.id) || item.parent);
  const inHead = { top: trunk.repository.top, tip: head! };
  const sightings = await findIn(inHead, below.map(({ landing }) => landing));
  return {
    ...work,
    branch: typeof branch === "string" ? branch : "HEAD",
    strays: changed.map(({ path }) => path),
    builtOn: below.filter((_, index) => sightings[index]!.found).map(({ item }) => item.id),
  };
}

/** By ID, the branch from which an item still waits to land, although the trunk has all of HEAD. */
async function stillAwaited(
  items: readonly Item[],
  { codeRoot, trunk, actor }: Place & { actor: Actor },
): Promise<Map<string, string>> {
  const awaited = new Map<string, string>();
  for (const item of items) {
    const landing = readLanding(item);
    if (!landing) continue;
    // On its own branch, the code that is checked out has replaced what it was done with.
    if (isHeldBy(actor, item) && landing.branch === await currentBranch(codeRoot)) continue;
    const tips = await trunk.knownTips();
    const found = await Promise.all(
      tips.map((tip) => hasLanded(landing, { top: trunk.repository.top, tip })),
    );
    if (!found.some(Boolean)) awaited.set(item.id, landing.branch);
  }
  return awaited;
}

/** By ID, the trunk's latest commit of a started item's work, where all of that has landed. */
async function landedCommits(
  items: readonly Item[],
  { codeRoot, trunk }: Place,
): Promise<Map<string, string>> {
  const { top } = trunk.repository;
  const commits = new Map<string, string>();
  for (const item of items) {
    const start = startOf(item, codeRoot)?.commit;
    if (!start) continue;
    const { email } = await currentUser(top);
    const since = await findCommits(top, { revisions: [`${start}..HEAD`], only: "nonMerges" });
    const own = since.find(({ author, message }) => {
      const closed = closedIds(message);
      return closed.length > 0 ? closed.includes(item.id) : author.email === email;
    });
    for (const tip of own ? await trunk.knownTips() : []) {
      const work = await workOf(top, own!.id, tip);
      const [sighting] = work ? await findIn({ top, tip }, [{ ...work, branch: "HEAD" }]) : [];
      const commit = work ? sighting!.found?.commit : own!.id;
      if (commit) commits.set(item.id, commit);
    }
  }
  return commits;
}

async function unlandedWork(
  remoteTrunk: RemoteTrunk,
  head: string,
  { offline }: { offline: boolean },
): ReturnType<typeof workOf> {
  const { top } = remoteTrunk.repository;
  const known = await remoteTrunk.knownTips();
  for (const tip of known) if (await isAncestor(top, head, tip)) return undefined;
  const fetched = offline ? undefined : await remoteTrunk.tryFetch();
  const isBehind = known.length > 1 && await isAncestor(top, known[0]!, known[1]!);
  const trunk = fetched ?? known[isBehind ? 1 : 0];
  if (!trunk) {
    throw new StepwellError(
      "UNKNOWN_TRUNK",
      "cannot tell whether this code is on the remote's trunk",
      {
        hint: `Fetch or push the trunk, or correct team.trunk in ${CONFIG_FILE}.`,
      },
    );
  }
  const work = await workOf(top, head, trunk);
  // An older form of this commit on the trunk is not all of this code.
  const asItIs = work && { ...work, branch: "HEAD", mark: "" };
  return asItIs && await hasLanded(asItIs, { top, tip: trunk }) ? undefined : work;
}

async function hasLanded(landing: Landing, trunk: { top: string; tip: string }): Promise<boolean> {
  return !!(await findIn(trunk, [landing]))[0]!.found;
}

/** What records work is no code. In a repository of several projects, only this one's counts. */
async function uncommittedCode({ repository }: RemoteTrunk): ReturnType<typeof uncommitted> {
  const prefix = repository.prefix && `${repository.prefix}/`;
  const changed = await uncommitted(repository.top);
  const records = recordsOfWork(changed.map(({ path }) => path), { top: repository.top, prefix });
  const isRecord = new Set([...records, prefix + CONFIG_FILE]);
  return changed.filter(({ path }) => path.startsWith(prefix) && !isRecord.has(path));
}

function notCommitted(changed: readonly { path: string }[]): StepwellError {
  const more = changed.length > PATHS_SHOWN ? ` and ${changed.length - PATHS_SHOWN} more` : "";
  const paths = changed.slice(0, PATHS_SHOWN).map(({ path }) => path).join(", ");
  return new StepwellError("NOT_COMMITTED", `uncommitted changes in ${paths}${more}`, {
    hint: "In a shared plan an item is done once its commit is on the trunk, so commit first. " +
      "`stepwell archive` finishes an item that has no code.",
  });
}
