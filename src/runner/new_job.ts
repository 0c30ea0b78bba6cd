/** Gives an item its branch and the folder for its worktree. */
import { basename, join } from "pathe";
import { StepwellError } from "../base/error.ts";
import { branchTip, isCheckedOut, moveBranch } from "../git/branches.ts";
import { resolveObject } from "../git/run.ts";
import { ownCopy } from "../host/memory.ts";
import { absolutePath, host, nativePath, sha256 } from "../host/mod.ts";
import type { Item } from "../plan/item/item.ts";
import { NO_USAGE } from "../agents/usage.ts";
import { confines } from "./settings/confinement.ts";
import { lineUp } from "./settings/line_up.ts";
import { actorUnder, isActive, type Job } from "./state/job.ts";
import { reopen } from "./state/machine.ts";
import type { WorkFolder } from "./state/work_folder.ts";
import type { Run } from "./task/task.ts";

/** Words that only start the program that matters. */
const LAUNCHER = /^(?:(?:ba|z)?sh|env|exec|node|deno|bunx?|npx|uvx?|python\d*|ruby|run)$/;

/** Stores the job for an item as this run's, carrying on any work that is kept for it. */
export async function takeJob(run: Run, item: Item, trunk: string): Promise<Job | undefined> {
  const { folder, settings } = run;
  if (settings.push) await bringJob(folder, item.id);
  const agent = lineUp(settings, { item })[0]?.name ?? "agent";
  const now = run.caller.now().toISOString();
  const [branch, worktrees] = await Promise.all([
    freeBranch(folder, item.id),
    worktreesFolder(folder),
  ]);
  const fresh: Job = {
    version: 1,
    id: item.id,
    title: ownCopy(item.title),
    stage: "claim",
    resumeAt: "agent",
    attempt: 1,
    runner: run.id,
    actor: actorFor(run, { agent, id: item.id }),
    assignedTo: item.assignee,
    addedItems: [],
    isConfined: confines(settings),
    trunk,
    landsOn: settings.land,
    onto: settings.onto,
    pushes: settings.push,
    branch,
    folder: join(worktrees, item.id),
    agent,
    usage: NO_USAGE,
    startedAt: now,
    updatedAt: now,
  };
  return await folder.acquire(item.id, (kept) => {
    if (!kept || kept.stage === "landed") return fresh;
    if (isActive(kept)) return undefined;
    const { runner, actor, assignedTo, landsOn, onto, pushes } = fresh;
    // Proven work lands as it was meant to, whoever lands it.
    if (kept.stage === "waiting") {
      return { ...reopen(kept), runner, actor: actorUnder(runner, kept) };
    }
    const session = kept.agent === agent ? kept.session : undefined;
    // Only the user's own word lets the code of a confined agent out.
    const isConfined = fresh.isConfined || (settings.sandbox ?? (kept.isConfined && !!kept.base));
    return {
      ...reopen(kept),
      runner,
      actor,
      assignedTo,
      trunk,
      landsOn,
      onto,
      pushes,
      agent,
      session,
      isConfined,
    };
  });
}

/** Makes the item's job from the remote this clone's own, if that is later than the one it has. */
export async function bringJob(folder: WorkFolder, id: string): Promise<void> {
  const shared = folder.elsewhere().jobs.find((job) => job.id === id && job.sharedAs);
  if (!shared) return;
  await folder.underLock(async () => {
    const own = folder.job(id);
    if ((own && isActive(own)) || !folder.isSuperseded(own, shared)) return;
    const branch = own && await isSpare(folder, own) ? own.branch : await freeBranch(folder, id);
    if (shared.head) await moveBranch(folder.repository.top, branch, shared.head);
    const place = join(await worktreesFolder(folder), id);
    // Its files were set aside on this machine, and nowhere else.
    const { setAside, keptRepositories } = own ?? {};
    folder.save({
      ...shared,
      machine: undefined,
      branch,
      folder: place,
      setAside,
      keptRepositories,
    });
  });
}

/** Whether the job's branch has only what went to the remote, where later work has replaced it. */
async function isSpare({ repository: { top } }: WorkFolder, job: Job): Promise<boolean> {
  if (!job.sharedAs || await isCheckedOut(top, job.branch)) return false;
  const [here, sent] = await Promise.all(
    [`refs/heads/${job.branch}`, job.sharedAs].map((name) => resolveObject(top, `${name}^{tree}`)),
  );
  return !!here && here === sent;
}

/** Such as `claude-H2`. Runners in many clones may race for an item of a shared plan, and must differ. */
function actorFor(run: Run, { agent, id }: Pick<Job, "agent" | "id">): string {
  const name = `${programOf(run.settings.command) ?? agent}-${id}`;
  return run.caller.store.travelsWithCode ? name : `${name}-${run.id}`;
}

/** What a simple command runs: `my-agent` for `python3 ./my-agent.py --yes`. */
export function programOf(command = ""): string | undefined {
  if (/[;&|<>`(\n]/.test(command)) return undefined;
  return command.match(/"[^"]*"|'[^']*'|\S+/g)?.filter((word) => !/^-|=/.test(word))
    .map((word) => /^[\w-]+/.exec(basename(word.replace(/["']/g, "")))?.[0].slice(0, 30))
    .find((name) => name && !LAUNCHER.test(name));
}

async function freeBranch({ repository }: WorkFolder, id: string): Promise<string> {
  const stem = `stepwell/work/${repository.prefix.replace(/\W+/g, "-").replace(/.$/, "$&-")}${id}`;
  for (let number = 1;; number++) {
    const name = number === 1 ? stem : `${stem}-${number}`;
    if (!await branchTip(repository.top, name)) return name;
  }
}

/**
 * Worktrees lie outside the repository. In the main folder its tests and tools would find them,
 * and agents refuse to edit files below `.git`.
 */
export async function worktreesFolder({ path, repository: { top } }: WorkFolder): Promise<string> {
  const home = host.env(host.isWindows ? "LOCALAPPDATA" : "XDG_STATE_HOME") ||
    (host.env("HOME") ? join(host.env("HOME")!, ".local/state") : host.env("TMPDIR") || "/tmp");
  const base = absolutePath(host.env("STEPWELL_WORKTREES") || join(home, "stepwell/worktrees"));
  if (`${base}/`.startsWith(`${top}/`)) {
    const message = `the worktrees would lie inside the repository, in ${nativePath(base)}`;
    throw new StepwellError("NESTED_WORKTREE", message, {
      hint: "Name a folder outside it in STEPWELL_WORKTREES.",
    });
  }
  host.makeFolder(base);
  const name = `${basename(top).replace(/[^\w.-]/g, "-")}-${(await sha256(path)).slice(0, 8)}`;
  return join(absolutePath(host.realPath(base)), name);
}
