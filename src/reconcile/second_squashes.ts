/** Finds the second squash of a branch by what it changes, since its message may not name it. */
import { commonCommit, findCommits, type PastCommit } from "../git/history.ts";
import { walk } from "../git/line.ts";
import { type Change, growingRuns, newVersions, readChanges } from "../git/squashes.ts";
import { PLAN_PLACES } from "../plan/format/paths.ts";
import { essenceOf, likelySquashes, planChanges } from "./squashed_plan.ts";

/** A commit of the checked-out branch, and the commit of another that it has squashed. */
interface SecondSquash {
  commit: PastCommit;
  squashed: string;
}

/** `others` are the commits of other branches, also deleted ones, the newest first. */
export async function secondSquashes(
  root: string,
  { others, count }: { others: readonly PastCommit[]; count: number },
): Promise<SecondSquash[]> {
  const graph = new Map(others.map((commit) => [commit.id, commit]));
  const parents = new Set(others.flatMap(({ parents }) => parents));
  const branches = others.filter(({ id }) => !parents.has(id)).slice(0, count)
    .map(({ id }) => walk(graph, id)).filter(({ length }) => length > 1);
  return (await Promise.all(branches.map((commits) => squashesOf(root, commits)))).flat();
}

async function squashesOf(root: string, branch: readonly PastCommit[]): Promise<SecondSquash[]> {
  const tip = branch[0]!.id;
  const ofPlan = await findCommits(root, { revisions: [tip, "^HEAD"], paths: PLAN_PLACES });
  const base = ofPlan.length > 1 && await commonCommit(root, "HEAD", tip);
  const first = base && (await likelySquashes(root, { base, ours: "HEAD", theirs: tip }))
    .find(({ original }) => ofPlan.slice(1).some(({ id }) => id === original));
  if (!first) return [];
  const [ours, theirs] = [`${first.copy}..HEAD`, `${first.original}..${tip}`];
  const [candidates, files, ownFiles, lines, ownLines] = await Promise.all([
    findCommits(root, { revisions: [ours], only: "nonMerges" }),
    readChanges(root, { revisions: [ours], only: "nonMerges" }, "versions"),
    readChanges(root, { revisions: [theirs], only: "nonMerges" }, "versions"),
    planChanges(root, first.copy, "HEAD"),
    planChanges(root, first.original, tip),
  ]);
  const versions = new Set(ownFiles.flatMap(({ change }) => newVersions(change)));
  const totals = Array.from(growingRuns(ownLines.map(essenceOf)), ({ total }) => new Map(total));
  const copies = new Set([
    ...files.filter(({ change }) => newVersions(change).some((one) => versions.has(one))),
    ...lines.map(essenceOf).filter(({ change }) => totals.some((total) => isPart(change, total))),
  ].map(({ commit }) => commit));
  return candidates.filter(({ id }) => copies.has(id)).flatMap((commit) => {
    const isPick = branch.some(({ author, message }) =>
      author.date === commit.author.date && commit.message.startsWith(message)
    );
    const squashed = !isPick && branch.find(({ time }) => time <= commit.time)?.id;
    return squashed ? { commit, squashed } : [];
  });
}

function isPart(change: Change<number>, whole: Change<number>): boolean {
  return change.size > 0 &&
    [...change].every(([line, count]) => count * (whole.get(line) ?? 0) > 0);
}
