/** Puts into a fresh checkout what its checks need beside the tree: copied files and packages. */
import { tmpdir } from "node:os";
import { delimiter } from "node:path";
import { isAbsolute, join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { host, nativePath } from "../host/mod.ts";
import { ProcessTrees } from "../process/process_trees.ts";
import { runProcess } from "../process/run_process.ts";
import { type Confinement, type Sandbox, widened } from "../process/sandbox/sandbox.ts";
import { copyMatches, copyPath, counterpart } from "./copy.ts";
import { repositoryOf } from "./location.ts";
import { IN_PACKAGES, planInstallation } from "./packages.ts";

const DEFAULT_TIMEOUT_SECONDS = 3600;
const OUTPUT_END_CHARACTERS = 2000;
/** Lists of folders in which programs and modules are looked for. */
const SEARCH_PATHS = ["PATH", "VIRTUAL_ENV", "PYTHONPATH", "NODE_PATH"];

/** As in `.stepwell/work.yaml`. */
export interface WorkspaceSettings {
  setup?: string;
  teardown?: string;
  copy?: readonly string[];
  /** How many seconds one command may take. */
  timeout?: number;
  /** Gives what confines the programs in a workspace, from the moment that they must be. */
  confinement?(): Confinement | undefined;
}

/** How `setup` and `teardown` are run. */
export interface CommandOptions {
  signal?: AbortSignal;
  env?: Record<string, string>;
  onOutput?(text: string): void;
  confinement?: Confinement;
}

export interface SetUpOptions extends CommandOptions {
  /** The user's project folder. */
  codeRoot: string;
  settings: WorkspaceSettings;
}

/** Gives why `teardown` failed, if it did. That is no error, since the folder goes anyway. */
export async function tearDown(top: string, options: SetUpOptions): Promise<string | undefined> {
  const { settings: { teardown }, codeRoot } = options;
  const folder = repositoryOf(codeRoot).prefix;
  if (!teardown || !host.stat(join(top, folder))) return undefined;
  const failure = await runCommand(top, { command: teardown, folder }, options);
  return failure && `the teardown command ${failure}`;
}

export function copyFiles(
  top: string,
  { codeRoot, settings }: SetUpOptions,
): ReturnType<typeof copyMatches> {
  const { top: from, prefix } = repositoryOf(codeRoot);
  return copyMatches(settings.copy ?? [], { from, to: top, prefix });
}

/** Runs `setup`, or else provides the usual packages. It gives notes for the user. */
export async function install(
  top: string,
  manifests: readonly string[],
  options: SetUpOptions,
): Promise<string[]> {
  const { setup } = options.settings;
  const { top: from, prefix } = repositoryOf(options.codeRoot);
  const { copies, commands, notes } = setup
    ? { copies: [], commands: [{ command: setup, folder: prefix }], notes: [] }
    : planInstallation({ manifests, prefix }, { from, to: top });
  for (const path of copies) await copyPath(path, { from, to: top });
  for (const step of commands) {
    const failure = await runCommand(top, step, options);
    if (!failure) continue;
    const name = setup ? "the setup command" : `\`${step.command}\``;
    throw new StepwellError("SETUP_FAILED", `${name} ${failure}`, {
      hint: setup
        ? "Mend it so that it works in a fresh clone. `copy` brings in files that git lacks."
        : "Mend the lock file, or name another command as `setup` in .stepwell/work.yaml.",
    });
  }
  return notes;
}

/**
 * The variables that must differ for a program in the checkout. With the user's virtual environment
 * active, it would import the user's source, and `pip` would install there.
 */
export function redirectedEnv(top: string, codeRoot: string): Record<string, string> {
  const { top: from, prefix } = repositoryOf(codeRoot);
  const redirect = (entry: string) => {
    const moved = isAbsolute(entry) && counterpart(join(entry), { from, to: top });
    const isProvided = moved && (IN_PACKAGES.test(moved.slice(top.length)) || host.stat(moved));
    return isProvided ? nativePath(moved) : entry;
  };
  const env: Record<string, string> = {};
  for (const name of SEARCH_PATHS) {
    const value = host.env(name)?.split(delimiter).map(redirect).join(delimiter);
    if (value && value !== host.env(name)) env[name] = value;
  }
  if (host.env("STEPWELL_ROOT")) env.STEPWELL_ROOT = join(top, prefix);
  return env;
}

/** Stepwell writes its records into `.stepwell`, so no program there may put a link in their way. */
export function sandboxIn(
  top: string,
  { confinement, codeRoot }: SetUpOptions,
): Sandbox | undefined {
  if (!confinement) return undefined;
  const records = join(top, repositoryOf(codeRoot).prefix, ".stepwell");
  host.makeFolder(records);
  return widened({ ...confinement, top }, { read: [records] });
}

/** Gives how it failed and the end of its output, as the end of a sentence about it. */
async function runCommand(
  top: string,
  { command, folder }: { command: string; folder: string },
  options: SetUpOptions,
): Promise<string | undefined> {
  const { codeRoot, settings, env, onOutput, signal = new AbortController().signal } = options;
  const cwd = join(top, folder);
  const trees = new ProcessTrees({
    cwd,
    scratch: tmpdir(),
    env: { ...redirectedEnv(top, codeRoot), ...env, PWD: cwd },
    sandbox: sandboxIn(top, options),
  });
  const decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  let end = "";
  const result = await runProcess(trees, {
    command,
    stdin: "",
    timeoutMs: (settings.timeout ?? DEFAULT_TIMEOUT_SECONDS) * 1000,
    signal,
    onOutput(chunk, stream) {
      const text = decoders[stream].decode(chunk, { stream: true });
      end = (end + text).slice(-OUTPUT_END_CHARACTERS);
      onOutput?.(text);
    },
  }).finally(() => trees.close());
  signal.throwIfAborted();
  if (result.exitCode === 0 && !result.stopped) return undefined;
  const how = result.startError ?? result.stopped ?? result.signal ??
    `exit code ${result.exitCode}`;
  return `failed (${how})${end.trim() && `:\n${end.trim()}`}`;
}
