/** Runs the project's git hooks on a job's work, within its sandbox, since the runner's git does not. */
import { Buffer } from "node:buffer";
import { readlinkSync, statSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join, relative } from "pathe";
import { readTree } from "../../git/blobs.ts";
import { remoteOf } from "../../git/branches.ts";
import { changesBetween, commitTree, treeOf } from "../../git/commits.ts";
import { findCommits } from "../../git/history.ts";
import {
  hookCommand,
  type HooksFolder,
  hooksFolder,
  isHookFile,
  restoreFrom,
  stagedTree,
  stageOn,
} from "../../git/hooks.ts";
import { areHooksHeld } from "../../git/run.ts";
import type { Worktree } from "../../git/worktree.ts";
import { isLink, realPath } from "../../host/links.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { commitMessage } from "../../landing/commit_message.ts";
import { keepsakeSubject } from "../state/job.ts";
import { ended, failed, type Outcome } from "../state/machine.ts";
import { failureOf, type Task } from "../task/task.ts";
import { notWork } from "./keep_work.ts";

const SCRATCH = ".stepwell-git";
/** For hooks that lie outside the project's files. One may expect the top to be two folders up. */
const COPIES = `${SCRATCH}/hooks`;
const UNCHECKED = "its checks have not run";
const NOT_ITS_MESSAGE =
  "on a message that stepwell made, which the setting `message` in work.yaml can change";
const LAST_TRAILERS = /\n(?:\n[\w-]+: .*)+$/;
/** The push itself sends those files, with the user's login. */
const LFS_UPLOADS_NOTHING = { GIT_LFS_SKIP_PUSH: "1" };
const DETAIL_CHARACTERS = 8000;

interface Refusal {
  failure: string;
  output: string;
  /** Why the agent is not to blame. */
  excuse?: string;
}

interface HookCall {
  args?: string[];
  stdin?: string;
  signal?: AbortSignal;
}

interface Trial {
  onWork(run: RunHook, hooks: HooksFolder): Promise<Refusal | undefined>;
  /** Shows it the base alone. No agent can mend a hook that refuses that too. */
  onBase?(run: RunHook): Promise<Refusal | undefined>;
}

type RunHook = (call?: HookCall) => Promise<Refusal | undefined>;

/** What the hook changes in the work's files becomes part of it. Gives an outcome if it refuses. */
export function runPreCommit(task: Task): Promise<Outcome | undefined> {
  return tryHook(task, "pre-commit", {
    onWork: (run, hooks) => runOnWork(task, hooks, run),
    onBase: (run) => run(),
  });
}

/** It sees the message with which the work would land, though not yet its verdict. */
export async function runCommitMsg(task: Task): Promise<Outcome | undefined> {
  const { worktree, job, run: { settings: { message: template } } } = task;
  const show = (run: RunHook, message: string) => {
    const path = join(worktree.top, SCRATCH, "COMMIT_EDITMSG");
    host.remove(dirname(path));
    host.makeFolder(dirname(path));
    host.writeFile(path, `${message.trim()}\n`);
    return run({ args: [relative(worktree.top, path)] });
  };
  const lastMessage = async () =>
    (await findCommits(worktree.top, { revisions: [job.base!], count: 1 }))[0]!.message;
  return await tryHook(task, "commit-msg", {
    async onWork(run, hooks) {
      await stageOn(worktree.top, job.base!, await changedHookFiles(task, hooks));
      const refusal = await show(run, landingMessage(task));
      if (!refusal) return undefined;
      const own = (!template || template.includes("{subject}")) &&
        (job.message ?? job.committedMessage);
      // An agent can write no trailer, so its words are judged with those of the last commit.
      const trailers = LAST_TRAILERS.exec((await lastMessage()).trim())?.[0] ?? "";
      const isAgents = own && await show(run, own.trim() + trailers);
      return isAgents ? refusal : { ...refusal, excuse: NOT_ITS_MESSAGE };
    },
    onBase: async (run) => show(run, await lastMessage()),
  });
}

