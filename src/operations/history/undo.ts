import { usageError } from "../../base/error.ts";
import { entryName, type UndoFacts, undoPlanner } from "../../project/undo.ts";
import { defineOperation } from "../operation.ts";
import { optionalCount } from "../params.ts";
import { leanWriteParams } from "../plan_params.ts";
import { runFilesWrite } from "../write_files.ts";
import { renderWrite, writeFailure } from "../write_view.ts";
import type { WriteResult } from "../writing.ts";

export const operation = defineOperation({
  summary: "Take back your last change.",
  details:
    "Later edits stay, and repeating it goes further back. It refuses, with the reason, where a later edit " +
    "overlaps the change or builds on it. `stepwell history` lists the entries; to redo, give " +
    "the entry of the undo. Only `--entry` takes back a change of someone else: another agent, " +
    "MCP server or STEPWELL_ACTOR.",
  examples: [
    "stepwell undo",
    "stepwell undo --steps 3 --apply",
    "stepwell undo --entry 12 --apply",
  ],
  effect: "destroy",
  params: {
    steps: optionalCount("Writes to undo"),
    entry: optionalCount("Undo only this write"),
    ...leanWriteParams,
  },

  async run(input, context): Promise<WriteResult<UndoFacts>> {
    if (input.steps !== undefined && input.entry !== undefined) {
      throw usageError("steps and entry exclude each other", "Give one of the two.");
    }
    return await runFilesWrite(input, context, await undoPlanner(input, context));
  },

  failure: writeFailure,
  render: (result, style) =>
    [
      ...result.applied ? [] : [...result.undone.map((past) => `Undo ${entryName(past)}`), ""],
      renderWrite(result, style),
    ].join("\n"),
});
