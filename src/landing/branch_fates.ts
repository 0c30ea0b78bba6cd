/** What has become of the work that waits on a branch of `--onto`. */
import { Line } from "../git/line.ts";
import { knownHeads } from "../git/remote.ts";
import { currentBranch, headCommit } from "../git/run.ts";
import type { Waiting } from "../plan/item/landing.ts";
import type { Folders } from "../store/plan/location.ts";
import { repositoryOf } from "../workspace/location.ts";
import { findIn, Search, type Sighting } from "./recognise.ts";

/** `dropped`: its branch is there, but no longer has it. `gone`: so is its branch. */
export type Fate = "waits" | "merged" | "reverted" | "dropped" | "gone";

/**
 * Looks for each item's work in the commit that is checked out, which is `trunk`. It gives
 * nothing for a shared plan, where only the remote counts and `team sync` looks there.
 */
export async function sightingsInHead(
  { codeRoot, store }: Folders,
  waiting: readonly Waiting[],
): Promise<(Sighting & { trunk?: string })[]> {
  if (waiting.length === 0 || !await store.countsAsLanded()) return [];
  const { top } = repositoryOf(codeRoot);
  const [trunk, branch] = await Promise.all([headCommit(top), currentBranch(top)]);
  if (!trunk || typeof branch !== "string") return waiting.map(() => ({}));
  const landings = waiting.map(({ landing }) => landing);
  const [line, heads] = await Promise.all([
    Line.read(top, trunk, landings.map(({ base }) => base)),
    knownHeads(top, landings.map(({ branch }) => branch)),
  ]);
  // Someone who has checked the branch out to look at it has not merged it.
  return (await new Search(line).find(landings, heads))
    .map((sighting, at) => landings[at]!.branch === branch ? {} : { ...sighting, trunk });
}

/** All of `waiting` wait on that branch. Gives none where only the remote's trunk can tell. */
export async function fatesOn(
  branch: string,
  { folders, waiting }: { folders: Folders; waiting: readonly Waiting[] },
): Promise<Fate[]> {
  const landings = waiting.map(({ landing }) => landing);
  const inHead = await sightingsInHead(folders, waiting);
  if (inHead.length === 0) return [];
  const { top } = repositoryOf(folders.codeRoot);
  const [head] = await knownHeads(top, [branch]);
  const onBranch = head && await findIn({ top, tip: head.commit }, landings);
  return inHead.map(({ found, doubt }, at) => {
    if (found) return "merged";
    if (doubt === "reverted") return doubt;
    if (!onBranch) return "gone";
    return onBranch[at]!.found ? "waits" : "dropped";
  });
}
