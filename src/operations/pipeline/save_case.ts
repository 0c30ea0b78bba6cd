import { join } from "pathe";
import { StepwellError } from "../../base/error.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween } from "../../markdown/edit.ts";
import { casePath, formatCase } from "../../pipeline/definition/cases.ts";
import { Blobs } from "../../pipeline/records/blobs.ts";
import { loadRun, type Run, selectUnits } from "../../pipeline/records/runs.ts";
import { withoutPaths } from "../../pipeline/values/json.ts";
import { transact } from "../../store/journal/transaction.ts";
import { defineOperation } from "../operation.ts";
import { flag, list, optional, text } from "../params.ts";
import { plural } from "../style.ts";
import { runParam } from "./run_param.ts";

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

  async run({ name, run: runName, steps, noSnapshot }, { codeRoot }) {
    const path = casePath(name);
    const run = loadRun(codeRoot, runName);
    const blobs = new Blobs(codeRoot);
    const chosen = noSnapshot ? [] : steps ?? run.record.steps.map((step) => step.name);
    const snapshot = new Map(chosen.flatMap((step) => snapshotOf(run, step, blobs)));
    const after = formatCase(blobs.value(run.record.input), snapshot);
    const replaced = await transact(codeRoot, (commit) => {
      const before = readText(join(codeRoot, path));
      const summary = `save the case ${name}`;
      commit([changeBetween({ path, description: summary, before, after })], { summary });
      return before !== undefined;
    });
    return {
      name,
      file: join(codeRoot, path),
      run: run.record.id,
      snapshotUnits: snapshot.size,
      replaced,
    };
  },

  render: ({ file, run, snapshotUnits, replaced }, style) =>
    `${replaced ? "Replaced" : "Saved"} ${style.path(file)}: the input of run ${run}` +
    `${snapshotUnits > 0 ? ` and the output of ${plural(snapshotUnits, "unit")}` : ""}.`,
});

function snapshotOf(run: Run, step: string, blobs: Blobs): [string, unknown][] {
  const { units, ignore } = selectUnits(run, step);
  return units.map(({ name, output, reason }) => {
    // An output that only differs from the old snapshot is just what one saves anew.
    if (output && (!reason || reason.code === "SNAPSHOT")) {
      return [name, withoutPaths(blobs.value(output), ignore) ?? null];
    }
    throw new StepwellError(
      "UNIT_FAILED",
      `cannot save run ${run.record.id}: ${name} did not pass`,
      {
        hint: "Save a run that passed, name the steps with --steps, or add --no-snapshot.",
      },
    );
  });
}
