/** Where a run takes its input from. It is apart, so that what only reads runs loads no runner. */
import { namedInput } from "../../pipeline/run/run.ts";
import { givenPath } from "../context.ts";
import type { Context } from "../operation.ts";
import { optionalText } from "../params.ts";

export const sourceParams = {
  case: optionalText("Take the input of this case.", "NAME"),
  input: optionalText("Take the input from this JSON file.", "FILE"),
};

export function sourceOf(
  { case: name, input }: { case?: string; input?: string },
  context: Context,
): ReturnType<typeof namedInput> {
  return namedInput({ case: name, input: input && givenPath(input, context) }, context.codeRoot);
}
