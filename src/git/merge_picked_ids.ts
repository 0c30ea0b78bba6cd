/** A cherry-pick that git merges by line may bring an ID that means another item here. */
import type { MergeLeftover } from "../plan/merge/finish_merge.ts";
import type { Snapshot } from "../plan/merge/plan_merge.ts";
import { mentions } from "../plan/merge/rename_ids.ts";
import { pickOf } from "./merge_picks.ts";
import { gitLines, resolveCommit } from "./run.ts";
import { PLAN_PLACES, prepareMerge, readIfThere } from "./snapshots.ts";

/** A copy keeps these. */
const AUTHORSHIP = "--format=%H %at %ae %s";
const RECENT_COMMITS = 200;

/** The lines to check, if the plan's last commit is a copy of one on another branch. */
export async function doubtsAfterPick(root: string, present: Snapshot): Promise<MergeLeftover[]> {
  const pick = await lastPick(root);
  if (!pick) return [];
  const { copy, original } = pick;
  const [merge, before] = await Promise.all([
    prepareMerge(root, { ...pickOf(original, undefined), ours: `${copy}^` }),
    readIfThere(root, `${original}^`),
  ]);
  const { ours, theirs } = merge.snapshots;
  return [...present].flatMap(([file, text]) => {
    const old = new Set([...linesOf(before.get(file)), ...linesOf(ours.get(file))]);
    const here = new Set(linesOf(text));
    const brought = linesOf(theirs.get(file)).filter((line) => !old.has(line) && here.has(line));
    return [...merge.renames.theirs.keys()].flatMap((id) => {
      const line = brought.find((line) => mentions(line, id));
      const reason = `${file} has "${line}" from the cherry-picked ${original.slice(0, 7)}, ` +
        `where ${id} is another item than here. Correct the ID.`;
      return line ? { code: "MERGE_RENUMBERED" as const, file, reason } : [];
    });
  });
}

async function lastPick(root: string): Promise<{ copy: string; original: string } | undefined> {
  const log = async (...range: string[]) => {
    const options = [AUTHORSHIP, "--no-show-signature", ...range];
    return (await gitLines(root, "log", ...options, "--", ...PLAN_PLACES))
      .map((line) => line.split(/ (.*)/s) as [commit: string, authorship: string]);
  };
  const [last] = await log("-1", "HEAD");
  if (!last) return undefined;
  const others = await log(`-${RECENT_COMMITS}`, "--no-merges", "--all", "^HEAD");
  const original = others.find(([, authorship]) => authorship === last[1])?.[0];
  return original && await resolveCommit(root, `${last[0]}^`)
    ? { copy: last[0], original }
    : undefined;
}

function linesOf(text = ""): string[] {
  return text.split(/\r?\n/);
}
