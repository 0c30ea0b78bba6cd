/** A rebase leaves no mark in the history, but the reflogs have where it began and ended. */
import { gitLines } from "./run.ts";
import type { Parents } from "./snapshots.ts";

const REFLOG_ENTRIES = 2000;
// What precedes these is the command as it was typed, which may hold a remote's address.
const START = / \(start\): checkout /;
const FINISH = / \(finish\): (?:returning to )?(refs\/heads\/\S+)/;

export interface PastRebase extends Parents {
  /** The commit that it gave. */
  result: string;
  time: number;
}

interface ReflogEntry {
  commit: string;
  time: number;
  subject: string;
}

export function rebaseOf({ branch, onto }: { branch: string; onto: string }): Parents {
  return { ours: onto, theirs: branch, keeper: "ours", isRebase: true };
}

/** The commit that the latest rebase began to build on. */
export async function latestOnto(root: string): Promise<string | undefined> {
  return (await reflog(root, "HEAD")).findLast(({ subject }) => START.test(subject))?.commit;
}

/** The last rebases that were finished in this worktree, oldest first. */
export async function recentRebases(root: string, count: number): Promise<PastRebase[]> {
  const entries = await reflog(root, "HEAD");
  const ends = [...entries.entries()].filter(([, { subject }]) => FINISH.test(subject));
  const rebases: PastRebase[] = [];
  for (const [end, finish] of ends.slice(-count)) {
    const parents = await fromBranch(root, finish) ?? fromHead(entries.slice(0, end));
    if (parents) rebases.push({ ...parents, result: finish.commit, time: finish.time });
  }
  return rebases;
}

/** The rebase that ended with this entry of HEAD's, as the branch's own reflog has it. */
async function fromBranch(root: string, finish: ReflogEntry): Promise<Parents | undefined> {
  const entries = await reflog(root, FINISH.exec(finish.subject)![1]!);
  const end = entries.findLastIndex(({ commit, subject }) =>
    commit === finish.commit && FINISH.test(subject)
  );
  const branch = entries[end - 1]?.commit;
  const onto = / onto ([\da-f]+)$/.exec(entries[end]?.subject ?? "")?.[1];
  return branch && onto ? rebaseOf({ branch, onto }) : undefined;
}

/** For a branch that is gone. It is second best: `git rebase UPSTREAM BRANCH` starts from anywhere. */
function fromHead(entries: readonly ReflogEntry[]): Parents | undefined {
  const start = entries.findLastIndex(({ subject }) => START.test(subject));
  const branch = entries[start - 1]?.commit;
  return branch ? rebaseOf({ branch, onto: entries[start]!.commit }) : undefined;
}

/** Oldest first; empty if there is no such ref. */
async function reflog(root: string, ref: string): Promise<ReflogEntry[]> {
  const options = ["--format=%H %ct %gs", `--max-count=${REFLOG_ENTRIES}`, "--no-show-signature"];
  const lines = await gitLines(root, "log", "--walk-reflogs", ...options, ref, "--");
  return lines.reverse().map((line) => {
    const [commit = "", time, ...words] = line.split(" ");
    return { commit, time: Number(time), subject: words.join(" ") };
  });
}
