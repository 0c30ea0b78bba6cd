import { plural } from "../../base/words.ts";
import { saveCase } from "../../pipeline/edit/authoring.ts";
import { defineOperation } from "../operation.ts";
import { flag, list, optional, text } from "../params.ts";
import { runParam } from "./parameters.ts";

export const operation = defineOperation({
  summary: "Save a run's input and outputs as a case, which `pipeline check` then holds to.",
  details: "It replaces a case of that name; `stepwell undo` brings the old one back.",
  examples: [
    "stepwell pipeline save-case default",
    "stepwell pipeline save-case short-texts --run previous --steps load,rank",
  ],
  effect: "write",
  sharing: "none",
  envelope: true,
  positionals: ["name"],
  params: {
    name: text("The case's name.", { placeholder: "NAME" }),
    run: runParam,
    steps: optional(
      list(text("Save only these steps' outputs.", { placeholder: "STEP" }), { commas: true }),
    ),
    noSnapshot: flag("Save the input only."),
  },

  run: ({ name, run, steps, noSnapshot }, { codeRoot }) =>
    saveCase(codeRoot, { name, run, steps: noSnapshot ? [] : steps }),

  render: ({ file, run, snapshotUnits, replaced }, style) =>
    `${replaced ? "Replaced" : "Saved"} ${style.path(file)}: the input of run ${run}` +
    `${snapshotUnits > 0 ? ` and the output of ${plural(snapshotUnits, "unit")}` : ""}.`,
});
