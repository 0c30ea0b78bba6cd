/** Runs an agent once in the task's worktree, and records what it says and uses. */
import { dirname, join } from "pathe";
import type { AcpTurn } from "../../agents/driving/acp.ts";
import { type Agent, needsOf } from "../../agents/driving/agent.ts";
import type { ClientEvent, PresetRequest } from "../../agents/clients/driver.ts";
import { type Invocation, PRESETS } from "../../agents/clients/mod.ts";
import { Transcript } from "../../agents/output/transcript.ts";
import { type Unavailability, unavailability } from "../../agents/output/unavailable.ts";
import { NO_USAGE, totalUsage } from "../../agents/usage.ts";
import { host, nativePath } from "../../host/mod.ts";
import { selfCommand } from "../../host/self.ts";
import type { ProcessResult } from "../../process/run_process.ts";
import { budgetText, remainderOf } from "../settings/budget.ts";
import { confinedSelf, keptFolder } from "../settings/confinement.ts";
import { failureOf, type Run, type Task } from "../task/task.ts";
import { hasEdits } from "../worktree/keep_work.ts";

/** How long a client may stay alive once its turn is over. The protocol's agents need not exit. */
const LINGER_MS = { preset: 10_000, acp: 2000 };

/** In characters. A plan is longer than what is kept of other agents' words. */
const PLAN_ROOM = 512 * 1024;

export interface Request {
  role: "agent" | "reviewer" | "planner";
  prompt: string;
  /** The commands of the item's checks. */
  commands?: readonly string[];
}

/** What decides how an agent is started. */
interface Start extends Pick<Request, "role" | "commands"> {
  session?: string;
  isConfined?: boolean;
}

export interface Answer {
  said: string;
  stopped?: ProcessResult["stopped"];
  /** How its process failed, if it did. */
  failure?: string;
}

interface Turn {
  answer: Answer;
  /** If this is set, the turn was not finished and its answer counts for nothing. */
  problem?: Unavailability;
  hasWorked: boolean;
}

export async function takeTurn(task: Task, agent: Agent, request: Request): Promise<Turn> {
  const { run, job } = task;
  const isWorker = request.role === "agent";
  if (request.role !== "reviewer" && job.agent !== agent.name) {
    task.update({ agent: agent.name, session: undefined }, `${agent.name} takes over`);
  }
  const isClient = agent.kind !== "command";
  const { result, transcript } = await execute(task, agent, request);
  task.signal.throwIfAborted();
  const { said, tail, hasWorked, isOver } = transcript;
  for (const command of isWorker ? transcript.refused : []) {
    const entry = String(command).replace(/\s+/g, " ").slice(0, 200);
    task.noteRefusal({ setting: job.isConfined && isClient ? "none" : "allow", entry });
  }
  const problem = unavailability(result, transcript, { isClient, now: new Date() });
  const isRefuted = problem?.isGuess && isWorker && await hasEdits(task);
  if (!problem && agent.kind === "acp") haltIfUncounted(run, agent, transcript);
  return {
    answer: isClient && isOver
      ? { said }
      : { said, stopped: result.stopped, failure: failureOf({ ...result, log: tail }) },
    problem: isRefuted ? undefined : problem,
    hasWorked,
  };
}

/** The words that start the agent, or its one line for the shell. */
export function commandOf(
  agent: Agent,
  run: Pick<Run, "settings" | "spent">,
  request: Start,
): Omit<Invocation, "args"> & { command: string | string[] } {
  if (agent.kind !== "preset") return { command: agent.command };
  const { args, ...rest } = PRESETS[agent.name].invoke(presetRequest(agent, run, request));
  return { command: [agent.name, ...args], ...rest };
}

export function haltIfSpent(run: Run): void {
  const { budget } = run.settings;
  if (!budget || remainderOf(budget, run.spent) > 0) return;
  run.halt(`the budget of ${budgetText(budget)} is spent`, "limit");
}

