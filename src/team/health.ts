/** What `doctor` says of a shared plan. */
import { plural } from "../base/words.ts";
import { problemError } from "../store/shared/problems.ts";
import { statusIfShared } from "./status.ts";
import { type Finding, fine, problem, warning } from "../project/health.ts";

const SYNC = "stepwell team sync --apply";

export async function sharedPlanFindings(codeRoot: string): Promise<Finding[]> {
  const status = await statusIfShared(codeRoot);
  if (!status) return [];
  const { state, unsent, conflicts, hasOldEdits } = status;
  if (state === "left") return [problem("the plan has moved back into the code", "git pull")];
  const findings: Finding[] = [];
  if (status.problem) {
    const { message, hint } = problemError(status, status.problem);
    findings.push((state === "offline" ? warning : problem)(message.split("\n")[0]!, hint));
  }
  if (conflicts.length > 0) {
    findings.push(
      warning(`${plural(conflicts.length, "conflict")} to settle`, "stepwell team status"),
    );
  }
  if (unsent.length > 0) findings.push(warning(`${plural(unsent.length, "change")} unsent`, SYNC));
  if (hasOldEdits) {
    const fix = "stepwell team sync --take-edits --apply";
    findings.push(warning("this branch has edited its old copy of the plan", fix));
  }
  return findings.length > 0
    ? findings
    : [fine(`in step with ${status.branch} of ${status.remote}`)];
}
