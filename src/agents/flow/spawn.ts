/** Starts the agent whose turn it is in a flow. */
import { dirname, join } from "pathe";
import { quote, StepwellError } from "../../base/error.ts";
import { loadConfig } from "../../flow/config.ts";
import { type Flow, type FlowPlace, loadFlow } from "../../flow/load.ts";
import { SPAWN_RESULT_FILE } from "../../flow/paths.ts";
import { findRepository } from "../../git/repository.ts";
import { explainError } from "../../host/explain_error.ts";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { selfCommand } from "../../host/self.ts";
import { findProgram, launch } from "../../process/launch.ts";
import type { Caller } from "../../project/caller.ts";
import {
  AGENT_NAMES,
  type AgentName,
  type Invocation,
  isAgentName,
  PRESETS,
} from "../clients/mod.ts";
import {
  agentArguments,
  type AgentKind,
  agentKind,
  agentPrompt,
  agentRole,
  type Attachment,
  attachmentFor,
} from "./agent_command.ts";

interface SpawnRequest {
  configFile: string;
  /** What a relative path starts from. */
  cwd: string;
  /** Takes the place of the program of `flow.conf`. */
  agent?: AgentName;
  profile?: string;
  model?: string;
  workingDir?: string;
  /** Start it even though it is not its turn. */
  force?: boolean;
  /** Lets Codex write git's folder, and so its hooks and settings. */
  allowGit?: boolean;
}

/** An agent that was started. */
export interface SpawnResult {
  pid: number;
  kind: AgentKind;
  program: string;
  args: string[];
  /** The spec or review that exists for this step. */
  attachment?: Attachment;
}

/** Whatever happens, it leaves the outcome in a file for scripts. */
export async function spawnAgent(
  place: FlowPlace,
  request: SpawnRequest,
  caller: Caller,
): Promise<SpawnResult> {
  const outcome = { exit_code: 0, pid: 0, kind: "unknown" };
  try {
    const flow = await loadFlow(place);
    outcome.kind = agentKind(flow.state);
    const result = await start(flow, request);
    outcome.pid = result.pid;
    return result;
  } catch (error) {
    outcome.exit_code = explainError(error).exitCode;
    throw error;
  } finally {
    recordOutcome(join(place.root, SPAWN_RESULT_FILE), outcome, caller);
  }
}

async function start({ place, state }: Flow, input: SpawnRequest): Promise<SpawnResult> {
  const kind = agentKind(state);
  const file = input.configFile;
  const settings = loadConfig(file);
  const agent = input.agent ?? settings.agent;
  if (agent && !isAgentName(agent)) {
    const hint = `Set agent in ${nativePath(file)} to one of ${AGENT_NAMES.join(", ")}.`;
    throw failure("SPAWN_NOT_CONFIGURED", `unknown agent ${quote(agent)}`, hint);
  }
  const name = agent ?? settings.program;
  // Beside a program, the templates are its arguments, and would make no sense as a prompt.
  const template = agent && settings.program ? undefined : settings.templates[kind];
  if (!name || !(agent || template)) {
    const key = name ? kind.replace("-", "_") : "program";
    const hint = `Set ${key} under [spawn] in ${nativePath(file)}.`;
    throw failure("SPAWN_NOT_CONFIGURED", `spawn is not configured: ${key} is missing`, hint);
  }
  const program = findProgram(name, input.cwd);
  if (!program) {
    throw new StepwellError("PROGRAM_NOT_FOUND", `program not found: ${quote(name)}`, {
      hint: `Install it, or correct it in ${nativePath(file)}: one name or path, no arguments.`,
    });
  }
  const role = agentRole(state);
  const { status = "RUNNING", turn = role } = state;
  if (!input.force && (status !== "RUNNING" || turn !== role)) {
    const why = status === "RUNNING" ? `turn is ${turn}` : `process_status is ${status}`;
    const hint = "`stepwell flow next` says who acts now. --force starts it all the same.";
    throw failure("FLOW_REFUSED", `the ${role} has nothing to do: ${why}`, hint);
  }
  if (agent === "codex" && kind === "commit" && !input.allowGit) {
    const hint = "Commit and run `stepwell flow advance` yourself, or give --allow-git.";
    const message = "to commit, Codex must write .git, where a hook would escape its sandbox";
    throw failure("FLOW_REFUSED", message, hint);
  }
  const cwd = input.workingDir ? absolutePath(input.workingDir, input.cwd) : place.root;
  if (host.stat(cwd)?.kind !== "folder") {
    throw failure("SPAWN_FAILED", `${nativePath(cwd)} is no folder`, "Correct --working-dir.");
  }
  const wanted = attachmentFor(state);
  const attachment = wanted && host.stat(join(place.root, wanted.path)) && wanted;
  const request = { ...input, state, attachment };
  const { args, ...options } = isAgentName(agent)
    ? { ...presetFor(agent, input, cwd), stdin: agentPrompt(template, request) }
    : { args: agentArguments(template!, request) };
  try {
    const pid = await launch(program, args, { ...options, cwd });
    return { pid, kind, program: nativePath(program), args, attachment };
  } catch (error) {
    const message = `cannot start ${nativePath(program)}: ${(error as Error).message}`;
    throw failure("SPAWN_FAILED", message, "Check that it is executable.");
  }
}

function presetFor(agent: AgentName, { model, allowGit }: SpawnRequest, cwd: string): Invocation {
  const server = [...selfCommand(), "mcp", "--tools", "loop,flow"];
  return PRESETS[agent].invoke({
    permissions: "edit",
    server,
    commands: ["git add", "git commit"],
    gitFolder: allowGit ? findRepository(cwd)?.commonFolder : undefined,
    model,
  });
}

function failure(code: string, message: string, hint: string): StepwellError {
  return new StepwellError(code, message, { hint, exitCode: 2 });
}

/** It is a report for scripts, so it stays out of the history, and losing it is no failure. */
function recordOutcome(path: string, outcome: object, caller: Caller): void {
  const lines = Object.entries({ ...outcome, spawned_at: caller.now().getTime() });
  try {
    host.makeFolder(dirname(path));
    host.writeFile(path, lines.map(([key, value]) => `${key}=${value}\n`).join(""));
  } catch (error) {
    caller.report?.({ message: `flow: warning: ${explainError(error).message}` });
  }
}
