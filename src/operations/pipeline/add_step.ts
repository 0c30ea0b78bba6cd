import { addStep } from "../../pipeline/edit/authoring.ts";
import { requireCommands } from "../../project/caller.ts";
import {
  choice,
  decimal,
  flag,
  list,
  optional,
  optionalText,
  record,
  several,
  text,
} from "../params.ts";
import { definePipelineOperation } from "./pipeline_operation.ts";

export const operation = definePipelineOperation({
  summary: "Add a step at the end of the pipeline, keeping the file's comments and layout.",
  examples: [
    'stepwell pipeline add-step tests --run "npm test" --needs ""',
    'stepwell pipeline add-step rank --run "python3 rank.py" --each documents --inputs rank.py',
  ],
  effect: "write",
  positionals: ["name"],
  params: {
    name: text("The step's name.", { placeholder: "NAME" }),
    run: text("Its shell command. It reads JSON on stdin.", { placeholder: "COMMAND" }),
    needs: several(
      text("The steps whose output it reads; empty for none. Default: the one before.", {
        placeholder: "STEP",
      }),
    ),
    each: optionalText("JSONata that gives a list: one unit per element.", "EXPR"),
    output: optional(
      choice("What it prints. Default: json, but text for tests.", { values: ["json", "text"] }),
    ),
    report: optionalText("A JUnit file that it writes.", "FILE"),
    inputs: optional(
      list(text("Files it reads. Only with these is it cached.", { placeholder: "GLOB" })),
    ),
    pure: flag("Its output is all that it makes, so a proof may rest on a cached one."),
    strict: flag(
      "Run in bash, and fail if any command of a pipe does. Default: if it has several commands.",
    ),
    env: several(text("Variables it reads.", { placeholder: "NAME" })),
    timeout: optional(decimal("Seconds per unit. Default: 600.")),
    assert: optional(list(record("JSONata over a unit's output that must give true.", {
      shape: { name: optionalText(""), expr: text("") },
      read: (expr) => ({ expr }),
      placeholder: "EXPR",
    }))),
    ignore: optional(
      list(text("Output paths that comparisons leave out.", { placeholder: "PATH" })),
    ),
  },

  async run(step, context) {
    requireCommands(context);
    return await addStep(context.codeRoot, step);
  },

  render: ({ file, name, line, needs }, style) =>
    `Added ${style.bold(name)} at ${style.path(file)}:${line}. ` +
    `It reads ${needs.length > 0 ? `the output of ${needs.join(" and ")}` : "the run's input"}.`,
});