function landingMessage({ job, run: { settings: { message: template } } }: Task): string {
  const message = job.message ?? job.committedMessage;
  return commitMessage({ ...job, message, template, evidence: { steps: [] } });
}

/** Git would run it in the user's folder, so where that is barred, it runs in the worktree first. */
export async function runPrePush(
  task: Task,
  { ref, signal }: { ref: string; signal?: AbortSignal },
): Promise<Outcome | undefined> {
  const { job: { base, head, trunk, pushes }, worktree: { top }, run: { folder } } = task;
  if (!pushes || !base || !areHooksHeld()) return undefined;
  // The remote's address may hold a token.
  const args = Array(2).fill(await remoteOf(folder.repository.top, trunk));
  const pushing = (commit: string) => ({ args, signal, stdin: `HEAD ${commit} ${ref} ${base}\n` });
  return await tryHook(task, "pre-push", {
    async onWork(run, hooks) {
      await restoreFrom(top, base, await changedHookFiles(task, hooks));
      const facts = { parents: [base], message: landingMessage(task) };
      return run(pushing(await commitTree(top, `${head}^{tree}`, facts)));
    },
    onBase: signal ? undefined : (run) => run(pushing(base)),
  });
}

async function tryHook(task: Task, name: string, trial: Trial): Promise<Outcome | undefined> {
  const { worktree, job: { base, head }, run: { folder: { repository } } } = task;
  const hooks = await hooksFolder(repository);
  const { inTree } = hooks;
  const places = [inTree, hooks.linked.get(name)].filter((place) => place !== undefined);
  const tracked = places.length > 0
    ? [...(await readTree(repository.top, base!, () => true, places)).keys()]
    : [];
  const hasHook = host.stat(join(hooks.path, name)) || tracked.includes(`${inTree}/${name}`);
  if (!hasHook || head === base) return undefined;
  if (!worktree.gitFolder) return ended("paused", `the ${name} hook has no worktree to run in`);

  const run: RunHook = (call) => refusalOf(task, { hooks, name, tracked }, call);
  try {
    const refusal = await trial.onWork(run, hooks);
    if (!refusal) return undefined;
    await worktree.resetTo(base!);
    const cause = `the ${name} hook ${refusal.failure}`;
    if (refusal.excuse) return ended("parked", `${cause} ${refusal.excuse}; ${UNCHECKED}`);
    if ((await trial.onBase?.(run))?.output === refusal.output) {
      return ended("parked", `${cause}, also without its work; ${UNCHECKED}`);
    }
    return failed("hook", cause, refusal.output);
  } finally {
    host.remove(join(worktree.top, SCRATCH));
    await worktree.resetTo(task.job.head!);
    await worktree.removeUntracked(task.job.localPaths ?? []);
  }
}

async function changedHookFiles({ worktree, job }: Task, hooks: HooksFolder): Promise<string[]> {
  const changes = await changesBetween(worktree.top, job.base!, job.head!);
  return changes.map(({ path }) => path).filter((path) => isHookFile(path, hooks));
}

async function runOnWork(
  task: Task,
  hooks: HooksFolder,
  runHook: RunHook,
): Promise<Refusal | undefined> {
  const { worktree: { top }, job: { base, head }, run } = task;
  const withheld = await changedHookFiles(task, hooks);
  const excluded = () => notWork(task.job, run.folder, run.caller);
  const treeNow = () =>
    stagedTree(top, { base: base!, head: head!, withheld, excluded: excluded() });

  await stageOn(top, base!, withheld);
  let refusal = await runHook();
  const given = await treeOf(top, head!);
  let tree = await treeNow();
  // Many formatters fail when they have changed a file, and pass the second time.
  if (refusal && tree !== given) {
    await stageOn(top, base!, withheld);
    refusal = await runHook();
    tree = await treeNow();
  }
  if (tree !== given) {
    const facts = { parents: [head!], message: keepsakeSubject(task.job) };
    task.update(
      { head: await commitTree(top, tree, facts) },
      "the pre-commit hook changed its files",
    );
  }
  return refusal;
}

