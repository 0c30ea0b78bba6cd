/** `--check`, which on the command line takes a command as well as the name of a step. */
import { quote, StepwellError } from "../../base/error.ts";
import { join, relative } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import { changeBetween } from "../../markdown/edit.ts";
import { isName, parseStored, PIPELINE_FILE } from "../../pipeline/layout.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import type { Context } from "../operation.ts";
import { trackingParams } from "../plan_params.ts";

/** The commas within a command are its own. */
export const checkParam: typeof trackingParams.check = {
  ...trackingParams.check,
  coerce(value) {
    if (value === undefined) return undefined;
    return [value].flat().flatMap((entry) => {
      if (typeof entry !== "string" || Array.isArray(parseStored(entry))) {
        return trackingParams.check.coerce(entry);
      }
      const parts = entry.split(",");
      const at = parts.findIndex((part) => part.trim() !== "" && !isName(part.trim()));
      const entries = at < 0 ? parts : [...parts.slice(0, at), parts.slice(at).join(",")];
      return entries.map((part) => part.trim()).filter(Boolean);
    });
  },
};

/** Gives the names for an item's Check, and adds the steps for its commands to the same write. */
export type CheckNamer = (revision: Revision) => readonly string[] | undefined;

export async function checkNamer(
  entries: readonly string[] | undefined,
  { codeRoot, planRoot, mayDefineSteps }: Context,
): Promise<CheckNamer> {
  if (!entries?.length) return () => entries;
  const command = entries.find((entry) => !isName(entry));
  if (command !== undefined && !mayDefineSteps) {
    throw new StepwellError("INVALID_TEXT", `invalid check ${quote(command)}: it names no step`, {
      hint: `Name a step of ${PIPELINE_FILE}. Only the command line turns a command into a step.`,
    });
  }
  if (!mayDefineSteps) return () => entries;
  const { nameChecks } = await import("../../pipeline/definition/check_commands.ts");
  const file = join(codeRoot, PIPELINE_FILE);
  return (revision) => {
    const before = readText(file);
    try {
      const { names, text, added, unknown, steps } = nameChecks(before, entries);
      const description = added.map((name) => `add the step ${name}`).join("; ");
      const path = relative(planRoot, file);
      if (description) revision.include(changeBetween({ path, description, before, after: text }));
      revision.warnings.push(...unknown.map((name) => unknownStep(name, steps)));
      return names;
    } catch (error) {
      // A name can be set while the pipeline is being mended.
      if (command === undefined && error instanceof StepwellError) return entries;
      throw error;
    }
  };
}

function unknownStep(name: string, steps: readonly string[]): string {
  const others = steps.length > 0 ? `; it has ${steps.join(", ")}` : "";
  return `The pipeline has no step ${
    quote(name)
  }${others}. To add one, give its command instead, ` +
    'as in --check "npm test".';
}
