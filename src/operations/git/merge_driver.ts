import { quote, usageError } from "../../base/error.ts";
import { findMerge } from "../../reconcile/running_merge.ts";
import { markerStyle } from "../../git/merging.ts";
import { blobId } from "../../git/blobs.ts";
import { isMergedFile } from "../../reconcile/snapshots.ts";
import { absolutePath, host } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { BACKLOG, isPlanFile } from "../../plan/format/paths.ts";
import { remindersIn, staleReminder, withReminders } from "../../plan/format/reminders.ts";
import { seemingStrangers } from "../../plan/merge/displaced.ts";
import type { MarkerStyle, MergedText } from "../../plan/merge/output.ts";
import { mergeTexts, type PlanMerge } from "../../plan/merge/plan_merge.ts";
import { mentions } from "../../plan/merge/rename_ids.ts";
import { filesBeyondDriver } from "../../plan/merge/stale_file.ts";
import { mapThree, SIDES, type Three, winner } from "../../plan/merge/three_way.ts";
import { Plan, PlanFile } from "../../plan/plan.ts";
import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";
import { plural } from "../style.ts";
import { CONFLICT_EXIT_CODE } from "../../reconcile/driver_settings.ts";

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

export const operation = defineOperation({
  summary: "Merge three versions of a plan's file. Git calls this; `setup git` arranges that.",
  details:
    `The result replaces OURS. With conflicts in it, the exit code is ${CONFLICT_EXIT_CODE}.`,
  examples: ["stepwell merge-driver base.md ours.md theirs.md BACKLOG.md"],
  effect: "write",
  root: "none",
  positionals: ["base", "ours", "theirs", "path"],
  params: {
    base: text("The common ancestor's version", { placeholder: "BASE" }),
    ours: text("Our version", { placeholder: "OURS" }),
    theirs: text("Their version", { placeholder: "THEIRS" }),
    path: text("The file's path in the repository", { placeholder: "PATH" }),
  },

  async run(input, { cwd }): Promise<DriverResult> {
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
    // A temporary file of git's, not one of the user's.
    host.writeFile(
      absolutePath(input.ours, cwd),
      withReminders(new PlanFile(path, merged.text), reminders),
    );
    const noted = remindersIn(new PlanFile(path, merged.text)).flatMap(({ note }) =>
      note?.id ?? []
    );
    const lateNotes = noted.length > 0 ? [...new Set(noted)] : undefined;
    return {
      path: input.path,
      conflicts: merged.conflicts,
      renumbered,
      ...lateNotes && { lateNotes },
    };
  },

  render({ path, conflicts, renumbered, lateNotes }) {
    const changes = renumbered.map(({ from, to }) => `${from} is now ${to}`).join(", ");
    return [
      changes && `stepwell: in ${path}, one side's ${changes}. ` +
        "When git is done, run `stepwell repair --apply` to update the other files.",
      lateNotes &&
      `stepwell: one side archived ${lateNotes.join(", ")}, and the other wrote notes. ` +
        "When git is done, run `stepwell repair --apply` to move them to the archive.",
      conflicts > 0 && `stepwell: ${path} has ${plural(conflicts, "conflict")}. ` +
        "Run `stepwell repair --apply`, and settle by hand what it leaves.",
    ].filter(Boolean).join("\n");
  },

  failure: ({ path, conflicts }) =>
    conflicts === 0 ? undefined : {
      code: "MERGE_CONFLICT",
      message: `${path} has conflicts`,
      hint: "Keep the text you want, and delete the marker lines.",
      exitCode: CONFLICT_EXIT_CODE,
    },
});

/** Nothing shows what an ID means in the other files, so none is changed. */
function mergeWithoutCommits(path: string, texts: Three<string>, markers: MarkerStyle): MergedText {
  const strangers = seemingStrangers(mapThree(texts, (text) => new PlanFile(path, text)));
  return mergeTexts(path, texts, { origin: new Plan([]), strangers, markers });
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
