/** Moves the start of some work past what others have brought to its branch since. */
import { commitTree } from "../git/commits.ts";
import { commonCommit, findCommits, isAncestor } from "../git/history.ts";
import { mergedTree } from "../git/merging.ts";
import { currentBranch, headCommit, resolveCommit } from "../git/run.ts";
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
  const unstarted = isOnTrunk && !store.trunk ? head : fork ?? head;
  if (!commit || !await isAncestor(codeRoot, commit, head)) return unstarted;

  const start = await pastOthersCommits(codeRoot, { commit, head, id });
  const moved = fork && await pastMerged(codeRoot, { start, fork, head, isOnTrunk }) || start;
  return moved === commit ? kept || commit : moved;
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

/** A pull, or the runner, may have put commits in place before the first of this work. */
async function pastOthersCommits(
  cwd: string,
  { commit, head, id }: Record<"commit" | "head" | "id", string>,
): Promise<string> {
  const [line, user] = await Promise.all([
    findCommits(cwd, { revisions: [`${commit}..${head}`], only: "firstParents" }),
    currentUser(cwd),
  ]);
  let start = commit;
  for (const { id: next, author, message } of line.reverse()) {
    const closed = closedIds(message);
    if (closed.length > 0 ? closed.includes(id) : author.email === user.email) break;
    start = next;
  }
  return start;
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
