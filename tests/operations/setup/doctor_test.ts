import assert from "node:assert/strict";
import { B, backlog } from "../../support/plans.ts";
import { Project, STEPWELL, TEST_ENV } from "../../support/project.ts";
import { Team, teamTest } from "../../team/support.ts";

/** Runs in a process of its own, since it reads the user's home. Gives a line for each diagnosis. */
async function doctor(project, home = Project.of()) {
  const { code, stdout } = await new Deno.Command(Deno.execPath(), {
    args: [...STEPWELL, "doctor", "--json"],
    cwd: project.root,
    env: {
      ...TEST_ENV,
      CLAUDE_CONFIG_DIR: home.root,
      CODEX_HOME: home.path(".codex"),
      GEMINI_CLI_HOME: home.root,
    },
  }).output();
  const { diagnoses } = JSON.parse(new TextDecoder().decode(stdout));
  const troubles = diagnoses.filter(({ status }) => status !== "ok")
    .map(({ topic, status, message, fix }) => `${topic} ${status}: ${message} → ${fix}`);
  return { code, troubles, diagnoses };
}

function assertLines(lines, patterns) {
  assert.equal(lines.length, patterns.length, lines.join("\n"));
  patterns.forEach((pattern, at) => assert.match(lines[at], pattern));
}

const entry = (keys) => JSON.stringify({ mcpServers: { stepwell: keys } });

Deno.test("doctor's own fixes lead from an empty folder to a project in order", async () => {
  const project = Project.of();
  const empty = await doctor(project);
  assert.equal(empty.code, 1);
  assertLines(empty.troubles, [
    /^plan problem: .* → stepwell init$/,
    /^git warning: .* → git init$/,
  ]);

  await project.call("init");
  await project.git("init");
  project.write(".mcp.json", entry({ command: Deno.execPath(), args: [...STEPWELL, "mcp"] }));
  const begun = await doctor(project);
  assert.equal(begun.code, 0);
  assertLines(begun.troubles, [
    /^driver warning: .* → stepwell setup git --apply$/,
    /^claude warning: .*permission, start hook, instructions, skill → stepwell setup claude --apply$/,
  ]);

  await project.apply("setup git");
  await project.apply("setup claude");
  const { troubles, diagnoses } = await doctor(project);
  assert.deepEqual(troubles, []);
  assert.match(diagnoses.at(-1).message, /^the server starts, with \d+ tools$/);
});

Deno.test("doctor names each thing that is broken, and goes on to the next", async () => {
  const item = "### [ ] H1 — Twice — 🟠\n";
  const project = Project.fresh({ [B]: backlog(item, item) });
  await project.git("init");
  for (const name of ["git", "claude", "cursor", "codex", "gemini"]) {
    await project.apply(`setup ${name}`);
  }
  project.replace(".git/config", /(?<=driver = "?)[^"\s]+/, "/gone/stepwell");
  project.replace(".mcp.json", /"command": ".*"/, '"command": "no-such-program"');
  project.replace(".cursor/mcp.json", '"loop"', '"lopo"');
  project.replace(".gemini/settings.json", '"trust": true', '"trust": false');
  project.write(".claude/settings.local.json", '{"disableAllHooks":true}');
  project.write("opencode.json", "{\n,");
  project.write(".stepwell/pipeline.yaml", "steps:\n  - name: test\n    run: [no-such-tool]\n");
  const home = Project.of({
    ".codex/config.toml": "",
    ".gemini/trustedFolders.json": JSON.stringify({ [project.root]: "TRUST_FOLDER" }),
  });
  const before = project.snapshot();
  const { code, troubles } = await doctor(project, home);
  assert.equal(code, 1);
  assertLines(troubles, [
    /^plan problem: .*H1.* → stepwell repair --apply/,
    /^driver problem: the merge driver does not start.* → stepwell setup git --apply$/,
    /^checks problem: the step test runs no-such-tool.* line 2 of/,
    /^claude problem: .*no-such-program was not found → stepwell setup claude --apply$/,
    /^claude warning: .*start hook off → Remove disableAllHooks in /,
    /^cursor problem: .*lopo.* → Correct the entry's options in \.cursor\/mcp\.json/,
    /^codex warning: Codex does not trust this folder yet → Start Codex/,
    /^gemini warning: .* → Set trust to true/,
    /^opencode problem: .*opencode\.json, line 2/,
  ]);
  assert.deepEqual(project.snapshot(), before);
});

teamTest("doctor follows a shared plan from a fresh clone to a lost remote", async () => {
  const { team, first } = await Team.start({ items: 0 });
  const clone = await team.clone();
  const { troubles, diagnoses } = await doctor(clone);
  assert.deepEqual(troubles, []);
  assert.deepEqual(diagnoses.map(({ topic }) => topic), [
    "plan",
    "git",
    "team",
    "checks",
    "sandbox",
    "agents",
  ]);
  assert.doesNotMatch((await clone.call("setup claude")).warnings.join(), /no plan/);

  const unfetched = await team.clone();
  await first.git("remote", "set-url", "origin", first.path("gone"));
  await first.apply("add", { title: "Kept for later" });
  assertLines((await doctor(first)).troubles, [
    /^team warning: cannot reach the remote/,
    /^team warning: 1 change unsent → stepwell team sync --apply$/,
  ]);
  await team.remote.git("update-ref", "-d", "refs/heads/stepwell/plan");
  assertLines((await doctor(unfetched)).troubles, [/^team problem: the remote has no branch/]);
});
