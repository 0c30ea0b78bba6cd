/** The field of an item that is done but for its code reaching the trunk. */
import { type Ending, readEnding, writeEnding } from "./ending.ts";
import type { Item } from "./item.ts";

/** A branch's work, described so that a clone that never had its commits can find it on the trunk. */
export interface Landing {
  branch: string;
  commit: string;
  /** Where the branch left the trunk. */
  base: string;
  /** How many commits it has. */
  count: number;
  /** A digest of its changed lines, which a rebase or a squash keeps. */
  change: string;
}

const LANDING =
  /^`+ ?(\S+?) ?`+\sat\s([\da-f]{7,64})\s\((\d+)\scommits?\safter\s([\da-f]{7,64}),\schange\s([\da-f]+)\)(?:\s—\s(.*))?$/s;

/** `ending` is what it will be archived with. An item that was taken up again has no landing. */
export function readLanding(item: Item): (Landing & { ending: Ending }) | undefined {
  if (item.status !== "review") return undefined;
  const [, branch, commit, count, base, change, rest = ""] =
    LANDING.exec(item.value("landing") ?? "") ?? [];
  if (!branch) return undefined;
  const ending = readEnding(rest);
  return { branch, commit: commit!, base: base!, count: Number(count), change: change!, ending };
}

export function writeLanding(
  { branch, commit, base, count, change }: Landing,
  ending: Ending,
): string {
  const rest = writeEnding(ending);
  const fence = "`".repeat(Math.max(0, ...branch.split(/[^`]+/).map(({ length }) => length)) + 1);
  const name = fence.length > 1 ? `${fence} ${branch} ${fence}` : `\`${branch}\``;
  const commits = `${count} commit${count === 1 ? "" : "s"} after ${base.slice(0, 12)}`;
  return `${name} at ${commit.slice(0, 12)} (${commits}, change ${change})${rest && ` — ${rest}`}`;
}
