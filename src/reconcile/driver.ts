/** The merge driver, which git calls for each file of the plan that both sides have changed. */
import { quote, usageError } from "../base/error.ts";
import { blobId } from "../git/blobs.ts";
import { markerStyle } from "../git/merging.ts";
import { absolutePath, host } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import { BACKLOG, isMergedFile, isPlanFile } from "../plan/format/paths.ts";
import { remindersIn, staleReminder, withReminders } from "../plan/format/reminders.ts";
import { seeminglyAmbiguousIds } from "../plan/merge/ambiguous_ids.ts";
import type { MarkerStyle, MergedText } from "../plan/merge/merged_text.ts";
import { mergeTexts, type PlanMerge } from "../plan/merge/plan_merge.ts";
import { mentions } from "../plan/merge/rename_ids.ts";
import { filesBeyondDriver } from "../plan/merge/stale_files.ts";
import { mapThree, SIDES, type Three, winner } from "../plan/merge/three_way.ts";
import { Plan, PlanFile } from "../plan/plan.ts";
import { findMerge } from "./running_merge.ts";

const BLOB_DIGITS = 12;

/** What the driver made of one file. */
export interface DriverResult {
  /** As git names it. */
  path: string;
  /** How many places have conflict markers. */
  conflicts: number;
  /** The IDs that change in this file. */
  renumbered: { from: string; to: string }[];
  /** The archived items whose notes wait for `repair`, if there are any. */
  lateNotes?: string[];
}

/** Merges the three files into ours. `path` is the name that they have in the repository. */
export async function runDriver(
  input: Three<string> & { path: string },
  cwd: string,
): Promise<DriverResult> {
  const { folder, path } = splitPath(input.path);
  const texts = mapThree(input, (file) => {
    const content = readText(absolutePath(file, cwd));
    if (content !== undefined) return content;
    throw usageError(`no such file: ${quote(file)}`, "Give the three versions as files.");
  });
  const root = absolutePath(folder, cwd);
  const found = host.stat(root) && await findMerge(root, { path, texts });
  const markers = await markerStyle(cwd, input.path);
  const merged = found
    ? found.merge.fileAlone(path, { ...found, markers })
    : mergeWithoutCommits(path, texts, markers);
  const renumbered = found ? renumberedIn(found.merge, merged.text, texts.ours) : [];
  const reminders = found && renumbered.length > 0
    ? await remindersFor(path, found.merge, root)
    : [];
  const file = new PlanFile(path, merged.text);
  // A temporary file of git's, not one of the user's.
  host.writeFile(absolutePath(input.ours, cwd), withReminders(file, reminders));
  const lateNotes = [...new Set(remindersIn(file).flatMap(({ note }) => note?.id ?? []))];
  const { conflicts } = merged;
  return { path: input.path, conflicts, renumbered, ...lateNotes.length > 0 && { lateNotes } };
}

/** Nothing shows what an ID means in the other files, so none is changed. */
function mergeWithoutCommits(path: string, texts: Three<string>, markers: MarkerStyle): MergedText {
  const ambiguousIds = seeminglyAmbiguousIds(mapThree(texts, (text) => new PlanFile(path, text)));
  return mergeTexts(path, texts, { origin: new Plan([]), ambiguousIds, markers });
}

/** They go into the backlog, or into any file of the plan if git keeps that from the driver too. */
async function remindersFor(path: string, merge: PlanMerge, root: string): Promise<string[]> {
  const isTheirPlace = path === BACKLOG || (isPlanFile(path) && winner(merge.textsOf(BACKLOG)));
  if (!isTheirPlace) return [];
  return await Promise.all(
    filesBeyondDriver(merge).map(async (stale) =>
      staleReminder({ ...stale, blob: (await blobId(root, stale.text)).slice(0, BLOB_DIGITS) })
    ),
  );
}

/** Parts a path into the project's folder and the file's name within the project. */
function splitPath(given: string): { folder: string; path: string } {
  const parts = given.split("/");
  for (let start = parts.length - 1; start >= 0; start--) {
    const path = parts.slice(start).join("/");
    if (isMergedFile(path)) return { folder: parts.slice(0, start).join("/") || ".", path };
  }
  throw usageError(
    `${quote(given)} is no file of a plan`,
    "Take `merge=stepwell` from that file in .gitattributes.",
  );
}

function renumberedIn(merge: PlanMerge, merged: string, ours: string): DriverResult["renumbered"] {
  return SIDES.flatMap((side) => [...merge.renames[side]])
    .filter(([, to]) => mentions(merged, to) && !mentions(ours, to))
    .map(([from, to]) => ({ from, to }));
}
