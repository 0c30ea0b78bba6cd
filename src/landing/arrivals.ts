/** What the remote's trunk says of a plan's items: whose code has come, and whose has gone again. */
import { isAncestor } from "../git/history.ts";
import { Line } from "../git/line.ts";
import { resolveCommit } from "../git/run.ts";
import { closedIds } from "../plan/item/closing_words.ts";
import { type Doubt, type Waiting, waitingItems } from "../plan/item/landing.ts";
import type { Plan } from "../plan/plan.ts";
import type { RemoteTrunk } from "../store/plan/store.ts";
import { type Found, Search, type Sighting } from "./recognise.ts";

/** A revert repeats the subject of the commit that it takes back, which may have closed an item. */
const QUOTED_BY_REVERT = /^(?:\* )?(?:Revert|Reapply) ".*/gm;
const RECORD = /^(archive|reopen) (\w+), landed in (\w+)/;
/** How many of the trunk's commits are searched for reverts and for closing words. */
const HORIZON = 2000;

export interface Arrival extends Found {
  id: string;
  /** What the item was waiting for, unless a commit closes it or has brought its code back. */
  landing?: Waiting["landing"];
  /** The trunk's tip. */
  trunk: string;
}

export interface News {
  search: Search;
  arrivals: Arrival[];
  /** The waiting items about which the plan should say something else than it does. */
  doubts: (Waiting & { doubt: Doubt | undefined })[];
}

/** How the plan's history names an arrival or its revert, which keeps each from counting twice. */
export function recordOf(verb: "archive" | "reopen", id: string, commit: string): string {
  return `${verb} ${id}, landed in ${commit.slice(0, 7)}`;
}

export function closedBy(message: string): string[] {
  return closedIds(message.replace(QUOTED_BY_REVERT, ""));
}

export async function readNews(plan: Plan, remote: RemoteTrunk, trunk: string): Promise<News> {
  const { top } = remote.repository;
  const waiting = waitingItems(plan);
  const [shared, horizon] = await Promise.all([
    remote.firstCommit(),
    resolveCommit(top, `${trunk}~${HORIZON}`),
  ]);
  const start = horizon && (!shared || await isAncestor(top, shared, horizon)) ? horizon : shared;
  const bases = waiting.map(({ landing }) => landing.base);
  const search = new Search(await Line.read(top, trunk, start ? [start, ...bases] : []));
  const sightings = await sightingsOf(waiting, { search, remote });
  const arrivals = new Map<string, Arrival>();
  for (const [index, { item: { id }, landing }] of waiting.entries()) {
    const { found } = sightings[index]!;
    if (found) arrivals.set(id, { ...found, id, landing, trunk });
  }
  for (const { id, place } of await otherArrivals(plan, { search, remote, start })) {
    const { from, to: commit } = search.line.endsOf({ first: place, last: place });
    const landing = waiting.find(({ item }) => item.id === id)?.landing;
    if (arrivals.has(id)) continue;
    arrivals.set(id, { id, landing, trunk, base: from ?? commit, commit, isExact: false });
  }
  const doubts = waiting.flatMap((one, index) => {
    const { doubt, isPushed } = sightings[index]!;
    // That this clone has a branch says nothing of what another clone could not find.
    const isNews = doubt ? doubt !== one.landing.doubt : isPushed && one.landing.doubt;
    return isNews && !arrivals.has(one.item.id) ? { ...one, doubt } : [];
  });
  return { search, arrivals: [...arrivals.values()], doubts };
}

/** Looks for the items' work, also in the form that their branches and pull requests have by now. */
async function sightingsOf(
  waiting: readonly Waiting[],
  { search, remote }: { search: Search; remote: RemoteTrunk },
): Promise<Sighting[]> {
  if (waiting.length === 0) return [];
  const landings = waiting.map(({ landing }) => landing);
  const { heads, isComplete } = await remote.fetchHeads({
    branches: landings.map(({ branch }) => branch),
    requests: [...search.requests.keys()],
  });
  const sightings = await search.find(landings, heads);
  return await Promise.all(sightings.map(async (sighting, index) => {
    if (sighting.found || sighting.doubt === "reverted") return sighting;
    const later = waiting.findIndex((other, at) =>
      sightings[at]!.found && wasDoneAfter(other, waiting[index]!)
    );
    if (later >= 0 && await mayInclude(search.line.top, waiting[later]!, waiting[index]!)) {
      return { found: { ...sightings[later]!.found!, isExact: false } };
    }
    return isComplete ? sighting : {};
  }));
}

/** An item that was done earlier on a branch lands with one that was done later on it. */
function wasDoneAfter(later: Waiting, earlier: Waiting): boolean {
  const [one, other] = [later.landing, earlier.landing];
  return one.branch === other.branch && one.base === other.base && one.count > other.count &&
    later.item.assignee === earlier.item.assignee;
}

/** A branch may have been reset in between. Only a clone that has the later commit can tell. */
async function mayInclude(top: string, later: Waiting, earlier: Waiting): Promise<boolean> {
  return !await resolveCommit(top, later.landing.commit) ||
    await isAncestor(top, earlier.landing.commit, later.landing.commit);
}

/** The open items that a commit closes, the latest first, and those whose revert was taken back. */
async function otherArrivals(
  plan: Plan,
  { search: { line, reverts }, remote, start }: {
    search: Search;
    remote: RemoteTrunk;
    start: string | undefined;
  },
): Promise<{ id: string; place: number }[]> {
  const records = new Map<string, { verb: string; place: number }>();
  for (const subject of await remote.planSubjects("landed in")) {
    const [, verb = "", id = "", commit = ""] = RECORD.exec(subject) ?? [];
    if (plan.items.has(id)) records.set(id, { verb, place: line.placeStartingWith(commit) ?? -1 });
  }
  const first = (line.placeOf(start!) ?? -1) + 1;
  const closed = line.commits.flatMap((_, place) =>
    line.broughtAt(place).flatMap(({ message }) => closedBy(message))
      .filter((id) => plan.items.has(id) && place >= first)
      .filter((id) => place > (records.get(id)?.place ?? -1))
      .map((id) => ({ id, place }))
  );
  const reopened = [...records].flatMap(([id, { verb, place }]) =>
    verb === "reopen" && place >= 0 && plan.items.get(id)!.status === "todo" ? { id, place } : []
  );
  const standing: typeof closed = [];
  for (const arrival of [...closed.reverse(), ...reopened]) {
    if (await reverts.of(arrival.place) === undefined) standing.push(arrival);
  }
  return standing;
}

/** The items whose work the checked-out commit brings, on top of `base`, in whatever form. */
export async function idsArriving(
  plan: Plan,
  { remote, base }: { remote: RemoteTrunk; base: string },
): Promise<string[]> {
  const { top } = remote.repository;
  const idsAt = async (tip: string, waiting: readonly Waiting[]) => {
    if (waiting.length === 0) return [];
    const line = await Line.read(top, tip, [base, ...waiting.map(({ landing }) => landing.base)]);
    const sightings = await sightingsOf(waiting, { search: new Search(line), remote });
    // Checks that run once too often do no harm, so a branch counts whatever it has become.
    return waiting.filter((_, at) => sightings[at]!.found || sightings[at]!.doubt === "replaced");
  };
  const now = await idsAt((await resolveCommit(top, "HEAD"))!, waitingItems(plan));
  const before = await idsAt(base, now);
  return now.filter((one) => !before.includes(one)).map(({ item }) => item.id);
}
