/** Finds the open items whose code is on the remote's trunk. */
import { findCommits, isAncestor, listCommits, type PastCommit } from "../git/history.ts";
import { findWork, isReverted, workOf } from "./recognise.ts";
import { resolveCommit } from "../git/run.ts";
import { closedIds } from "../plan/item/closing_words.ts";
import { type Landing, readLanding } from "../plan/item/landing.ts";
import type { Plan } from "../plan/plan.ts";
import { loadPlan } from "../store/plan/load.ts";
import type { RemoteTrunk } from "../store/plan/store.ts";

/** A revert repeats the subject of the commit that it takes back, which may have closed an item. */
const QUOTED_BY_REVERT = /^(?:\* )?(?:Revert|Reapply) ".*/gm;

const LONGEST_BRANCH = 500;

export interface Arrival {
  id: string;
  /** The trunk's commit. */
  commit: string;
  /** `done`: the very code that it was done with. `later`: that code and more. `message`: `Closes`. */
  by: "done" | "later" | "message";
  /** What the item was waiting for. */
  landing?: Landing;
  /** The trunk's tip. */
  trunk: string;
}

/** How the plan's history names an arrival, which keeps a reopened item from being closed again. */
export function arrivalSummary({ id, commit }: Arrival): string {
  return `archive ${id}, landed in ${commit.slice(0, 7)}`;
}

export async function findArrivals(planRoot: string, remote: RemoteTrunk): Promise<Arrival[]> {
  const { repository } = remote;
  const trunk = await remote.fetch();
  if (!trunk) return [];
  const plan = await loadPlan(planRoot);
  const waiting = [...plan.items.values()].flatMap((item) => {
    const landing = readLanding(item);
    return landing ? { id: item.id, landing } : [];
  });
  const arrivals = new Map<string, Arrival>();
  for (const { id, landing } of waiting) {
    const found = await arrivalOf(landing, { remote, trunk });
    if (found) arrivals.set(id, { id, landing, trunk, ...found });
  }
  // An item that was done earlier on a branch lands with one that was done later on it.
  for (const { id, landing } of waiting.filter(({ id }) => !arrivals.has(id))) {
    const later = [...arrivals.values()].find(({ id: otherId, landing: other }) =>
      other?.branch === landing.branch && other.base === landing.base &&
      other.count > landing.count &&
      plan.items.get(id)!.assignee === plan.items.get(otherId)!.assignee
    );
    if (later && await mayInclude(repository.top, later.landing!, landing)) {
      arrivals.set(id, { id, landing, trunk, commit: later.commit, by: "later" });
    }
  }
  for (const closing of await closings(plan, { remote, trunk })) {
    const landing = waiting.find(({ id }) => id === closing.id)?.landing;
    if (!arrivals.has(closing.id)) arrivals.set(closing.id, { ...closing, landing });
  }
  return [...arrivals.values()];
}

/** The trunk as it was before the work arrived, which a rebase brings in several commits. */
export async function baseOfArrival(top: string, { commit, landing }: Arrival): Promise<string> {
  const [line, own] = await Promise.all([
    findCommits(top, { revisions: [commit], only: "firstParents", count: LONGEST_BRANCH }),
    landing ? findCommits(top, { revisions: [`${landing.base}..${landing.commit}`] }) : [],
  ]);
  const isOwn = ({ author, message }: PastCommit) =>
    own.some((other) => other.author.date === author.date && other.message === message);
  return (line.findLast(isOwn) ?? line[0]!).parents[0] ?? commit;
}

/** A branch may have been reset in between. Only a clone that has the later commit can tell. */
async function mayInclude(top: string, later: Landing, earlier: Landing): Promise<boolean> {
  return !await resolveCommit(top, later.commit) ||
    await isAncestor(top, earlier.commit, later.commit);
}

async function arrivalOf(
  landing: Landing,
  { remote, trunk }: { remote: RemoteTrunk; trunk: string },
): Promise<Pick<Arrival, "commit" | "by"> | undefined> {
  const { top } = remote.repository;
  // Fetching the branch first brings the commit, with which its lines can be placed.
  const tips = await remote.fetchBranch(landing.branch);
  const own = await findWork(top, landing, trunk);
  if (own && !own.isExact) return { commit: own.commit, by: "later" };
  for (const tip of tips) {
    if (tip.startsWith(landing.commit) || tip === own?.commit) continue;
    const work = await workOf(top, tip, trunk);
    if (work?.change === landing.change) continue;
    const hasGrown = await isAncestor(top, landing.commit, tip);
    // Without work of its own, the tip is part of the trunk, as after a fast-forward.
    const later = work
      ? (hasGrown || own) && (await findWork(top, work, trunk))?.commit
      : own?.commit.startsWith(landing.commit) && hasGrown && tip;
    if (later) return { commit: later, by: "later" };
  }
  return own && { commit: own.commit, by: "done" };
}

/** The open items that a commit closes, since the plan was shared. */
async function closings(
  plan: Plan,
  { remote, trunk }: { remote: RemoteTrunk; trunk: string },
): Promise<Arrival[]> {
  const { top } = remote.repository;
  const start = await remote.firstCommit();
  const closing = [
    "-i",
    "-E",
    "--grep=closes|fixes|resolves",
    trunk,
    ...start ? [`^${start}`] : [],
  ];
  const found = (await listCommits(top, ...closing)).flatMap(({ id: commit, message }) =>
    closedIds(message.replace(QUOTED_BY_REVERT, "")).filter((id) => plan.items.has(id)).map((
      id,
    ): Arrival => ({
      id,
      commit,
      trunk,
      by: "message",
    }))
  );
  if (found.length === 0) return [];
  const history = await remote.planSubjects("landed in");
  const fresh: Arrival[] = [];
  for (const arrival of found.reverse()) {
    const pattern = new RegExp(`^archive ${arrival.id}, landed in (\\w+)`);
    const last = history.flatMap((subject) => pattern.exec(subject)?.[1] ?? []).at(-1);
    if (last && await isAncestor(top, arrival.commit, last)) continue;
    if (!await isReverted(top, arrival.commit, trunk)) fresh.push(arrival);
  }
  return fresh;
}