async function refusalOf(
  task: Task,
  { hooks, name, tracked }: { hooks: HooksFolder; name: string; tracked: readonly string[] },
  { args = [], stdin = "", signal = task.signal }: HookCall = {},
): Promise<Refusal | undefined> {
  const folder = hooks.inTree ?? COPIES;
  const copies = copyHooks(hooks.path, { worktree: task.worktree, folder, tracked });
  const target = hooks.linked.get(name);
  if (copies.includes(join(folder, name)) && isLink(join(hooks.path, name)) && !host.isWindows) {
    if (target && !tracked.includes(target)) {
      copies.push(copyHook(join(hooks.path, name), task.worktree, target));
    }
    await restoreLink(task, { hooks, folder, name });
  }
  // A hook that stages or scans every file must pass over the copies.
  if (!hooks.inTree && copies.length > 0) {
    replaceFile(join(task.worktree.top, folder, "../.gitignore"), "*\n");
  }
  task.update({ localPaths: [...new Set([...task.job.localPaths ?? [], ...copies])] });
  const mode = statSync(join(task.worktree.top, folder, name), { throwIfNoEntry: false })?.mode ??
    0;
  if (!host.isWindows && !(mode & 0o100)) return undefined;

  const decoder = new TextDecoder();
  let output = "";
  const result = await task.execute({
    command: [...hookCommand(`${folder}/${name}`), ...args],
    stdin,
    signal,
    onOutput(chunk) {
      const text = decoder.decode(chunk, { stream: true });
      output = (output + text).slice(-DETAIL_CHARACTERS);
      task.log(text);
    },
  }, LFS_UPLOADS_NOTHING);
  signal.throwIfAborted();
  const failure = failureOf({ ...result, log: output });
  return failure ? { failure, output } : undefined;
}

/** Puts the user's hooks that git does not track in place of the worktree's, and gives their paths. */
function copyHooks(
  from: string,
  { worktree, folder, tracked }: { worktree: Worktree; folder: string; tracked: readonly string[] },
): string[] {
  return host.readFolder(from).flatMap(({ name, kind }) => {
    const [source, path] = [join(from, name), join(folder, name)];
    if (kind === "folder") return copyHooks(source, { worktree, folder: path, tracked });
    const isCopied = host.stat(source)?.kind === "file" && !name.endsWith(".sample");
    return isCopied && !tracked.includes(path) ? copyHook(source, worktree, path) : [];
  });
}

function copyHook(source: string, worktree: Worktree, path: string): string {
  const [target, bytes, { mode }] = [
    join(worktree.top, path),
    host.readFile(source),
    statSync(source),
  ];
  worktree.removeLinksTo(target);
  host.makeFolder(dirname(target));
  // Writing over the same file from `setup` would make that run again for the next item.
  const isSame = host.linkStat(target)?.mode === mode &&
    Buffer.from(bytes).equals(host.readFile(target));
  if (!isSame) {
    host.remove(target);
    host.writeFile(target, bytes, { mode });
  }
  return path;
}

/** A hook may look for its files beside its target. The copy stays if the sandbox hides that. */
async function restoreLink(
  task: Task,
  { hooks, folder, name }: { hooks: HooksFolder; folder: string; name: string },
): Promise<void> {
  const [source, link] = [join(hooks.path, name), join(task.worktree.top, folder, name)];
  const inTree = hooks.linked.get(name);
  const target = inTree ? join(task.worktree.top, inTree) : realPath(source);
  if (failureOf(await task.execute({ command: ["test", "-x", target] }))) return;
  task.worktree.removeLinksTo(link);
  host.remove(link);
  symlinkSync(isAbsolute(readlinkSync(source)) ? target : relative(dirname(link), target), link);
}
