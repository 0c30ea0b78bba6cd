/**
 * Each real agent works through a night in which every item meets another trouble, and so do two
 * of them through the Agent Client Protocol. A trouble lasts until the runner has noticed it, so no
 * client mends it alone. `check_clients.ts --night` starts this in a network that has only loopback.
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "pathe";
import { Checks } from "../ci/checks.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { createWorkProject } from "../support/work_project.ts";
import { type AgentName, prepareHome, stepwellIn, TOOLS } from "./agents.ts";
import { type Reply, type Script, serveModel } from "./model.ts";
import { TROUBLES } from "./troubles.ts";

/** The value of `--agent` for each trial. */
const TRIALS: Record<string, string> = {
  claude: "claude",
  codex: "codex",
  gemini: "gemini",
  opencode: "opencode",
  "gemini-acp": "acp:gemini --acp",
  "opencode-acp": "acp:opencode acp",
};
const NOTICED = /waits until.*/g;
/** Claude Code names the end of a limit only to a subscriber. */
const SUBSCRIBER = { ANTHROPIC_API_KEY: "", CLAUDE_CODE_OAUTH_TOKEN: "scripted" };

/** Each item takes two files and a tick. Trouble comes after the first file, or for silence before. */
function scriptFor(client: AgentName, logOf: (id: string) => string): Script {
  const { write, first = [] } = TOOLS[client];
  const left = new Map<string, Reply[]>();
  return ({ text }) => {
    const [, id = "", title = ""] = /# (H\d): Get through ([a-z ]+)/.exec(text) ?? [];
    const isDue = left.has(id) || title === "no answer";
    if (isDue && !logOf(id).match(NOTICED)) return TROUBLES[title as keyof typeof TROUBLES](client);
    if (!left.has(id)) {
      const tick = { call: "backlog_update", input: { id, tick: ["1"], dryRun: false } };
      left.set(id, [write(`${id}.a`, "a"), write(`${id}.b`, "b"), ...first, tick]);
    }
    return left.get(id)!.shift() ?? { say: "Finished." };
  };
}

async function trial(name: string): Promise<void> {
  using scratch = scratchFolder();
  const root = join(scratch.path, "project");
  const titles = Object.keys(TROUBLES);
  await createWorkProject(root, {
    check: "true",
    files: { ".stepwell/work.yaml": "expect: passed\nattempts: 1\nidle-timeout: 45s\n" },
    items: titles.map((title) => ({
      priority: "high",
      title: `Get through ${title}`,
      criteria: ["Both files are there"],
    })),
  });
  const logOf = (id: string) =>
    readFileSync(join(root, `.git/stepwell/%2F/work/logs/${id}.log`), "utf8");
  await using model = serveModel(scriptFor(name.replace("-acp", "") as AgentName, logOf));
  const stepwell = stepwellIn(root, {
    ...prepareHome(join(scratch.path, "home"), model.url),
    ...name === "claude" && { ...SUBSCRIBER, CLAUDE_CODE_MAX_RETRIES: "1" },
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  });
  const reply = await stepwell("work", "--agent", TRIALS[name]!, "--until=15m", "-y", "--json");
  const { jobs, usage } = JSON.parse(reply);
  assert.equal(jobs?.length, titles.length, reply);
  for (const { id, title, stage, attempt } of jobs) {
    assert.deepEqual([stage, attempt], ["landed", 1], logOf(id));
    assert.ok(logOf(id).match(NOTICED), logOf(id));
    await run(["git", "show", `main:${id}.a`, `main:${id}.b`], { cwd: root });
    print(`        ${title}: ${logOf(id).match(NOTICED)!.join("; ")}`);
  }
  print(`        ${JSON.stringify(usage)}`);
}

const checks = new Checks();
for (const name of Deno.args.length > 0 ? Deno.args : Object.keys(TRIALS)) {
  await checks.run(`${name} gets through the night`, () => trial(name));
}
checks.finish();
