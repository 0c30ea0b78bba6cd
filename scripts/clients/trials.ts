/** The trials of `check_clients.ts`, which starts this with the agents on the PATH and no network. */
import assert from "node:assert/strict";
import { dirname, join } from "pathe";
import { AFTER_COMPACTION } from "../../src/agents/brief_hook.ts";
import { REPOSITORY } from "../build/bundle.ts";
import { Checks } from "../ci/checks.ts";
import { run, scratchFolder } from "../support/programs.ts";
import { type AgentName, AGENTS, prepareHome } from "./agents.ts";
import { inOrder, type Reply, type Script, serveModel } from "./model.ts";
import { type Place, USER_STEPS } from "./user_steps.ts";

const PATIENCE_MS = 300_000;
/** Only the brief can tell a model this before it has called a tool. */
const TITLE = "Label the jars";
const INSTRUCTIONS = "stepwell keeps this project's plan";
const ACTOR = "night-shift";

/** With the files that would keep instructions at the end of AGENTS.md from the model. */
const PROJECT = {
  "AGENTS.md": `# Rules\n\n${"Keep the seeds dry and the labels legible.\n".repeat(1000)}`,
  "CLAUDE.local.md": "My own notes.\n",
  ".stepwell/pipeline.yaml":
    "steps:\n  - name: labels\n    run: [git, --version]\n    output: text\n",
};

const WORK = inOrder(
  { call: "backlog_start", input: { dryRun: false } },
  { call: "backlog_done", input: { tick: ["all"], dryRun: false } },
);

/** The run that compacts the conversation, and the one that goes on, if that is another. */
const COMPACTIONS: { [Name in AgentName]?: string[][] } = {
  claude: [["-p", "--continue", "/compact"], ["-p", "--continue", "Go on."]],
  codex: [["exec", "-c", "model_auto_compact_token_limit=500", "resume", "--last", "Go on."]],
};

const VALIDATORS: { [Name in AgentName]?: string[][] } = {
  claude: ["marketplace", "plugin"].map((
    name,
  ) => ["plugin", "validate", "--strict", join(REPOSITORY, `.claude-plugin/${name}.json`)]),
  gemini: [["extensions", "validate", REPOSITORY]],
};

async function tryAgent(name: AgentName, checks: Checks): Promise<void> {
  using scratch = scratchFolder();
  let script: Script = inOrder();
  let onRequest = (): unknown => undefined;
  await using model = serveModel((turn) => script(turn), () => onRequest());
  const env = { ...prepareHome(join(scratch.path, "home"), model.url), STEPWELL_ACTOR: ACTOR };
  const place: Place = { cwd: join(scratch.path, "seed shed"), env, clearEnv: true };
  const start = async (...command: string[]) =>
    (await run(command, { ...place, signal: AbortSignal.timeout(PATIENCE_MS) })).stdout;
  const check = (title: string, action: () => unknown) => checks.run(`${name}: ${title}`, action);

  for (const [path, text] of Object.entries(PROJECT)) {
    Deno.mkdirSync(dirname(join(place.cwd, path)), { recursive: true });
    Deno.writeTextFileSync(join(place.cwd, path), text);
  }
  await start("git", "init");
  await start("stepwell", "init");
  await start("stepwell", "add", TITLE, "--criterion", "All have one", "--check", "labels", "-y");

  const hasRun = await check(
    "setup, the steps that it prints, and a run without a terminal",
    async () => {
      const printed = await start("stepwell", "setup", name, "--apply");
      for (const step of USER_STEPS[name]) {
        assert.match(printed, step.printed);
        await step.take(place);
      }
      model.turns.length = 0;
      script = WORK;
      await start(name, ...AGENTS[name].headless("Do the next item."));
    },
  );
  if (!hasRun) return;
  const first = model.turns[0]?.text ?? "";
  await check("the instructions reach the model", () => assert.ok(first.includes(INSTRUCTIONS)));
  if (name !== "opencode") {
    await check("the brief reaches the model", () => assert.ok(first.includes(TITLE)));
  }
  await check("the item is started, checked and finished by the user's actor", () => {
    const archive = Deno.readTextFileSync(join(place.cwd, "docs/archive/BACKLOG_ARCHIVE.md"));
    const story = `The tools gave: ${model.turns.at(-1)?.results.join("\n")}\n${archive}`;
    assert.ok([TITLE, ACTOR, "[x] All have one"].every((text) => archive.includes(text)), story);
  });

  const [compact, goOn] = COMPACTIONS[name] ?? [];
  if (compact) {
    await check("a fresh brief follows a compaction", async () => {
      // The item exists only from the request for a summary to the end of that run.
      const passing = "Sweep the floor";
      let added: Promise<unknown> | undefined;
      script = inOrder();
      onRequest = () => added ??= start("stepwell", "add", passing, "--id", "M9", "-y");
      await start(name, ...compact);
      await start("stepwell", "remove", "M9", "-y");
      if (goOn) await start(name, ...goOn);
      assert.ok(model.turns.at(-1)!.text.includes(passing));
    });
  }
  if (name === "gemini") {
    await check("one fresh brief follows a compaction", async () => {
      // It compacts what came before the latest prompt, once a reply says that the context is full.
      const chores = [600_000, 1000, 1000].map((inputTokens, at): Reply => (
        { call: "write_file", input: { file_path: `${at}.txt`, content: "Dust" }, inputTokens }
      ));
      script = () => chores.shift() ?? { say: "Finished." };
      model.turns.length = 0;
      await start(name, "-r", "latest", "-p", "Go on.", "--approval-mode", "auto_edit");
      const counts = (part: string) => model.turns.map(({ text }) => text.split(part).length - 1);
      assert.deepEqual(counts("<state_snapshot>"), [0, 1, 1, 1]);
      assert.deepEqual(counts(`${AFTER_COMPACTION}\\nYou hold no item`), [0, 0, 1, 1]);
    });
  }
  await check("doctor finds the client in order", async () => {
    const { diagnoses } = JSON.parse(await start("stepwell", "doctor", "--json"));
    const own = diagnoses.filter(({ topic }: { topic: string }) => topic === name);
    assert.deepEqual(
      own.map(({ status }: { status: string }) => status),
      ["ok"],
      JSON.stringify(own),
    );
  });
  for (const args of VALIDATORS[name] ?? []) {
    await check(args.join(" ").replace(REPOSITORY, "."), () => start(name, ...args));
  }
}

const checks = new Checks();
const names = Deno.args.length > 0 ? Deno.args : Object.keys(AGENTS);
assert.ok(
  names.every((name) => name in AGENTS),
  `The agents are ${Object.keys(AGENTS).join(", ")}`,
);
for (const name of names) await tryAgent(name as AgentName, checks);
checks.finish();
