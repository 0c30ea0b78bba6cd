/** Lists the recent merges and cherry-picks that touched the plan. It reads no plan, and is quick. */
import { type CommitQuery, EVERYWHERE, findCommits, type PastCommit } from "../git/history.ts";
import { SQUASH_MESSAGE, squashedCommit, uncommittedMerge } from "../git/merging.ts";
import { resolveCommit } from "../git/run.ts";
import { PLAN_PLACES } from "../plan/format/paths.ts";
import { mayOverlap, secondSquashes } from "./squashed_plan.ts";

/** How many merges, how many rebases and how many cherry-picks are looked at. */
export const RECENT = 10;
/** How far back they are looked for, which keeps a long history from being walked whole. */
const HORIZON = 2000;

export interface PastMerge {
  ours: string;
  theirs: string;
  /** The commit that it gave; absent while it is under way. */
  result?: string;
  time: number;
}

/** The joins in which an ID or an edit may have been misapplied, oldest first. */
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
    const answers = await Promise.all(joins.map((past) => mayOverlap(root, past)));
    return joins.filter((_, index) => answers[index]);
  };
  return { merges: await risky(merges), picks: await risky(picks) };
}

/** Oldest first. The last may be under way. */
export async function recentMerges(root: string, range?: string[]): Promise<PastMerge[]> {
  const revisions = ["HEAD", ...range ?? await recentRange(root)];
  const [commits, theirs] = await Promise.all([
    planCommits(root, { revisions, only: "merges", count: RECENT }),
    uncommittedMerge(root),
  ]);
  const merges = commits.filter(({ parents }) => parents.length === 2).reverse()
    .flatMap((commit) => joinOf(commit, commit.parents[1]));
  const ours = theirs && await resolveCommit(root, "HEAD");
  return ours ? [...merges, { ours, theirs, time: Infinity }] : merges;
}

/** Whether the commit that brought this text to a pick's branch was not picked before it. */
export async function stayedBehind(
  root: string,
  { ours, theirs }: PastMerge,
  text: string,
): Promise<boolean> {
  const [bringing, copies] = await Promise.all([
    planCommits(root, { revisions: [`${ours}..${theirs}`], text }),
    planCommits(root, { revisions: [`${theirs}..${ours}`] }),
  ]);
  const first = bringing.at(-1);
  return !first || !copies.map(authorship).includes(authorship(first));
}

/** Those that kept git's message, and any second one. The clone must have their commits. */
async function recentSquashes(root: string, range: string[]): Promise<PastMerge[]> {
  const revisions = ["HEAD", ...range];
  const [commits, others] = await Promise.all([
    planCommits(root, { revisions, only: "nonMerges", message: SQUASH_MESSAGE, count: RECENT }),
    findCommits(root, { revisions: [...EVERYWHERE, "^HEAD"], count: HORIZON }),
  ]);
  const squashed = await Promise.all(commits.map(({ message }) => squashedCommit(root, message)));
  const named = commits.flatMap((commit, index) => joinOf(commit, squashed[index]));
  const unnamed = (await secondSquashes(root, { others, count: RECENT }))
    .filter(({ commit }) => !named.some(({ result }) => result === commit.id))
    .flatMap(({ commit, squashed }) => joinOf(commit, squashed));
  return [...named, ...unnamed].reverse();
}

/** The original's branch may be gone, so the reflogs are searched too. */
async function recentPicks(root: string, range: string[]): Promise<PastMerge[]> {
  const list = (...tips: string[]) =>
    planCommits(root, { revisions: [...tips, ...range], only: "nonMerges" });
  const [own, others] = await Promise.all([list("HEAD"), list(...EVERYWHERE, "^HEAD")]);
  const originals = new Map(others.map((commit) => [authorship(commit), commit.id]));
  return own.flatMap((commit) => joinOf(commit, originals.get(authorship(commit)))).slice(0, RECENT)
    .reverse();
}

function joinOf({ id, parents: [ours], time }: PastCommit, theirs?: string): PastMerge[] {
  return ours && theirs ? [{ ours, theirs, result: id, time }] : [];
}

/** What a copy of a commit keeps: when and by whom it was written, and its subject. */
function authorship({ author, message }: PastCommit): string {
  return `${Number.parseInt(author.date)} ${author.email} ${message.split("\n", 1)[0]}`;
}

function planCommits(root: string, query: CommitQuery): Promise<PastCommit[]> {
  return findCommits(root, { ...query, paths: PLAN_PLACES });
}

async function recentRange(root: string): Promise<string[]> {
  const beyond = await findCommits(root, { revisions: ["HEAD"], skip: HORIZON, count: 1 });
  return beyond.map(({ id }) => `^${id}`);
}
