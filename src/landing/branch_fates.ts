/** What has become of the work that waits on a branch of `--onto`. */
import { Line } from "../git/line.ts";
import { knownHeads } from "../git/remote.ts";
import { currentBranch, headCommit } from "../git/run.ts";
import type { Waiting } from "../plan/item/landing.ts";
import { findIn, Search, type Sighting } from "./recognise.ts";

/** `dropped`: its branch is there, but no longer has it. `gone`: so is its branch. */
export type Fate = "waits" | "merged" | "reverted" | "dropped" | "gone";

/** Looks for each item's work in the commit that is checked out, which is `trunk`. */
export async function sightingsInHead(
  top: string,
  waiting: readonly Waiting[],
): Promise<(Sighting & { trunk?: string })[]> {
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

/** All of `waiting` wait on that branch. */
export async function fatesOn(
  branch: string,
  { top, waiting }: { top: string; waiting: readonly Waiting[] },
): Promise<Fate[]> {
  const landings = waiting.map(({ landing }) => landing);
  const [inHead, [head]] = await Promise.all([
    sightingsInHead(top, waiting),
    knownHeads(top, [branch]),
  ]);
  const onBranch = head && await findIn({ top, tip: head.commit }, landings);
  return inHead.map(({ found, doubt }, at) => {
    if (found) return "merged";
    if (doubt === "reverted") return doubt;
    if (!onBranch) return "gone";
    return onBranch[at]!.found ? "waits" : "dropped";
  });
}
