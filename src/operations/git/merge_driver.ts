import { quote, usageError } from "../../base/error.ts";
import { findMerge } from "../../git/merge_in_progress.ts";
import { isMergedFile } from "../../git/snapshots.ts";
import { absolutePath, host } from "../../host/mod.ts";
import { readText } from "../../host/text_file.ts";
import { mergeTexts, type PlanMerge } from "../../plan/merge/plan_merge.ts";
import { mentions } from "../../plan/merge/rename_ids.ts";
import { mapThree, SIDES } from "../../plan/merge/three_way.ts";
import { Plan } from "../../plan/plan.ts";
import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";
import { plural } from "../style.ts";
import { CONFLICT_EXIT_CODE } from "./driver_settings.ts";

/** What the driver made of one file. */
export interface DriverResult {
  /** As git names it. */
  path: string;
  /** How many places have conflict markers. */
  conflicts: number;
  /** The IDs that change in this file. */
  renumbered: { from: string; to: string }[];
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
    // Without the commits, nothing shows what an ID means in the other files, so none is changed.
    const merged = found
      ? found.merge.file(path, found.texts)
      : mergeTexts(path, texts, new Plan([]));
    // A temporary file of git's, not one of the user's.
    host.writeFile(absolutePath(input.ours, cwd), merged.text);
    const renumbered = found ? renumberedIn(found.merge, merged.text, texts.ours) : [];
    return { path: input.path, conflicts: merged.conflicts, renumbered };
  },

  render({ path, conflicts, renumbered }) {
    const changes = renumbered.map(({ from, to }) => `${from} is now ${to}`).join(", ");
    return [
      changes && `stepwell: in ${path}, one side's ${changes}. ` +
        "When git is done, run `stepwell repair --apply` to update the other files.",
      conflicts > 0 && `stepwell: ${path} has ${plural(conflicts, "conflict")} to settle by hand.`,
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
