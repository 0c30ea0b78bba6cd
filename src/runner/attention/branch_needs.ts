/** What a person must do about the items that `--onto` has landed, and that are still in review. */
import { groupBy } from "../../base/groups.ts";
import { plural, someOf } from "../../base/words.ts";
import type { Repository } from "../../git/repository.ts";
import { type Fate, fatesOn } from "../../landing/branch_fates.ts";
import { waitingItems } from "../../plan/item/landing.ts";
import type { Plan } from "../../plan/plan.ts";
import { shellWord } from "../../process/shell_word.ts";
import type { Folders } from "../../store/plan/location.ts";
import type { Job } from "../state/job.ts";
import type { Need } from "./need.ts";

export interface Place {
  repository: Repository;
  plan: Plan;
  folders: Folders;
}

export async function branchNeeds(landed: readonly Job[], place: Place): Promise<Need[]> {
  const needs: Need[] = [];
  const isSeenHere = await place.folders.store.countsAsLanded();
  const archiver = isSeenHere
    ? "the next `stepwell work` then"
    : "once it is pushed, `stepwell team sync --verify`";
  const held = waitingItems(place.plan).filter(({ landing }) => landing.doubt === "held");
  for (const [branch, jobs] of groupBy(landed, ({ onto }) => onto!)) {
    const fates = await fatesOf(jobs, { branch, ...place });
    const having = (fate: Fate) => jobs.filter(({ id }) => (fates.get(id) ?? "waits") === fate);
    // What `team sync` has found merged, but could not archive, is a need of its own.
    const waiting = having("waits").filter(({ id }) => !held.some(({ item }) => item.id === id));
    const merged = having("merged");
    if (waiting.length > 0) needs.push(mergeNeed(branch, waiting, archiver));
    if (merged.length > 0) needs.push(archiveNeed(branch, merged));
    const losses = {
      reverted: "its commit was reverted",
      dropped: `its work is no longer on ${branch}`,
      gone: `the branch ${branch} is gone, and was not merged`,
    };
    for (const [fate, loss] of Object.entries(losses)) {
      needs.push(...having(fate as Fate).map((job) => lossNeed(job, loss)));
    }
  }
  return needs;
}

async function fatesOf(
  jobs: readonly Job[],
  { branch, plan, folders }: Place & { branch: string },
): Promise<Map<string, Fate>> {
  const waiting = waitingItems(plan).filter(({ item }) => jobs.some(({ id }) => id === item.id));
  const fates = await fatesOn(branch, { folders, waiting });
  return new Map(fates.map((fate, at) => [waiting[at]!.item.id, fate]));
}

function mergeNeed(branch: string, jobs: readonly Job[], archiver: string): Need {
  const doubtful = jobs.filter(({ isDoubtful }) => isDoubtful).map(({ id }) => id);
  const advice = doubtful.length > 0
    ? `read the doubtful ${someOf(doubtful, 5)} first`
    : `${archiver} archives them`;
  return {
    kind: "proposed",
    branch,
    reason: `${branch} waits to be merged, with ${plural(jobs.length, "item")}; ${advice}`,
    command: `git merge ${shellWord(branch)}`,
    see: doubtful[0] ? `stepwell work diff ${doubtful[0]}` : `git log -p ..${shellWord(branch)}`,
  };
}

function archiveNeed(branch: string, jobs: readonly Job[]): Need {
  return {
    kind: "proposed",
    ids: jobs.map(({ id }) => id),
    reason: `${plural(jobs.length, "item")} of ${branch} can be archived, since the code is merged`,
    command: `stepwell work approve ${jobs.map(({ id }) => id).join(" ")} -y`,
  };
}

function lossNeed({ id, title }: Job, loss: string): Need {
  return {
    kind: "unlanded",
    id,
    title,
    reason: loss,
    command: `stepwell release ${id} -y`,
    otherwise: `stepwell remove ${id} -y`,
  };
}
