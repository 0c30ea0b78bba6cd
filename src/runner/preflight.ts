/** Refuses a run that could only fail, before it claims anything or costs anything. */
import { PRESETS } from "../agents/clients/mod.ts";
import { StepwellError, usageError } from "../base/error.ts";
import { readTree } from "../git/blobs.ts";
import { currentBranch, refuseForeignOwner } from "../git/run.ts";
import { hasIdentity } from "../git/user.ts";
import { startOfBranch } from "../landing/night_branch.ts";
import { trunkOf } from "../landing/trunk.ts";
import { PLAN_FILES } from "../plan/format/paths.ts";
import { findProgram } from "../process/launch.ts";
import type { Caller } from "../project/caller.ts";
import { WORK_FILE } from "../proof/work_file.ts";
import { reviewers, workers } from "./settings/line_up.ts";
import type { Settings } from "./settings/settings.ts";
import type { WorkFolder } from "./state/work_folder.ts";

/** Gives the trunk's name, and the commit that work starts from. */
export async function preflight(
  caller: Caller,
  { settings, folder }: { settings: Settings; folder: WorkFolder },
): Promise<{ trunk: string; tip: string }> {
  const { codeRoot, store } = caller;
  requireSense(settings, { hasRemoteTrunk: !!store.trunk });
  const own = folder.jobs().find((job) => job.folder === folder.repository.top);
  if (own) {
    throw new StepwellError("NESTED_WORKTREE", `this is the worktree of the agent for ${own.id}`, {
      hint: "Run `stepwell work` in the project's main folder.",
    });
  }
  const [trunk, isKnown] = await Promise.all([currentBranch(codeRoot), hasIdentity(codeRoot)]);
  if (typeof trunk !== "string") {
    if (trunk.error.code === "FOREIGN_REPOSITORY") await refuseForeignOwner(codeRoot);
    throw new StepwellError(trunk.error.code, trunk.error.message, {
      hint: "Work lands on the branch that is checked out when it starts.",
    });
  }
  if (!isKnown) {
    throw new StepwellError("NO_GIT_IDENTITY", "git does not know whom to name in a commit", {
      hint: "Set user.name and user.email with `git config`.",
    });
  }
  const tip = await trunkOf(folder.repository, { trunk, pushes: settings.push }).tip();
  if (await lacksPlan(caller, tip)) {
    throw new StepwellError("PLAN_NOT_COMMITTED", `${trunk} has no commit with the plan`, {
      hint:
        "An item's archiving lands with its code, so commit the plan's files first. They may not be symbolic links.",
    });
  }
  const { onto } = settings;
  return { trunk, tip: onto ? await startOfBranch(folder.repository.top, onto, tip) : tip };
}

export function requirePrograms(settings: Settings, cwd: string): void {
  const missing = [...workers(settings), ...reviewers(settings)]
    .find(({ kind, name }) => kind === "preset" && !findProgram(name, cwd));
  if (!missing) return;
  throw new StepwellError(
    "PROGRAM_NOT_FOUND",
    `the agent cannot start: ${missing.name} is not on the PATH`,
    {
      hint: "Install it and log in, or choose another agent. No item was claimed.",
    },
  );
}

export function requireAgent(settings: Settings): void {
  const { agent, command, budget } = settings;
  if (!agent === !command) {
    const message = agent ? "both an agent and a command are given" : "no agent is chosen";
    throw new StepwellError("USAGE", message, {
      hint:
        `Give either --agent claude|codex|gemini|opencode or --command "PROGRAM ARGS". ${WORK_FILE} can hold the choice.`,
      data: { parameter: "agent" },
      exitCode: 2,
    });
  }
  const uncosted = workers(settings).find((worker) =>
    worker.kind === "preset" && !PRESETS[worker.name].namesCost
  );
  if (uncosted && budget?.unit === "dollars") {
    throw usageError(
      `${uncosted.name} does not say what it costs`,
      "Give the budget in tokens, such as 2M.",
    );
  }
}

function requireSense(settings: Settings, { hasRemoteTrunk }: { hasRemoteTrunk: boolean }): void {
  requireAgent(settings);
  const { push, land, onto } = settings;
  if (onto && land === "branch") {
    throw usageError("--onto and --land branch are two places to land", "Choose one of them.");
  }
  if (push && (onto || land === "branch")) {
    throw usageError(
      "--push is for landing on the trunk",
      "Push the branch in the `after` command.",
    );
  }
  if (push && !hasRemoteTrunk) {
    throw usageError(
      "--push needs a shared plan",
      "See `stepwell team init`, or run `git push` afterwards.",
    );
  }
}

async function lacksPlan({ codeRoot, store }: Caller, commit: string): Promise<boolean> {
  const wanted = PLAN_FILES.filter(store.isAmongCode);
  return (await readTree(codeRoot, commit, store.isAmongCode, PLAN_FILES)).size < wanted.length;
}
