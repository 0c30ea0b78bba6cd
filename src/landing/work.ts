/** Describes a branch's work so that a clone which never had its commits can tell it again. */
import { commonCommit, findCommits, type PastCommit } from "../git/history.ts";
import { differencesOf, pathsDigest, pathsPart, shortDigest } from "../git/squashes.ts";
import type { Landing } from "../plan/item/landing.ts";

type Work = Omit<Landing, "branch" | "doubt">;

/** What `commit` has that the trunk lacks, or `undefined` if that is nothing. */
export async function workOf(
  top: string,
  commit: string,
  trunk: string,
): Promise<Work | undefined> {
  const base = await commonCommit(top, commit, trunk);
  if (!base || base === commit) return undefined;
  const [commits, [difference]] = await Promise.all([
    findCommits(top, { revisions: [`${base}..${commit}`] }),
    differencesOf(top, [{ from: base, to: commit }]),
  ]);
  const { digest: change, paths } = difference!;
  return change
    ? { commit, base, count: commits.length, change, mark: markOf(commits, paths) }
    : undefined;
}

/**
 * What an amend or a rebase keeps of the latest commit: when it was written, and mostly its
 * subject. Agents commit in the same second, so it also names one of the work's files.
 */
export function markOf(commits: readonly PastCommit[], paths: readonly string[]): string {
  const latest = commits.find(({ parents }) => parents.length < 2) ?? commits[0]!;
  return [writtenAt(latest), subjectDigest(latest), shortDigest(paths[0] ?? "")].join("-");
}

/** Tells a work's latest commit again, after an amend or a rebase. */
export class Mark {
  readonly writtenAt: number;
  readonly #subject: string | undefined;
  readonly #path: string | undefined;
  readonly #paths: string;

  constructor({ mark = "", change }: Pick<Work, "mark" | "change">) {
    const [seconds = "", subject, path] = mark.split("-");
    this.writtenAt = Number.parseInt(seconds);
    this.#subject = subject;
    this.#path = path;
    this.#paths = pathsPart(change);
  }

  /** `paths` are what the commit changes, together with the others of its branch. */
  fits(commit: PastCommit, paths: readonly string[]): boolean {
    if (writtenAt(commit) !== this.writtenAt) return false;
    return subjectDigest(commit) === this.#subject
      ? paths.some((path) => shortDigest(path) === this.#path)
      : commit.time > this.writtenAt && pathsDigest(paths) === this.#paths;
  }
}

export function writtenAt({ author }: PastCommit): number {
  return Number.parseInt(author.date);
}

function subjectDigest({ message }: PastCommit): string {
  return shortDigest(message.split("\n", 1)[0]!);
}
