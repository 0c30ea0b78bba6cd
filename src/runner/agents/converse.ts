/** Gets a finished turn from one of an item's agents, and waits out their limits and outages. */
import { join } from "pathe";
import type { Agent } from "../../agents/driving/agent.ts";
import type { Unavailability } from "../../agents/output/unavailable.ts";
import { clockText } from "../../base/clock.ts";
import { host } from "../../host/mod.ts";
import { lineUp } from "../settings/line_up.ts";
import { isAsleep, type Wait, waitText } from "../state/job.ts";
import { ended, type Outcome } from "../state/machine.ts";
import type { Outage } from "../state/outages.ts";
import type { Task } from "../task/task.ts";
import { type Answer, haltIfSpent, type Request, takeTurn } from "./turn.ts";

/** How often a turn that fails for no known cause is taken up again. */
const RETRIES = 3;
/** Timers stand still while a machine sleeps, so a wait looks at the clock this often. */
const LOOK_MS = 1000;

const CUT_OFF = "\n## Where the work stands\n\nThe last turn on this item was cut off before " +
  "its end. What it did is still in this folder. Look at that, and finish the work.\n";

export interface Conversation extends Request {
  /** The first of these that is available is asked. */
  who: readonly Agent[];
}

/** Gives an outcome instead of an answer if no agent is to be had. */
export async function converse(task: Task, talk: Conversation): Promise<Answer | Outcome> {
  const { run } = task;
  const { outages } = run;
  let { prompt } = talk;
  let failures = 0;
  let hasStalled = false;
  while (true) {
    const agent = await availableAgent(task, talk);
    if ("type" in agent) return agent;
    const { answer, problem, hasWorked } = await takeTurn(task, agent, { ...talk, prompt });
    if (hasWorked) outages.noteWork(agent);
    if (hasWorked && talk.role === "agent") prompt = talk.prompt + CUT_OFF;

    if (!problem) {
      // The client may have hung, or the agent's own command. A second time, it is the agent's.
      if (answer.stopped === "silence" && agent.kind !== "command" && !hasStalled) {
        hasStalled = true;
        task.update({}, `${subject(talk, agent)} fell silent, and is started again`);
        continue;
      }
      outages.noteFinishedTurn(agent, Date.now());
      return answer;
    }

    // That explains an earlier silence, as when opencode meets a limit.
    hasStalled = false;
    const cause = `${subject(talk, agent)} ${problem.cause}`;
    if (problem.kind === "unknown" && failures < RETRIES) {
      // The conversation may be the trouble: gone, or too long.
      if (!hasWorked && talk.role !== "reviewer") task.update({ session: undefined });
      await wait(task, { kind: problem.kind, cause }, Date.now() + outages.pauseMs(failures++));
    } else if (problem.kind === "unknown" && failures++ === RETRIES && outages.blameItem(agent)) {
      return setAside(task, cause);
    } else {
      outages.noteFailure(agent, problem, Date.now());
      if (talk.who.length > 1) task.update({}, cause);
    }
  }
}

async function availableAgent(task: Task, talk: Conversation): Promise<Agent | Outcome> {
  const { run } = task;
  while (true) {
    task.signal.throwIfAborted();
    haltIfSpent(run);
    if (run.haltedBy) return ended("paused", run.haltedBy);
    const now = Date.now();
    const free = talk.who.find((agent) => !run.outages.at(agent, now));
    if (free) return free;
    const soonest = talk.who.map((agent) => ({ agent, ...run.outages.at(agent, now)! }))
      .reduce((best, other) => other.until < best.until ? other : best);
    if (soonest.until >= run.endsAt) return doWithout(task, talk, soonest);
    const cause = `${subject(talk, soonest.agent)} ${soonest.cause}`;
    await wait(task, { kind: soonest.kind, cause }, soonest.until);
  }
}

/** The job says meanwhile what it waits for. An item of another agent may take its place. */
async function wait(task: Task, why: Omit<Wait, "until">, until: number): Promise<void> {
  const record = { ...why, until: new Date(until).toISOString() };
  const since = Date.now();
  task.update({ wait: record }, waitText(record, new Date()));
  while (!task.signal.aborted && !task.run.haltedBy) {
    const leftMs = until - Date.now();
    if (leftMs <= 0 && (!isAsleep(task.job, 0) || task.run.hasFreePlace())) break;
    await task.pause((leftMs > 0 ? Math.min(LOOK_MS, leftMs) : LOOK_MS) / 1000);
  }
  const seconds = (task.job.waited?.seconds ?? 0) + Math.round((Date.now() - since) / 1000);
  task.update({ wait: undefined, ...seconds > 0 && { waited: { seconds, cause: why.cause } } });
}

/** None of the agents will be back in this run. That ends it, unless a rule chose them. */
function doWithout(task: Task, talk: Conversation, outage: Outage & { agent: Agent }): Outcome {
  const { run } = task;
  const { agent, until } = outage;
  const isGivenUp = until === Infinity;
  const cause = `${subject(talk, agent)} ${outage.cause}` +
    (isGivenUp
      ? uncommittedRemark(task, agent, outage)
      : `, and could not go on before ${clockText(new Date(until), new Date())}`);
  const hasOthers = talk.role === "agent" &&
    lineUp(run.settings).some((usual) =>
      (run.outages.at(usual, Date.now())?.until ?? 0) < run.endsAt
    );
  if (hasOthers) return setAside(task, cause);
  run.halt(cause, isGivenUp ? "fault" : "limit");
  return ended("paused", cause);
}

/** The item keeps its work and its attempts for the next run, and this one goes on without it. */
function setAside(task: Task, cause: string): Outcome {
  task.fault = cause;
  return ended("paused", cause);
}

function subject({ role, who }: Conversation, agent: Agent): string {
  return who.length > 1 ? agent.name : `the ${role}`;
}

/** A command may name a script that only the main folder has. */
function uncommittedRemark(
  { root, run }: Task,
  agent: Agent,
  { kind }: Pick<Unavailability, "kind">,
): string {
  if (agent.kind === "preset" || kind !== "start") return "";
  const missing = agent.command.match(/[^\s"';&|<>]+/g)?.find((word) =>
    /^[\w.][\w./-]{0,200}$/.test(word) && host.stat(join(run.caller.codeRoot, word)) &&
    !host.stat(join(root, word))
  );
  return missing ? `. Its worktree lacks ${missing}: commit that, or give its full path` : "";
}
