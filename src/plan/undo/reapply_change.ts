/** Makes a change to a file that has been edited since, for undo and for recovery from a crash. */
import { quote } from "../../base/error.ts";
import { jsonIn } from "../../base/json.ts";
import {
  applyEdits,
  type Edit,
  type FileChange,
  invertEdits,
  splitKeepingEnds,
} from "../../markdown/edit.ts";
import { editsBetween, rebaseEdits } from "../../markdown/rebase.ts";
import { holdsItems, isPlanFile } from "../format/paths.ts";
import { isStampedTitle } from "../format/stamp.ts";
import type { Unit } from "../item/item.ts";
import { PlanFile } from "../plan.ts";

/** A change that starts from the file's present text, or why there is none. */
type Reapplied =
  | { change: FileChange; obstacle?: undefined }
  | { change?: undefined; obstacle: string };

/** A change to a file that exists before and after it. */
type Rewrite = FileChange & { before: string; after: string };

/** `change` as it applies to `current`, keeping every edit that led from its `before` to there. */
export function reapplyChange(change: FileChange, current: string | undefined): Reapplied {
  const { path, before, after, edits } = inLineEndsOf(change, current);
  const from = { ...change, before: current };
  if (current === before) return { change: { ...from, after, edits } };
  if (current === after) return { change: { ...from, after, edits: [] } };
  if (current === undefined) return { obstacle: `${path} has been deleted since` };
  if (before === undefined) return { obstacle: `${path} has been created anew since` };
  if (after === undefined) {
    return { obstacle: `${path} would be deleted, but has been edited since` };
  }

  const rewrite = { ...change, before, after, edits };
  const rebased = rebaseAroundStamp(rewrite, current);
  const [clash] = rebased.overlapping;
  if (clash) return { obstacle: `${path} has been edited since, at ${excerpt(clash, before)}` };
  const result = applyEdits(current, rebased.edits);
  const obstacle = isPlanFile(path)
    ? misplacedLines(rewrite, { current, result })
    : path.endsWith(".json") && jsonIn(result.trimStart()) === undefined &&
      `${path} would no longer be valid JSON`;
  return obstacle ? { obstacle } : { change: { ...from, after: result, edits: rebased.edits } };
}

/** The change that leads back from this one's result. */
export function reversed(change: FileChange): FileChange {
  const { before, after, edits } = change;
  return { ...change, before: after, after: before, edits: invertEdits(before ?? "", edits) };
}

/** A checkout can convert every line end of a file, which is no edit to any of its lines. */
function inLineEndsOf(change: FileChange, current: string | undefined): FileChange {
  const { before, after, edits } = change;
  const [old, present] = [before ?? after, current].map(soleLineEnd);
  if (!old || !present || old === present) return change;
  const converted = (text: string) => text.replaceAll(old, present);
  let [offset, convertedOffset] = [0, 0];
  const moved = (to: number) => {
    convertedOffset += converted(before?.slice(offset, to) ?? "").length;
    offset = to;
    return convertedOffset;
  };
  return {
    ...change,
    before: before && converted(before),
    after: after && converted(after),
    edits: edits.map(({ start, end, text }) => ({
      start: moved(start),
      end: moved(end),
      text: converted(text),
    })),
  };
}

function soleLineEnd(text = ""): string | undefined {
  if (!text.includes("\r")) return text.includes("\n") ? "\n" : undefined;
  return /\r(?!\n)|(?<!\r)\n/.test(text) ? undefined : "\r\n";
}

/** Where the title's stamp has been renewed since, the newer one stays. */
function rebaseAroundStamp(
  { before, edits }: Rewrite,
  current: string,
): ReturnType<typeof rebaseEdits> {
  const versions = { from: before, onto: current };
  const first = rebaseEdits(edits, versions);
  if (first.overlapping.length === 0) return first;
  const isTitle = (text: string) => splitKeepingEnds(text).length === 1 && isStampedTitle(text);
  const overlapping = new Set(first.overlapping);
  // One edit may span lines that it leaves as they are.
  const narrowed = edits.flatMap((edit) =>
    !overlapping.has(edit) ? edit : editsBetween(before.slice(edit.start, edit.end), edit.text)
      .map(({ start, end, text }) => ({ start: edit.start + start, end: edit.start + end, text }))
      .filter(({ start, end, text }) => !isTitle(text) || !isTitle(before.slice(start, end)))
  );
  return rebaseEdits(narrowed, versions);
}

/**
 * Edits to different lines can still clash: take away a heading, and a line that was typed in
 * below it joins the item above. So each block must gain and lose just what the change gave it.
 */
function misplacedLines(
  { path, before, after }: Rewrite,
  { current, result }: { current: string; result: string },
): string | undefined {
  const [was, meant, is, willBe] = [before, after, current, result].map((text) =>
    blocksOf(new PlanFile(path, text))
  ) as [Blocks, Blocks, Blocks, Blocks];
  const names = new Set([...was.keys(), ...meant.keys(), ...is.keys(), ...willBe.keys()]);
  let bystander: string | undefined;
  for (const name of names) {
    const count = (blocks: Blocks, line: string) => blocks.get(name)?.lines.get(line) ?? 0;
    const lines = [was, meant, is, willBe].flatMap((of) => [...of.get(name)?.lines.keys() ?? []]);
    const gain = (line: string) => count(meant, line) - count(was, line);
    const isSound = lines.every((line) =>
      count(willBe, line) === count(is, line) + gain(line) &&
      (gain(line) <= 0 || count(is, line) <= count(was, line))
    );
    const isMeant = lines.some(gain) || was.get(name)?.section !== meant.get(name)?.section;
    if (isMeant && !isSound) return `${name} has been edited since in ${path}`;
    if (!isMeant && (!isSound || is.get(name)?.section !== willBe.get(name)?.section)) {
      bystander ??= `it would also change ${name}, as ${path} has been edited since`;
    }
  }
  return bystander;
}

/** By ID or phase name: how often each line occurs, and the heading of the section. */
type Blocks = Map<string, { lines: Map<string, number>; section: string | undefined }>;

function blocksOf(file: PlanFile): Blocks {
  const blocks: Blocks = new Map();
  const add = (name: string, { block }: Unit, section?: string) => {
    if (!blocks.has(name)) blocks.set(name, { lines: new Map(), section });
    const { lines } = blocks.get(name)!;
    for (const { kind, text } of block) {
      if (kind !== "blank") lines.set(text, (lines.get(text) ?? 0) + 1);
    }
  };
  if (holdsItems(file.path)) {
    for (const item of file.backlog.items) add(item.id, item, item.section?.label);
  } else for (const phase of file.progress.phases) add(phase.name, phase);
  return blocks;
}

function excerpt({ start, end, text }: Edit, before: string): string {
  const lines = splitKeepingEnds(before.slice(start, end) + text).map((line) => line.trim());
  return quote(lines.find((line) => /[^-]/.test(line)) ?? "");
}
