/** Gives an agent a prompt in the task's worktree, and waits out its being unavailable. */
import { dirname, join } from "pathe";
import { host } from "../../host/mod.ts";
import { selfCommand } from "../../host/self.ts";
import type { ProcessResult } from "../../process/run_process.ts";
import { type AgentName, type Invocation, PRESETS } from "../../agents/clients/mod.ts";
import { Transcript } from "../../agents/output/transcript.ts";
import { unavailability } from "../../agents/output/unavailable.ts";
import { budgetText, remainderOf } from "../settings/budget.ts";
import { NO_USAGE, totalUsage } from "../../agents/usage.ts";
import { ended, type Outcome } from "../state/machine.ts";
import { failureOf, type Run, type Task } from "../task/task.ts";
import { hasEdits } from "../worktree/keep_work.ts";

/** Each is a multiple of the setting `backoff`. */
const PAUSES = [1, 4, 16];

export interface Conversation {
  role: "agent" | "reviewer";
  who: { agent: AgentName } | { command: string };
  prompt: string;
  /** The commands of the item's checks. */
  commands?: readonly string[];
}

export interface Answer {
  said: string;
  stopped?: ProcessResult["stopped"];
  /** How its process failed, if it did. */
  failure?: string;
}

/** Gives an outcome instead of an answer if the agent is not to be had. */
export async function converse(task: Task, talk: Conversation): Promise<Answer | Outcome> {
  const { run } = task;
  for (let pauses = 0;;) {
    task.signal.throwIfAborted();
    haltIfSpent(run);
    if (run.haltedBy) return ended("paused", run.haltedBy);
    const wasResumed = talk.role === "agent" && !!task.job.session;
    const { result, transcript } = await converseOnce(task, talk);
    task.signal.throwIfAborted();
    const { error, tail, said } = transcript;
    const problem = unavailability(result, { error, tail, isClient: "agent" in talk.who });
    if (!problem || (problem.isGuess && talk.role === "agent" && await hasEdits(task))) {
      return { said, stopped: result.stopped, failure: failureOf({ ...result, log: tail }) };
    }

    // The conversation may be the trouble: gone, or too long.
    if (wasResumed && problem.isGuess) {
      task.update({ session: undefined });
      continue;
    }
    const cause = `the ${talk.role} ${problem.cause}`;
    const factor = problem.isPassing || pauses === 0 ? PAUSES[pauses++] : undefined;
    if (!factor) run.halt(cause + uncommittedRemark(task, talk), "fault");
    else if (!run.haltedBy) {
      const seconds = factor * run.settings.backoff;
      task.update({}, `${cause}; trying again in ${seconds} s`);
      await task.pause(seconds);
    }
  }
}

export function invocationOf(
  agent: AgentName,
  { settings, spent }: Pick<Run, "settings" | "spent">,
  { role, commands = [], session }: Pick<Conversation, "role" | "commands"> & { session?: string },
): Invocation {
  const { allow, budget, bypassPermissions, model } = settings;
  return PRESETS[agent].invoke({
    permissions: role === "reviewer" ? "review" : bypassPermissions ? "bypass" : "edit",
    server: [...selfCommand(), "mcp", "--tools", "loop"],
    commands: role === "agent" ? [...commands, ...allow] : [],
    model: agent === settings.agent ? model : undefined,
    session,
    maxDollars: budget?.unit === "dollars" ? remainderOf(budget, spent) : undefined,
  });
}

async function converseOnce(
  task: Task,
  talk: Conversation,
): Promise<{ result: ProcessResult; transcript: Transcript }> {
  const { run } = task;
  const { who, role, prompt } = talk;
  const resumes = role === "agent" && "agent" in who;
  const earlier = resumes ? task.job.session : undefined;
  const preset = "agent" in who
    ? invocationOf(who.agent, run, { ...talk, session: earlier?.id })
    : undefined;
  writeSettings(task, preset?.files ?? {});
  const transcript = new Transcript(earlier?.usage);
  const usedBefore = task.job.usage;
  let counted = { usage: transcript.usage, session: transcript.session };
  const record = (text: string) => {
    task.log(text);
    const { usage, session: id } = transcript;
    if (usage === counted.usage && id === counted.session) return;
    run.spend(usage, counted.usage);
    counted = { usage, session: id };
    task.update({
      usage: totalUsage([usedBefore, usage]),
      ...resumes && id &&
        { session: { id, usage: totalUsage([earlier?.usage ?? NO_USAGE, usage]) } },
    });
    haltIfSpent(run);
  };
  const result = await task.execute({
    command: "agent" in who ? [who.agent, ...preset!.args] : who.command,
    stdin: prompt,
    silenceMs: run.settings.idleTimeout * 1000,
    onOutput: (chunk, stream) => record(transcript.add(chunk, stream)),
  }, preset?.env);
  record(transcript.end());
  return { result, transcript };
}

/** A command may name a script that only the main folder has. */
function uncommittedRemark({ root, run }: Task, { who }: Conversation): string {
  const words = "command" in who ? who.command.match(/[^\s"';&|<>]+/g) ?? [] : [];
  const missing = words.find((word) =>
    /^[\w.][\w./-]{0,200}$/.test(word) && host.stat(join(run.caller.codeRoot, word)) &&
    !host.stat(join(root, word))
  );
  return missing ? `. Its worktree lacks ${missing}: commit that, or give its full path` : "";
}

function writeSettings(task: Task, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    const path = join(task.root, name);
    if (host.stat(path)) continue;
    const localPaths = [
      ...task.job.localPaths ?? [],
      join(task.run.folder.repository.prefix, name),
    ];
    task.update({ localPaths });
    host.makeFolder(dirname(path));
    host.writeFile(path, text);
  }
}

function haltIfSpent(run: Run): void {
  const { budget } = run.settings;
  if (!budget || remainderOf(budget, run.spent) > 0) return;
  run.halt(`the budget of ${budgetText(budget)} is spent`, "limit");
}
