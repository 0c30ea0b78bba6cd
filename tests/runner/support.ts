/** A repository with a plan and a check, and agents that are shell scripts. */
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { isWindows, Project, STEPWELL, TEST_ENV } from "../support/project.ts";

for (const [name, value] of Object.entries(TEST_ENV)) Deno.env.set(name, value);
// Test files that run in parallel share the environment, so this folder must outlast each of them.
const WORKTREES = path.join(os.tmpdir(), `stepwell-test-worktrees-${Deno.uid()}`);
Deno.env.set("STEPWELL_WORKTREES", WORKTREES);
const shops = [];
addEventListener("unload", () => {
  const own = shops.flatMap(({ project }) => project ? `${path.basename(project.root)}-` : []);
  for (const name of fs.existsSync(WORKTREES) ? fs.readdirSync(WORKTREES) : []) {
    if (!own.some((start) => name.startsWith(start))) continue;
    fs.rmSync(path.join(WORKTREES, name), { recursive: true, force: true });
  }
});

/** Fails on a file that says BAD, and on two files that each pass alone. */
export const CHECK = `
if grep -rs BAD src; then exit 1; fi
if [ -e src/left ] && [ -e src/right ]; then echo "left and right clash"; exit 1; fi
`;
export const PIPELINE = "steps:\n  - name: tests\n    run: sh check.sh\n    output: text\n";
/** For a test in which something stays in the way. In any other, a slow git must be waited for. */
export const IMPATIENT = { ".stepwell/work.yaml": "patience: 0.1\nexpect: passed\n" };
export const GOOD = 'echo done > "src/$STEPWELL_ITEM"';
/** stepwell, as a script can call it. */
export const CLI = [Deno.execPath(), ...STEPWELL].map((word) => `"${word}"`).join(" ");

/** The scripted agents need a POSIX shell. */
export function test(name, fn) {
  Deno.test({ name, fn, ignore: isWindows, sanitizeOps: false, sanitizeResources: false });
}

export class Shop {
  /** Outside the repository: the agents' scripts, and what they leave for the test. */
  desk = new Project();
  events = [];

  constructor() {
    shops.push(this);
  }

  /** Each item is its agent's script, or `{ script, ...what add takes }`. */
  static async with(items, files = {}) {
    const shop = new Shop();
    shop.project = Project.fresh({
      "check.sh": CHECK,
      "src/shared": "one\n",
      ".stepwell/pipeline.yaml": PIPELINE,
      ".stepwell/work.yaml": "version: 1\nbackoff: 0.01\npatience: 120\nexpect: passed\n",
      ...files,
    });
    for (const [id, item] of Object.entries(items)) await shop.add(id, item);
    await shop.project.commit();
    shop.start = await shop.project.git("rev-parse", "HEAD");
    return shop;
  }

  async add(id, item) {
    const { script = GOOD, ...fields } = typeof item === "string" ? { script: item } : item;
    this.script(id, script);
    const usual = { id, title: `Item ${id}`, priority: "high", check: ["tests"] };
    await this.project.apply("add", { ...usual, ...fields });
  }

  script(id, text) {
    this.desk.write(`${id}.sh`, text);
  }

  /** It keeps each brief and its own process ID on the desk, which its script knows as `$DESK`. */
  get command() {
    return `export DESK="${this.desk.root}"; echo $$ >> "$DESK/pids"; ` +
      'echo $STEPWELL_ITEM >> "$DESK/runs"; cat > "$DESK/$STEPWELL_ITEM.$STEPWELL_ATTEMPT"; ' +
      '. "$DESK/$STEPWELL_ITEM.sh"';
  }

  work(input = {}, context = {}) {
    const report = ({ message, transient }) => transient || this.events.push(message);
    const usual = { command: this.command, expect: "passed" };
    return this.project.apply("work", { ...usual, ...input }, { report, ...context });
  }

  /** Runs `work` as a process of its own. */
  spawn(...args) {
    return this.spawnThrough([], ...args);
  }

  spawnThrough(wrapper, ...args) {
    const [program, ...words] = [...wrapper, Deno.execPath(), ...STEPWELL];
    return new Deno.Command(program, {
      args: [...words, "work", "--command", this.command, "--apply", ...args],
      cwd: this.project.root,
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  lines(name) {
    return this.has(name) ? this.desk.read(name).split("\n").filter(Boolean) : [];
  }

  has(name) {
    return fs.existsSync(this.desk.path(name));
  }

  async item(id) {
    const { item, archive } = await this.project.call("show", { id });
    return item ?? archive;
  }

  /** The commits that were added to the trunk, the oldest first. */
  async landed() {
    const log = await this.project.git(
      "log",
      "--reverse",
      "-z",
      "--format=%H %B",
      `${this.start}..main`,
    );
    return log.split("\0").filter(Boolean).map((record) => ({
      sha: record.slice(0, 40),
      id: /^Closes (\w+)$/m.exec(record)?.[1],
    }));
  }

  async branches() {
    const names = await this.project.git(
      "branch",
      "--format=%(refname:short)",
      "--list",
      "stepwell/work/*",
    );
    return names.split("\n").filter(Boolean).map((name) => name.split("/").at(-1));
  }

  /** No process, worktree, lock or claim is left, and the plan is valid. */
  async assertTidy() {
    await until(() => !this.lines("pids").some(isAlive));
    assert.equal((await this.project.git("worktree", "list")).split("\n").length, 1);
    assert.deepEqual(
      fs.readdirSync(this.project.path(".git")).filter((name) => name.startsWith("index.")),
      [],
    );
    const { items } = await this.project.call("backlog");
    assert.deepEqual(items.filter((item) => item.status === "doing" || item.claimed), []);
    assert.deepEqual((await this.project.call("validate")).findings, []);
  }
}

export function stages({ jobs }) {
  return Object.fromEntries(jobs.map(({ id, stage }) => [id, stage]));
}

export function isAlive(pid) {
  const { stdout } = new Deno.Command("ps", { args: ["-o", "stat=", "-p", pid] }).outputSync();
  return /^\s*[^Z\s]/.test(new TextDecoder().decode(stdout));
}

export async function until(holds) {
  for (const end = Date.now() + 120_000; !await holds();) {
    assert.ok(Date.now() < end, `never came true: ${holds}`);
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}
