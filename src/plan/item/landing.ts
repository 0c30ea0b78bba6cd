/** The field of an item that is done but for its code reaching the trunk. */
import { plural } from "../../base/words.ts";
import { fenceFor } from "../../markdown/escape.ts";
import { type Ending, endingOf, readEnding, writeEnding } from "./ending.ts";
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
  /** What its last commit keeps through an amend. 1.1.0 wrote none. */
  mark?: string;
  /** Why it will not be archived without a person, as the last `team sync` found. */
  doubt?: Doubt;
}

/** In the words of the field. Each completes "its code is…". */
export const DOUBTS = {
  gone: "on no branch or pull request of the remote",
  replaced: "no longer on its branch",
  idle: "unmerged after two weeks",
  reverted: "merged and reverted",
  held: "merged but not accepted",
} as const;
export type Doubt = keyof typeof DOUBTS;

export interface Waiting {
  item: Item;
  landing: Landing & { ending: Ending };
}

const LANDING =
  /^`+ ?(\S+?) ?`+\sat\s([\da-f]{7,64})\s\((\d+)\scommits?\safter\s([\da-f]{7,64}),\schange\s([\da-f]+)(?:,\smark\s([\da-f-]+))?(?:;\s([a-z\s]+))?\)(?:\s—\s(.*))?$/s;

/** `ending` is what it will be archived with. An item that was taken up again has no landing. */
export function readLanding(item: Item): (Landing & { ending: Ending }) | undefined {
  if (item.status !== "review") return undefined;
  const [, branch, commit, count, base, change, mark, words, rest = ""] =
    LANDING.exec(item.value("landing") ?? "") ?? [];
  if (!branch) return undefined;
  const doubt = (Object.keys(DOUBTS) as Doubt[])
    .find((key) => DOUBTS[key] === words?.replace(/\s+/g, " "));
  const work = { commit: commit!, base: base!, count: Number(count), change: change!, mark };
  return { branch, ...work, doubt, ending: readEnding(rest) };
}

/** What an item was finished with, whether it is archived or waits to land. */
export function recordedEnding(item: Item): Ending {
  return readLanding(item)?.ending ?? endingOf(item);
}

export function waitingItems({ items }: { items: ReadonlyMap<string, Item> }): Waiting[] {
  return [...items.values()].flatMap((item) => {
    const landing = readLanding(item);
    return landing ? { item, landing } : [];
  });
}

export function writeLanding(
  { branch, commit, base, count, change, mark, doubt }: Landing,
  ending: Ending,
): string {
  const rest = writeEnding(ending);
  const fence = fenceFor(branch, 1);
  const name = fence.length > 1 ? `${fence} ${branch} ${fence}` : `\`${branch}\``;
  const commits = `${plural(count, "commit")} after ${base.slice(0, 12)}`;
  const facts = `${commits}, change ${change}${mark ? `, mark ${mark}` : ""}`;
  const remark = doubt ? `; ${DOUBTS[doubt]}` : "";
  return `${name} at ${commit.slice(0, 12)} (${facts}${remark})${rest && ` — ${rest}`}`;
}
