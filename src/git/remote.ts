/** Fetching and pushing one branch, within a time limit and without asking for a password. */
import type { RunResult } from "../host/host.ts";
import { host } from "../host/mod.ts";
import { areHooksHeld, git, gitLines, gitOutput, resolveCommit, resolveCommits } from "./run.ts";

export interface Connection {
  /** A folder of the clone. */
  top: string;
  remote: string;
  timeoutMs: number;
  /** Whether git may ask for a password, if there is a terminal to ask on. */
  mayAsk?: boolean;
}

/** `refused`: the remote answered no. `silent`: the time ran out. */
export interface RemoteFailure {
  failure: "refused" | "unreachable" | "silent";
  /** What git or the remote said. */
  message: string;
}

interface Push {
  branch: string;
  commit: string;
  from: string | undefined;
  /** The user's hooks are for code, so a push of anything else skips them. */
  runsHooks?: boolean;
  /** Either these and the branch all move, or none does. */
  along?: readonly RefUpdate[];
}

export interface RefUpdate {
  ref: string;
  /** Without one, the ref is deleted. */
  commit?: string;
  /** Where it must be, or "" if it must be new. By default it is replaced wherever it is. */
  from?: string;
}

export type PushResult = "pushed" | RemoteFailure | { failure: "overtaken"; message: string };

/** The tip of a branch or of a pull request. */
export interface Head {
  commit: string;
  /** The branch's name. */
  name?: string;
  /** The pull request's number. */
  request?: number;
  /** Whether the remote has just said so, as opposed to a ref of the clone. */
  isRemote?: boolean;
}

