import assert from "node:assert/strict";
import { Project, STEPWELL, TEST_ENV } from "../../support/project.ts";

/** What `setup` warns of. A path in `files` that begins with `~/` lies in the user's home. */
async function obstacles(client, files) {
  const project = Project.fresh();
  for (const [path, content] of Object.entries(files)) {
    const text = typeof content === "string" ? content : JSON.stringify(content);
    project.write(path.replace("~", "home"), text);
  }
  const home = project.path("home");
  const { stdout } = await new Deno.Command(Deno.execPath(), {
    args: [...STEPWELL, "setup", client, "--json"],
    cwd: project.root,
    env: {
      ...TEST_ENV,
      CLAUDE_CONFIG_DIR: home,
      CODEX_HOME: home,
      GEMINI_CLI_HOME: home,
      XDG_CONFIG_HOME: home,
    },
  }).output();
  return JSON.parse(new TextDecoder().decode(stdout)).warnings
    .filter((warning) => !warning.includes("path of this machine"))
    .map((warning) => warning.replace(home, "~").replaceAll("\\", "/"));
}

Deno.test("in opencode, the last rule that matches a tool decides", async () => {
  const own = "~/opencode/opencode.json";
  const asking = { [own]: { permission: "ask" } };
  assert.deepEqual(await obstacles("opencode", asking), [
    `the rule "*" makes the tools ask first. Put "stepwell_*": "allow" last in permission in ${own}.`,
  ]);
  const permission = { "stepwell_*": "allow", "stepwell_*_done": "deny", bash: { "rm *": "deny" } };
  assert.deepEqual(await obstacles("opencode", { ...asking, "opencode.json": { permission } }), [
    'the rule "stepwell_*_done" forbids backlog_done. Take it out of permission in opencode.json.',
  ]);
});

Deno.test("a rule in the user's home holds in Claude Code, whatever the project allows", async () => {
  const permissions = { deny: ["Bash(rm:*)", "mcp__db"], ask: ["mcp__stepwell__backlog_start"] };
  assert.deepEqual(await obstacles("claude", { "~/settings.json": { permissions } }), [
    'the rule "mcp__stepwell__backlog_start" makes backlog_start ask first. Take it out of permissions.ask in ~/settings.json.',
  ]);
});

Deno.test("a project's setting overrules the user's, where the client lets it", async () => {
  const gemini = await obstacles("gemini", {
    "~/.gemini/settings.json": { mcp: { excluded: ["stepwell"] }, hooksConfig: { enabled: false } },
    ".gemini/settings.json": { mcp: { excluded: [] }, hooksConfig: { enabled: true } },
  });
  assert.deepEqual(gemini, [
    "the setting mcp.excluded turns the server off. Take stepwell out of mcp.excluded in ~/.gemini/settings.json.",
  ]);
  const codex = await obstacles("codex", {
    "~/config.toml": "features.hooks = false\nmcp_servers.stepwell.enabled = false\n",
    ".codex/config.toml": "[features]\nhooks = true\n",
  });
  assert.deepEqual(codex, [
    "the setting mcp_servers.stepwell.enabled turns the server off. Remove mcp_servers.stepwell.enabled in ~/config.toml.",
  ]);
});
