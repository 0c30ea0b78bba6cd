/**
 * Each real agent takes an item to the trunk through its preset, against a scripted model. Its first
 * attempt fails the check, so that the retry must resume its conversation. `check_clients.ts --work`
 * starts this in a network that has only loopback.
 */
import assert from "node:assert/strict";
import { join } from "pathe";
import { Checks } from "../ci/checks.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { createWorkProject } from "../support/work_project.ts";
import { type AgentName, AGENTS, prepareHome, stepwellIn, TOOLS, type Tools } from "./agents.ts";
import { TOKENS } from "./dialects.ts";
import { type Script, serveModel } from "./model.ts";

const CHECK = "sh check.sh";

/** The second attempt's calls come only if the conversation still has the first one's. */
function scriptFor({ write, shell, first = [] }: Tools): Script {
  const retry = [
    write("greeting.txt", "hello"),
    shell(CHECK),
    ...first,
    { call: "backlog_update", input: { id: "H1", tick: ["1"], dryRun: false } },
  ];
  return ({ text, results }) => {
    if (results.length === 0) return write("draft.txt", "hello");
    const isRetry = text.includes("Why the last attempt failed");
    return isRetry && retry[results.length - 1] || { say: "Finished." };
  };
}

async function trial(agent: AgentName): Promise<void> {
  using scratch = scratchFolder();
  const root = join(scratch.path, "project");
  await createWorkProject(root, {
    check: CHECK,
    files: { "check.sh": "grep -q hello greeting.txt && echo THE-CHECK-PASSES\n" },
    items: [{ priority: "high", title: "Greet", criteria: ["There is a greeting"] }],
  });
  await using model = serveModel(scriptFor(TOOLS[agent]));
  const stepwell = stepwellIn(root, prepareHome(join(scratch.path, "home"), model.url));
  const reply = await stepwell("work", "--agent", agent, "--timeout", "3m", "--apply", "--json");
  const log = `${reply}\n${await stepwell("work", "logs", "H1")}\n${
    model.turns.at(-1)?.results.join("\n")
  }`;
  const [{ stage, attempt, usage }] = JSON.parse(reply).jobs;
  assert.deepEqual([stage, attempt], ["landed", 2], log);
  assert.ok(model.turns.at(-1)!.results.some((text) => text.includes("THE-CHECK-PASSES")), log);
  assert.equal(usage.inputTokens, model.turns.length * TOKENS.input, log);
  const { stdout } = await run(["git", "show", "--format=%s", "--name-only", "--", ":!*.md"], {
    cwd: root,
  });
  assert.equal(stdout, "H1: Greet\n\ndraft.txt\ngreeting.txt\n");
  print(`        ${JSON.stringify(usage)}`);
}

const checks = new Checks();
for (const agent of (Deno.args.length > 0 ? Deno.args : Object.keys(AGENTS)) as AgentName[]) {
  await checks.run(`${agent} takes an item to the trunk`, () => trial(agent));
}
checks.finish();
