/** Runs the project's pre-commit hook on a job's work, since no commit of the runner's does. */
import { Buffer } from "node:buffer";
import { statSync } from "node:fs";
import { dirname, join } from "pathe";
import { readTree } from "../../git/blobs.ts";
import { changesBetween, commitTree, treeOf } from "../../git/commits.ts";
import {
  hookCommand,
  type HooksFolder,
  hooksFolder,
  isHookFile,
  stagedTree,
  stageOn,
} from "../../git/hooks.ts";
import type { Worktree } from "../../git/worktree.ts";
import { host } from "../../host/mod.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { ended, failed, type Outcome } from "../state/machine.ts";
import { failureOf, type Task } from "../task/task.ts";
import { notWork } from "./keep_work.ts";

const HOOK = "pre-commit";
/** For hooks that lie outside the project's files. One may expect the top to be two folders up. */
const COPIES = ".stepwell-git/hooks";
const DETAIL_CHARACTERS = 8000;

interface Refusal {
  failure: string;
  output: string;
}

/** What the hook changes in the work's files becomes part of it. Gives an outcome if it refuses. */
export async function runPreCommit(task: Task): Promise<Outcome | undefined> {
  const { worktree, job: { base, head }, run: { folder: { repository } } } = task;
  const hooks = await hooksFolder(repository);
  const { inTree } = hooks;
  const tracked = inTree
    ? [...(await readTree(repository.top, base!, () => true, [inTree])).keys()]
    : [];
  const hasHook = host.stat(join(hooks.path, HOOK)) || tracked.includes(`${inTree}/${HOOK}`);
  if (!hasHook || head === base) return undefined;

  const runHook = () => refusalOf(task, hooks, tracked);
  try {
    const refusal = await runOnWork(task, hooks, runHook);
    if (!refusal) return undefined;
    await worktree.resetTo(base!);
    const cause = `the ${HOOK} hook ${refusal.failure}`;
    // No agent can mend a hook that refuses everything, as for want of a program.
    if ((await runHook())?.output === refusal.output) {
      return ended("parked", `${cause}, also without its work; its checks have not run`);
    }
    return failed("hook", cause, refusal.output);
  } finally {
    host.remove(join(worktree.top, dirname(COPIES)));
    await worktree.resetTo(task.job.head!);
    await worktree.removeUntracked(task.job.localPaths ?? []);
  }
}

async function runOnWork(
  task: Task,
  hooks: HooksFolder,
  runHook: () => Promise<Refusal | undefined>,
): Promise<Refusal | undefined> {
  const { worktree: { top }, job: { id, base, head }, run } = task;
  const changes = await changesBetween(top, base!, head!);
  const withheld = changes.map(({ path }) => path).filter((path) => isHookFile(path, hooks));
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
    const facts = { parents: [head!], message: `Run the ${HOOK} hook on ${id}` };
    task.update({ head: await commitTree(top, tree, facts) }, `the ${HOOK} hook changed its files`);
  }
  return refusal;
}

async function refusalOf(
  task: Task,
  hooks: HooksFolder,
  tracked: readonly string[],
): Promise<Refusal | undefined> {
  const folder = hooks.inTree ?? COPIES;
  const copies = copyHooks(hooks.path, { worktree: task.worktree, folder, tracked });
  // A hook that stages or scans every file must pass over the copies.
  if (!hooks.inTree && copies.length > 0) {
    replaceFile(join(task.worktree.top, folder, "../.gitignore"), "*\n");
  }
  task.update({ localPaths: [...new Set([...task.job.localPaths ?? [], ...copies])] });
  const mode = statSync(join(task.worktree.top, folder, HOOK), { throwIfNoEntry: false })?.mode ??
    0;
  if (!host.isWindows && !(mode & 0o100)) return undefined;

  const decoder = new TextDecoder();
  let output = "";
  const result = await task.execute({
    command: hookCommand(`${folder}/${HOOK}`),
    onOutput(chunk) {
      const text = decoder.decode(chunk, { stream: true });
      output = (output + text).slice(-DETAIL_CHARACTERS);
      task.log(text);
    },
  });
  task.signal.throwIfAborted();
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
    if (!isCopied || tracked.includes(path)) return [];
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
  });
}
