/** The checks of `.ci/run`. Its last line counts every test and check. */
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { dirname, join } from "pathe";
import { REPOSITORY } from "../build/bundle.ts";
import { print, run, scratchFolder } from "../support/programs.ts";
import { Checks } from "./checks.ts";
import { lineCoverage } from "./coverage.ts";

/** How the README runs Deno. */
const README_DENO = ["npx", "-y", "deno@2.9.6"];
/** A release that runs on Node 20. */
const INSPECTOR = "@modelcontextprotocol/inspector@0.16.8";
const COVERAGE_FLOOR = { percent: 90, folders: ["markdown", "plan", "store"] };

const checks = new Checks();
const deno = Deno.execPath();
using scratch = scratchFolder();
const coverage = join(scratch.path, "coverage");

await checks.run("deno fmt --check", () => run([deno, "fmt", "--check"], { cwd: REPOSITORY }));
await checks.run("deno lint", () => run([deno, "lint"], { cwd: REPOSITORY }));
await checks.run("deno check", () => run([deno, "check", "src"], { cwd: REPOSITORY }));

await checks.run("the MCP Inspector lists and calls the tools", async () => {
  const server = [deno, "run", "-A", "src/main.ts"];
  const inspect = async (...args: string[]) =>
    JSON.parse(
      (await run(["npx", "-y", INSPECTOR, "--cli", ...server, "--method", ...args])).stdout,
    );
  const { tools } = await inspect("tools/list");
  assert.ok(tools.some(({ name }: { name: string }) => name === "backlog_show"));
  const call = ["--tool-name", "backlog_show", "--tool-arg", "id=K2", "root=fixtures/demo"];
  assert.equal(JSON.parse((await inspect("tools/call", ...call)).content[0].text).item.id, "K2");
});

// The README's two commands, in a copy with empty caches. Samples are read where they lie.
const fresh = {
  cwd: join(scratch.path, "fresh/stepwell"),
  env: {
    DENO_DIR: join(scratch.path, "deno"),
    npm_config_cache: join(scratch.path, "npm"),
    STEPWELL_SAMPLES: Deno.env.get("STEPWELL_SAMPLES") ?? join(REPOSITORY, "../shared/samples"),
  },
};
await checks.run("the README's demo command, on a fresh machine", async () => {
  await copyTrackedFiles(fresh.cwd);
  assert.match((await shown([...README_DENO, "task", "demo"], fresh)).output, /Backlog +\d+ open/);
});
await checks.count("the README's test command, on a fresh machine", () => {
  const flags = [`--coverage=${coverage}`, "--coverage-raw-data-only"];
  return shown([...README_DENO, "task", "test", ...flags], fresh);
});

await checks.run("line coverage", async () => {
  const percents = await lineCoverage(coverage, fresh);
  for (const [folder, percent] of percents) {
    print(`${percent.toFixed(1).padStart(7)}%  src/${folder}`);
  }
  const { percent, folders } = COVERAGE_FLOOR;
  const below = folders.filter((folder) => !((percents.get(folder) ?? 0) >= percent));
  assert.deepEqual(below, [], `${below.join(", ")}: below ${percent}%`);
});

await checks.count(
  "the packages",
  () => shown([deno, "run", "-A", "scripts/build/check_packages.ts"], { cwd: REPOSITORY }),
);
checks.finish();

/** Runs a command, and passes on what it prints as it comes. */
async function shown(
  [program, ...args]: string[],
  { isQuiet = false, ...options }: Deno.CommandOptions & { isQuiet?: boolean },
): Promise<{ success: boolean; output: string }> {
  const child = new Deno.Command(program!, { args, stdin: "null", stdout: "piped", ...options })
    .spawn();
  let output = "";
  for await (const text of child.stdout.pipeThrough(new TextDecoderStream())) {
    output += text;
    if (!isQuiet) print(text.replace(/\n$/, ""));
  }
  return { success: (await child.status).success, output };
}

async function copyTrackedFiles(target: string): Promise<void> {
  const { output } = await shown(["git", "ls-files", "-z"], { cwd: REPOSITORY, isQuiet: true });
  for (
    const path of output.split("\0").filter((path) => path && existsSync(join(REPOSITORY, path)))
  ) {
    Deno.mkdirSync(dirname(join(target, path)), { recursive: true });
    cpSync(join(REPOSITORY, path), join(target, path));
  }
}
