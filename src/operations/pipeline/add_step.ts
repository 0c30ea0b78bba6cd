import { addStep } from "../../pipeline/edit/authoring.ts";
import { requireCommands } from "../../project/caller.ts";
import { defineOperation } from "../operation.ts";
import { choice, decimal, flag, list, optional, record, text } from "../params.ts";

export const operation = defineOperation({
  summary: "Add a step at the end of the pipeline, keeping the file's comments and layout.",
  examples: [
    'stepwell pipeline add-step tests --run "npm test" --needs ""',
    'stepwell pipeline add-step rank --run "python3 rank.py" --each documents --inputs rank.py',
  ],
  effect: "write",
  sharing: "none",
  envelope: true,
  positionals: ["name"],
  params: {
    name: text("The step's name.", { placeholder: "NAME" }),
    run: text("Its shell command. It reads JSON on stdin.", { placeholder: "COMMAND" }),
    needs: optional(list(
      text("The steps whose output it reads; empty for none. Default: the one before.", {
        placeholder: "STEP",
      }),
      { commas: true },
    )),
    each: optional(
      text("JSONata that gives a list: one unit per element.", { placeholder: "EXPR" }),
    ),
    output: optional(
      choice("What it prints. Default: json, but text for tests.", { values: ["json", "text"] }),
    ),
    report: optional(text("A JUnit file that it writes.", { placeholder: "FILE" })),
    inputs: optional(
      list(text("Files it reads. Only with these is it cached.", { placeholder: "GLOB" })),
    ),
    pure: flag("Its output is all that it makes, so a proof may rest on a cached one."),
    strict: flag(
      "Run in bash, and fail if any command of a pipe does. Default: if it has several commands.",
    ),
    env: optional(list(text("Variables it reads.", { placeholder: "NAME" }), { commas: true })),
    timeout: optional(decimal("Seconds per unit. Default: 600.")),
    assert: optional(list(record("JSONata over a unit's output that must give true.", {
      shape: { name: optional(text("")), expr: text("") },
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