const QUIET_FETCH = [
  ...["fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"],
  ...["--no-prune", "--refmap="],
];
/** A forge keeps a pull request's last commit, even once its branch or its fork is gone. */
const HEAD_REFS = ["refs/heads/*", "refs/pull/*/head", "refs/merge-requests/*/head"];
const UNATTENDED = {
  GIT_TERMINAL_PROMPT: "0",
  GCM_INTERACTIVE: "never",
  SSH_ASKPASS_REQUIRE: "never",
};
const NEEDS_LOGIN =
  /could not read (?:Username|Password)|Permission denied \(|Host key verification failed/;
const DENIED =
  /denied|Authentication failed|error: 40[13]|not (?:allowed|authorized|enabled)|read.only/i;
/** How a remote says that another push held or moved the branch at that moment. */
const LOST_RACE =
  /^!.*\[rejected\]|cannot lock ref|failed to (?:lock|update ref)|incorrect old value|reference already exists/m;

/** Fetches the branch into the ref `into`. Its tip is absent if the remote has no such branch. */
export async function fetchBranch(
  connection: Connection,
  { branch, into, options = [] }: { branch: string; into: string; options?: string[] },
): Promise<{ tip: string | undefined } | RemoteFailure> {
  const result = await talk(connection, [
    ...QUIET_FETCH,
    ...[...options, connection.remote, `+refs/heads/${branch}:${into}`],
  ]);
  if (result.code === 0) return { tip: await resolveCommit(connection.top, into) };
  return /couldn't find remote ref/i.test(result.stderr) ? { tip: undefined } : failureOf(result);
}

/** Makes refs of the clone what the remote's are. A name that ends in `*` stands for all below it. */
export async function mirrorRefs(
  connection: Connection,
  intoByRef: Readonly<Record<string, string>>,
): Promise<RemoteFailure | undefined> {
  const refspecs = Object.entries(intoByRef).map(([ref, into]) => `+${ref}:${into}`);
  const options = [...QUIET_FETCH, "--prune", "--no-prune-tags"];
  const result = await talk(connection, [...options, connection.remote, ...refspecs]);
  return result.code === 0 ? undefined : failureOf(result);
}

/** Fetches the commits of the remote's heads that `choose` gives, and moves no ref. */
export async function fetchHeads(
  connection: Connection,
  choose: (all: Head[]) => Head[],
): Promise<Head[] | RemoteFailure> {
  const listed = await talk(connection, ["ls-remote", connection.remote, ...HEAD_REFS]);
  if (listed.code !== 0) return failureOf(listed);
  const heads = choose(Array.from(
    listed.stdout.matchAll(/^(\w+)\trefs\/(?:heads\/(.+)|[\w-]+\/(\d+)\/head)$/gm),
    ([, commit, name, number]) => (
      { commit: commit!, name, request: number ? Number(number) : undefined, isRemote: true }
    ),
  ));
  const commits = [...new Set(heads.map(({ commit }) => commit))];
  const known = await resolveCommits(connection.top, commits);
  const stdin = commits.flatMap((commit, index) => known[index] ? [] : `${commit}\n`).join("");
  if (!stdin) return heads;
  const fetched = await talk(connection, [...QUIET_FETCH, "--stdin", connection.remote], stdin);
  return fetched.code === 0 ? heads : failureOf(fetched);
}

/** The clone's own branches of these names, and what it has seen of them on any remote. */
export async function knownHeads(top: string, names: readonly string[]): Promise<Head[]> {
  const format = "--format=%(objectname) %(refname)";
  const lines = await gitLines(top, "for-each-ref", format, "refs/heads", "refs/remotes");
  const wanted = new Set(names);
  return lines.flatMap((line) => {
    const [, commit = "", name = ""] = /^(\w+) refs\/(?:heads|remotes\/[^/]+)\/(.+)/.exec(line) ??
      [];
    return wanted.has(name) && name !== "HEAD" ? { commit, name } : [];
  });
}

/**
 * Moves the branch to `commit`, only if it is still at `from`. A plain push would also bring back a
 * branch that was deleted, or undo a reset.
 */
export function pushCommit(
  connection: Connection,
  { branch, commit, from = "", runsHooks, along = [] }: Push,
): Promise<PushResult> {
  const updates = [{ ref: `refs/heads/${branch}`, commit, from }, ...along];
  return pushRefs(connection, updates, { runsHooks, isAtomic: along.length > 0 });
}

export async function pushRefs(
  connection: Connection,
  updates: readonly RefUpdate[],
  { runsHooks, isAtomic }: { runsHooks?: boolean; isAtomic?: boolean },
): Promise<PushResult> {
  const unsent = runsHooks && areHooksHeld() && await sendLargeFiles(connection, updates);
  if (unsent) return unsent;
  const result = await talk(connection, [
    ...["push", "--porcelain", "--no-follow-tags", "--recurse-submodules=no"],
    runsHooks ? "--verify" : "--no-verify",
    ...isAtomic ? ["--atomic"] : [],
    ...updates.flatMap(({ ref, from }) =>
      from === undefined ? [] : `--force-with-lease=${ref}:${from}`
    ),
    connection.remote,
    ...updates.map(({ ref, from, commit = "" }) =>
      `${from === undefined ? "+" : ""}${commit}:${ref}`
    ),
  ]);
  if (result.code === 0) return "pushed";
  const failure = failureOf(result);
  if (LOST_RACE.test(result.stdout + result.stderr)) return { ...failure, failure: "overtaken" };
  const reason = /^!.*\[remote rejected\] \((.*)\)/m.exec(result.stdout)?.[1];
  if (reason === undefined && !failure.message && !/^To /m.test(result.stdout)) {
    // Git has no word of its own for this, and a hook may give its reason on stdout.
    const said = failureOf({ ...result, stderr: result.stdout }).message.split("\n").at(-1);
    return { ...failure, message: `the pre-push hook refuses it${said ? ` (${said})` : ""}` };
  }
  if (reason === undefined) return failure;
  return { failure: "refused", message: `${failure.message}\n${reason}`.trim() };
}

/** Does what the `pre-push` hook of Git LFS would. */
async function sendLargeFiles(
  connection: Connection,
  updates: readonly RefUpdate[],
): Promise<RemoteFailure | undefined> {
  const { top, remote } = connection;
  const folder = await gitOutput(top, "rev-parse", "--path-format=absolute", "--git-common-dir");
  const isUsed = host.stat(`${folder}/lfs`) || (await gitLines(top, "config", "lfs.storage"))[0];
  if (!isUsed || (await git(top, "lfs", "version")).code !== 0) return undefined;
  const lines = updates.flatMap(({ ref, commit, from }) =>
    commit ? `${commit} ${commit} ${ref} ${from || commit.replace(/./g, "0")}\n` : []
  );
  const result = await talk(connection, ["lfs", "pre-push", remote], lines.join(""));
  return result.code === 0 ? undefined : failureOf(result);
}

/** The branch that the remote's HEAD names, as the clone remembers it or else the remote says. */
export async function defaultBranch(connection: Connection): Promise<string | undefined> {
  const tracking = `refs/remotes/${connection.remote}/`;
  const [known] = await gitLines(connection.top, "symbolic-ref", "--quiet", `${tracking}HEAD`);
  return known ? known.slice(tracking.length) : await presentDefaultBranch(connection);
}

/** The same as the remote says it now, which differs after a branch has been renamed. */
export async function presentDefaultBranch(connection: Connection): Promise<string | undefined> {
  const { stdout } = await talk(connection, ["ls-remote", "--symref", connection.remote, "HEAD"]);
  return /^ref: refs\/heads\/(\S+)/.exec(stdout)?.[1];
}

/** The clone's remotes with their URLs, and the one that its `stepwell.remote` setting prefers. */
export async function remotesOf(
  top: string,
): Promise<{ urls: Map<string, string>; preferred?: string }> {
  const lines = await gitLines(
    top,
    "config",
    "--get-regexp",
    "^(remote\\..*\\.url|stepwell\\.remote)$",
  );
  const all = (pattern: RegExp) => lines.map((line) => pattern.exec(line)).filter((one) => !!one);
  return {
    urls: new Map(all(/^remote\.(\S+)\.url (.*)/).map(([, name, url]) => [name!, url!])),
    preferred: all(/^stepwell\.remote (.+)/).at(-1)?.[1],
  };
}

async function talk(
  { top, timeoutMs, mayAsk }: Connection,
  args: string[],
  stdin?: string,
): Promise<RunResult> {
  // The messages are matched, so they must be English.
  const place = { cwd: top, stdin, env: { LC_ALL: "C" } };
  const result = await git({ ...place, env: { ...place.env, ...UNATTENDED }, timeoutMs }, ...args);
  const asks = mayAsk && result.code !== 0 && NEEDS_LOGIN.test(result.stderr) &&
    host.stdinIsTerminal() && host.stderr.isTerminal();
  return asks ? await git(place, ...args) : result;
}

function failureOf({ stderr, timedOut }: RunResult): RemoteFailure {
  if (timedOut) return { failure: "silent", message: "it did not answer in time" };
  const message = stderr.split(/[\r\n]+/).map((line) => line.trim().replace(/^fatal: /, ""))
    .filter((line) =>
      /\w/.test(line) &&
      !/^(?:hint:|remote:$|error: failed to push|Could not read from remote|Please make sure|and the repository)/
        .test(line)
    )
    .join("\n")
    // A URL may hold a token.
    .replace(/\/\/[^/@\s]+@/g, "//");
  const isRefused = NEEDS_LOGIN.test(stderr) || DENIED.test(stderr);
  return { failure: isRefused ? "refused" : "unreachable", message };
}
