/** What the settings allow a confined program, wherever it runs. */
import { homedir } from "node:os";
import process from "node:process";
import { basename, dirname, join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { smallHash } from "../../base/small_hash.ts";
import type { Repository } from "../../git/repository.ts";
import { objectFolders, settingThatRunsFiles } from "../../git/stand_in.ts";
import { absolutePath, host } from "../../host/mod.ts";
import { currentRuntime, selfCommand } from "../../host/self.ts";
import { typedPath } from "../../host/typed_path.ts";
import { REGISTRY_VARIABLES } from "../../process/sandbox/environment.ts";
import { ruleFor } from "../../process/sandbox/proxy.ts";
import type { Confinement } from "../../process/sandbox/sandbox.ts";
import { installationOf } from "../../process/sandbox/tools.ts";
import { missingSandbox, SANDBOX_NAME } from "../../process/sandbox_support.ts";
import { shellWord } from "../../process/shell_word.ts";
import type { Settings } from "./settings.ts";

const REGISTRIES = [
  ...["registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io"],
  ...["pypi.org", "files.pythonhosted.org", "proxy.golang.org", "sum.golang.org"],
  ...["index.crates.io", "static.crates.io", "rubygems.org", "index.rubygems.org"],
  ...["repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "repo.packagist.org"],
  ...["api.nuget.org"],
];

export const CONFINED = `${SANDBOX_NAME} confines the agent, the checks and setup to their ` +
  "folder, the model and package registries";

/** A command is the user's own program, so it is confined only if they ask. */
export function confines({ sandbox, agent }: Settings): boolean {
  return sandbox ?? !!agent;
}

export function confinementOf(settings: Settings, repository: Repository): Confinement {
  const root = join(repository.top, repository.prefix);
  const paths = (given: readonly string[]) =>
    given.map((path) => absolutePath(typedPath(path), root));
  const mirrors = REGISTRY_VARIABLES.flatMap((name) => host.env(name)?.split(/[,|]/) ?? []);
  return {
    cache: join(keptFolder(repository), "cache"),
    write: paths(settings.write),
    read: [...paths(settings.read), ...objectFolders(repository.commonFolder), ...ownFiles()],
    network: [...REGISTRIES, ...mirrors.flatMap((url) => ruleFor(url) ?? []), ...settings.network],
    env: settings.env,
    programs: { stepwell: `#!/bin/sh\nexec ${confinedSelf().map(shellWord).join(" ")} "$@"\n` },
    standIns: [],
    files: {},
  };
}

/** Holds a project's caches and conversations. One project cannot poison another's. */
export function keptFolder({ top, commonFolder }: Repository): string {
  const name = `${basename(top).replace(/[^\w-]/g, "-")}-${smallHash(commonFolder).toString(16)}`;
  return join(host.env("STEPWELL_SANDBOXES") || join(userCache(), "stepwell/sandboxes"), name);
}

/** What starts stepwell within a sandbox, whose own caches lack it. */
export function confinedSelf(): string[] {
  const runtime = currentRuntime();
  if (runtime === "node") return [host.execPath(), host.realPath(process.argv[1]!)];
  return [...runtime === "deno" ? ["env", `DENO_DIR=${denoCache()}`] : [], ...selfCommand()];
}

/** Refuses to go on if what must be confined cannot be. */
export async function requireSandbox(
  { top }: Repository,
  otherwise = "Or give --no-sandbox, and agents' code runs with all your rights.",
): Promise<void> {
  const [missing, setting] = await Promise.all([missingSandbox(), settingThatRunsFiles(top)]);
  if (missing) {
    throw new StepwellError("NO_SANDBOX", `there is no sandbox: ${missing.cause}`, {
      hint: `${missing.remedy} ${otherwise}`,
    });
  }
  if (!setting) return;
  const message = `git's setting ${setting[0]} runs ${setting[1]}, which an agent could rewrite`;
  throw new StepwellError("NO_SANDBOX", message, {
    hint: `Give that file's full path in the setting. ${otherwise}`,
  });
}

export async function sandboxSummary(settings: Settings): Promise<string> {
  if (!confines(settings)) return "none: the agent and its code run with all your rights";
  const missing = await missingSandbox();
  if (missing) return `missing, so the run cannot start: ${missing.cause}. ${missing.remedy}`;
  const more = (["network", "env", "read", "write"] as const)
    .flatMap((key) => settings[key].length > 0 ? `; ${key}: ${settings[key].join(", ")}` : []);
  return `${CONFINED}${more.join("")}`;
}

function ownFiles(): string[] {
  const words = confinedSelf();
  if (words.length === 1) return [];
  const entry = words.at(-1)!;
  const packages = currentRuntime() === "deno" ? [denoCache()] : [];
  if (!entry.startsWith("/")) return packages;
  const [folder, above] = [dirname(entry), dirname(dirname(entry))];
  // A program that uses the library lies among other files of the user's.
  const isOwn = /\/main\.(?:ts|c?js)$/.test(entry);
  const manifests = ["package.json", "deno.json", "deno.lock"].map((name) => join(above, name));
  return [...packages, ...isOwn ? [folder, ...manifests] : installationOf(entry)];
}

function userCache(): string {
  return host.env("XDG_CACHE_HOME") || join(homedir(), ".cache");
}

function denoCache(): string {
  const caches = process.platform === "darwin" ? join(homedir(), "Library/Caches") : userCache();
  return host.env("DENO_DIR") || join(caches, "deno");
}
