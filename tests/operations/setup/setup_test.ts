import assert from "node:assert/strict";
import fs from "node:fs";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { connect } from "../../../scripts/support/mcp_client.ts";
import { CATALOG } from "../../../src/catalog/mod.ts";
import { selfCommand } from "../../../src/host/self.ts";
import { SKILL_FILES } from "../../../src/operations/setup/skills.ts";
import { isWindows, Project, REPOSITORY, TEST_ENV } from "../../support/project.ts";

const [command, ...launch] = selfCommand();
const args = [...launch, "mcp", "--detail", "patch"];
const stdio = { stepwell: { type: "stdio", command, args } };
const untyped = { stepwell: { command, args } };

const EXPECTED = {
  claude: [".mcp.json", { mcpServers: stdio }, "CLAUDE.md", ".claude/skills"],
  cursor: [".cursor/mcp.json", { mcpServers: stdio }, "AGENTS.md", ".agents/skills"],
  vscode: [".vscode/mcp.json", { servers: stdio }, "AGENTS.md", ".agents/skills"],
  codex: [".codex/config.toml", { mcp_servers: untyped }, "AGENTS.md", ".agents/skills"],
  gemini: [".gemini/settings.json", { mcpServers: untyped }, "GEMINI.md", ".agents/skills"],
  opencode: [
    "opencode.json",
    { mcp: { stepwell: { type: "local", command: [command, ...args] } } },
    "AGENTS.md",
    ".agents/skills",
  ],
};

const serverArgs = (project) =>
  JSON.parse(project.read(".mcp.json")).mcpServers.stepwell.args.slice(launch.length);

for (const [client, [file, settings, instructions, skills]] of Object.entries(EXPECTED)) {
  Deno.test(`setup ${client} previews, writes once, and takes itself out`, async () => {
    const project = Project.fresh();
    const before = project.snapshot();
    const entries = fs.readdirSync(project.root);
    const { planId, changes } = await project.call(`setup ${client}`);
    assert.equal(changes.length, 2 + Object.keys(SKILL_FILES).length);
    assert.deepEqual(fs.readdirSync(project.root), entries);

    await project.apply(`setup ${client}`, { planId });
    const text = project.read(file);
    const parsed = client === "codex" ? getStaticTOMLValue(parseTOML(text)) : JSON.parse(text);
    assert.deepEqual(parsed, settings);
    assert.match(project.read(instructions), /^<!-- stepwell:begin -->\n[^]+:end -->\n$/);
    for (const [path, skill] of Object.entries(SKILL_FILES)) {
      assert.equal(project.read(`${skills}/${path}`), skill);
    }
    assert.deepEqual((await project.apply(`setup ${client}`)).written, []);

    await project.apply(`setup ${client}`, { remove: true });
    assert.deepEqual(project.snapshot(), before);
    assert.deepEqual(fs.readdirSync(project.root).sort(), [".stepwell", ...entries].sort());
  });
}

Deno.test("the entry starts a server with the tools asked for", async () => {
  const project = Project.fresh();
  await project.apply("setup claude", { tools: "plan,pipeline" });
  const entry = JSON.parse(project.read(".mcp.json")).mcpServers.stepwell;
  const env = { ...Deno.env.toObject(), ...TEST_ENV };
  await using mcp = await connect([entry.command, ...entry.args], { cwd: project.root, env });
  const names = (await mcp.client.listTools()).tools.map(({ name }) => name);
  assert.ok(names.includes("docs_status") && names.includes("pipeline_run"));
});

Deno.test("the instructions name only tools of the default set", async () => {
  const project = Project.fresh();
  await project.apply("setup codex");
  const named = project.read("AGENTS.md").match(/(?<=`)[a-z]+_[a-z_]+(?=`)/g);
  const tools = CATALOG.flatMap(({ tool }) => tool?.set === "plan" ? tool.name : []);
  assert.deepEqual(named.filter((name) => !tools.includes(name)), []);
});

