/**
 * Installs the real coding agents from npm, and tries stepwell in each. It needs Linux. The
 * agents run with a scratch home, and reach only a scripted model.
 *
 *     deno run -A scripts/clients/check_clients.ts [--agents FOLDER] [--work|--sandbox|--night] [claude] [codex] [gemini] [opencode]
 *
 * With `--agents`, they are installed there once and kept. `--work` tries them under
 * `stepwell work` instead of after `setup`, `--sandbox` tries what its sandbox allows, and
 * `--night` gives them limits and outages.
 */
import { existsSync } from "node:fs";
import { parseArgs } from "node:util";
import { join, resolve } from "pathe";
import { bundleForNode } from "../build/bundle.ts";
import { run, scratchFolder } from "../support/programs.ts";
import { AGENTS, offline } from "./agents.ts";

const { values, positionals } = parseArgs({
  args: Deno.args,
  options: {
    agents: { type: "string" },
    work: { type: "boolean" },
    sandbox: { type: "boolean" },
    night: { type: "boolean" },
  },
  allowPositionals: true,
});
using scratch = scratchFolder();
const agents = resolve(values.agents ?? join(scratch.path, "agents"));
const agentPrograms = join(agents, "node_modules/.bin");
if (!Object.keys(AGENTS).every((name) => existsSync(join(agentPrograms, name)))) {
  const packages = Object.values(AGENTS).map(({ npmPackage }) => npmPackage);
  await run(["npm", "install", "--prefix", agents, "--no-audit", "--no-fund", ...packages]);
}

// As after a global install from npm.
const [installed, programs] = [join(scratch.path, "stepwell"), join(scratch.path, "bin")];
const main = await bundleForNode(installed);
Deno.writeTextFileSync(join(installed, "package.json"), '{"type": "module"}');
Deno.mkdirSync(programs);
Deno.symlinkSync(main, join(programs, "stepwell"));

const kind = (["work", "sandbox", "night"] as const).find((name) => values[name]);
const trials = join(import.meta.dirname!, kind ? `${kind}_trials.ts` : "trials.ts");
await run([Deno.execPath(), "install", "--quiet", "--entrypoint", trials]);
const [program, ...args] = offline([Deno.execPath(), "run", "-A", trials, ...positionals]);
const env = { PATH: [programs, agentPrograms, Deno.env.get("PATH")].join(":") };
Deno.exitCode = (await new Deno.Command(program!, { args, env }).spawn().status).code;
