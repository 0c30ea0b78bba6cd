import assert from "node:assert/strict";
import fs from "node:fs";
import { stringify } from "yaml";
import { CATALOG } from "../../src/catalog/mod.ts";
import { host } from "../../src/host/mod.ts";
import { isWindows, Project } from "../support/project.ts";

export class PipelineProject extends Project {
  constructor(steps, files = {}) {
    super();
    if (steps) this.define(steps);
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  define(steps, rest = {}) {
    this.write(".stepwell/pipeline.yaml", stringify({ steps, ...rest }));
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  remove(name) {
    fs.rmSync(this.path(name), { recursive: true });
  }

  /** The result of `pipeline VERB`, with its `failure` if it has one. */
  async pipeline(verb, input, context) {
    const result = await this.call(`pipeline ${verb}`, input, { cwd: this.root, ...context });
    const { operation } = await CATALOG.find(({ command }) => command === `pipeline ${verb}`)
      .load();
    const failure = operation.failure?.(result);
    return failure ? { ...result, failure } : result;
  }

  /** Runs the pipeline, and gives each unit's status by its name. */
  async statuses(input) {
    const { id } = await this.pipeline("run", input);
    const { units } = await this.pipeline("list-steps", { run: id });
    return Object.fromEntries(units.map(({ name, status }) => [name, status]));
  }

  async output(unit, run) {
    return (await this.pipeline("show", { unit, run, full: true })).output;
  }
}

/** A test whose steps are POSIX shell commands. */
export function shellTest(name: string, fn: () => Promise<void>) {
  Deno.test({ name, ignore: isWindows, fn });
}

export async function refusal(action: Promise<unknown> | (() => unknown)) {
  try {
    await (typeof action === "function" ? action() : action);
  } catch (error) {
    assert.ok(error.hint, error);
    return error;
  }
  assert.fail("it was not refused");
}

export async function until(condition: () => unknown) {
  const deadline = Date.now() + 60_000;
  while (!await condition()) {
    assert.ok(Date.now() < deadline, `never true: ${condition}`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
}

/** A shell command that waits until the file exists. */
export function waitFor(file: string) {
  return `until [ -e ${file} ]; do sleep 0.02; done`;
}

/** Waits until every process whose id a step wrote to the file `pids` has ended. */
export async function assertAllEnded(project, count: number) {
  const pids = project.read("pids").trim().split(/\s+/).map(Number);
  assert.equal(pids.length, count);
  const isZombie = (pid: number) => {
    try {
      return /\) Z /.test(fs.readFileSync(`/proc/${pid}/stat`, "utf8"));
    } catch {
      return false;
    }
  };
  await until(() => pids.every((pid) => !host.isProcessAlive(pid) || isZombie(pid)));
}