Deno.test("a later run keeps the entry's options, but for the tools it names", async () => {
  const old = { command: "x", args: ["mcp", "--root", "sub", "--tools=flow", "--detail", "diff"] };
  const project = Project.fresh({ ".mcp.json": JSON.stringify({ mcpServers: { stepwell: old } }) });
  await project.apply("setup claude");
  assert.deepEqual(serverArgs(project), old.args);
  await project.apply("setup claude", { tools: "roadmap" });
  await project.apply("setup claude", { tools: "plan,git" });
  assert.equal(serverArgs(project).join(" "), "mcp --root sub --detail diff --tools plan,git");
});

Deno.test("what two clients share stays until the last of them goes", async () => {
  const project = Project.fresh();
  const before = project.snapshot();
  await project.apply("setup codex");
  const withCodex = project.snapshot();
  await project.apply("setup cursor");
  const { warnings } = await project.apply("setup cursor", { remove: true });
  assert.match(warnings.join(), /AGENTS.md stays as it is, since Codex uses it too/);
  assert.deepEqual(project.snapshot(), withCodex);
  await project.apply("setup codex", { remove: true });
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("an existing file is used rather than hidden by a new one", async () => {
  const project = Project.fresh({ "CLAUDE.md": "# Ours\n", "opencode.jsonc": "// ours\n{}\n" });
  const { written } = await project.apply("setup opencode");
  assert.deepEqual(
    written.slice(0, 2),
    ["opencode.jsonc", "CLAUDE.md"].map((f) => project.path(f)),
  );
});

Deno.test("a linked instruction file stays a link", { ignore: isWindows }, async () => {
  const project = Project.fresh({ "AGENTS.md": "# Ours\n" });
  fs.symlinkSync("AGENTS.md", project.path("CLAUDE.md"));
  await project.apply("setup claude");
  await project.apply("setup codex");
  assert.equal(project.read("AGENTS.md").split("stepwell:begin").length, 2);
  await project.apply("setup codex", { remove: true });
  assert.match(project.read("CLAUDE.md"), /stepwell:begin/);
  await project.apply("setup claude", { remove: true });
  assert.equal(project.read("AGENTS.md"), "# Ours\n");
  assert.equal(fs.readlinkSync(project.path("CLAUDE.md")), "AGENTS.md");
});

Deno.test("--remove leaves a skill that was edited", async () => {
  const project = Project.fresh();
  await project.apply("setup claude");
  const path = `.claude/skills/${Object.keys(SKILL_FILES)[0]}`;
  project.write(path, "Our own words.\n");
  const { warnings } = await project.apply("setup claude", { remove: true });
  assert.match(warnings[0], /stays, since it differs/);
  assert.equal(project.read(path), "Our own words.\n");
});

Deno.test("a checkout with CRLF line ends needs no change", async () => {
  const project = Project.fresh();
  await project.apply("setup codex");
  for (const [name, text] of Object.entries(project.snapshot())) {
    project.write(name, text.replaceAll("\n", "\r\n"));
  }
  assert.deepEqual((await project.call("setup codex")).changes, []);
});

Deno.test("a broken file is refused by name and line, and nothing is written", async () => {
  const project = Project.fresh({ ".vscode/mcp.json": '{\n  "servers": {\n    "a" 1\n' });
  const before = project.snapshot();
  const { code, stderr } = await project.cli("setup", "vscode", "--apply");
  assert.equal(code, 1);
  assert.match(stderr, /cannot edit \.vscode\/mcp\.json, line 3: it is not valid JSON/);
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("undo takes a set-up back", async () => {
  const project = Project.fresh({ "GEMINI.md": "# Ours\n" });
  const before = project.snapshot();
  await project.apply("setup gemini");
  await project.apply("undo");
  assert.deepEqual(project.snapshot(), before);
});

Deno.test("SKILL_FILES holds every file below skills/", () => {
  assert.deepEqual({ ...SKILL_FILES }, Project.copy(`${REPOSITORY}/skills`).snapshot());
});
