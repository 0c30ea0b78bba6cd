import { plural } from "../../base/words.ts";
import { saveCase } from "../../pipeline/edit/authoring.ts";
import { flag, several, text } from "../params.ts";
import { definePipelineOperation, runParam } from "./pipeline_operation.ts";

export const operation = definePipelineOperation({
  summary: "Save a run's input and outputs as a case, which `pipeline check` then holds to.",
  details: "It replaces a case of that name; `stepwell undo` brings the old one back.",
  examples: [
    "stepwell pipeline save-case default",
    "stepwell pipeline save-case short-texts --run previous --steps load,rank",
  ],
  effect: "write",
  positionals: ["name"],
  params: {
    name: text("The case's name.", { placeholder: "NAME" }),
    run: runParam,
    steps: several(text("Save only these steps' outputs.", { placeholder: "STEP" })),
    noSnapshot: flag("Save the input only."),
  },

  run: ({ name, run, steps, noSnapshot }, { codeRoot }) =>
    saveCase(codeRoot, { name, run, steps: noSnapshot ? [] : steps }),

  render: ({ file, run, snapshotUnits, replaced }, style) =>
    `${replaced ? "Replaced" : "Saved"} ${style.path(file)}: the input of run ${run}` +
    `${snapshotUnits > 0 ? ` and the output of ${plural(snapshotUnits, "unit")}` : ""}.`,
});
