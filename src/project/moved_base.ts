/** Moves the start of some work past what others have brought to its branch since. */
import { changesBetween, commitTree, treeOf } from "../git/commits.ts";
import { commonCommit, findCommits, isAncestor } from "../git/history.ts";
import { mergedTree } from "../git/merging.ts";
import { currentBranch, headCommit, resolveCommit } from "../git/run.ts";
import { mixTrees, snapshotFolder } from "../git/scratch_commits.ts";
import { usualTrunk } from "../git/branches.ts";
import { currentUser } from "../git/user.ts";
import { closedIds } from "../plan/item/closing_words.ts";
import type { Folders } from "../store/plan/location.ts";

export async function movedBase(
  { commit, snapshot }: { commit?: string; snapshot?: string },
  id: string,
  { codeRoot, store }: Folders,
): Promise<string | undefined> {
  const [head, branch, trunk, kept] = await Promise.all([
    headCommit(codeRoot),
    currentBranch(codeRoot),
    usualTrunk(codeRoot, store.trunk?.configuredName),
    // Git may have collected it as garbage.
    snapshot && resolveCommit(codeRoot, snapshot),
  ]);
  if (!head || commit === head || (kept && !commit)) return kept || head;
  const isOnTrunk = !trunk || branch === trunk.name;
  const tips = [
    ...isOnTrunk ? [] : [trunk.local],
    trunk?.remote,
    ...await store.trunk?.knownTips() ?? [],
  ];
  const fork = await newestFork(codeRoot, head, tips.filter((tip) => tip !== undefined));
  // On the trunk of a shared plan, the commits that are not pushed are the work.
  if (!commit) return isOnTrunk && await store.countsAsLanded() ? head : fork ?? head;

  const isOnLine = await isAncestor(codeRoot, commit, head);
  if (!isOnLine && !await wasRewritten(codeRoot, commit, head)) return fork ?? head;
  const { start, theirs } = isOnLine
    ? await othersCommits(codeRoot, { commit, head, fork, id })
    : { start: commit, theirs: [] };
  const moved = fork && await pastMerged(codeRoot, { start, fork, head, isOnTrunk }) || start;
  const base = moved === commit ? kept || commit : moved;
  if (theirs.length === 0) return base;
  return await mixTrees(codeRoot, { base, take: { from: head, paths: theirs } });
}

/**
 * What the folder holds that is no part of the work that starts now: all of it before the first
 * commit, and else what is left of the `finished` snapshot.
 */
export async function uncommittedStart(
  cwd: string,
  { commit, finished }: { commit?: string; finished?: string },
): Promise<string | undefined> {
  const present = await snapshotFolder(cwd);
  if (!commit) return present;
  if (!finished || !await resolveCommit(cwd, finished)) return undefined;
  const paths = await pathsBetween(cwd, commit, present);
  return await mixTrees(cwd, { base: commit, take: { from: finished, paths } });
}

/** Whether `head` has that commit's changes in another commit, as after a rebase or an amend. */
async function wasRewritten(cwd: string, commit: string, head: string): Promise<boolean> {
  return await mergedTree(cwd, commit, head) === await treeOf(cwd, head);
}

/** The latest commit that `head` shares with one of the trunk's tips. */
async function newestFork(cwd: string, head: string, tips: string[]): Promise<string | undefined> {
  let newest: string | undefined;
  for (const tip of new Set(tips)) {
    const fork = await commonCommit(cwd, head, tip);
    if (fork && (!newest || await isAncestor(cwd, newest, fork))) newest = fork;
  }
  return newest;
}

/**
 * A pull, or the runner, may have put commits on this line. `start` is past those that come before
 * the first of this work, and `theirs` has the files that only the later ones have changed.
 */
async function othersCommits(
  cwd: string,
  { commit, head, fork, id }: Record<"commit" | "head" | "id", string> & { fork?: string },
): Promise<{ start: string; theirs: string[] }> {
  const [newestFirst, user] = await Promise.all([
    findCommits(cwd, { revisions: [`${commit}..${head}`], only: "firstParents" }),
    currentUser(cwd),
  ]);
  const line = newestFirst.toReversed();
  const lastShared = line.findIndex((one) => one.id === fork);
  // An agent may commit this work under another name, so a name counts only on the trunk.
  const isTheirs = line.map(({ author, message }, at) => {
    const closed = closedIds(message);
    return closed.length > 0
      ? !closed.includes(id)
      : at <= lastShared && author.email !== user.email;
  });
  const firstOwn = isTheirs.includes(false) ? isTheirs.indexOf(false) : line.length;
  const start = line[firstOwn - 1]?.id ?? commit;
  if (!isTheirs.includes(true, firstOwn)) return { start, theirs: [] };

  const [own, theirs] = [new Set<string>(), new Set<string>()];
  for (let at = firstOwn, from = start; at < line.length; at++) {
    if (isTheirs[at] === isTheirs[at + 1]) continue;
    const to = line[at]!.id;
    for (const path of await pathsBetween(cwd, from, to)) (isTheirs[at] ? theirs : own).add(path);
    from = to;
  }
  return { start, theirs: [...theirs].filter((path) => !own.has(path)) };
}

async function pathsBetween(cwd: string, from: string, to: string): Promise<string[]> {
  return (await changesBetween(cwd, from, to)).map(({ path }) => path);
}

/** Gives nothing if the trunk has brought nothing but this work itself, as after a push. */
async function pastMerged(
  cwd: string,
  { start, fork, head, isOnTrunk }: Record<"start" | "fork" | "head", string> & {
    isOnTrunk: boolean;
  },
): Promise<string | undefined> {
  if (await isAncestor(cwd, fork, start)) return undefined;
  if (!await isAncestor(cwd, start, fork)) {
    const tree = await mergedTree(cwd, start, fork);
    return tree ? await commitTree(cwd, tree, { parents: [start, fork], message: "Base" }) : fork;
  }
  // A fork on the branch's own line is this work, pushed, unless a rebase has put it there.
  const line = await findCommits(cwd, { revisions: [`${start}..${head}`], only: "firstParents" });
  const isOwnLine = line.some(({ id }) => id === fork);
  return isOwnLine && (isOnTrunk || fork === head) ? undefined : fork;
}
