/** The real coding agents: where they come from, and how each is pointed at a scripted model. */
import { dirname, join } from "pathe";
import type { Reply } from "./dialects.ts";

export type AgentName = "claude" | "codex" | "gemini" | "opencode";

interface Agent {
  npmPackage: string;
  /** The arguments of a run without a terminal. They grant nothing for stepwell's sake. */
  headless(prompt: string): string[];
  /** What a user's home and environment hold once the agent has a model to talk to. */
  connect(url: string): { files?: Record<string, string>; env?: Record<string, string> };
}

const KEY = "scripted";

export const AGENTS: Record<AgentName, Agent> = {
  claude: {
    npmPackage: "@anthropic-ai/claude-code@2.1.358",
    headless: (prompt) => ["-p", prompt, "--output-format", "json"],
    connect: (url) => ({
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    }),
  },
  codex: {
    npmPackage: "@openai/codex@0.177.3",
    headless: (prompt) => ["exec", prompt, "--json"],
    connect: (url) => ({
      files: {
        ".codex/config.toml": [
          'model = "scripted"',
          'model_provider = "scripted"',
          "[model_providers.scripted]",
          'name = "scripted"',
          `base_url = "${url}/v1"`,
          'wire_api = "responses"\n',
        ].join("\n"),
      },
    }),
  },
  gemini: {
    npmPackage: "@google/gemini-cli@0.72.0",
    headless: (prompt) => ["-p", prompt, "-o", "json"],
    connect: (url) => ({
      // With no model named, Gemini CLI first asks one model which other to use.
      env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_MODEL: "gemini-2.5-pro" },
      files: {
        ".gemini/settings.json": JSON.stringify({
          security: { auth: { selectedType: "gemini-api-key" } },
          // Otherwise it spends minutes on an overload before it gives up.
          general: { maxAttempts: 2 },
          privacy: { usageStatisticsEnabled: false },
        }),
      },
    }),
  },
  opencode: {
    npmPackage: "opencode-ai@1.19.5",
    headless: (prompt) => ["run", prompt, "--format", "json"],
    connect: (url) => ({
      env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1" },
      files: {
        ".config/opencode/opencode.json": JSON.stringify({
          model: "anthropic/claude-sonnet-4-5",
          provider: { anthropic: { options: { baseURL: `${url}/v1`, apiKey: KEY } } },
        }),
      },
    }),
  },
};

/** How the model calls an agent's own tools. */
export interface Tools {
  write(path: string, text: string): Reply;
  shell(command: string): Reply;
  /** What it must call before it is offered stepwell's tools. */
  first?: Reply[];
}

export const TOOLS: Record<AgentName, Tools> = {
  claude: {
    write: (file_path, content) => ({ call: "Write", input: { file_path, content } }),
    shell: (command) => ({ call: "Bash", input: { command } }),
    first: [{ call: "ToolSearch", input: { query: "select:mcp__stepwell__backlog_update" } }],
  },
  codex: {
    write: (path, text) => TOOLS.codex.shell(`echo ${text} > ${path}`),
    shell: (cmd) => ({ call: "exec_command", input: { cmd } }),
  },
  gemini: {
    write: (file_path, content) => ({ call: "write_file", input: { file_path, content } }),
    shell: (command) => ({ call: "run_shell_command", input: { command } }),
  },
  opencode: {
    write: (filePath, content) => ({ call: "write", input: { filePath, content } }),
    shell: (command) => ({ call: "bash", input: { command, description: "Run the check" } }),
  },
};

/** Gives a function that runs stepwell with only these variables, and gives what it printed. */
export function stepwellIn(
  cwd: string,
  env: Record<string, string>,
): (...args: string[]) => Promise<string> {
  return async (...args) => {
    const command = new Deno.Command("stepwell", { args, cwd, env, clearEnv: true, stdin: "null" });
    const { stdout, stderr } = await command.output();
    return new TextDecoder().decode(stdout.length > 0 ? stdout : stderr);
  };
}

/** Fills a scratch home so that every agent talks to the model. Gives the environment to run in. */
export function prepareHome(home: string, modelUrl: string): Record<string, string> {
  const environment = { HOME: home, PATH: Deno.env.get("PATH")!, NO_COLOR: "1" };
  for (const agent of Object.values(AGENTS)) {
    const { files = {}, env } = agent.connect(modelUrl);
    for (const [path, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(join(home, path)), { recursive: true });
      Deno.writeTextFileSync(join(home, path), text);
    }
    Object.assign(environment, env);
  }
  return environment;
}

/** The command in a network with only loopback, since agents also call their makers. Needs Linux. */
export function offline(command: readonly string[]): string[] {
  const asRoot = Deno.uid() === 0 ? [] : ["--map-root-user"];
  const script = 'ip link set lo up && exec "$@"';
  return ["unshare", "--net", ...asRoot, "sh", "-c", script, "sh", ...command];
}
