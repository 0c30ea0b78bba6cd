/** How many lines each file gains and loses between two commits. */
import { gitPaths } from "./run.ts";

/** A binary file has no lines to count. */
export interface FileStat {
  path: string;
  added: number;
  removed: number;
}

export async function diffStat(top: string, from: string, to: string): Promise<FileStat[]> {
  const records = await gitPaths(top, "diff-tree", "-r", "-z", "--numstat", from, to);
  return records.map((record) => {
    const [added, removed, ...path] = record.split("\t");
    return { path: path.join("\t"), added: Number(added) || 0, removed: Number(removed) || 0 };
  });
}
