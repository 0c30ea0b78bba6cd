/** Where each coding agent looks for a project's MCP servers, hooks, skills and instructions. */
import { COMPACTION_HOOK, type Hook, START_HOOK } from "./hooks.ts";
import { valueAt } from "../files/json_edits.ts";
import { jsonSettings, listed } from "../files/json_settings.ts";
import {
  type Addition,
  type Entry,
  SERVER_NAME,
  type SettingsFormat,
  type TextFile,
  texts,
} from "../files/settings.ts";
import { tomlSettings, topLevelKey } from "../files/toml_settings.ts";

export type ClientName = "claude" | "cursor" | "vscode" | "codex" | "gemini" | "opencode";

/** Files in the client's order of preference. The first that exists is used, or else the first. */
export type Candidates = readonly [string, ...string[]];

export interface Client {
  title: string;
  settings: Candidates;
  format: SettingsFormat;
  /** The keys that start these words. `present` is the entry as it is now, if there is one. */
  entry(words: string[], present: Record<string, unknown> | undefined): Entry;
  /** Keys of the entry that let the client use the tools. A value that the user chose stays. */
  approval?: Entry;
  /** What it needs outside the entry. A `permission` among these takes the place of `approval`. */
  further?: { file: string; additions: Addition[] };
  /** The JSON file that holds its hooks, and the ones that it needs. */
  hooks?: { file: string; wanted: Hook[] };
  skills: string;
  /** A client reads only one of these, so creating the first would hide the project's own. */
  instructions: Candidates;
  /** The instruction files that its settings name instead. */
  chosenInstructions?(settings: TextFile): string[];
  /** While one user has this file, the client passes over AGENTS.md for that user. */
  hidesAgentsFile?: string;
  /** What the user must still do. */
  next: string[];
}

const SHARED_SKILLS = ".agents/skills";

/**
 * Codex starts a server with hardly any of the user's environment. These tell stepwell who is
 * working and where its settings are, and let git sign a commit and reach a remote.
 */
const PASSED_ON = [
  "STEPWELL_ACTOR",
  "STEPWELL_ITEM",
  "STEPWELL_ATTEMPT",
  "STEPWELL_ROOT",
  "STEPWELL_CONFIG_DIR",
  "STEPWELL_LOCK_TIMEOUT",
  "XDG_CONFIG_HOME",
  "SSH_AUTH_SOCK",
  "GIT_SSH_COMMAND",
];

const untyped = ([command, ...args]: string[]): Entry => ({ command: command!, args });
const stdio = (words: string[]): Entry => ({ type: "stdio", ...untyped(words) });

export const CLIENTS: Record<ClientName, Client> = {
  claude: {
    title: "Claude Code",
    settings: [".mcp.json"],
    format: jsonSettings("mcpServers"),
    // Otherwise the agent spends a turn searching for the few tools that it needs every time.
    entry: (words, present) => ({
      ...stdio(words),
      ...!present && words.at(-1) === "loop" && { alwaysLoad: true },
    }),
    further: {
      file: ".claude/settings.json",
      additions: [
        listed("permission", ["enabledMcpjsonServers"], SERVER_NAME),
        listed("permission", ["permissions", "allow"], `mcp__${SERVER_NAME}`),
      ],
    },
    hooks: { file: ".claude/settings.json", wanted: [START_HOOK] },
    skills: ".claude/skills",
    instructions: ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md"],
    hidesAgentsFile: "CLAUDE.local.md",
    next: [
      "Start Claude Code here once, and trust the folder. Until then, `claude -p` needs " +
      "`--allowedTools mcp__stepwell`.",
    ],
  },
  cursor: {
    title: "Cursor",
    settings: [".cursor/mcp.json"],
    format: jsonSettings("mcpServers"),
    entry: stdio,
    skills: SHARED_SKILLS,
    instructions: ["AGENTS.md"],
    next: [
      "Open this folder in Cursor, turn the server on in its MCP settings, and allow its tools.",
    ],
  },
  vscode: {
    title: "VS Code",
    settings: [".vscode/mcp.json"],
    format: jsonSettings("servers"),
    entry: stdio,
    skills: SHARED_SKILLS,
    instructions: ["AGENTS.md"],
    next: [
      'Open this folder in VS Code, start the server from "MCP: List Servers", and allow its tools.',
    ],
  },
  codex: {
    title: "Codex",
    settings: [".codex/config.toml"],
    format: tomlSettings("mcp_servers"),
    entry: (words, present) => ({
      ...untyped(words),
      // A list that also holds tables is beyond `Entry`, and stays as it is.
      ...[present?.env_vars ?? []].flat().every((name) => typeof name === "string") &&
        { env_vars: [...new Set([...texts(present?.env_vars), ...PASSED_ON])] },
      // Finishing an item runs its checks, which may outlast Codex's patience.
      ...present?.tool_timeout_sec === undefined && { tool_timeout_sec: 1800 },
    }),
    approval: { default_tools_approval_mode: "approve" },
    // After a second, which npx alone may take, Codex silently begins without a server's tools.
    further: {
      file: ".codex/config.toml",
      additions: [
        topLevelKey(
          "time to start",
          ["mcp_optional_startup_grace_ms", 10_000],
          "Waits for stepwell",
        ),
      ],
    },
    hooks: { file: ".codex/hooks.json", wanted: [START_HOOK] },
    skills: SHARED_SKILLS,
    instructions: ["AGENTS.md"],
    hidesAgentsFile: "AGENTS.override.md",
    next: [
      "Start Codex here once, and trust the project. Without a terminal, `codex exec --trust` " +
      "does the same.",
      "In Codex, open /hooks and trust stepwell's hook. Codex skips it silently until then.",
    ],
  },
  gemini: {
    title: "Gemini CLI",
    settings: [".gemini/settings.json"],
    format: jsonSettings("mcpServers"),
    entry: untyped,
    approval: { trust: true },
    hooks: { file: ".gemini/settings.json", wanted: [START_HOOK, COMPACTION_HOOK] },
    skills: SHARED_SKILLS,
    instructions: ["GEMINI.md"],
    chosenInstructions: (settings) => texts(valueAt(settings, ["context", "fileName"])),
    next: [
      "Start Gemini CLI here once, and trust the folder. Without a terminal, set " +
      "`GEMINI_CLI_TRUST_WORKSPACE=true`.",
      "Always start it in this folder. In a subfolder it finds no server.",
    ],
  },
  opencode: {
    title: "opencode",
    settings: ["opencode.json", "opencode.jsonc"],
    format: jsonSettings("mcp"),
    entry: (command) => ({ type: "local", command }),
    skills: SHARED_SKILLS,
    instructions: ["AGENTS.md", "CLAUDE.md"],
    next: ["Start opencode here. `opencode mcp list` shows the server."],
  },
};
