/** Has an agent read a throw-away checkout and answer, started and confined like those of `work`. */
import { join } from "pathe";
import { NO_USAGE, type Usage } from "../../agents/usage.ts";
import { StepwellError } from "../../base/error.ts";
import { host, nativePath } from "../../host/mod.ts";
import { PLANNER_PREFIX } from "../../project/caller.ts";
import { converse } from "../agents/converse.ts";
import { worktreesFolder } from "../new_job.ts";
import { Runner, type RunnerOptions } from "../runner.ts";
import { confines } from "../settings/confinement.ts";
import { lineUp } from "../settings/line_up.ts";
import type { Job } from "../state/job.ts";
import { WorkFolder } from "../state/work_folder.ts";
import { Task } from "../task/task.ts";
import { closeWorktree, openWorktree } from "../worktree/warm_folder.ts";
import { retryPrompt } from "./prompt.ts";

export interface Consultation<T> {
  /** What the agent reads. */
  commit: string;
  /** Names the work in progress lines. */
  title: string;
  prompt: string;
  /** Acts on an answer, or gives the errors with which it goes back. */
  take(said: string, turn: { isLast: boolean }): Promise<{ value: T } | { errors: string[] }>;
}

export async function consult<T>(
  consultation: Consultation<T>,
  options: RunnerOptions,
): Promise<{ value: T; usage: Usage; attempts: number }> {
  // Its job is no item's, so it is kept where `work` does not take it up.
  const folder = new WorkFolder(options.folder.repository, "planning");
  await using runner = new Runner({ ...options, folder });
  for (const { id } of folder.orphans()) {
    const job = await folder.adopt(id, runner.id);
    if (job) await discard(new Task(runner, job));
  }
  const task = new Task(runner, await newJob(runner, consultation));
  const { signal } = options.caller;
  const stop = () => task.stop("paused", "it was stopped");
  signal?.addEventListener("abort", stop);
  try {
    signal?.throwIfAborted();
    task.update({});
    const failure = await openWorktree(task);
    if (failure) task.update({}, failure);
    const value = await askUntilTaken(task, consultation);
    host.remove(task.logPath);
    return { value, usage: runner.spent, attempts: task.job.attempt };
  } catch (error) {
    if (!signal?.aborted) throw error;
    const hint = "Nothing was added.";
    throw new StepwellError("INTERRUPTED", "it was stopped", { hint, exitCode: 130 });
  } finally {
    signal?.removeEventListener("abort", stop);
    await discard(task);
  }
}

async function askUntilTaken<T>(task: Task, { prompt, take }: Consultation<T>): Promise<T> {
  const { settings } = task.run;
  const giveUp = (cause: string) =>
    new StepwellError("NO_PLAN", `there is no plan: ${cause}`, {
      hint: `Nothing was added. What the agent said is in ${nativePath(task.logPath)}.`,
    });
  for (let attempt = 1, asked = prompt;; attempt++) {
    task.update({ attempt }, `attempt ${attempt} of ${settings.attempts}`);
    const who = lineUp(settings, { attempt });
    const answer = await converse(task, { role: "planner", who, prompt: asked });
    if ("type" in answer) throw giveUp(answer.type === "ended" && answer.reason || "it ended");
    if (answer.stopped) throw giveUp(`the agent ${answer.failure}`);
    const isLast = attempt >= settings.attempts;
    const taken = await take(answer.said, { isLast });
    if ("value" in taken) return taken.value;
    const errors = answer.failure ? [`the agent ${answer.failure}`, ...taken.errors] : taken.errors;
    if (isLast) throw giveUp(errors.join("; "));
    task.update({}, `sent back: ${errors.join("; ")}`);
    asked = retryPrompt(prompt, answer.said, taken.errors);
  }
}

async function newJob(
  runner: Runner,
  { commit, title }: Pick<Consultation<unknown>, "commit" | "title">,
): Promise<Job> {
  const id = PLANNER_PREFIX + runner.id;
  const agent = lineUp(runner.settings)[0]!.name;
  const now = runner.caller.now().toISOString();
  return {
    version: 1,
    id,
    title,
    stage: "agent",
    resumeAt: "agent",
    attempt: 1,
    runner: runner.id,
    actor: `${agent}-${runner.id}`,
    addedItems: [],
    isConfined: confines(runner.settings),
    trunk: commit,
    landsOn: "trunk",
    pushes: false,
    branch: `stepwell/${id}`,
    folder: join(await worktreesFolder(WorkFolder.of(runner.caller.codeRoot)), id),
    base: commit,
    head: commit,
    agent,
    usage: NO_USAGE,
    startedAt: now,
    updatedAt: now,
  };
}

async function discard(task: Task): Promise<void> {
  // Once it is no worktree, nothing in it is taken for work that must be kept.
  await task.worktree.detach();
  await closeWorktree(task);
  await task.worktree.deleteBranch();
  host.remove(task.run.folder.fileOf(task.job.id, "jobs"));
}
