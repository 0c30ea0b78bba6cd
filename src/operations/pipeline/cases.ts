import { plural } from "../../base/words.ts";
import { caseNames, casePath, loadCase } from "../../pipeline/definition/cases.ts";
import { CASES_FOLDER } from "../../pipeline/layout.ts";
import { definePipelineOperation } from "./pipeline_operation.ts";

export const operation = definePipelineOperation({
  summary: `List the cases in ${CASES_FOLDER}.`,
  examples: ["stepwell pipeline cases"],
  effect: "read",
  params: {},

  run: (_input, { codeRoot }) => ({
    cases: caseNames(codeRoot).map((name) => ({
      name,
      file: casePath(name),
      snapshotUnits: loadCase(codeRoot, name).snapshot.size,
    })),
  }),

  render({ cases }, style) {
    if (cases.length === 0) {
      return "No cases yet. Save a run as one with `stepwell pipeline save-case NAME`.";
    }
    return style.table(cases.map(({ name, file, snapshotUnits }) => [
      style.bold(name),
      snapshotUnits > 0 ? `snapshot of ${plural(snapshotUnits, "unit")}` : "input only",
      style.dim(file),
    ]));
  },
});
