/** With `push`, work that ends without landing goes to the remote, for any clone to take up. */
import { changesBetween } from "../../git/commits.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { Task } from "../task/task.ts";
import { copiedContentIn } from "./copied_content.ts";
import { runPrePush } from "./project_hooks.ts";

/** It comes before the item is given back, so whoever finds the item free finds its work too. */
export async function shareWork(task: Task): Promise<void> {
  const { lease, job: { ending, base, head, sharedAs } } = task;
  if (!lease || ending === "withdrawn") return;
  if (ending === "landed") return void (sharedAs && await lease.refs.forgetJob(task.job));
  if (await isTakenOver(task)) {
    return task.update({ ending: "withdrawn", reason: "another machine has taken it over" });
  }
  if (ending === "paused" && head === base && !sharedAs) return;
  if (base && task.worktree.gitFolder) {
    const changes = await changesBetween(task.worktree.top, base, head!);
    task.update({ secret: await copiedContentIn(task, changes.map(({ path }) => path)) });
  }
  const obstacle = task.job.secret ?? await push(task);
  if (obstacle) task.update({}, `its work stays on this machine: ${obstacle}`);
  // What the item's new holder makes of it must stand.
  if (lease.isLost && task.signal.aborted) {
    task.update({ ending: task.signal.reason.ending, reason: task.signal.reason.reason });
  }
}

/** A runner that was killed may be cleared up long after its lease has lapsed. */
async function isTakenOver({ run: { caller, folder }, lease, job }: Task): Promise<boolean> {
  await caller.store.refresh({ maxAgeMs: 0 });
  const item = (await loadPlan(caller.planRoot)).items.get(job.id);
  if (item?.assignee === job.actor) return false;
  if (!item?.open || item.status === "doing") return true;
  await lease!.refs.fetch();
  return folder.elsewhere().jobs.some(({ id, sharedAs }) =>
    id === job.id && sharedAs && sharedAs !== job.sharedAs
  );
}

async function push(task: Task): Promise<string | undefined> {
  const { lease, job } = task;
  // No other machine takes this one's word that the work may land.
  const stage = job.ending === "waiting" ? "parked" : job.ending!;
  const update = await lease!.refs.jobUpdate({ ...job, stage });
  // A job that was stopped is shared too.
  const refusal = await runPrePush(task, { ref: update.ref, signal: new AbortController().signal });
  if (refusal) return refusal.type === "failed" ? refusal.setback.cause : "its worktree is gone";
  const result = await lease!.fence((along) =>
    lease!.refs.push([update, ...along], { runsHooks: true })
  );
  if (result !== "pushed") return result.message.split("\n")[0] || "the remote refuses it";
  task.update({ sharedAs: update.commit });
  // What was last seen of the remote would otherwise pass for later work.
  await lease!.refs.fetch();
  return undefined;
}
