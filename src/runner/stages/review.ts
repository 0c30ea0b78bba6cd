import { branchTip, moveBranch } from "../../git/branches.ts";
import { patchBetween, treeOf } from "../../git/commits.ts";
import { ownCopy } from "../../host/memory.ts";
import { backgroundOf } from "../agents/background.ts";
import { readVerdict, reviewBrief } from "../agents/brief.ts";
import { converse } from "../agents/converse.ts";
import { heldPlan } from "../plan/held_item.ts";
import { reviewers } from "../settings/line_up.ts";
import { DONE, ended, failed, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";

/** Lets a second agent accept the change or send it back. */
export async function reviewStage(task: Task): Promise<Outcome> {
  const { run: { settings: { review } }, job: { base, head, branch } } = task;
  const { top } = task.run.folder.repository;
  // The runner that asked for a reviewer has died, and this one has none.
  if (!review || review === "human") return ended("parked", "it has passed, and awaits a review");
  const prompt = await briefFor(task, await patchBetween(top, base!, head!));
  task.update({}, "in review");
  const answer = await converse(task, {
    role: "reviewer",
    who: reviewers(task.run.settings),
    prompt,
  });
  // Nothing that a reviewer commits may pass for the agent's work.
  if (await branchTip(top, branch) !== head) await moveBranch(top, branch, head!);
  if ("type" in answer) return answer;
  const verdict = answer.stopped ? undefined : readVerdict(answer.said);
  if (!verdict) return ended("parked", "the reviewer gave no verdict");
  if (verdict.isAccepted) return DONE;
  task.update({ refusedTree: await treeOf(top, head!) });
  const gist = verdict.reasons.split("\n").findLast((line) => /\w/.test(line))?.slice(0, 200);
  return failed("review", `the reviewer sent it back${gist ? `: ${gist}` : ""}`, verdict.reasons);
}

/** Apart, so that the plan is not kept in memory while the reviewer reads. */
async function briefFor(task: Task, patch: string): Promise<string> {
  return ownCopy(reviewBrief(await backgroundOf(task, await heldPlan(task)), patch));
}
