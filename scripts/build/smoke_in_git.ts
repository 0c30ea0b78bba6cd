/** The part of the smoke test that needs a git repository and its remote. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "pathe";
import { missingSandbox } from "../../src/process/sandbox_support.ts";
import type { Checks } from "../ci/checks.ts";
import { run, scratchFolder } from "../support/programs.ts";

const PATIENCE_MS = 180_000;
const GIT_USER = { name: "smoke", email: "smoke@example.invalid" };
/** git is the one program that every system here has, so it plays the check and the agent. */
const PIPELINE = ["labels", "jars", "lids"]
  .map((name) => `  - name: ${name}\n    run: [git, hash-object, ${name}.txt]\n    output: text\n`);
const AGENT = "git --version > jars.txt";
const GOAL = [{ ref: "goal", title: "Close the jars" }, { parent: "$goal", title: "Find lids" }]
  .map((item) => ({ ...item, op: "add", check: ["lids"] }));

export async function smokeInGit(
  checks: Checks,
  { label, command, env }: {
    label: string;
    command: readonly string[];
    env: Record<string, string>;
  },
): Promise<void> {
  using scratch = scratchFolder();
  const [cwd, clone] = [join(scratch.path, "seed shed"), join(scratch.path, "clone")];
  const remote = join(scratch.path, "remote.git");
  const gitConfig = join(scratch.path, "gitconfig");
  Deno.writeTextFileSync(gitConfig, `[user]\nname = ${GIT_USER.name}\nemail = ${GIT_USER.email}\n`);
  Deno.mkdirSync(join(cwd, ".stepwell"), { recursive: true });

  const start = async (...words: string[]) => {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    return (await run(words, {
      cwd,
      env: {
        ...env,
        GIT_CONFIG_GLOBAL: gitConfig,
        STEPWELL_SANDBOXES: join(scratch.path, "sandboxes"),
      },
      signal,
    }))
      .stdout;
  };
  const stepwell = (...args: string[]) => start(...command, ...args);
  const commit = async (message: string) => {
    await start("git", "add", "--all");
    await start("git", "commit", "--message", message);
  };

  const steps: Record<string, () => Promise<void>> = {
    async start() {
      await start("git", "init", "--initial-branch", "main");
      await stepwell("init");
      Deno.writeTextFileSync(join(cwd, ".stepwell/pipeline.yaml"), `steps:\n${PIPELINE.join("")}`);
      await stepwell("add", "Print labels", "--criterion", "Legible", "--check", "labels", "-y");
      await stepwell("add", "Wash jars", "--check", "jars", "-y");
      Deno.writeTextFileSync(join(cwd, "goal.json"), JSON.stringify(GOAL));
      await commit("Plan");
      assert.equal(JSON.parse(await stepwell("start", "-y", "--json")).id, "M1");
    },
    async done() {
      await assert.rejects(stepwell("done", "--tick", "1", "-y"), /the check "labels" failed/);
      Deno.writeTextFileSync(join(cwd, "labels.txt"), "Beans\n");
      await stepwell("done", "--tick", "1", "-y");
      await commit("Print labels");
      assert.match(
        await start("git", "show", "HEAD:docs/archive/BACKLOG_ARCHIVE.md"),
        /Print labels/,
      );
    },
    async verify() {
      assert.match(await stepwell("verify", "--since", "HEAD~1"), /M1/);
    },
    async work() {
      await stepwell("work", "--command", AGENT, "-y");
      assert.match(await start("git", "show", "--name-only"), /M2: Wash jars[^]*jars\.txt/);
    },
    async plan() {
      await stepwell("plan", "Close the jars", "--command", "git show HEAD:goal.json", "-y");
      assert.match(await stepwell("work", "approve", "M3", "-y"), /M4 +Find lids/);
    },
    async answer() {
      await stepwell("note", "M4", "--ask", "Tin or glass?", "-y");
      assert.match(await stepwell("status"), /Needs you[^]*Tin or glass\?/);
      await stepwell("answer", "M4", "Tin", "-y");
      assert.match(await stepwell("ready"), /M4/);
    },
    ...!await missingSandbox() && {
      async "work in the sandbox"() {
        const outside = join(scratch.path, "outside.txt");
        const agent = `git --version > "${outside}"; git --version > lids.txt`;
        await stepwell("work", "M4", "--command", agent, "--sandbox", "-y");
        assert.match(await start("git", "show", "--name-only"), /Find lids[^]*lids\.txt/);
        assert.ok(!existsSync(outside));
      },
    },
    async "team init"() {
      await start("git", "clone", "--bare", ".", remote);
      await start("git", "remote", "add", "origin", remote);
      await stepwell("team", "init", "-y");
      await commit("Share the plan");
      await start("git", "push", "origin", "main");
      await stepwell("add", "Sort seeds", "-y");
      await start("git", "clone", remote, clone);
      assert.match(await stepwell("backlog", "--root", clone), /Sort seeds/);
    },
  };
  for (const [name, step] of Object.entries(steps)) await checks.run(`${label}: ${name}`, step);
}
