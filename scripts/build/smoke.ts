/**
 * Tries every part of an installed stepwell in an empty folder.
 *
 *     deno run -A scripts/build/smoke.ts PROGRAM [ARGUMENT…]
 *
 * The command runs in that folder, so its paths must be absolute.
 */
import assert from "node:assert/strict";
import { join } from "pathe";
import { VERSION } from "../../src/base/version.ts";
import { SKILL_FILES, withMark } from "../../src/agents/setup/skills.ts";
import { Checks } from "../ci/checks.ts";
import { connect } from "../support/mcp_client.ts";
import { run, scratchFolder } from "../support/programs.ts";
import { smokeInGit } from "./smoke_in_git.ts";

interface Installed {
  /** Starts the name of each check. */
  label: string;
  command: readonly string[];
  env?: Record<string, string>;
}

interface Place {
  cwd: string;
  env: Record<string, string>;
}

const TITLE = "Try the package";
const PATIENCE_MS = 180_000;

export async function smoke(checks: Checks, { label, command, env }: Installed): Promise<void> {
  using scratch = scratchFolder();
  const cwd = join(scratch.path, "new project");
  Deno.mkdirSync(cwd);
  const place = { cwd, env: { ...env, STEPWELL_CONFIG_DIR: join(scratch.path, "config") } };
  const stepwell = async (...args: string[]) =>
    (await run([...command, ...args], { ...place, signal: AbortSignal.timeout(PATIENCE_MS) }))
      .stdout;
  const read = (path: string) => Deno.readTextFileSync(join(cwd, path));

  const steps: Record<string, () => Promise<void>> = {
    async version() {
      assert.equal((await stepwell("--version")).trim(), VERSION);
    },
    async init() {
      await stepwell("init");
      assert.match(read("PROGRESS.md"), /new project/);
    },
    async add() {
      await stepwell("add", "--title", TITLE, "--priority", "high", "--apply");
      assert.ok(read("BACKLOG.md").includes(`H1 — ${TITLE}`));
    },
    async status() {
      assert.match(await stepwell("status"), /1 open/);
    },
    "MCP session": () => tryMcp([...command, "mcp"], place),
    "MCP session, revision 2026-07-28": () => tryMcp([...command, "mcp"], place, "2026-07-28"),
    "web page": () => tryWeb(command, place),
    async "flow verb"() {
      await stepwell("flow", "init", "--agents", "2");
      await stepwell("flow", "submit-plan");
      assert.match(read(".stateful-spec/flow-state.md"), /process_status: AWAITING_PLAN_APPROVAL/);
    },
    async "pipeline run"() {
      await stepwell("pipeline", "init");
      await stepwell("pipeline", "run");
      assert.match(await stepwell("pipeline", "q", "hello", "stdout"), /hello from stepwell/);
    },
    async skills() {
      await stepwell("setup", "claude", "--apply");
      for (const [path, text] of Object.entries(SKILL_FILES)) {
        assert.equal(read(`.claude/skills/${path}`), withMark(text));
      }
    },
    // It loads every command, so a part that is missing from the package shows here.
    async completions() {
      assert.match(await stepwell("completions", "bash"), /'stepwell pipeline run'/);
    },
  };
  for (const [name, step] of Object.entries(steps)) await checks.run(`${label}: ${name}`, step);
  await smokeInGit(checks, { label, command, env: place.env });
}

/** Lists the tools, writes and reads, in a project that has a plan. */
export async function tryMcp(
  command: readonly string[],
  { cwd, env }: Place,
  revision?: string,
): Promise<void> {
  await using mcp = await connect(command, {
    cwd,
    env: { ...Deno.env.toObject(), ...env },
    revision,
  });
  assert.equal(mcp.client.getServerVersion()?.version, VERSION);
  assert.ok((await mcp.client.listTools()).tools.some(({ name }) => name === "docs_status"));
  const item = { title: "Added over MCP", priority: "low", dryRun: false };
  const { id } = JSON.parse(await mcp.text("backlog_add", item));
  assert.match(await mcp.text("backlog_show", { id }), /Added over MCP/);
}

async function tryWeb([program, ...args]: readonly string[], place: Place): Promise<void> {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  await using server = new Deno.Command(program!, {
    args: [...args, "web", "--no-open", "--port", "0"],
    stdin: "null",
    stdout: "piped",
    stderr: "piped",
    signal,
    ...place,
  }).spawn();
  const { value } = await server.stdout.getReader().read();
  const address = URL.parse(new TextDecoder().decode(value).split("\n")[0]!);
  if (!address) {
    throw new Error(`the server printed no address: ${await new Response(server.stderr).text()}`);
  }
  const get = async (path: string) => {
    const headers = { authorization: `Bearer ${address.searchParams.get("token")}` };
    const response = await fetch(new URL(path, address), { headers, signal });
    const text = await response.text();
    assert.ok(
      response.ok && text !== "",
      `${path} gave ${response.status} and ${text.length} characters`,
    );
    return text;
  };
  const assets = (await get("/")).match(/(?<=(?:src|href)=")\/assets\/[^"]+/g) ?? [""];
  assert.ok(assets.includes("/assets/main.js"), "the page loads no script");
  await Promise.all(assets.map(get));
  assert.ok((await get("/api/board")).includes(TITLE), "the board lacks the item");
}

if (import.meta.main) {
  if (Deno.args.length === 0) throw new Error("Usage: scripts/build/smoke.ts PROGRAM [ARGUMENT…]");
  const checks = new Checks();
  await smoke(checks, { label: "stepwell", command: Deno.args });
  checks.finish();
}
