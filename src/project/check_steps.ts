/** Turns a command that is given as an item's check into a step of the pipeline. */
import { join, relative } from "pathe";
import { quote, StepwellError } from "../base/error.ts";
import { readText } from "../host/text_file.ts";
import { changeBetween } from "../markdown/edit.ts";
import { isName, PIPELINE_FILE } from "../pipeline/layout.ts";
import type { Revision } from "../plan/edit/revision.ts";
import type { Folders } from "../store/plan/location.ts";

/** Gives the names for an item's Check, and adds the steps for its commands to the same write. */
export type CheckNamer = (revision: Revision) => readonly string[] | undefined;

export async function checkNamer(
  entries: readonly string[] | undefined,
  { codeRoot, planRoot, mayDefineSteps }: Folders & { mayDefineSteps: boolean },
): Promise<CheckNamer> {
  if (!entries?.length) return () => entries;
  const command = entries.find((entry) => !isName(entry));
  if (command !== undefined && !mayDefineSteps) {
    throw new StepwellError("INVALID_TEXT", `invalid check ${quote(command)}: it names no step`, {
      hint:
        `Name a step of ${PIPELINE_FILE}. Only \`--check\` on the command line turns a command into a step.`,
    });
  }
  if (!mayDefineSteps) {
    const steps = await (await import("./checks.ts")).stepNames(codeRoot);
    const unknown = steps ? [...new Set(entries)].filter((name) => !steps.includes(name)) : [];
    return (revision) => {
      revision.warnings.push(...unknown.map((name) => unknownStep(name, steps!)));
      return entries;
    };
  }
  const { nameChecks } = await import("../pipeline/definition/check_commands.ts");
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
