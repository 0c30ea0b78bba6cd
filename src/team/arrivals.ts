/** Finds the open items whose code is on the remote's trunk. */
import { isAncestor, listCommits } from "../git/bare_commits.ts";
import { findWork, isReverted, workOf } from "../git/landed.ts";
import { resolveCommit } from "../git/run.ts";
import { host } from "../host/mod.ts";
import { join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import { closedIds } from "../plan/item/closing_words.ts";
import { type Landing, readLanding } from "../plan/item/landing.ts";
import type { Plan } from "../plan/plan.ts";
import { readPlan } from "../store/plan/load.ts";
import { BRANCH_FILE, branchFacts } from "../store/shared/files.ts";
import type { LocalCopy } from "../store/shared/local_copy.ts";
import { problemError } from "../store/shared/problems.ts";
import { isPlainName } from "../store/sharing.ts";
import { fetchTrunk, trunkName } from "./trunk.ts";

/** A revert repeats the subject of the commit that it takes back, which may have closed an item. */
const QUOTED_BY_REVERT = /^(?:\* )?(?:Revert|Reapply) ".*/gm;

export interface Arrival {
  id: string;
  /** The trunk's commit. */
  commit: string;
  /** `done`: the very code that it was done with. `later`: that code and more. `message`: `Closes`. */
  by: "done" | "later" | "message";
  /** What the item was waiting for. */
  landing?: Landing;
}

/** How the plan's history names an arrival, which keeps a reopened item from being closed again. */
export function arrivalSummary({ id, commit }: Arrival): string {
  return `archive ${id}, landed in ${commit.slice(0, 7)}`;
}

export async function findArrivals(copy: LocalCopy): Promise<Arrival[]> {
  const { folder, repository } = copy.plan;
  // What has landed cannot be told from a history that is cut off.
  const isShallow = host.stat(join(repository.commonFolder, "shallow"));
  const fetched = await fetchTrunk(copy, isShallow ? ["--unshallow"] : []);
  if ("kind" in fetched) throw problemError(copy.plan, fetched);
  const trunk = fetched.tip;
  if (!trunk) return [];
  const plan = readPlan(folder);
  const waiting = [...plan.items.values()].flatMap((item) => {
    const landing = readLanding(item);
    return landing ? { id: item.id, landing } : [];
  });
  const arrivals = new Map<string, Arrival>();
  for (const { id, landing } of waiting) {
    const found = await arrivalOf(landing, { copy, trunk });
    if (found) arrivals.set(id, { id, landing, ...found });
  }
  // An item that was done earlier on a branch lands with one that was done later on it.
  for (const { id, landing } of waiting.filter(({ id }) => !arrivals.has(id))) {
    const later = [...arrivals.values()].find(({ id: otherId, landing: other }) =>
      other?.branch === landing.branch && other.base === landing.base &&
      other.count > landing.count &&
      plan.items.get(id)!.assignee === plan.items.get(otherId)!.assignee
    );
    if (later && await mayInclude(repository.top, later.landing!, landing)) {
      arrivals.set(id, { id, landing, commit: later.commit, by: "later" });
    }
  }
  for (const closing of await closings(plan, { copy, trunk })) {
    const landing = waiting.find(({ id }) => id === closing.id)?.landing;
    if (!arrivals.has(closing.id)) arrivals.set(closing.id, { ...closing, landing });
  }
  return [...arrivals.values()];
}

/** A branch may have been reset in between. Only a clone that has the later commit can tell. */
async function mayInclude(top: string, later: Landing, earlier: Landing): Promise<boolean> {
  return !await resolveCommit(top, later.commit) ||
    await isAncestor(top, earlier.commit, later.commit);
}

async function arrivalOf(
  landing: Landing,
  { copy, trunk }: { copy: LocalCopy; trunk: string },
): Promise<Pick<Arrival, "commit" | "by"> | undefined> {
  const { top } = copy.plan.repository;
  // Fetching the branch first brings the commit, with which its lines can be placed.
  const tips = await tipsOf(landing.branch, copy);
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

/** Where the branch stands now, on the remote and in this clone, if it still exists. */
async function tipsOf(branch: string, copy: LocalCopy): Promise<string[]> {
  const { plan, remote } = copy;
  if (!isPlainName(branch) || branch === "HEAD" || branch === await trunkName(plan, remote)) {
    return [];
  }
  const fetched = await remote.fetch({ branch, as: "code" });
  const local = await resolveCommit(plan.repository.top, `refs/heads/${branch}`);
  return [...new Set(["tip" in fetched ? fetched.tip : undefined, local])].filter((tip) =>
    tip !== undefined
  );
}

/** The open items that a commit closes, since the plan was shared. */
async function closings(
  plan: Plan,
  { copy, trunk }: { copy: LocalCopy; trunk: string },
): Promise<Arrival[]> {
  const { repository: { top }, folder } = copy.plan;
  const from = branchFacts(readText(join(folder, BRANCH_FILE)))?.from;
  const start = from && await resolveCommit(top, from);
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
      by: "message",
    }))
  );
  if (found.length === 0) return [];
  const history = await listCommits(top, "--grep=landed in", copy.state.head!.commit);
  const fresh: Arrival[] = [];
  for (const arrival of found.reverse()) {
    const pattern = new RegExp(`^archive ${arrival.id}, landed in (\\w+)`);
    const last = history.flatMap(({ message }) => pattern.exec(message)?.[1] ?? []).at(-1);
    if (last && await isAncestor(top, arrival.commit, last)) continue;
    if (!await isReverted(top, arrival.commit, trunk)) fresh.push(arrival);
  }
  return fresh;
}
