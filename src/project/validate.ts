/** Validation of all that belongs to a plan, beyond its four files. */
import { join } from "pathe";
import { readText } from "../host/text_file.ts";
import { EXTRA_FILES } from "../plan/format/paths.ts";
import { Plan } from "../plan/plan.ts";
import { conflictMarkers } from "../plan/validate/damage.ts";
import { validate, type Validation } from "../plan/validate/validate.ts";
import type { Folders } from "../store/plan/location.ts";
import { mayHaveScripts } from "./checks.ts";

/** Validates the plan, the files that are merged with it, its Check fields and its pipeline. */
export async function validateProject(
  plan: Plan,
  { planRoot, codeRoot }: Folders,
): Promise<Validation> {
  const extras = EXTRA_FILES.map((path) => [path, readText(join(planRoot, path)) ?? ""] as const);
  const conflicts = conflictMarkers(new Plan(extras));
  const hasChecks = plan.backlog.items.some((item) => item.work.check);
  if (!hasChecks && !mayHaveScripts(codeRoot)) return validate(plan, conflicts);
  const { checkProblems } = await import("./check_problems.ts");
  return validate(plan, conflicts.concat(checkProblems(plan, codeRoot)));
}
