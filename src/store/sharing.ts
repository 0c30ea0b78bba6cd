/** Whether a project's plan is shared, and where. It reads a few small files and seldom starts git. */
import { join } from "pathe";
import { StepwellError, unlessRefused } from "../base/error.ts";
import { parseJson } from "../base/json.ts";
import { findRepository, hasRef, type Repository, sharedFolder } from "../git/repository.ts";
import { host, nativePath } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";

export const CONFIG_FILE = ".stepwell/config.json";
/** Marks a branch as a plan's. */
export const BRANCH_FILE = ".stepwell/branch.json";
export const DEFAULT_SETTINGS = {
  remote: "origin",
  branch: "stepwell/plan",
  maxAgeSeconds: 30,
  timeoutSeconds: 4,
};

const USUAL_REF = `refs/remotes/${DEFAULT_SETTINGS.remote}/${DEFAULT_SETTINGS.branch}`;

/** The `team` of the config file. */
export interface TeamSettings {
  remote: string;
  /** Where that remote leads, as in `example.com/team/project`, which tells it from a fork. */
  address?: string;
  branch: string;
  /** The branch that code lands on. By default the remote's own default. */
  trunk?: string;
  /** A read fetches first if the local copy is older. */
  maxAgeSeconds: number;
  /** How long a write waits for the remote's first answer. A read waits half as long. */
  timeoutSeconds: number;
}

export interface SharedPlan extends TeamSettings {
  repository: Repository;
  /** The local copy. It lies in git's folder, so all worktrees share it and no `git clean` hits it. */
  folder: string;
  /** Whether the checked-out branch has the config, as opposed to one that was cut before. */
  isConfigured: boolean;
}

export function sharedPlanOf(codeRoot: string): SharedPlan | undefined {
  const repository = host.stat(codeRoot) && findRepository(codeRoot);
  const configured = readSettings(join(codeRoot, CONFIG_FILE));
  if (!repository) {
    if (!configured) return undefined;
    throw new StepwellError(
      "NOT_A_GIT_REPO",
      "the plan is shared, but this folder is no git clone",
      {
        hint: `Clone the repository: the plan is on its branch ${configured.branch}.`,
      },
    );
  }
  const settings = configured ?? readSettings(cloneConfigPath(repository));
  return settings && sharedPlanFrom(settings, repository, !!configured);
}

/**
 * A branch that was cut before `team init` has no config. In a clone that has never seen one, the
 * usual name among the remote's branches is the only sign.
 */
export async function likelySharedPlan(codeRoot: string): Promise<SharedPlan | undefined> {
  const repository = host.stat(codeRoot) && findRepository(codeRoot);
  if (!repository) return undefined;
  const inFiles = hasRef(repository, USUAL_REF);
  if (inFiles === false || host.stat(cloneConfigPath(repository))) return undefined;
  const isLikely = inFiles ??
    await (await import("../git/run.ts")).askForRef(repository.top, USUAL_REF);
  return isLikely ? sharedPlanFrom(DEFAULT_SETTINGS, repository, false) : undefined;
}

export function sharedPlanFrom(
  settings: TeamSettings,
  repository: Repository,
  isConfigured: boolean,
): SharedPlan {
  const folder = join(repository.commonFolder, "stepwell/shared", settings.branch);
  return { ...settings, repository, folder, isConfigured };
}

/** The clone's own copy of the config, for branches that have none. */
export function cloneConfigPath(repository: Repository): string {
  return join(sharedFolder(repository), "config.json");
}

/** Whether git could take it as the name of a branch or a remote, and as nothing else. */
export function isPlainName(name: unknown): name is string {
  return typeof name === "string" && name.length <= 200 && !/\.\.|\.(?:lock)?(?:\/|$)/.test(name) &&
    /^[\p{L}\p{N}_][\p{L}\p{N}_.+-]*(?:\/[\p{L}\p{N}_][\p{L}\p{N}_.+-]*)*$/u.test(name);
}

/** The whole of a config file; empty if there is none. */
export function readConfig(path: string): { team?: Partial<TeamSettings> } {
  return parseConfig(readText(path), path);
}

/** Whether the text of a config shares the plan in that place. */
export function namesPlan(config: string, { remote, branch }: TeamSettings): boolean {
  const { team } = unlessRefused(() => parseConfig(config, CONFIG_FILE), {});
  const named = { ...DEFAULT_SETTINGS, ...team };
  return !!team && named.remote === remote && named.branch === branch;
}

function parseConfig(text: string | undefined, path: string): ReturnType<typeof readConfig> {
  const refuse = (cause: string) => invalid(path, `it is not JSON (${cause})`);
  return { ...text?.trim() && parseJson(text.trim(), refuse) as object };
}

function readSettings(path: string): TeamSettings | undefined {
  const { team } = readConfig(path);
  if (!team) return undefined;
  const settings = settingsIn({ ...DEFAULT_SETTINGS, ...team });
  const { remote, address = "", branch, trunk, maxAgeSeconds, timeoutSeconds } = settings;
  if (typeof address !== "string") throw invalid(path, "team.address must be a text");
  for (
    const [key, name] of Object.entries({ remote, branch, ...trunk !== undefined && { trunk } })
  ) {
    if (!isPlainName(name)) throw invalid(path, `team.${key} is no name that git can use`);
  }
  for (const [key, seconds] of Object.entries({ maxAgeSeconds, timeoutSeconds })) {
    if (typeof seconds !== "number" || seconds < 0 || seconds > 86_400) {
      throw invalid(path, `team.${key} must be a number from 0 to 86400`);
    }
  }
  return settings;
}

export function settingsIn(plan: TeamSettings): TeamSettings {
  const { remote, address, branch, trunk, maxAgeSeconds, timeoutSeconds } = plan;
  return { remote, address, branch, trunk, maxAgeSeconds, timeoutSeconds };
}

function invalid(path: string, reason: string): StepwellError {
  return new StepwellError("INVALID_CONFIG", `cannot read ${nativePath(path)}: ${reason}`, {
    hint: "Correct the file, or restore it from git.",
  });
}
