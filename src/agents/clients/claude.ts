import { join } from "pathe";
import { realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { jsonSettings, listed } from "../files/json.ts";
import { folderFrom, keysWith, type Layer, readerIn } from "../files/layers.ts";
import { SERVER_NAME, texts } from "../files/settings.ts";
import type { Usage } from "../usage.ts";
import { type Client, START_HOOK, stdioEntry } from "./client.ts";
import { pathsIn } from "./confinement.ts";
import {
  type ClientEvent,
  ignored,
  type Json,
  option,
  sum,
  tokens,
  TOOL_TIMEOUT_SECONDS,
  toolCall,
} from "./driver.ts";
import {
  EXCLUSIONS,
  isTrue,
  listsServer,
  matches,
  type Obstacle,
  offInAny,
  ruleEffect,
  turnedOff,
  VITAL_TOOLS,
} from "./obstacles.ts";

const SHARED_SETTINGS = ".claude/settings.json";
/** What a rule calls all of the server's tools. */
const TOOLS = `mcp__${SERVER_NAME}`;

export const claude = {
  title: "Claude Code",
  settings: [".mcp.json"],
  format: jsonSettings("mcpServers"),
  // Otherwise the agent spends a turn searching for the few tools that it needs every time.
  entry: (words, present) => ({
    ...stdioEntry(words),
    ...!present && words.at(-1) === "loop" && { alwaysLoad: true },
  }),
  otherSettings: {
    file: SHARED_SETTINGS,
    additions: [
      listed("permission", ["enabledMcpjsonServers"], SERVER_NAME),
      listed("permission", ["permissions", "allow"], TOOLS),
    ],
    approves: true,
  },
  hooks: { file: SHARED_SETTINGS, wanted: [START_HOOK] },
  skills: ".claude/skills",
  instructions: ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
  hidesAgentsFile: "CLAUDE.local.md",
  next: [
    "Start Claude Code here once, and trust the folder. Until then, `claude -p` needs " +
    "`--allowedTools mcp__stepwell`.",
  ],

  obstacles(read, root) {
    const own = join(folderFrom("CLAUDE_CONFIG_DIR", "~/.claude"), "settings.json");
    const layers = [own, SHARED_SETTINGS, ".claude/settings.local.json"].map(read);
    const declined = read(stateFile()).get("projects", realPath(root), "disabledMcpServers");
    return [
      ...offInAny(layers, { key: "disabledMcpjsonServers", ...EXCLUSIONS }),
      ...listsServer(declined) ? [turnedOff("Enable it under /mcp in Claude Code.")] : [],
      ...layers.flatMap(blockingRules),
      ...offInAny(layers, { key: "disableAllHooks", isOff: isTrue, part: "start hook" }),
    ];
  },
  trustedFolders: (read) =>
    host.stat(stateFile()) &&
    keysWith(read(stateFile()).get("projects"), "hasTrustDialogAccepted", true),

  driver: {
    namesCost: true,
    invoke: (
      { permissions, server: [command, ...args], commands, model, session, maxDollars, isConfined },
    ) => ({
      args: [
        ...["--print", "--output-format", "stream-json", "--verbose"],
        ...{
          edit: ["--permission-mode", "acceptEdits"],
          review: ["--disallowedTools", "Edit,Write,NotebookEdit"],
          bypass: ["--permission-mode", "bypassPermissions"],
        }[permissions],
        ...["--mcp-config", JSON.stringify({ mcpServers: { stepwell: { command, args } } })],
        ...["--allowedTools", TOOLS, ...commands.map((line) => `Bash(${line}:*)`)],
        // Its mode without any check is refused to root, as in a container.
        ...isConfined && permissions === "edit" ? ["Bash", "Read", "Edit", "Write"] : [],
        ...option("--model", model),
        ...option("--resume", session),
        ...option("--max-budget-usd", maxDollars?.toFixed(4)),
      ],
      env: { MCP_TOOL_TIMEOUT: String(TOOL_TIMEOUT_SECONDS * 1000) },
    }),
    needs() {
      const folder = folderFrom("CLAUDE_CONFIG_DIR", "~/.claude");
      // The rest of this file is about the user's other projects and servers.
      const { projects: _, mcpServers: __, ...state } = Object(readerIn("/")(stateFile()).get());
      return {
        hosts: ["api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai"],
        variables: [
          "ANTHROPIC_*",
          "CLAUDE_CODE_*",
          "CLAUDE_CONFIG_DIR",
          "DISABLE_*",
          "MCP_*TIMEOUT",
        ],
        logins: pathsIn(folder, ".credentials.json"),
        settings: pathsIn(folder, "settings.json"),
        read: pathsIn(folder, "CLAUDE.md", "skills", "agents", "commands", "plugins"),
        sessions: pathsIn(folder, "projects"),
        copies: { [stateFile()]: JSON.stringify(state) },
      };
    },
    sessionKey: "session_id",
    events: {
      system: ({ subtype, error, error_status }) => ({
        error: subtype === "api_retry" ? `${error} (${error_status})` : undefined,
      }),
      assistant: messageOf,
      tool_progress: ignored,
      user: ignored,
      rate_limit_event: ({ rate_limit_info: limit }) => ({
        resetsAt: limit?.status === "rejected" ? sum(limit.resetsAt) : undefined,
      }),
      result: (line) => line.stats ? undefined : resultOf(line),
    },
  },
} satisfies Client;

/** Where it records what its user chose in each project. */
function stateFile(): string {
  return join(folderFrom("CLAUDE_CONFIG_DIR", "~"), ".claude.json");
}

/** A rule that denies or asks wins over any that allows, in whichever file. */
function blockingRules({ path, get }: Layer): Obstacle[] {
  return (["deny", "ask"] as const).flatMap((action) =>
    texts(get("permissions", action)).flatMap((rule) => {
      const tools = VITAL_TOOLS
        .filter((tool) => rule === TOOLS || matches(rule, `${TOOLS}__${tool}`));
      const fix = `Take it out of permissions.${action} in ${path}.`;
      return tools.length > 0 ? [{ message: ruleEffect(rule, action, tools), fix }] : [];
    })
  );
}

function messageOf({ message: { id, content, usage }, error }: Json): ClientEvent {
  const said = content.flatMap((part: Json) => part.text ? `${part.text}\n` : []).join("");
  // It words a failed request as a message of the model's.
  if (error) return { error: said.trim() || String(error) };
  const calls = content.flatMap((part: Json) => part.name ? toolCall(part.name, part.input) : []);
  return { said, did: calls.join("; "), used: { key: id, ...tokensOf(usage) } };
}

function resultOf(
  { modelUsage, usage, total_cost_usd, is_error, result, subtype, permission_denials }: Json,
): ClientEvent {
  const models: Json[] = Object.values(modelUsage ?? {});
  const over = (...keys: string[]) =>
    sum(...models.flatMap((model) => keys.map((key) => model[key])));
  const counted = models.length > 0
    ? tokens(
      over("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
      over("outputTokens"),
    )
    : tokensOf(usage);
  return {
    total: { ...counted, dollars: total_cost_usd === undefined ? undefined : sum(total_cost_usd) },
    refused: permission_denials?.flatMap(({ tool_input }: Json) => tool_input?.command ?? []),
    isOver: true,
    error: is_error ? String(result || subtype) : undefined,
  };
}

function tokensOf(usage: Json = {}): Usage {
  const { input_tokens, cache_read_input_tokens, cache_creation_input_tokens } = usage;
  return tokens(
    sum(input_tokens, cache_read_input_tokens, cache_creation_input_tokens),
    usage.output_tokens,
  );
}
