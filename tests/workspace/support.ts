import fs from "node:fs";
import process from "node:process";
import { host } from "../../src/host/mod.ts";
import { Workspaces } from "../../src/workspace/workspaces.ts";
import { Project, run, TEST_ENV } from "../support/project.ts";

Object.assign(process.env, TEST_ENV);

/** Calls `action` with a workspace that holds the project's HEAD. */
export function inWorkspace(project, settings, action) {
  return new Workspaces(project.root, settings).use(
    "HEAD",
    {},
    async (space) => await action(space),
  );
}

/** Runs a script in a workspace of the project's HEAD. It must succeed. Gives what it prints. */
export function sh(project, script, settings = {}) {
  return inWorkspace(project, settings, ({ root, env }) => shIn(root, script, env));
}

export async function shIn(cwd, script, env = {}) {
  const { code, stdout, stderr } = await run("sh", ["-ec", script], { cwd, env });
  if (code !== 0) throw new Error(`${script} failed: ${stdout}${stderr}`);
  return stdout.trim();
}

/** A file outside the project that commands append to. */
export function newLog() {
  const path = Project.of({ log: "" }).path("log");
  return { path, lines: () => fs.readFileSync(path, "utf8").split("\n").filter(Boolean) };
}

/** Only stepwell's code in this file sees them, since parallel test files share the real ones. */
export async function withOwnEnv(variables, action) {
  const { env } = host;
  host.env = (name) => variables[name] ?? env(name);
  try {
    return await action();
  } finally {
    host.env = env;
  }
}

export async function withEnv(env, action) {
  const before = Object.keys(env).map((name) => [name, process.env[name]]);
  Object.assign(process.env, env);
  try {
    return await action();
  } finally {
    for (const [name, value] of before) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  }
}
