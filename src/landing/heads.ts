/** The branches and pull requests that may carry an item's work, with what each adds to the trunk. */
import { findCommits, type PastCommit } from "../git/history.ts";
import { type Line, walk } from "../git/line.ts";
import type { Head } from "../git/remote.ts";

/** How the forges name a pull request in the commit that merges it. */
const IN_SUBJECT = /(?:\([#!]|^Merge pull request #)(\d+)(?:\)$| from )/;
const IN_BODY = /^(?:See merge request \S*!|Reviewed-on: \S+\/pulls\/)(\d+)$/m;

export interface Branch extends Head {
  /** What it has that the trunk lacks, the tip first. It is empty if the trunk has the tip. */
  commits: PastCommit[];
  /** The latest commit of the trunk that it has. */
  base: string;
}

export async function readBranches(line: Line, heads: readonly Head[]): Promise<Branch[]> {
  if (heads.length === 0) return [];
  const stdin = [...heads.map(({ commit }) => commit), `^${line.tip}`, ""].join("\n");
  const commits = await findCommits({ cwd: line.top, stdin }, { revisions: ["--stdin"] });
  const graph = new Map(commits.map((commit) => [commit.id, commit]));
  const placeOf = (commit: string) => line.placeOf(commit) ?? -1;
  return heads.flatMap((head) => {
    const commits = walk(graph, head.commit);
    const [base] = [head.commit, ...commits.flatMap(({ parents }) => parents)]
      .filter((id) => !graph.has(id)).sort((a, b) => placeOf(b) - placeOf(a));
    return base ? { ...head, commits, base } : [];
  });
}

/** By number, the place at which the line says that it has merged a pull request. */
export function mergedRequests({ commits }: Line): Map<number, number> {
  return new Map(commits.flatMap(({ message }, place) => {
    const number = (IN_SUBJECT.exec(message.split("\n", 1)[0]!) ?? IN_BODY.exec(message))?.[1];
    return number ? [[Number(number), place] as const] : [];
  }));
}
