/** The field of an item that is done but for its code reaching the trunk. */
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

/** `note` is what its Done field will say, the proof included. An item taken up again has none. */
export function readLanding(item: Item): (Landing & { note: string }) | undefined {
  if (item.status !== "review") return undefined;
  const [, branch, commit, count, base, change, note = ""] =
    LANDING.exec(item.value("landing") ?? "") ?? [];
  return branch
    ? { branch, commit: commit!, base: base!, count: Number(count), change: change!, note }
    : undefined;
}

export function writeLanding(
  { branch, commit, base, count, change }: Landing,
  note: string,
): string {
  const fence = "`".repeat(Math.max(0, ...branch.split(/[^`]+/).map(({ length }) => length)) + 1);
  const name = fence.length > 1 ? `${fence} ${branch} ${fence}` : `\`${branch}\``;
  const commits = `${count} commit${count === 1 ? "" : "s"} after ${base.slice(0, 12)}`;
  return `${name} at ${commit.slice(0, 12)} (${commits}, change ${change})${note && ` — ${note}`}`;
}
