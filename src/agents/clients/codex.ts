import { join } from "pathe";
import { host } from "../../host/mod.ts";
import { folderFrom, keysWith } from "../files/layers.ts";
import { SERVER_NAME, texts } from "../files/settings.ts";
import { tomlSettings, topLevelKey } from "../files/toml.ts";
import { type Client, commandEntry, SHARED_SKILLS, START_HOOK } from "./client.ts";
import { pathsIn } from "./confinement.ts";
import { ignored, option, tokens, TOOL_TIMEOUT_SECONDS, toolCall } from "./driver.ts";
import { offInLast } from "./obstacles.ts";

const SETTINGS = ".codex/config.toml";
const APPROVAL = { default_tools_approval_mode: "approve" };
const PATIENCE = { tool_timeout_sec: TOOL_TIMEOUT_SECONDS };
/** After a second, which npx alone may take, Codex silently begins without a server's tools. */
const TIME_TO_START: [string, number] = ["mcp_optional_startup_grace_ms", 10_000];

/** Codex hands a server only the variables that its entry lists. These say who is working. */
const RUNNER_VARIABLES = ["STEPWELL_ITEM", "STEPWELL_ATTEMPT", "STEPWELL_ACTOR"];
/** These also say where stepwell's settings are, and let git sign a commit and reach a remote. */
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

export const codex = {
  title: "Codex",
  settings: [SETTINGS],
  format: tomlSettings("mcp_servers"),
  entry: (words, present) => ({
    ...commandEntry(words),
    // A list that also holds tables is beyond `Entry`, and stays as it is.
    ...[present?.env_vars ?? []].flat().every((name) => typeof name === "string") &&
      { env_vars: [...new Set([...texts(present?.env_vars), ...PASSED_ON])] },
    ...present?.tool_timeout_sec === undefined && PATIENCE,
  }),
  approval: APPROVAL,
  otherSettings: {
    file: SETTINGS,
    additions: [topLevelKey("time to start", TIME_TO_START, "Waits for stepwell")],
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

  obstacles(read) {
    const layers = [join(userFolder(), "config.toml"), SETTINGS].map(read);
    return [
      ...offInLast(layers, { key: `mcp_servers.${SERVER_NAME}.enabled` }),
      ...offInLast(layers, { key: "features.hooks", part: "start hook" }),
    ];
  },
  trustedFolders(read) {
    const projects = read(join(userFolder(), "config.toml")).get("projects");
    return host.stat(userFolder()) && keysWith(projects, "trust_level", "trusted");
  },

  driver: {
    namesCost: false,
    invoke({ permissions, server, model, session, gitFolder, isConfined }) {
      const entry = {
        ...commandEntry(server),
        env_vars: RUNNER_VARIABLES,
        ...APPROVAL,
        ...PATIENCE,
      };
      // JSON's strings and lists of strings are TOML too.
      const pairs = Object.entries(entry).map(([key, value]) => `${key}=${JSON.stringify(value)}`);
      return {
        args: [
          ...["exec", "--json"],
          // Its own sandbox may not start within another.
          ...isConfined ? ["--sandbox", "danger-full-access"] : {
            edit: ["--sandbox", "workspace-write", ...option("--add-dir", gitFolder)],
            review: ["--sandbox", "read-only"],
            bypass: ["--dangerously-bypass-approvals-and-sandbox"],
          }[permissions],
          ...["--config", `mcp_servers.stepwell={${pairs.join(",")}}`],
          ...["--config", TIME_TO_START.join("=")],
          // It would fetch them from a host that the sandbox refuses.
          ...isConfined ? ["--config", "features.plugins=false"] : [],
          ...option("--model", model),
          ...option("resume", session),
          "-",
        ],
      };
    },
    needs: () => ({
      hosts: ["api.openai.com", "auth.openai.com", "chatgpt.com"],
      variables: ["OPENAI_*", "CODEX_*"],
      logins: pathsIn(userFolder(), "auth.json"),
      settings: pathsIn(userFolder(), "config.toml"),
      read: pathsIn(userFolder(), "AGENTS.md", "rules"),
      sessions: pathsIn(userFolder(), "sessions"),
    }),
    sessionKey: "thread_id",
    events: {
      "thread.started": ignored,
      "turn.started": ignored,
      "item.started": () => ({ isAtWork: true }),
      "item.updated": ignored,
      "item.completed": ({ item }) =>
        item.type === "agent_message"
          ? { said: `${item.text}\n` }
          : item.type === "error"
          ? { remark: `warning: ${item.message}` }
          : { did: toolCall(item.tool ?? item.type, item.command ?? item.changes) },
      "turn.completed": ({ usage }) => ({
        isOver: true,
        total: tokens(usage.input_tokens, usage.output_tokens),
      }),
      "turn.failed": ({ error }) => ({ isOver: true, error: error.message }),
      error: ({ message }) => message === undefined ? undefined : { error: message },
    },
  },
} satisfies Client;

function userFolder(): string {
  return folderFrom("CODEX_HOME", "~/.codex");
}
