import type { AsyncLocalStorage } from "node:async_hooks";
import { StepwellError } from "../base/error.ts";
import type { RunOptions, RunResult } from "../host/host.ts";
import { errorCode, host } from "../host/mod.ts";
import { unfinishedIn } from "./repository.ts";

/**
 * Why git did not do what was asked. It is a result, not an error: the edits before it stay.
 * Programs rely on these codes of `sync` and `--commit`:
 *
 * - `GIT_MISSING`, `NOT_A_GIT_REPO`, `DETACHED_HEAD`: there is no git, repository or branch.
 * - `COMMIT_BLOCKED`: something is staged, or a merge, cherry-pick or revert is under way.
 * - `COMMIT_FAILED`: git or a hook refused the commit, in the words of `detail`.
 * - `DIRTY_TREE`: a tracked file, or a new one of the plan, is uncommitted.
 * - `MERGE_REFUSED`: git or a hook refused, or a merge, cherry-pick or revert is under way.
 * - `MERGE_CONFLICT`: a pull conflicts in `files`.
 * - `ON_TRUNK_BRANCH`: a push was tried from the trunk itself.
 * - `STALE_BRANCH`: the trunk has moved on, so a pull must come first.
 * - `TRUNK_DIRTY`: the main worktree has uncommitted changes.
 */
export interface GitFailure {
  ok: false;
  error: { code: string; message: string; files?: string[]; detail?: string };
}

export interface GitCommit {
  ok: true;
  committed: boolean;
  files: string[];
  sha?: string;
}

export function gitFailure(
  code: string,
  message: string,
  more: { files?: string[]; detail?: string } = {},
): GitFailure {
  return { ok: false, error: { code, message, ...more } };
}

/** The folder to run git in, alone or with its input and environment. */
export type GitPlace = string | RunOptions;

export const NO_HOOKS = ["-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=false"];
/** `holdingHooks` makes the scope, so that other commands need not load what it takes. */
export const hookHold: { scope?: AsyncLocalStorage<boolean> } = {};

export function areHooksHeld(): boolean {
  return !!hookHold.scope?.getStore();
}

/** The one place where git is started. */
export function git(place: GitPlace, ...args: string[]): Promise<RunResult> {
  const words = areHooksHeld() ? [...NO_HOOKS, ...args] : args;
  return host.run("git", words, typeof place === "string" ? { cwd: place } : place);
}

/** Runs a command that writes nothing. There is no result if git is not installed. */
export async function gitQuery(place: GitPlace, ...args: string[]): Promise<RunResult | undefined> {
  try {
    return await git(place, "--no-optional-locks", "-c", "core.fsmonitor=false", ...args);
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw error;
  }
}

/** What a query prints, or `undefined` if it fails. */
export async function gitAnswer(place: GitPlace, ...args: string[]): Promise<string | undefined> {
  const result = await gitQuery(place, ...args);
  return result?.code === 0 ? result.stdout : undefined;
}

/** For a command that has no reason to fail in a sound repository. */
export function succeeded(result: RunResult): RunResult {
  if (result.code === 0) return result;
  throw new StepwellError("GIT_FAILED", `git failed: ${complaintOf(result)}`, {
    hint: "Mend what git reports, then run the command again.",
  });
}

/** What a command that must succeed prints. */
export async function gitOutput(place: GitPlace, ...args: string[]): Promise<string> {
  return succeeded(await git(place, ...args)).stdout.trim();
}

/** The lines that a query prints; none if it finds nothing. */
export async function gitLines(place: GitPlace, ...args: string[]): Promise<string[]> {
  return (await git(place, ...args)).stdout.split("\n").filter(Boolean);
}

/** The ID of the commit, tree or blob that git knows by this name, if there is one. */
export async function resolveObject(root: string, name: string): Promise<string | undefined> {
  return (await gitLines(root, "rev-parse", "--quiet", "--verify", name))[0];
}

export function resolveCommit(root: string, name: string): Promise<string | undefined> {
  return resolveObject(root, `${name}^{commit}`);
}

/** `resolveCommit` for many names, with one git. */
export async function resolveCommits(
  cwd: string,
  names: readonly string[],
): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const stdin = names.map((name) => `${name}^{commit}\n`).join("");
  const lines = await gitLines({ cwd, stdin }, "cat-file", "--batch-check");
  return names.map((_, index) => /^(\w+) commit /.exec(lines[index] ?? "")?.[1]);
}

/** Whether there is such a ref. Without git there is none. */
export async function askForRef(root: string, ref: string): Promise<boolean> {
  return !!await gitAnswer(root, "rev-parse", "--verify", "--quiet", ref);
}

/** Git answers nothing about a repository of another user, which looks like many other faults. */
export async function refuseForeignOwner(root: string): Promise<void> {
  const failure = foreignOwner(await git(root, "rev-parse", "--git-dir"));
  if (!failure) return;
  throw new StepwellError(failure.error.code, failure.error.message, {
    hint: "In a CI container, make that the job's first step after the checkout.",
  });
}

function foreignOwner({ stderr }: RunResult): GitFailure | undefined {
  const command = /git config --global --add safe\.directory .*/.exec(stderr)?.[0].trim();
  if (!command) return undefined;
  const message = `another user owns this repository; if you trust it, run \`${command}\``;
  return gitFailure("FOREIGN_REPOSITORY", message);
}

/** The commit that is checked out, if there is a repository and it has one. */
export async function headCommit(root: string): Promise<string | undefined> {
  return (await gitAnswer(root, "rev-parse", "--verify", "--quiet", "HEAD"))?.trim();
}

/** Where git keeps this worktree's state. */
export function gitFolder(root: string): Promise<string> {
  return gitOutput(root, "rev-parse", "--absolute-git-dir");
}

/** Says what git has begun and the next commit would conclude, if anything. */
export async function unfinishedWork(root: string): Promise<string | undefined> {
  const work = unfinishedIn(await gitFolder(root));
  // A rebase or a bisection goes on after a commit.
  if (!work || work === "rebase" || work === "bisection") return undefined;
  return `a ${work} is under way; commit or abort it first`;
}

export function complaintOf({ stdout, stderr }: RunResult): string {
  return (stderr || stdout).trim();
}

/** The paths that a git command lists with `-z`. */
export function listedPaths({ stdout }: RunResult): string[] {
  return stdout.split("\0").filter(Boolean);
}

/** The paths that a command with `-z` lists, which must succeed. */
export async function gitPaths(place: GitPlace, ...args: string[]): Promise<string[]> {
  return listedPaths(succeeded(await git(place, ...args)));
}

/** The branch that is checked out in `root`, or why there is none. */
export async function currentBranch(root: string): Promise<string | GitFailure> {
  let head: RunResult;
  try {
    head = await git(root, "symbolic-ref", "--quiet", "HEAD");
  } catch (error) {
    if (errorCode(error) !== "ENOENT") throw error;
    return gitFailure("GIT_MISSING", "git is not on the PATH; install it and try again");
  }
  if (head.code === 0) return head.stdout.trim().replace(/^refs\/heads\//, "");
  return head.code === 1
    ? gitFailure("DETACHED_HEAD", "no branch is checked out; switch to one with `git switch`")
    : foreignOwner(head) ??
      gitFailure("NOT_A_GIT_REPO", "the project is in no git repository; `git init` makes one", {
        detail: head.stderr.trim(),
      });
}
