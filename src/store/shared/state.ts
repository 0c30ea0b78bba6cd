/** What a local copy knows of the remote. A read of a fresh copy needs no more than this. */
import { join } from "pathe";
import { jsonIn } from "../../base/json.ts";
import { replaceFile } from "../../host/replace_file.ts";
import { readText } from "../../host/text_file.ts";
import { LOCAL_FOLDER } from "../local_folder.ts";
import type { SharedPlan } from "../sharing.ts";

export const STATE_FILE = `${LOCAL_FOLDER}/shared.json`;
/** Has the time of the latest news that a caller has heard. It is written without the lock. */
const TOLD_FILE = `${LOCAL_FOLDER}/told`;

/** A commit of the plan's branch, and the digest of its files. */
export interface CopyVersion {
  commit: string;
  digest: string;
}

export interface RemoteProblem {
  /** `stuck`: what was fetched cannot be merged with the files. */
  kind: "unreachable" | "refused" | "rewritten" | "deleted" | "stuck";
  /** What git or the remote said. */
  message?: string;
}

export interface Renumbering {
  from: string;
  to: string;
  at: number;
}

export interface CopyState {
  /** The remote's tip when it was last seen. */
  base?: string;
  /** What the files hold, but for hand edits. The commits from `base` to it are unsent. */
  head?: CopyVersion;
  /** Becomes `head` if the history has this entry. A kill may come between the two. */
  writing?: CopyVersion & { entry: number; summary: string };
  /** When the remote last gave its tip, in milliseconds. */
  fetchedAt?: number;
  /** When it was last asked. Absent while a push is under way, so the next command finds out. */
  askedAt?: number;
  problem?: RemoteProblem;
  /** Whether the plan has gone back to the code. */
  hasLeft?: boolean;
  /** The last provisional IDs that had to change. */
  renumbered?: Renumbering[];
  /** When an edit was last set aside here, and what about. */
  clashed?: { subjects: string[]; at: number };
  /** By branch of the code: a commit of its old copy of the plan, when that was last taken in. */
  taken?: Record<string, string>;
}

export function readState({ folder }: SharedPlan): CopyState {
  return jsonIn(readText(join(folder, STATE_FILE)) ?? "") ?? {};
}

export function isFresh(
  plan: SharedPlan,
  { head, askedAt = -Infinity }: CopyState,
  maxAgeMs: number = plan.maxAgeSeconds * 1000,
): boolean {
  const age = Date.now() - askedAt;
  return head !== undefined && age >= 0 && age < maxAgeMs;
}

/** The news that no caller has heard. A merge may happen in the background, or before a failure. */
export function untold<T extends { at: number }>(
  { folder }: SharedPlan,
  news: readonly T[] = [],
): T[] {
  const toldAt = news.length > 0 ? Number(readText(join(folder, TOLD_FILE)) ?? 0) : 0;
  return news.filter(({ at }) => at > toldAt);
}

export function markTold({ folder }: SharedPlan, news: readonly { at: number }[]): void {
  if (news.length > 0) {
    replaceFile(
      join(folder, TOLD_FILE),
      String(Math.max(...news.map(({ at }) => at))),
    );
  }
}

/** What is known once the remote has taken this commit. */
export function stateAfterPush(commit: string): Partial<CopyState> {
  const now = Date.now();
  return { base: commit, askedAt: now, fetchedAt: now, problem: undefined };
}

export function hasUnsent({ base, head }: CopyState): boolean {
  return head?.commit !== base;
}

/** The refs that keep the copy's commits. They are no branches, so `git branch` does not list them. */
export function refOf({ branch }: SharedPlan, name: string): string {
  return `refs/stepwell/${branch}/${name}`;
}
