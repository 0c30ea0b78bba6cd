import { dirname, join } from "pathe";
import { host } from "../../host/mod.ts";
import { jsonSettings, valueAt } from "../files/json.ts";
import { folderFrom } from "../files/layers.ts";
import { SERVER_NAME, texts } from "../files/settings.ts";
import { type Client, commandEntry, type Hook, SHARED_SKILLS, START_HOOK } from "./client.ts";
import { ignored, option, sum, tokens, TOOL_TIMEOUT_SECONDS, toolCall } from "./driver.ts";
import { EXCLUSIONS, listsServer, offInAny, offInLast, turnedOff } from "./obstacles.ts";

const SETTINGS = ".gemini/settings.json";
const APPROVAL = { trust: true };

/** It leaves out the tools that only read, which an agent calls most often. */
const COMPACTION_HOOK: Hook = {
  description: "compaction hook",
  event: "AfterTool",
  matcher: "^(write_file|replace|run_shell_command)$",
  flags: "--hook --if-compacted",
};

export const gemini = {
  title: "Gemini CLI",
  settings: [SETTINGS],
  format: jsonSettings("mcpServers"),
  entry: commandEntry,
  approval: APPROVAL,
  hooks: { file: SETTINGS, wanted: [START_HOOK, COMPACTION_HOOK] },
  skills: SHARED_SKILLS,
  instructions: ["GEMINI.md"],
  chosenInstructions: (settings) => texts(valueAt(settings, ["context", "fileName"])),
  next: [
    "Start Gemini CLI here once, and trust the folder. Without a terminal, set " +
    "`GEMINI_CLI_TRUST_WORKSPACE=true`.",
    "Always start it in this folder. In a subfolder it finds no server.",
  ],

  obstacles(read) {
    const layers = [userPath("settings.json"), SETTINGS].map(read);
    const omitsServer = (value: unknown) => texts(value).length > 0 && !listsServer(value);
    const isEnabled = read(userPath("mcp-server-enablement.json")).get(SERVER_NAME, "enabled");
    return [
      ...offInAny(layers, { key: "mcp.excluded", ...EXCLUSIONS }),
      ...offInLast(layers, { key: "mcp.allowed", isOff: omitsServer, remedy: "Add stepwell to" }),
      ...isEnabled === false ? [turnedOff(`Run \`gemini mcp enable ${SERVER_NAME}\`.`)] : [],
      ...offInLast(layers, { key: "hooksConfig.enabled", part: "start hook" }),
    ];
  },
  trustedFolders(read) {
    const trustsAll = host.env("GEMINI_CLI_TRUST_WORKSPACE") === "true" ||
      read(userPath("settings.json")).get("security", "folderTrust", "enabled") === false;
    if (trustsAll || !host.stat(userPath("."))) return undefined;
    const levels = read(userPath("trustedFolders.json")).get() ?? {};
    return Object.entries(levels).flatMap(([path, level]) =>
      level === "TRUST_FOLDER" ? path : level === "TRUST_PARENT" ? dirname(path) : []
    );
  },

  driver: {
    namesCost: false,
    invoke: ({ permissions, server, commands, model, session, isConfined }) => ({
      args: [
        ...["--output-format", "stream-json", "--approval-mode"],
        { edit: isConfined ? "yolo" : "auto_edit", review: "default", bypass: "yolo" }[permissions],
        // A rule for a command would forbid it to redirect its output.
        ...isConfined
          ? []
          : commands.flatMap((line) => ["--allowed-tools", `run_shell_command(${line})`]),
        ...option("--model", model),
        ...option("--resume", session),
      ],
      // With `--skip-trust` it would run, but ignore the project's settings.
      env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
      files: {
        [SETTINGS]: JSON.stringify({
          mcpServers: {
            stepwell: {
              ...commandEntry(server),
              ...APPROVAL,
              timeout: TOOL_TIMEOUT_SECONDS * 1000,
            },
          },
        }),
      },
    }),
    needs: () => ({
      hosts: ["generativelanguage", "cloudcode-pa", "oauth2", "www", "*aiplatform"]
        .map((name) => `${name}.googleapis.com`),
      variables: [
        "GEMINI_*",
        "GOOGLE_API_KEY",
        "GOOGLE_*_BASE_URL",
        "GOOGLE_GENAI_*",
        "GOOGLE_CLOUD_PROJECT",
        "GOOGLE_CLOUD_LOCATION",
      ],
      logins: ["oauth_creds.json", "google_accounts.json", "gemini-credentials.json"].map(userPath),
      settings: ["settings.json", ".env"].map(userPath),
      read: ["GEMINI.md", "skills", "policies"].map(userPath),
      sessions: [userPath("tmp")],
    }),
    sessionKey: "session_id",
    events: {
      init: ignored,
      message: ({ role, content }) => ({ said: role === "assistant" ? content : undefined }),
      tool_use: ({ tool_name, tool_id, parameters }) =>
        tool_name &&
        {
          did: toolCall(tool_name, parameters),
          asked: parameters?.command && { id: tool_id, command: parameters.command },
        },
      tool_result: ({ tool_id, error }) => ({
        refusedId: error?.type === "policy_violation" ? tool_id : undefined,
      }),
      error: ({ message }) => message === undefined ? undefined : { error: message },
      result: ({ stats, status, error }) =>
        stats &&
        {
          said: "\n",
          isOver: true,
          // Only the total includes what the model has thought.
          used: tokens(
            stats.input_tokens,
            Math.max(sum(stats.output_tokens), sum(stats.total_tokens) - sum(stats.input_tokens)),
          ),
          error: error?.message ?? (status === "error" ? "its turn failed" : undefined),
        },
    },
  },
} satisfies Client;

function userPath(name: string): string {
  return join(folderFrom("GEMINI_CLI_HOME", "~"), ".gemini", name);
}
