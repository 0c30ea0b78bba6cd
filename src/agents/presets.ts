/** How each coding agent is run without a terminal. The prompt is never an argument. */

export const AGENT_NAMES = ["claude", "codex", "gemini", "opencode"] as const;
export type AgentName = typeof AGENT_NAMES[number];

export interface PresetRequest {
  /** `review` may read but not edit. `bypass` asks the client to check nothing. */
  permissions: "edit" | "review" | "bypass";
  /** The argv that starts stepwell's MCP server. */
  server: readonly string[];
  /** The shell commands that it may run unasked, where the client would refuse them all. */
  commands: readonly string[];
  model?: string;
  /** The conversation to go on with. */
  session?: string;
  maxDollars?: number;
}

export interface Invocation {
  /** The client reads the prompt from stdin. */
  args: string[];
  env?: Record<string, string>;
  /** Settings that the client reads only from the project, by path. Written unless they exist. */
  files?: Record<string, string>;
}

interface Preset {
  namesCost: boolean;
  invoke(request: PresetRequest): Invocation;
}

/** Codex hands a server only the variables that its entry lists. */
const SERVER_VARIABLES = ["STEPWELL_ITEM", "STEPWELL_ATTEMPT", "STEPWELL_ACTOR"];

export const PRESETS: Record<AgentName, Preset> = {
  claude: {
    namesCost: true,
    invoke: (
      { permissions, server: [command, ...args], commands, model, session, maxDollars },
    ) => ({
      args: [
        ...["--print", "--output-format", "stream-json", "--verbose"],
        ...{
          edit: ["--permission-mode", "acceptEdits"],
          review: ["--disallowedTools", "Edit,Write,NotebookEdit"],
          bypass: ["--permission-mode", "bypassPermissions"],
        }[permissions],
        ...["--mcp-config", JSON.stringify({ mcpServers: { stepwell: { command, args } } })],
        ...["--allowedTools", "mcp__stepwell", ...commands.map((line) => `Bash(${line}:*)`)],
        ...option("--model", model),
        ...option("--resume", session),
        ...option("--max-budget-usd", maxDollars?.toFixed(4)),
      ],
    }),
  },

  codex: {
    namesCost: false,
    invoke({ permissions, server: [command, ...args], model, session }) {
      const entry = {
        command,
        args,
        env_vars: SERVER_VARIABLES,
        default_tools_approval_mode: "approve",
      };
      // JSON's strings and lists of strings are TOML too.
      const pairs = Object.entries(entry).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
      return {
        args: [
          ...["exec", "--json"],
          ...{
            edit: ["--sandbox", "workspace-write"],
            review: ["--sandbox", "read-only"],
            bypass: ["--dangerously-bypass-approvals-and-sandbox"],
          }[permissions],
          ...["--config", `mcp_servers.stepwell={${pairs.join(",")}}`],
          // It would start without a server that takes a second to answer.
          ...["--config", "mcp_optional_startup_grace_ms=10000"],
          ...option("--model", model),
          ...option("resume", session),
          "-",
        ],
      };
    },
  },

  gemini: {
    namesCost: false,
    invoke: ({ permissions, server: [command, ...args], commands, model, session }) => ({
      args: [
        ...["--output-format", "stream-json", "--approval-mode"],
        { edit: "auto_edit", review: "default", bypass: "yolo" }[permissions],
        ...commands.flatMap((line) => ["--allowed-tools", `run_shell_command(${line})`]),
        ...option("--model", model),
        ...option("--resume", session),
      ],
      // With `--skip-trust` it would run, but ignore the project's settings.
      env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
      files: {
        ".gemini/settings.json": JSON.stringify({
          mcpServers: { stepwell: { command, args, trust: true } },
        }),
      },
    }),
  },

  opencode: {
    namesCost: true,
    invoke: ({ permissions, server, model, session }) => ({
      args: [
        ...["run", "--format", "json"],
        ...{ edit: [], review: ["--agent", "plan"], bypass: ["--auto"] }[permissions],
        ...option("--model", model),
        ...option("--session", session),
      ],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          mcp: { stepwell: { type: "local", command: server } },
        }),
      },
    }),
  },
};

export function isAgentName(name: string | undefined): name is AgentName {
  return AGENT_NAMES.includes(name as AgentName);
}

function option(name: string, value: string | undefined): string[] {
  return value ? [name, value] : [];
}
