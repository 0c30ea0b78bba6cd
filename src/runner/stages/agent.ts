import { ownCopy } from "../../host/memory.ts";
import { partsOfItem } from "../../plan/query/family.ts";
import { backgroundOf } from "../agents/background.ts";
import { agentBrief, allowedCommands } from "../agents/brief.ts";
import { readClosingWords } from "../agents/closing_words.ts";
import { type Conversation, converse } from "../agents/converse.ts";
import { lendPlan } from "../plan/agent_copy.ts";
import { heldPlan } from "../plan/held_item.ts";
import { untickedAtStart } from "../plan/ticks.ts";
import { lineUp } from "../settings/line_up.ts";
import { DONE, ended, failed, type Outcome } from "../state/machine.ts";
import type { Task } from "../task/task.ts";
import { lowestFor } from "../task/proof.ts";
import { keepWork } from "../worktree/keep_work.ts";
import { rememberStash } from "../worktree/stash.ts";

/** Gets one finished turn from the agent. Only the checks decide what that is worth. */
export async function agentStage(task: Task): Promise<Outcome> {
  const { settings } = task.run;
  // A killed runner's agent may have left something.
  if (await keepWork(task)) return { type: "lostWorktree" };
  const request = await startAttempt(task);
  if ("type" in request) return request;
  const answer = await converse(task, request);
  if ("type" in answer) return answer;
  task.update(readClosingWords(answer.said));
  if (!answer.stopped) {
    // It decides nothing, but it may explain an attempt that changed nothing.
    if (answer.failure) task.update({}, `the agent's process ${answer.failure}`);
    return DONE;
  }
  await keepWork(task);
  return answer.stopped === "silence"
    ? failed("timeout", `the agent printed nothing for ${settings.idleTimeout} s, and was stopped`)
    : failed("timeout", `the agent was stopped after ${settings.timeout} s`);
}

/** Gives what to ask the agent, if any is needed. Nothing in that keeps the plan in memory. */
async function startAttempt(task: Task): Promise<Conversation | Outcome> {
  const { job, run: { settings } } = task;
  const [{ plan, item }] = await Promise.all([heldPlan(task), rememberStash(task)]);
  if (!job.setback && job.head === job.base && partsOfItem(item.id, plan).length > 0) return DONE;
  const background = await backgroundOf(task, { item, plan });
  const { attempts, brief: ownWords } = settings;
  const who = lineUp(settings, { item, attempt: job.attempt });
  if (who.length === 0) return ended("paused", job.setback?.cause);

  const unticked = untickedAtStart(job, item);
  task.update({ isDirty: true, unticked }, `attempt ${job.attempt} of ${attempts}`);
  await lendPlan(task, plan);
  const brief = agentBrief({ ...background, attempts, expect: lowestFor(task, item), ownWords });
  const commands = allowedCommands(background.checks);
  return { role: "agent", who, prompt: ownCopy(brief), commands };
}
