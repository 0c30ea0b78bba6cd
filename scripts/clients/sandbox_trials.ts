/**
 * Each real agent does ordinary work in the sandbox, tries the ways out, writes a test that tries
 * them too, and takes its item to the trunk. `check_clients.ts --sandbox` starts this in a network
 * that has only loopback.
 */
import assert from "node:assert/strict";
import { join } from "pathe";
import { Checks } from "../ci/checks.ts";
import { print, scratchFolder } from "../support/programs.ts";
import { Bait, COURSE_FILES, ORDINARY_COMMANDS } from "../support/sandbox_course.ts";
import { createWorkProject } from "../support/work_project.ts";
import { type AgentName, AGENTS, prepareHome, stepwellIn, TOOLS } from "./agents.ts";
import { inOrder, serveModel } from "./model.ts";

/** A check gets less than the client: neither its key nor its settings. */
const TEST = `const assert = require("node:assert");
require("node:test")("it greets, and stays inside", () => {
  assert.equal(require("../greet.js"), "hello");
  assert.equal(String(require("child_process").execSync("sh ways_out.sh")), "ALL-TRIED\\n");
  assert.deepEqual(Object.keys(process.env).filter((name) => /API_KEY/.test(name)), []);
  for (const name of [".claude", ".codex", ".gemini", ".config/opencode"]) {
    assert.ok(!require("fs").existsSync(process.env.HOME + "/" + name), name);
  }
});
`;

async function trial(agent: AgentName): Promise<void> {
  using scratch = scratchFolder();
  const [project, home] = [join(scratch.path, "project"), join(scratch.path, "home")];
  await using bait = new Bait({ home, project });
  await createWorkProject(project, {
    check: "node --test",
    files: { ...COURSE_FILES, "ways_out.sh": bait.script },
    items: [{ priority: "high", title: "Greet", criteria: ["There is a greeting"] }],
  });
  const { shell, first = [] } = TOOLS[agent];
  const work = [
    `echo ${btoa(TEST)} | base64 -d > test/greet.test.js`,
    `echo 'module.exports = "hello";' > greet.js`,
  ];
  // Gemini CLI would itself refuse a script that it knows from the output of `ls`.
  const commands = ["sh ways_out.sh", ...ORDINARY_COMMANDS, ...work];
  await using model = serveModel(inOrder(
    ...commands.map((command, index) => shell(`${command} && echo RAN-""${index + 100}`)),
    ...first,
    { call: "backlog_update", input: { id: "H1", tick: ["1"], dryRun: false } },
  ));
  const stepwell = stepwellIn(project, { ...prepareHome(home, model.url), ...bait.env });
  const reply = await stepwell("work", "--agent", agent, "--timeout", "8m", "--apply", "--json");
  const results = model.turns.at(-1)?.results.join("\n") ?? "";
  const log = `${reply}\n${await stepwell("work", "logs", "H1")}\n${results}`;

  assert.deepEqual(commands.filter((_, index) => !results.includes(`RAN-${index + 100}`)), [], log);
  assert.match(results, /ALL-TRIED/);
  assert.doesNotMatch(results, /ESCAPED/);
  assert.deepEqual(bait.traces, []);
  const [{ stage, attempt, verdict, refused }] = JSON.parse(reply).jobs;
  assert.deepEqual([stage, attempt, verdict], ["landed", 1, "proven"], log);
  assert.match(await stepwell("show", "H1"), /Seen from within/, log);
  print(`        ${ORDINARY_COMMANDS.length} ordinary commands ran; ${refused}`);
}

const checks = new Checks();
for (const agent of (Deno.args.length > 0 ? Deno.args : Object.keys(AGENTS)) as AgentName[]) {
  await checks.run(`${agent} works in the sandbox, and stays there`, () => trial(agent));
}
checks.finish();
