import { AGENT_NAMES } from "../../agents/clients/mod.ts";
import type { SpawnResult } from "../../agents/flow/spawn.ts";
import { StepwellError } from "../../base/error.ts";
import { choice, flag, optional, optionalText } from "../params.ts";
import { config, configPath, defineFlowCommand, locate } from "./flow_command.ts";

export const operation = defineFlowCommand("spawn", {
  summary: "Start the agent whose turn it is, as flow.conf describes it.",
  details: "The agent runs detached and without a shell. Exit codes: 0 started, 1 program not " +
    "found, 2 not configured, not its turn or failed to start, 3 no usable state file.",
  examples: [
    "stepwell flow spawn",
    "stepwell flow spawn --profile backend",
    "stepwell flow spawn --agent claude",
  ],
  effect: "run",
  params: {
    agent: optional(
      choice("Start this coding agent, not the program of flow.conf", { values: AGENT_NAMES }),
    ),
    profile: optionalText("Fills in {profile}", "NAME"),
    model: optionalText("Passed on as --model", "NAME"),
    workingDir: optionalText("Where it starts. Default: the flow's root", "DIR"),
    force: flag("Start it even though it is not its turn"),
    allowGit: flag("Let Codex commit. It can then also write git's hooks and settings"),
    config,
  },
  errorLine: ({ message }) => `SPAWN_FAILED: ${message}`,

  async run(input, context): Promise<SpawnResult> {
    if (!context.mayRunCommands) {
      const hint = "Run `stepwell flow spawn` in a terminal.";
      throw new StepwellError("COMMANDS_DISABLED", "this caller may not start programs", { hint });
    }
    const place = locate(input, context);
    const { spawnAgent } = await import("../../agents/flow/spawn.ts");
    const configFile = configPath(input, place, context);
    return await spawnAgent(place, { ...input, configFile, cwd: context.cwd }, context);
  },

  render: ({ pid, kind, attachment }) =>
    (attachment ? `flow spawn: ${attachment.kind} mention attached (${attachment.path})\n` : "") +
    `AGENT_SPAWNED pid=${pid} (${kind})`,
});