function presetRequest(
  { model }: Agent,
  { settings, spent }: Pick<Run, "settings" | "spent">,
  { role, commands = [], session, isConfined }: Start,
): PresetRequest {
  const { allow, budget, bypassPermissions } = settings;
  return {
    permissions: role !== "agent" ? "review" : bypassPermissions ? "bypass" : "edit",
    isConfined,
    server: [...isConfined ? confinedSelf() : selfCommand(), "mcp", "--tools", "loop"],
    commands: role === "agent" ? [...commands, ...allow] : [],
    model,
    session,
    maxDollars: budget?.unit === "dollars" ? remainderOf(budget, spent) : undefined,
  };
}

async function execute(
  task: Task,
  agent: Agent,
  request: Request,
): Promise<{ result: ProcessResult; transcript: Transcript }> {
  const { run } = task;
  const isClient = agent.kind !== "command";
  const resumes = request.role !== "reviewer" && isClient;
  const earlier = resumes ? task.job.session : undefined;
  const resumed = { ...request, session: earlier?.id, isConfined: task.job.isConfined };
  const { command, env, files = {} } = commandOf(agent, run, resumed);
  writeSettings(task, files);

  const transcript = new Transcript(
    earlier?.usage,
    request.role === "planner" ? PLAN_ROOM : undefined,
  );
  const count = usageCounter(task, { transcript, resumes });
  const lingering = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const record = (text: string) => {
    task.log(text);
    count();
    if (agent.kind !== "command" && transcript.isOver) {
      timer ??= setTimeout(() => lingering.abort(), LINGER_MS[agent.kind]);
    } else timer = void clearTimeout(timer);
  };
  const acp = agent.kind === "acp"
    ? await connect(task, { agent, ...resumed }, (event) => record(transcript.take(event)))
    : undefined;
  try {
    const result = await task.execute(
      {
        command,
        stdin: acp?.input ?? request.prompt,
        silenceMs: run.settings.idleTimeout * 1000,
        signal: AbortSignal.any([task.signal, lingering.signal]),
        onStop: () => transcript.noteStop(),
        onOutput: (chunk, stream) =>
          acp && stream === "stdout" ? acp.hear(chunk) : record(transcript.add(chunk, stream)),
      },
      env,
      task.job.isConfined ? needsOf(agent, keptFolder(run.folder.repository)) : {},
    );
    await acp?.close();
    record(transcript.end());
    // In this protocol no turn ends without the agent's saying so.
    if (acp && !transcript.isOver && result.exitCode === 0 && !result.stopped) {
      record(transcript.take({ error: "it left before its turn was over" }));
    }
    return { result, transcript };
  } finally {
    clearTimeout(timer);
  }
}

async function connect(
  task: Task,
  { agent, ...request }: Request & Start & { agent: Agent },
  tell: (event: ClientEvent) => void,
): Promise<AcpTurn> {
  const { AcpTurn } = await import("../../agents/driving/acp.ts");
  return new AcpTurn({
    ...presetRequest(agent, task.run, request),
    prompt: request.prompt,
    cwd: nativePath(task.root),
    serverEnv: task.env,
  }, tell);
}

/** Gives a function that stores the transcript's newest figures, and its conversation. */
function usageCounter(
  task: Task,
  { transcript, resumes }: { transcript: Transcript; resumes: boolean },
): () => void {
  const { run, job: before } = task;
  let counted = { usage: transcript.usage, session: transcript.session };
  return () => {
    const { usage, session: id } = transcript;
    if (usage === counted.usage && id === counted.session) return;
    run.spend(usage, counted.usage);
    counted = { usage, session: id };
    task.update({
      usage: totalUsage([before.usage, usage]),
      ...resumes && id &&
        { session: { id, usage: totalUsage([before.session?.usage ?? NO_USAGE, usage]) } },
    });
    haltIfSpent(run);
  };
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
    task.worktree.removeLinksTo(path);
    host.makeFolder(dirname(path));
    host.writeFile(path, text);
  }
}

/** Only a finished turn shows whether an agent without a preset says what it uses. */
function haltIfUncounted(run: Run, { name }: Agent, { usage, isOver }: Transcript): void {
  const unit = run.settings.budget?.unit;
  const isCounted = unit === "dollars" ? usage.dollars !== undefined : usage.inputTokens > 0;
  if (!unit || !isOver || isCounted) return;
  run.halt(`${name} does not say how many ${unit} it uses, so the budget cannot be kept`, "fault");
}
