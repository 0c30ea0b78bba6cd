import { quote, StepwellError } from "../../base/error.ts";
import {
  agentArguments,
  type AgentKind,
  agentKind,
  agentPrompt,
  agentRole,
  type Attachment,
  attachmentFor,
} from "../../flow/agent_command.ts";
import { loadConfig } from "../../flow/config.ts";
import { type Flow, loadFlow } from "../../flow/load.ts";
import { SPAWN_RESULT_FILE } from "../../flow/paths.ts";
import { explainError } from "../../host/explain_error.ts";
import { absolutePath, host, nativePath } from "../../host/mod.ts";
import { dirname, join } from "../../host/path.ts";
import {
  AGENT_NAMES,
  type AgentName,
  type Invocation,
  isAgentName,
  PRESETS,
} from "../../agents/presets.ts";
import { type Context, defineOperation } from "../operation.ts";
import { choice, flag, type InputOf, optional, text } from "../params.ts";
import { config, configPath, flowCommand, flowParams, locate } from "./common.ts";

/** An agent that was started. */
export interface SpawnResult {
  pid: number;
  kind: AgentKind;
  program: string;
  args: string[];
  /** The spec or review that exists for this step. */
  attachment?: Attachment;
}

const params = flowParams({
  agent: optional(
    choice("Start this coding agent, not the program of flow.conf", { values: AGENT_NAMES }),
  ),
  profile: optional(text("Fills in {profile}", { placeholder: "NAME" })),
  model: optional(text("Passed on as --model", { placeholder: "NAME" })),
  workingDir: optional(text("Where it starts. Default: the flow's root", { placeholder: "DIR" })),
  force: flag("Start it even though it is not its turn"),
  config,
});

export const operation = defineOperation({
  summary: "Start the agent whose turn it is, as flow.conf describes it.",
  details: "The agent runs detached and without a shell. Exit codes: 0 started, 1 program not " +
    "found, 2 not configured, not its turn or failed to start, 3 no usable state file.",
  examples: [
    "stepwell flow spawn",
    "stepwell flow spawn --profile backend",
    "stepwell flow spawn --agent claude",
  ],
  effect: "run",
  params,
  ...flowCommand("spawn"),
  errorLine: ({ message }) => `SPAWN_FAILED: ${message}`,

  async run(input, context): Promise<SpawnResult> {
    if (!context.mayRunCommands) {
      const hint = "Run `stepwell flow spawn` in a terminal.";
      throw new StepwellError("COMMANDS_DISABLED", "this caller may not start programs", { hint });
    }
    const place = locate(input, context);
    const outcome = { exit_code: 0, pid: 0, kind: "unknown" };
    try {
      const flow = await loadFlow(place);
      outcome.kind = agentKind(flow.state);
      const result = await spawnAgent(flow, input, context);
      outcome.pid = result.pid;
      return result;
    } catch (error) {
      outcome.exit_code = explainError(error).exitCode;
      throw error;
    } finally {
      recordOutcome(join(place.root, SPAWN_RESULT_FILE), outcome, context);
    }
  },

  render: ({ pid, kind, attachment }) =>
    (attachment ? `flow spawn: ${attachment.kind} mention attached (${attachment.path})\n` : "") +
    `AGENT_SPAWNED pid=${pid} (${kind})`,
});

async function spawnAgent(
  { place, state }: Flow,
  input: InputOf<typeof params>,
  context: Context,
): Promise<SpawnResult> {
  const kind = agentKind(state);
  const file = configPath(input, place, context);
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
  const { findProgram, launch } = await import("../../process/launch.ts");
  const program = findProgram(name, context.cwd);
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
  const cwd = input.workingDir ? absolutePath(input.workingDir, context.cwd) : place.root;
  if (host.stat(cwd)?.kind !== "folder") {
    throw failure("SPAWN_FAILED", `${nativePath(cwd)} is no folder`, "Correct --working-dir.");
  }
  const wanted = attachmentFor(state);
  const attachment = wanted && host.stat(join(place.root, wanted.path)) && wanted;
  const request = { ...input, state, attachment };
  const { args, ...options } = isAgentName(agent)
    ? { ...await presetFor(agent, input.model), stdin: agentPrompt(template, request) }
    : { args: agentArguments(template!, request) };
  try {
    const pid = await launch(program, args, { ...options, cwd });
    return { pid, kind, program: nativePath(program), args, attachment };
  } catch (error) {
    const message = `cannot start ${nativePath(program)}: ${(error as Error).message}`;
    throw failure("SPAWN_FAILED", message, "Check that it is executable.");
  }
}

async function presetFor(agent: AgentName, model: string | undefined): Promise<Invocation> {
  const { selfCommand } = await import("../../host/self.ts");
  const server = [...selfCommand(), "mcp", "--tools", "loop,flow"];
  return PRESETS[agent].invoke({
    permissions: "edit",
    server,
    commands: ["git add", "git commit"],
    model,
  });
}

function failure(code: string, message: string, hint: string): StepwellError {
  return new StepwellError(code, message, { hint, exitCode: 2 });
}

/** It is a report for scripts, so it stays out of the history, and losing it is no failure. */
function recordOutcome(path: string, outcome: object, context: Context): void {
  const lines = Object.entries({ ...outcome, spawned_at: context.now().getTime() });
  try {
    host.makeFolder(dirname(path));
    host.writeFile(path, lines.map(([key, value]) => `${key}=${value}\n`).join(""));
  } catch (error) {
    context.report?.({ message: `flow: warning: ${explainError(error).message}` });
  }
}
