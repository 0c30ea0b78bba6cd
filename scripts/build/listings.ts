/**
 * Writes the files by which Claude Code, Gemini CLI and the MCP registry find stepwell.
 *
 *     deno task listings [OWNER/REPOSITORY]
 *
 * The registry names a server after its owner on GitHub, which only the release workflow knows.
 */
import { dirname, join } from "pathe";
import npm from "../../package.json" with { type: "json" };
import { VERSION as version } from "../../src/base/version.ts";
import { START_HOOK } from "../../src/agents/clients/client.ts";
import { hookGroup } from "../../src/agents/setup/hooks.ts";
import { serverWords } from "../../src/agents/setup/server_entry.ts";
import { run } from "../support/programs.ts";
import { REPOSITORY } from "./bundle.ts";

const { name, license, keywords } = npm;
/** The registry takes at most 100 characters. */
const description =
  "Keeps a project's plan as Markdown in its git repository, for people and coding agents";

/** Each file's content by its path. The plugin and the extension share `skills/` and `hooks/`. */
export function listings(repository?: string): Record<string, object> {
  // The installed copy: the package of this name on npm may be someone else's.
  const launcher = [name];
  const words = serverWords(undefined, { launcher });
  const server = { command: words[0], args: words.slice(1) };
  return {
    ".claude-plugin/plugin.json": {
      name,
      version,
      description,
      author: { name },
      license,
      keywords,
      mcpServers: { [name]: { ...server, alwaysLoad: true } },
    },
    ".claude-plugin/marketplace.json": {
      name,
      description,
      owner: { name },
      plugins: [{ name, description, source: "./", category: "productivity" }],
    },
    "gemini-extension.json": {
      name,
      version,
      description,
      mcpServers: { [name]: { ...server, cwd: "${workspacePath}" } },
    },
    "hooks/hooks.json": { hooks: { SessionStart: [hookGroup(START_HOOK, launcher)] } },
    "server.json": {
      $schema: "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json",
      name: repository ? `io.github.${repository.split("/")[0]}/${name}` : npm.mcpName,
      description,
      version,
      ...repository &&
        { repository: { url: `https://github.com/${repository}`, source: "github" } },
      packages: [{
        registryType: "npm",
        identifier: name,
        version,
        transport: { type: "stdio" },
        packageArguments: words.slice(launcher.length).map((value) => ({
          type: "positional",
          value,
        })),
      }],
    },
  };
}

if (import.meta.main) {
  const files = listings(Deno.args[0]);
  for (const [path, content] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(REPOSITORY, path)), { recursive: true });
    Deno.writeTextFileSync(join(REPOSITORY, path), JSON.stringify(content, undefined, 2));
  }
  await run([Deno.execPath(), "fmt", "--quiet", ...Object.keys(files)], { cwd: REPOSITORY });
}
