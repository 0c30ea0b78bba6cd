/** Redoes by item a merge that git has left with conflict markers. */
import { commonLineEnd } from "../../markdown/draft.ts";
import { BACKLOG, holdsItems } from "../format/paths.ts";
import type { MarkerStyle, MergedText } from "./merged_text.ts";
import { ownLines } from "./own_lines.ts";
import { mergeTexts, type PlanMerge, planOf, type Snapshot, textsIn } from "./plan_merge.ts";
import { type Renamable, renameIds } from "./rename_ids.ts";
import { itemsOf } from "./renumbering.ts";
import { otherSide, type Side, SIDES, type Three } from "./three_way.ts";

export interface StoppedMerge {
  merge: PlanMerge;
  /** What git was merging when it stopped. In a rebase, that is one commit. */
  versions: Three<Snapshot>;
  /** What git may have written to a file. If it reads otherwise, somebody has edited it since. */
  leftByGit: readonly Snapshot[];
  markers: MarkerStyle;
}

/** Gives the new text of each file. Edits that were made since git stopped are kept. */
export function settleFiles(working: Snapshot, stopped: StoppedMerge): Map<string, MergedText> {
  const { merge, versions, leftByGit, markers } = stopped;
  const whole = merge.files(versions, markers);
  const essenceOf = (path: string, text: string) =>
    SIDES.map((side) => sideOf({ path, text }, side, stopped)).join("\0").replaceAll("\r", "");
  const readsAs = (path: string, text: string | undefined) =>
    text !== undefined && essenceOf(path, text) === essenceOf(path, working.get(path)!);
  const isSettled = (path: string) => readsAs(path, whole.get(path)?.text);
  const edited = [...working.keys()].filter((path) =>
    !isSettled(path) && !leftByGit.some((snapshot) => readsAs(path, snapshot.get(path)))
  );
  return new Map(Array.from(working, ([path, text]) => {
    const settled = edited.includes(path)
      ? settleEdited({ path, text }, stopped)
      // A note must not move out of this file if the one that would take it is somebody's work.
      : edited.some((other) => other !== BACKLOG && holdsItems(other)) && !isSettled(path)
      ? merge.fileAlone(path, { texts: textsIn(versions, path), versions, markers })
      : whole.get(path) ?? { text, conflicts: 0 };
    return [path, { ...settled, text: withLineEndsOf(text, settled.text || text) }];
  }));
}

/** An ID that the merge would change, but whose item somebody has since reworded or renumbered. */
export function idSettledByHand(
  working: Snapshot,
  { merge, versions }: StoppedMerge,
): string | undefined {
  const text = [...working.values()].join("\n");
  return SIDES.flatMap((side) => {
    const items = itemsOf(planOf(versions[side], merge.plans[side]));
    const rivals = itemsOf(planOf(versions[otherSide(side)]));
    return [...merge.renames[side]].filter(([from, to]) => {
      const heading = items.get(from)?.heading;
      const stands = (id: string) => text.includes(id + heading!.dash + heading!.writtenTitle);
      return heading && !rivals.has(to) && !stands(from) && !stands(to);
    });
  })[0]?.[0];
}

/** The markers give two versions that both have the edits, and so the merge keeps those. */
function settleEdited(
  { path, text }: { path: string; text: string },
  stopped: StoppedMerge,
): MergedText {
  const { merge, versions, markers } = stopped;
  const chosen = {
    ours: sideOf({ path, text }, "ours", stopped),
    theirs: sideOf({ path, text }, "theirs", stopped),
  };
  const withNewIds = (text: string) =>
    SIDES.reduce((text, side) => {
      if (merge.renames[side].size === 0) return text;
      const only = ownLines(text, { versions, side });
      return renameIds({ path, text, only }, merge.renames[side], merge.plans.base);
    }, text);
  const old = { path, text: versions.base.get(path) ?? "" };
  const texts = {
    base: renameIds(old, merge.renamesOf("base"), merge.plans.base),
    ours: withNewIds(chosen.ours),
    theirs: withNewIds(chosen.theirs),
  };
  const merged = mergeTexts(path, texts, { origin: merge.origin, markers });
  // What is still in conflict stays as the person has it, unless IDs had to change.
  const isRenamed = SIDES.some((side) => texts[side] !== chosen[side]);
  return merged.conflicts > 0 && !isRenamed ? { ...merged, text } : merged;
}

/** Git may convert the line ends of a file when it checks it out. */
export function withLineEndsOf(model: string, text: string): string {
  const end = commonLineEnd(model);
  return end === undefined || end === commonLineEnd(text) ? text : text.replace(/\r?\n/g, end);
}

/** The text with this side chosen in every conflict, but for any that a side's own text quotes. */
function sideOf(
  { path, text }: Renamable,
  side: Side,
  { versions, markers }: StoppedMerge,
): string {
  const marker = (sign: string) => `^[${sign}]{${markers.size}}(?: .*)?(?:\\r?\\n|$)`;
  const conflict = new RegExp(
    `${marker("<")}([^]*?)(?:${marker("|")}[^]*?)?${marker("=")}([^]*?)${marker(">")}`,
    "gm",
  );
  const isQuoted = (whole: string) =>
    SIDES.some((one) =>
      versions[one].get(path)?.replaceAll("\r", "").includes(whole.replaceAll("\r", ""))
    );
  return text.replace(
    conflict,
    (whole, ours: string, theirs: string) => isQuoted(whole) ? whole : { ours, theirs }[side],
  );
}
