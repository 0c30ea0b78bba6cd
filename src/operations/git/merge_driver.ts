import { plural } from "../../base/words.ts";
import { type DriverResult, runDriver } from "../../reconcile/driver.ts";
import { CONFLICT_EXIT_CODE } from "../../reconcile/driver_settings.ts";
import { defineOperation } from "../operation.ts";
import { text } from "../params.ts";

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

  run: (input, { cwd }): Promise<DriverResult> => runDriver(input, cwd),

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
