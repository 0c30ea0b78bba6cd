/** What the operations that start a project's commands share. */
import { usageError } from "../../base/error.ts";
import { absolutePath } from "../../host/mod.ts";
import { loadCase, readInputFile } from "../../pipeline/definition/cases.ts";
import type { RunInput } from "../../pipeline/run/run.ts";
import type { Context } from "../operation.ts";
import { flag, integer, list, optional, text } from "../params.ts";

export const sourceParams = {
  case: optional(text("Take the input of this case.", { placeholder: "NAME" })),
  input: optional(text("Take the input from this JSON file.", { placeholder: "FILE" })),
};

export const jobs = optional(
  integer("Units at once. Default: one per processor.", { minimum: 1, short: "j" }),
);
export const noCache = flag("Run cached units too.");
export const to = optional(
  list(text("Only these steps and what they need.", { placeholder: "STEP" }), { commas: true }),
);

export function sourceOf(
  { case: name, input }: { case?: string; input?: string },
  context: Context,
): RunInput | undefined {
  if (name !== undefined && input !== undefined) {
    throw usageError("both a case and an input file were given", "Give one of them.");
  }
  if (name !== undefined) return { input: loadCase(context.codeRoot, name).input, case: name };
  return input === undefined
    ? undefined
    : { input: readInputFile(absolutePath(input, context.cwd)) };
}
