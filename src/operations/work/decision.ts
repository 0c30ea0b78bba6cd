/** What `work approve` and `work reject` have in common. */
import { withStates } from "../../plan/query/readiness.ts";
import { readingIfWhole } from "../../project/read.ts";
import { loadSettings } from "../../runner/settings/settings.ts";
import type { Job } from "../../runner/state/job.ts";
import type { Decision } from "../../runner/state/machine.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import type { Context, Failure } from "../operation.ts";
import { type InputOf, optionalText } from "../params.ts";
import { itemId, writeParams } from "../plan_params.ts";
import { type JobView, jobView } from "./job_view.ts";
import { progressTo } from "./progress.ts";

export interface DecisionResult {
  applied: boolean;
  dryRun?: true;
  /** As it stands afterwards. */
  job: JobView;
  faults: string[];
}

export const decisionParams = {
  id: itemId,
  commit: optionalText("Refuse unless the work is still at this commit", "SHA"),
  dryRun: writeParams.dryRun,
};

export async function runDecision(
  input: InputOf<typeof decisionParams>,
  decision: Decision,
  context: Context,
): Promise<DecisionResult> {
  const { parkedJob, settle } = await import("../../runner/decisions.ts");
  const place = { caller: context, folder: WorkFolder.of(context.codeRoot) };
  const parked = await parkedJob(input, place);
  const viewOf = async (job: Job) =>
    withStates([jobView(job, { now: context.now() })], await readingIfWhole(context))[0]!;
  if (input.dryRun !== false) {
    return { applied: false, dryRun: true, job: await viewOf(parked), faults: [] };
  }
  const settings = loadSettings(context.codeRoot);
  const onProgress = decision.type === "approved" ? progressTo(context) : undefined;
  const { job, faults } = await settle(parked, decision, { ...place, settings, onProgress });
  return { applied: true, job: await viewOf(job), faults };
}

export function faultOf(
  { faults: [message] }: Pick<DecisionResult, "faults">,
): Failure | undefined {
  return message
    ? { code: "WORK_FAILED", message, hint: "The work is kept on its branch." }
    : undefined;
}
