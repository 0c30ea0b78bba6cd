/** A rebase leaves no mark in the history, but the reflogs have where it began and ended. */
import { join } from "pathe";
import { readText } from "../host/text_file.ts";
import { gitAnswer, gitLines, resolveCommit } from "./run.ts";

const REFLOG_ENTRIES = 2000;
// What precedes these is the command as it was typed, which may hold a remote's address.
const START = / \(start\): checkout /;
const FINISH = / \(finish\): (?:returning to )?(refs\/heads\/\S+)/;

export interface Rebase {
  /** The commit that the branch was at before. */
  branch: string;
  onto: string;
}

interface PastRebase extends Rebase {
  /** The commit that it gave. */
  result: string;
  time: number;
}

interface ReflogEntry {
  commit: string;
  time: number;
  subject: string;
}

/** The rebase that is under way, and the commit that it is replaying. */
export async function readRebase(
  root: string,
): Promise<Rebase & { replayed: string } | undefined> {
  const folder = (await gitAnswer(root, "rev-parse", "--absolute-git-dir"))?.trim();
  if (!folder) return undefined;
  for (const backend of ["rebase-merge", "rebase-apply"]) {
    const read = (name: string) => readText(join(folder, backend, name))?.trim();
    const replayed = read("original-commit") ??
      /^\w+ (?:-[cC] )?([\da-f]{4,})\b/.exec(read("done")?.split("\n").at(-1) ?? "")?.[1];
    if (!replayed) continue;
    // `git rebase --apply` writes these two files only once it has stopped.
    const onto = read("onto") ?? await latestOnto(root);
    const branch = read("orig-head") ?? await resolveCommit(root, "ORIG_HEAD");
    if (onto && branch) return { branch, onto, replayed };
  }
  return undefined;
}

/** The last rebases that were finished in this worktree, oldest first. */
export async function recentRebases(root: string, count: number): Promise<PastRebase[]> {
  const entries = await reflog(root, "HEAD");
  const ends = [...entries.entries()].filter(([, { subject }]) => FINISH.test(subject));
  const rebases: PastRebase[] = [];
  for (const [end, finish] of ends.slice(-count)) {
    const rebase = await fromBranch(root, finish) ?? fromHead(entries.slice(0, end));
    if (rebase) rebases.push({ ...rebase, result: finish.commit, time: finish.time });
  }
  return rebases;
}

/** The rebase that ended with this entry of HEAD's, as the branch's own reflog has it. */
async function fromBranch(root: string, finish: ReflogEntry): Promise<Rebase | undefined> {
  const entries = await reflog(root, FINISH.exec(finish.subject)![1]!);
  const end = entries.findLastIndex(({ commit, subject }) =>
    commit === finish.commit && FINISH.test(subject)
  );
  const branch = entries[end - 1]?.commit;
  const onto = / onto ([\da-f]+)$/.exec(entries[end]?.subject ?? "")?.[1];
  return branch && onto ? { branch, onto } : undefined;
}

/** For a branch that is gone. It is second best: `git rebase UPSTREAM BRANCH` starts from anywhere. */
function fromHead(entries: readonly ReflogEntry[]): Rebase | undefined {
  const start = entries.findLastIndex(({ subject }) => START.test(subject));
  const branch = entries[start - 1]?.commit;
  return branch ? { branch, onto: entries[start]!.commit } : undefined;
}

/** The commit that the latest rebase began to build on. */
async function latestOnto(root: string): Promise<string | undefined> {
  return (await reflog(root, "HEAD")).findLast(({ subject }) => START.test(subject))?.commit;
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
