/** Findings and warnings as results give them. */
import { join } from "../host/path.ts";
import { readText } from "../host/text_file.ts";
import { PIPELINE_FILE } from "../pipeline/layout.ts";
import { EXTRA_FILES } from "../plan/format/paths.ts";
import { Plan } from "../plan/plan.ts";
import { CODES, type Problem } from "../plan/validate/codes.ts";
import { conflictMarkers } from "../plan/validate/conflict_markers.ts";
import { validate, type Validation } from "../plan/validate/validate.ts";
import { mayHaveScripts } from "../project/checks.ts";
import { notInitialized } from "../store/plan/load.ts";
import { shownCodePath, shownPath, shownRoot } from "./context.ts";
import type { Context } from "./operation.ts";

/** A finding or a warning. */
export interface Warning {
  code: string;
  file: string;
  line?: number;
  message: string;
  /** What to do about it. */
  hint: string;
}

export function warningsOf(problems: readonly Problem[], context: Context): Warning[] {
  const paths = new Map<string, string>();
  return problems.map(({ code, file, line, message }) => {
    const show = file === PIPELINE_FILE ? shownCodePath : shownPath;
    if (!paths.has(file)) paths.set(file, show(context, file));
    return { code, file: paths.get(file)!, line, message, hint: CODES[code].hint };
  });
}

export function uninitializedWarning(context: Context): Warning {
  const { code, message, hint } = notInitialized(context.planRoot);
  return { code, file: shownRoot(context), message: `${message}. ${hint}`, hint };
}

/** Validates the plan, the files that are merged with it, its Check fields and its pipeline. */
export async function validateProject(plan: Plan, context: Context): Promise<Validation> {
  const extras = EXTRA_FILES.map((path) =>
    [path, readText(join(context.planRoot, path)) ?? ""] as const
  );
  const conflicts = conflictMarkers(new Plan(extras));
  const hasChecks = plan.backlog.items.some((item) => item.work.check);
  if (!hasChecks && !mayHaveScripts(context.codeRoot)) return validate(plan, conflicts);
  const { checkProblems } = await import("../project/check_problems.ts");
  return validate(plan, conflicts.concat(checkProblems(plan, context.codeRoot)));
}
