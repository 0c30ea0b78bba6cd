import assert from "node:assert/strict";
import fs from "node:fs";
import { getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { connect } from "../../../scripts/support/mcp_client.ts";
import { CATALOG } from "../../../src/catalog/mod.ts";
import { selfCommand } from "../../../src/host/self.ts";
import { CLIENTS } from "../../../src/agents/clients/mod.ts";
import { SKILL_FILES, withMark } from "../../../src/agents/setup/skills.ts";
import { shellWord } from "../../../src/process/shell_word.ts";
import { isWindows, Project, REPOSITORY, TEST_ENV } from "../../support/project.ts";

const [command, ...launch] = selfCommand();
const args = [...launch, "mcp", "--detail", "patch", "--tools", "loop"];
const stdio = { stepwell: { type: "stdio", command, args } };
const entryWith = (keys) => ({ stepwell: { command, args, ...keys } });
const hook = {
  type: "command",
  command: [command, ...launch].map(shellWord).join(" ") + " brief --hook",
};
const hooks = { SessionStart: [{ hooks: [hook] }] };
const AfterTool = [{
  matcher: "^(write_file|replace|run_shell_command)$",
  hooks: [{ ...hook, command: `${hook.command} --if-compacted` }],
}];
const codexKeys = {
  env_vars: CLIENTS.codex.entry(["x"]).env_vars,
  tool_timeout_sec: 1800,
  default_tools_approval_mode: "approve",
};
/** The files of their own in which some clients keep hooks and permissions. */
const FURTHER = {
  claude: {
    ".claude/settings.json": {
      enabledMcpjsonServers: ["stepwell"],
      permissions: { allow: ["mcp__stepwell"] },
      hooks,
    },
  },
  codex: { ".codex/hooks.json": { hooks } },
};

const EXPECTED = {
  claude: [
    ".mcp.json",
    { mcpServers: entryWith({ type: "stdio", alwaysLoad: true }) },
    "CLAUDE.md",
    ".claude/skills",
  ],
  cursor: [".cursor/mcp.json", { mcpServers: stdio }, "AGENTS.md", ".agents/skills"],
  vscode: [".vscode/mcp.json", { servers: stdio }, "AGENTS.md", ".agents/skills"],
  codex: [
    ".codex/config.toml",
    { mcp_optional_startup_grace_ms: 10_000, mcp_servers: entryWith(codexKeys) },
    "AGENTS.md",
    ".agents/skills",
  ],
  gemini: [
    ".gemini/settings.json",
    { mcpServers: entryWith({ trust: true }), hooks: { ...hooks, AfterTool } },
    "GEMINI.md",
    ".agents/skills",
  ],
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
    const further = Object.entries(FURTHER[client] ?? {});
    assert.equal(changes.length, 2 + further.length + Object.keys(SKILL_FILES).length);
    assert.deepEqual(fs.readdirSync(project.root), entries);

    await project.apply(`setup ${client}`, { planId });
    const text = project.read(file);
    const parsed = client === "codex" ? getStaticTOMLValue(parseTOML(text)) : JSON.parse(text);
    assert.deepEqual(parsed, settings);
    for (const [path, json] of further) assert.deepEqual(JSON.parse(project.read(path)), json);
    assert.match(project.read(instructions), /^<!-- stepwell:begin -->\n[^]+:end -->\n$/);
    for (const [path, skill] of Object.entries(SKILL_FILES)) {
      assert.equal(project.read(`${skills}/${path}`), withMark(skill));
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

Deno.test("the instructions name only tools of the sets that entries have", async () => {
  const project = Project.fresh();
  await project.apply("setup codex");
  const named = project.read("AGENTS.md").match(/(?<=`)[a-z]+_[a-z_]+(?=`)/g);
  const tools = CATALOG.flatMap(({ tool }) =>
    ["loop", "plan"].includes(tool?.set) ? tool.name : []
  );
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

const CAPTURE = ".claude/skills/stepwell-capture/SKILL.md";
const SHIPPED = SKILL_FILES["stepwell-capture/SKILL.md"];
const UNMARKED = fs.readFileSync(`${REPOSITORY}/fixtures/released/1.0.0/skill.md`, "utf8");

Deno.test("--remove takes out a skill that another release wrote", async () => {
  const project = Project.fresh();
  const before = project.snapshot();
  for (const skill of [withMark("The words of another release.\n"), SHIPPED]) {
    for (const saved of [skill, `\uFEFF${skill.replace(/\r?\n/g, "\r\n")}`]) {
      project.write(CAPTURE, saved);
      assert.equal((await project.apply("setup claude", { remove: true })).warnings, undefined);
      assert.deepEqual(project.snapshot(), before);
    }
  }
});

Deno.test("a skill that may hold edits outlasts --remove, and is copied by a set-up", async () => {
  const project = Project.fresh({ [CAPTURE]: withMark("The words of another release.\n") });
  await project.apply("setup claude");
  const renewed = project.snapshot();
  assert.equal(renewed[CAPTURE], withMark(SHIPPED));

  const marked = renewed[CAPTURE];
  const copies = {
    [`${CAPTURE}.bak`]: marked.replace("# Capturing", "# Our way of capturing"),
    [`${CAPTURE}.bak.bak`]: `${marked}Our own words.\n`,
    [`${CAPTURE}.bak.bak.bak`]: UNMARKED,
  };
  for (const text of Object.values(copies)) {
    project.write(CAPTURE, text);
    const { warnings } = await project.apply("setup claude", { remove: true });
    assert.match(warnings[0], /stays, since it differs.*Delete it yourself/);
    await project.apply("setup claude");
  }
  assert.deepEqual(project.snapshot(), { ...renewed, ...copies });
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

Deno.test("the preview says what the agent may do, and what the user must still do", async () => {
  const project = Project.fresh();
  const { stdout } = await project.cli("setup", "codex");
  assert.match(stdout, /Codex may use stepwell's tools without asking\. Finishing an item runs/);
  assert.match(stdout, /trust the project[^]*\/hooks/);
  assert.match((await project.call("setup claude", { tools: "pipeline" })).allows, /any command/);
});

Deno.test("an entry of an earlier set-up keeps its sets and what the user chose", async () => {
  const project = Project.fresh({
    ".mcp.json": '{"mcpServers":{"stepwell":{"command":"stepwell","args":["--tools","flow"]}}}',
    ".codex/config.toml": '[mcp_servers.stepwell]\ncommand = "stepwell"\nargs = ["mcp"]\n' +
      'env_vars = ["CI"]\ndefault_tools_approval_mode = "prompt"\n',
  });
  await project.apply("setup claude");
  assert.equal(serverArgs(project).join(" "), "mcp --detail patch --tools flow");
  const { allows, warnings } = await project.apply("setup codex");
  const entry =
    getStaticTOMLValue(parseTOML(project.read(".codex/config.toml"))).mcp_servers.stepwell;
  assert.deepEqual(entry.args.slice(launch.length), ["mcp", "--detail", "patch"]);
  assert.deepEqual(entry.env_vars.slice(0, 2), ["CI", "STEPWELL_ACTOR"]);
  assert.deepEqual([entry.default_tools_approval_mode, allows], ["prompt", undefined]);
  assert.match(warnings.join(), /keeps its tool sets \(plan\).*keeps your default_tools/);
});

Deno.test("the instructions go where the client reads them", async () => {
  for (
    const [client, files, expected] of [
      ["claude", ["AGENTS.md"], ["AGENTS.md"]],
      ["claude", ["AGENTS.md", "CLAUDE.local.md"], ["AGENTS.md", "CLAUDE.local.md"]],
      ["claude", ["CLAUDE.local.md"], ["CLAUDE.md"]],
      ["codex", ["AGENTS.override.md"], ["AGENTS.md", "AGENTS.override.md"]],
      ["gemini", [], ["RULES.md"]],
    ]
  ) {
    const project = Project.fresh(Object.fromEntries(files.map((name) => [name, "# Ours\n"])));
    project.write(".gemini/settings.json", '{"context": {"fileName": ["../far.md", "RULES.md"]}}');
    const before = project.snapshot();
    await project.apply(`setup ${client}`);
    const marked = Object.entries(project.snapshot()).filter(([, text]) =>
      text.includes("stepwell:begin")
    );
    assert.deepEqual(marked.map(([name]) => name).sort(), expected);
    await project.apply(`setup ${client}`, { remove: true });
    assert.deepEqual(project.snapshot(), before);
  }
});

Deno.test("an entry that starts stepwell through another program keeps its command", async () => {
  const wordsAfter = async (words, input) => {
    const stepwell = { command: words[0], args: words.slice(1) };
    const project = Project.fresh({ ".mcp.json": JSON.stringify({ mcpServers: { stepwell } }) });
    await project.apply("setup claude", input);
    const entry = JSON.parse(project.read(".mcp.json")).mcpServers.stepwell;
    return [entry.command, ...entry.args];
  };
  const options = args.slice(launch.length);
  for (const wrapper of ["cmd /c npx -y stepwell", "docker run -i acme/stepwell:1"]) {
    const words = wrapper.split(" ");
    assert.deepEqual(await wordsAfter([...words, "mcp"], { tools: "loop" }), [
      ...words,
      ...options,
    ]);
  }
  const script = ["sh", "-c", ". ./.env && stepwell mcp"];
  assert.deepEqual(await wordsAfter(script), script);
  const moved = ["/old place/node", "/lib/stepwell", "mcp"];
  assert.deepEqual(await wordsAfter(moved, { tools: "loop" }), [command, ...args]);
});

Deno.test("a hook that the user has added to is neither rewritten nor removed", async () => {
  const file = ".codex/hooks.json";
  const settings = (command) =>
    JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ type: "command", command }] }] } });
  for (
    const own of [
      "git fetch && stepwell brief --hook",
      "STEPWELL_ACTOR=ada stepwell brief --hook",
      "stepwell brief --hook; ./greet",
    ]
  ) {
    const project = Project.fresh({ [file]: settings(own) });
    await project.apply("setup codex");
    const { warnings } = await project.apply("setup codex", { remove: true });
    assert.equal(project.read(file), settings(own));
    assert.match(warnings.join(), /start hook .* stays/);
  }
  const project = Project.fresh({ [file]: settings("'/R & D/node' /lib/stepwell brief --hook") });
  await project.apply("setup codex");
  assert.equal(project.read(file), settings(hook.command));
});

Deno.test("setup names a setting that turns the server off, and promises no tools", async () => {
  const project = Project.fresh({
    ".claude/settings.local.json": '{"disabledMcpjsonServers":["stepwell"]}',
    ".gemini/settings.json": '{"mcp":{"allowed":["db"]}}',
  });
  const claude = await project.call("setup claude");
  assert.match(claude.warnings.join(), /out of disabledMcpjsonServers in .*settings\.local\.json/);
  assert.equal(claude.allows, undefined);
  assert.match(
    (await project.call("setup gemini")).warnings.join(),
    /Add stepwell to mcp\.allowed/,
  );
});
