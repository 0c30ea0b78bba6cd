/** The parameters that several of the pipeline's operations take. */
import { namedInput } from "../../pipeline/run/run.ts";
import { givenPath } from "../context.ts";
import type { Context } from "../operation.ts";
import { flag, integer, list, optional, text } from "../params.ts";

export const sourceParams = {
  case: optional(text("Take the input of this case.", { placeholder: "NAME" })),
  input: optional(text("Take the input from this JSON file.", { placeholder: "FILE" })),
};

export function sourceOf(
  { case: name, input }: { case?: string; input?: string },
  context: Context,
): ReturnType<typeof namedInput> {
  return namedInput({ case: name, input: input && givenPath(input, context) }, context.codeRoot);
}

export const jobs = optional(
  integer("Units at once. Default: one per processor.", { minimum: 1, short: "j" }),
);
export const noCache = flag("Run cached units too.");
export const to = optional(
  list(text("Only these steps and what they need.", { placeholder: "STEP" }), { commas: true }),
);

export const unitParam = text("A unit or a step.", { placeholder: "UNIT" });
export const runParam = optional(
  text("An id, its prefix, latest (default) or previous.", { placeholder: "RUN" }),
);
export const pairParams = {
  runA: optional(text("The older run. Default: previous.", { placeholder: "RUN_A" })),
  runB: optional(text("The newer run. Default: latest.", { placeholder: "RUN_B" })),
};
