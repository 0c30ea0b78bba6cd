import { join } from "pathe";
import { isObject } from "../../base/json.ts";
import { jsonSettings } from "../files/json.ts";
import { folderFrom, type Layer } from "../files/layers.ts";
import { type Entry, SERVER_NAME } from "../files/settings.ts";
import { type Client, SHARED_SKILLS } from "./client.ts";
import { pathsIn } from "./confinement.ts";
import { option, sum, tokens, TOOL_TIMEOUT_SECONDS, toolCall } from "./driver.ts";
import { matches, type Obstacle, offInLast, ruleEffect, VITAL_TOOLS } from "./obstacles.ts";

const SETTINGS = ["opencode.json", "opencode.jsonc"] as const;

export const opencode = {
  title: "opencode",
  settings: SETTINGS,
  format: jsonSettings("mcp"),
  entry,
  skills: SHARED_SKILLS,
  instructions: ["AGENTS.md", "CLAUDE.md"],
  next: ["Start opencode here. `opencode mcp list` shows the server."],

  obstacles(read) {
    const layers = [...pathsIn(userFolder(), ...SETTINGS), ...SETTINGS].map(read);
    return [...offInLast(layers, { key: `mcp.${SERVER_NAME}.enabled` }), ...blockingRules(layers)];
  },

  driver: {
    namesCost: true,
    invoke: ({ permissions, server, model, session, isConfined }) => ({
      args: [
        ...["run", "--format", "json"],
        ...{
          edit: isConfined ? ["--auto"] : [],
          review: ["--agent", "plan"],
          bypass: ["--auto"],
        }[permissions],
        ...option("--model", model),
        ...option("--session", session),
      ],
      env: {
        OPENCODE_CONFIG_CONTENT: JSON.stringify({
          mcp: { stepwell: { ...entry(server), timeout: TOOL_TIMEOUT_SECONDS * 1000 } },
          // Otherwise one refusal ends its turn.
          experimental: { continue_loop_on_deny: true },
        }),
      },
    }),
    needs() {
      const data = join(folderFrom("XDG_DATA_HOME", "~/.local/share"), "opencode");
      return {
        hosts: [
          ...[
            "opencode.ai",
            "models.dev",
            "api.anthropic.com",
            "api.openai.com",
            "auth.openai.com",
          ],
          ...["chatgpt.com", "generativelanguage.googleapis.com", "openrouter.ai"],
          "api.githubcopilot.com",
        ],
        variables: [
          "OPENCODE_*",
          "ANTHROPIC_*",
          "OPENAI_*",
          "OPENROUTER_API_KEY",
          "GEMINI_API_KEY",
        ],
        logins: pathsIn(data, "auth.json"),
        settings: pathsIn(userFolder(), ...SETTINGS),
        read: pathsIn(userFolder(), "AGENTS.md", "agent", "agents", "skills"),
        sessions: [data],
      };
    },
    sessionKey: "sessionID",
    events: {
      step_start: () => ({ isAtWork: true }),
      text: ({ part }) => ({ said: `${part.text}\n` }),
      step_finish: ({ part: { tokens: { input, output, reasoning, cache }, cost, reason } }) => ({
        isOver: reason === "stop",
        used: {
          ...tokens(sum(input, cache?.read, cache?.write), sum(output, reasoning)),
          dollars: sum(cost),
        },
      }),
      tool_use: ({ part }) => part && { did: toolCall(part.tool, part.state?.input) },
      error: ({ error }) =>
        error &&
        { error: `${error.data?.message ?? error.name} (${error.data?.statusCode ?? "-"})` },
    },
  },
} satisfies Client;

function userFolder(): string {
  return join(folderFrom("XDG_CONFIG_HOME", "~/.config"), "opencode");
}

function entry(words: readonly string[]): Entry {
  return { type: "local", command: [...words] };
}

/**
 * The last rule that matches a tool decides. A rule that a stronger file repeats keeps its first
 * place in the order, and the older `tools` come before all of `permission`.
 */
function blockingRules(layers: readonly Layer[]): Obstacle[] {
  const rules = new Map<string, { action: unknown; key: string; path: string }>();
  for (const key of ["tools", "permission"]) {
    for (const { path, get } of layers) {
      const value = get(key) ?? {};
      for (const [rule, given] of Object.entries(isObject(value) ? value : { "*": value })) {
        const action = given === false ? "deny" : isObject(given) ? given["*"] : given;
        rules.set(rule, { action, key, path });
      }
    }
  }
  const decisive = (tool: string) =>
    [...rules.keys()].findLast((rule) => matches(rule, `${SERVER_NAME}_${tool}`));
  return [...rules].flatMap(([rule, { action, key, path }]) => {
    const tools = VITAL_TOOLS.filter((tool) => decisive(tool) === rule);
    if (tools.length === 0 || (action !== "deny" && action !== "ask")) return [];
    const allowing = `"${SERVER_NAME}_*": ${key === "tools" ? "true" : '"allow"'}`;
    const fix = rule.startsWith(SERVER_NAME)
      ? `Take it out of ${key} in ${path}.`
      : `Put ${allowing} last in ${key} in ${path}.`;
    return [{ message: ruleEffect(rule, action, tools), fix }];
  });
}
