/** Lists the recent merges and cherry-picks that touched the plan. It reads no plan, and is quick. */
import { join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import { PLAN_PLACES } from "../plan/format/paths.ts";
import { mayOverlap } from "./merge_squashes.ts";
import { git, gitFolder, gitLines, resolveCommit } from "./run.ts";

/** How many merges, how many rebases and how many cherry-picks are looked at. */
export const RECENT = 10;
/** How far back they are looked for, which keeps a long history from being walked whole. */
const HORIZON = 2000;

/** A copy of a commit keeps these. */
const AUTHORSHIP = "%at %ae %s";

export interface PastMerge {
  ours: string;
  theirs: string;
  /** The commit that it gave; absent while it is under way. */
  result?: string;
  time: number;
}

/** The joins in which an ID or an edit may have gone astray, oldest first. */
export interface RiskyJoins {
  merges: PastMerge[];
  /** `result` is a copy of `theirs`. A rebase makes such copies too. */
  picks: PastMerge[];
}

export async function riskyJoins(root: string): Promise<RiskyJoins> {
  const range = await recentRange(root);
  const [joined, squashes, picks] = await Promise.all([
    recentMerges(root, range),
    recentSquashes(root, range),
    recentPicks(root, range),
  ]);
  const merges = [...squashes, ...joined].sort((a, b) => a.time - b.time);
  const risky = async (joins: PastMerge[]) => {
    const answers = await Promise.all(joins.map((past) => mayOverlap(root, past, PLAN_PLACES)));
    return joins.filter((_, index) => answers[index]);
  };
  return { merges: await risky(merges), picks: await risky(picks) };
}

/** Oldest first. The last may be under way. */
export async function recentMerges(root: string, range?: string[]): Promise<PastMerge[]> {
  const options = ["--merges", "--full-history", `-${RECENT}`, "HEAD"];
  const [listed, theirs] = await Promise.all([
    planCommits(root, "%ct %H %P", [...options, ...range ?? await recentRange(root)]),
    mergeUnderWay(root),
  ]);
  const merges = listed.reverse().flatMap(([time, result, ours, theirs, third]): PastMerge[] =>
    ours && theirs && !third ? [{ ours, theirs, result, time: Number(time) }] : []
  );
  const ours = theirs && await resolveCommit(root, "HEAD");
  return ours ? [...merges, { ours, theirs, time: Infinity }] : merges;
}

/** Only those that kept git's message, and whose commits this clone has. */
async function recentSquashes(root: string, range: string[]): Promise<PastMerge[]> {
  const log = ["log", "--format=%x00%ct %H %P%n%B", "--no-show-signature", `-${RECENT}`];
  const options = ["--no-merges", "-E", "--grep=^commit [0-9a-f]{40}", "HEAD", ...range];
  const { stdout } = await git(root, ...log, ...options, "--", ...PLAN_PLACES);
  const squashes = await Promise.all(
    stdout.split("\0").slice(1).map(async (entry) => {
      const [time, result, ours] = entry.split(/[ \n]/);
      const theirs = await squashedCommit(root, entry);
      return ours && theirs ? [{ ours, theirs, result, time: Number(time) }] : [];
    }),
  );
  return squashes.flat().reverse();
}

/** The original's branch may be gone, so the reflogs are searched too. */
async function recentPicks(root: string, range: string[]): Promise<PastMerge[]> {
  const list = (...tips: string[]) =>
    planCommits(root, `%ct %H %P ${AUTHORSHIP}`, ["--no-merges", ...tips, ...range]);
  const [own, others] = await Promise.all([list("HEAD"), list("--all", "--reflog", "^HEAD")]);
  const originals = new Map(others.map(([, commit, , ...rest]) => [rest.join(" "), commit!]));
  return own.flatMap(([time, result, ours, ...rest]) => {
    const theirs = originals.get(rest.join(" "));
    return ours && theirs ? { ours, theirs, result, time: Number(time) } : [];
  }).slice(0, RECENT).reverse();
}

/** Whether the commit that brought this text to a pick's branch was not picked before it. */
export async function stayedBehind(
  root: string,
  { ours, theirs }: PastMerge,
  text: string,
): Promise<boolean> {
  const [bringing, copies] = await Promise.all([
    planCommits(root, AUTHORSHIP, [`-S${text}`, `${ours}..${theirs}`]),
    planCommits(root, AUTHORSHIP, [`${theirs}..${ours}`]),
  ]);
  return !copies.some((copy) => copy.join(" ") === bringing.at(-1)?.join(" "));
}

/** The words that `format` gives for each commit that changed the plan, the newest first. */
async function planCommits(root: string, format: string, options: string[]): Promise<string[][]> {
  const log = ["log", `--format=${format}`, "--no-show-signature", ...options];
  return (await gitLines(root, ...log, "--", ...PLAN_PLACES)).map((line) => line.split(" "));
}

async function recentRange(root: string): Promise<string[]> {
  const [last] = await gitLines(root, "rev-list", `--skip=${HORIZON}`, "-1", "HEAD", "--");
  return last ? [`^${last}`] : [];
}

async function mergeUnderWay(root: string): Promise<string | undefined> {
  const folder = await gitFolder(root);
  const read = (name: string) => readText(join(folder, name)) ?? "";
  return /^[\da-f]+/.exec(read("MERGE_HEAD"))?.[0] ??
    await squashedCommit(root, read("SQUASH_MSG"));
}

/** A squash names its commits only in the message that git prepares, the newest first. */
async function squashedCommit(root: string, message: string): Promise<string | undefined> {
  const commit = /^commit ([\da-f]+).*\n(?:Merge: .*\n)?Author: /m.exec(message)?.[1];
  return commit && await resolveCommit(root, commit);
}
