import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { CATALOG } from "../../src/catalog/mod.ts";
import { createContext } from "../../src/operations/context.ts";
import { parseInput } from "../../src/operations/operation.ts";
import { starterFiles } from "../../src/plan/format/templates.ts";
import { AGENT_VARIABLES } from "../../src/process/calling_agent.ts";

export const REPOSITORY = fileURLToPath(new URL("../..", import.meta.url));
export const DEMO = path.join(REPOSITORY, "fixtures", "demo");
/** Other people's projects, read in place. Tests on them are ignored where they are absent. */
export const SAMPLES = Deno.env.get("STEPWELL_SAMPLES") ??
  path.join(REPOSITORY, "..", "shared", "samples");
export const hasSamples = fs.existsSync(SAMPLES);
export const isWindows = Deno.build.os === "windows";
/** The arguments that make `Deno.execPath()` run stepwell from source. */
export const STEPWELL = ["run", "-A", "--quiet", path.join(REPOSITORY, "src", "main.ts")];

const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), "stepwell-test-")));
addEventListener("unload", () => fs.rmSync(scratch, { recursive: true, force: true }));

/** Keeps tests away from the settings of whoever runs them. */
export const TEST_ENV = {
  // Test files that run in parallel share the environment, so this folder must outlast each of them.
  STEPWELL_WORKSPACES: path.join(os.tmpdir(), `stepwell-test-workspaces-${Deno.uid()}`),
  STEPWELL_SANDBOXES: path.join(os.tmpdir(), `stepwell-test-sandboxes-${Deno.uid()}`),
  NO_COLOR: "1",
  STEPWELL_CONFIG_DIR: path.join(scratch, "config"),
  GIT_CONFIG_GLOBAL: path.join(scratch, "gitconfig"),
  GIT_CONFIG_NOSYSTEM: "1",
  GIT_AUTHOR_NAME: "test",
  GIT_AUTHOR_EMAIL: "test@example.invalid",
  GIT_COMMITTER_NAME: "test",
  GIT_COMMITTER_EMAIL: "test@example.invalid",
};

Deno.env.set("STEPWELL_WORKSPACES", TEST_ENV.STEPWELL_WORKSPACES);
// A coding agent may be running the tests.
for (const name of Object.values(AGENT_VARIABLES).flat()) Deno.env.delete(name);
// `setup` also reads the coding agents' settings in the home folder.
for (const name of ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME"]) {
  Deno.env.set(name, path.join(scratch, "home"));
}

/** A project in a temporary folder. */
export class Project {
  root = fs.mkdtempSync(path.join(scratch, "project-"));

  /** A folder with just these files. */
  static of(files = {}) {
    const project = new Project();
    for (const [name, content] of Object.entries(files)) project.write(name, content);
    return project;
  }

  /** A plan fresh from the templates, with these files in place of theirs. */
  static fresh(files = {}, locale = "en") {
    const starter = starterFiles({ locale, name: "test", stamp: "2026-01-01T00:00" });
    return Project.of({ ...starter, ...files });
  }

  /** A writable copy of a folder. */
  static copy(source = DEMO) {
    const project = new Project();
    for (const name of filesBelow(source)) {
      project.write(name, fs.readFileSync(path.join(source, name)));
    }
    return project;
  }

  path(name) {
    return path.join(this.root, name);
  }

  read(name) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  /** Edits a file by hand. The text to replace must be there. */
  replace(name, from, to) {
    const before = this.read(name);
    const after = before.replace(from, to);
    if (after === before) throw new Error(`${name} does not hold ${from}`);
    this.write(name, after);
  }

  /** Every file's text by path, but for git's and stepwell's local ones. */
  snapshot() {
    return Object.fromEntries(
      filesBelow(this.root).filter((name) => !/^(\.git|\.stepwell\/local)(\/|$)/.test(name))
        .map((name) => [name, this.read(name)]),
    );
  }

  /** Calls an operation in this process, by command or tool name. */
  async call(name, input = {}, context = {}) {
    const entry = CATALOG.find(({ command, tool }) => command === name || tool?.name === name);
    const { operation } = await entry.load();
    const given = { surface: "library", catalog: CATALOG, givenRoot: this.root, ...context };
    const result = await operation.run(
      parseInput(operation.params, input),
      createContext(operation, { mayRunCommands: true, ...given }),
    );
    return result === undefined ? result : JSON.parse(JSON.stringify(result));
  }

  /** Calls a writing operation for real. */
  apply(name, input = {}, context = {}) {
    return this.call(name, { ...input, dryRun: false }, context);
  }

  /** Runs the CLI as a process in the project's folder. */
  cli(...args) {
    return run(Deno.execPath(), [...STEPWELL, ...args], { cwd: this.root });
  }

  /** Runs the CLI with `--json`, and parses what it prints. */
  async json(...args) {
    const { stdout, stderr } = await this.cli(...args, "--json");
    if (stdout === "") throw new Error(stderr);
    return JSON.parse(stdout);
  }

  /** Runs git, which must succeed, and gives what it prints. */
  async git(...args) {
    const { code, stdout, stderr } = await run("git", args, { cwd: this.root });
    if (code !== 0) throw new Error(`git ${args.join(" ")} failed: ${stdout}${stderr}`);
    return stdout.trim();
  }

  /** Commits everything, in a new repository on `main` if there is none. */
  async commit(message = "work") {
    if (!fs.existsSync(this.path(".git"))) await this.git("init", "--quiet", "-b", "main");
    await this.git("add", "--all");
    await this.git("commit", "--quiet", "--allow-empty", "-m", message);
    return this;
  }

  /** A linked worktree on a new branch. */
  async worktree(branch) {
    const other = new Project();
    await this.git("worktree", "add", "--quiet", "-b", branch, other.root);
    return other;
  }
}

export async function run(program, args, { env, ...options } = {}) {
  const command = new Deno.Command(program, { args, env: { ...TEST_ENV, ...env }, ...options });
  const { code, stdout, stderr } = await command.output();
  const decoder = new TextDecoder();
  return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
}

function filesBelow(folder) {
  return fs.readdirSync(folder, { recursive: true })
    .filter((name) => fs.statSync(path.join(folder, name), { throwIfNoEntry: false })?.isFile())
    .map((name) => name.replaceAll("\\", "/")).sort();
}
