/** What the runner's own records add to the list of what needs a person. */
import { quote } from "../../base/error.ts";
import { someOf } from "../../base/words.ts";
import type { Plan } from "../../plan/plan.ts";
import { shellWord } from "../../process/shell_word.ts";
import { isActive, type Job } from "../state/job.ts";
import { withItemStatus } from "../state/machine.ts";
import { WorkFolder } from "../state/work_folder.ts";
import type { Place } from "./branch_needs.ts";
import type { Need } from "./need.ts";

export async function withRunnerNeeds(
  needs: readonly Need[],
  place: Place,
): Promise<Need[]> {
  const { repository, plan } = place;
  const folder = new WorkFolder(repository);
  const jobs = new Map(
    folder.jobsEverywhere().filter((job) => !job.machine || !isActive(job))
      .map((job) => [job.id, withItemStatus(job, plan.items.get(job.id))]),
  );
  const orphans = [...jobs.values()].filter((job) => isActive(job) && !folder.isDriven(job));
  const held = [...jobs.values()].filter((job) =>
    plan.items.get(job.id)?.open && !orphans.includes(job)
  );
  return [
    ...await redTrunkNeed(folder),
    ...deadRunnerNeed(orphans, folder),
    ...held.flatMap((job) => jobNeed(job, plan) ?? []),
    ...await nightNeeds(held, place),
    ...needs.map((need) => withJob(need, jobs.get(need.id!))),
  ];
}

/** It only previews, since the run may have been given items or filters too. */
function runAgain(folder: WorkFolder): string {
  return ["stepwell work", ...folder.runFlags()].join(" ");
}

async function redTrunkNeed(folder: WorkFolder): Promise<Need[]> {
  const red = folder.redTrunk();
  if (!red) return [];
  const { describeRedTrunk } = await import("../task/trunk_health.ts");
  const { isAncestor } = await import("../../git/history.ts");
  const { top } = folder.repository;
  const hasMoved = await isAncestor(top, red.commit, "HEAD") &&
    !await isAncestor(top, "HEAD", red.commit);
  const reason = hasMoved
    ? `the check ${quote(red.step)} failed on ${
      red.commit.slice(0, 7)
    }, and no run has tried the commits since`
    : `${describeRedTrunk(red)}; mend that first`;
  const see = `stepwell pipeline run --to ${shellWord(red.step)}`;
  return [{ kind: "redTrunk", reason, command: runAgain(folder), see }];
}

function deadRunnerNeed(orphans: readonly Job[], folder: WorkFolder): Need[] {
  if (orphans.length === 0) return [];
  return [{
    kind: "deadRunner",
    reason: `a runner died while it had ${someOf(orphans.map(({ id }) => id), 5)}`,
    command: "stepwell work stop",
    otherwise: runAgain(folder),
  }];
}

function jobNeed({ id, stage, reason = "", waitsFor, branch }: Job, plan: Plan): Need | undefined {
  const { title, status } = plan.items.get(id)!;
  const approve = `stepwell work approve ${id} -y`;
  const review = {
    otherwise: `stepwell work reject ${id} "…" -y`,
    see: `stepwell work diff ${id}`,
  };
  // Its runner lands it as soon as the way is clear.
  if (waitsFor && stage === "land") {
    return { kind: "waiting", id, title, reason: waitsFor, command: "git status" };
  }
  if (status !== "review") return undefined;
  if (stage === "waiting") return { kind: "waiting", id, title, reason, command: approve };
  if (stage === "parked") return { kind: "parked", id, title, reason, command: approve, ...review };
  if (stage !== "proposed") return undefined;
  const awaited = `${branch} waits to be merged`;
  return { kind: "proposed", id, title, reason: awaited, command: approve, ...review };
}

async function nightNeeds(jobs: readonly Job[], place: Place): Promise<Need[]> {
  const landed = jobs.filter(({ id, stage, onto }) =>
    stage === "landed" && onto && place.plan.items.get(id)!.status === "review"
  );
  if (landed.length === 0) return [];
  return await (await import("./branch_needs.ts")).branchNeeds(landed, place);
}

/** The runner's note on a blocked item is long, and its job has the cause alone. */
function withJob(need: Need, job: Job | undefined): Need {
  if (job?.stage !== "blocked" || need.kind === "suggestion") return need;
  const reason = need.kind === "blocked" && !job.question && job.reason || need.reason;
  return { ...need, reason, see: `stepwell work ${job.machine ? "diff" : "logs"} ${job.id}` };
}
