import { usageError } from "../../base/error.ts";
import { acceptSuggestion, suggestionsWith } from "../../plan/edit/suggestions.ts";
import { waitingItems } from "../../plan/item/landing.ts";
import type { Plan } from "../../plan/plan.ts";
import { type Stated, withStates } from "../../plan/query/readiness.ts";
import { readingIfWhole } from "../../project/read.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { type Context, defineOperation } from "../operation.ts";
import { moreIds } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { runWrite } from "../writing.ts";
import { decisionParams, type DecisionResult, faultOf, runDecision } from "./decision.ts";
import type { JobView } from "./job_view.ts";

interface ApprovalResult extends Omit<DecisionResult, "job"> {
  /** The first of `jobs`. */
  job?: JobView;
  /** The parked work, as it stands afterwards. */
  jobs: JobView[];
  /** The suggestions, with their parts. */
  accepted: Stated<{ id: string; title: string }>[];
  /** The items of a merged branch of `--onto`. */
  archived: Stated<{ id: string; title: string }>[];
  warnings?: string[];
}

const ON_ITS_WAY = ["landed", "proposed", "waiting"];

export const operation = defineOperation({
  summary: "Accept suggested items, or land parked ones once their checks pass on the trunk.",
  details: "A parent is accepted with its parts. It needs no runner. If parked work conflicts or " +
    "fails a check, the item is ready again, and the next agent is told why. " +
    "An item whose branch of --onto is merged is archived.",
  examples: ["stepwell work approve H2 --apply", "stepwell work approve M4 M7 L1 --apply"],
  effect: "write",
  interruptible: true,
  positionals: ["id", "ids"],
  params: { ...decisionParams, ids: moreIds },

  async run({ id, ids: more = [], commit, dryRun }, context): Promise<ApprovalResult> {
    const ids = [...new Set([id, ...more])];
    if (commit && ids.length > 1) {
      throw usageError("--commit goes with one ID", "Approve each item with its own commit.");
    }
    const plan = await loadPlan(context.planRoot);
    const suggested = ids.filter((id) => namesSuggestions(plan, id));
    const merged = await mergedAmong(ids, plan, context);
    const parked = ids.filter((id) => !suggested.includes(id) && !merged.includes(id));
    const decide = async (dryRun?: boolean) => {
      const results: DecisionResult[] = [];
      for (const id of parked) {
        if (context.signal?.aborted) break;
        results.push(await runDecision({ id, commit, dryRun }, { type: "approved" }, context));
      }
      return results;
    };
    // One ID that cannot be approved stops them all, before anything is written.
    const previews = await decide(true);
    const { accepted, warnings } = await accept(suggested, dryRun, context);
    const { archived, refusals } = await archive(merged, dryRun, context);
    const applied = dryRun === false;
    const results = applied ? await decide(false) : previews;
    const jobs = results.map(({ job }) => job);
    const faults = [...refusals, ...results.flatMap(({ faults }) => faults)];
    const reading = await readingIfWhole(context);
    return {
      applied,
      dryRun: !applied || undefined,
      job: jobs[0],
      jobs,
      accepted: withStates(accepted, reading),
      archived: withStates(archived, reading),
      warnings,
      faults,
    };
  },

  render({ applied, jobs, accepted, archived, warnings }, style) {
    const rows = accepted.map(({ id, title }) => [style.cyan(id), title]);
    const heading = applied
      ? `${style.green("✓")} Accepted, for \`stepwell work\` to take:`
      : "Approving accepts these suggestions:";
    return [
      ...rows.length > 0 ? [heading, style.table(rows, { indent: 2, shrink: 1 })] : [],
      ...archived.map(({ id, title }) =>
        `${applied ? `${style.green("✓")} Archived` : "Approving archives"} ${id}: ${title}`
      ),
      ...jobs.map((job) => applied ? outcomeText(job, style) : previewText(job, style)),
      ...style.notes(warnings),
    ].join("\n");
  },

  failure(result: ApprovalResult) {
    const stopped = result.applied && result.jobs.find(({ stage }) => !ON_ITS_WAY.includes(stage));
    if (!stopped) return faultOf(result);
    const hint = "Its work is kept for the next `stepwell work`.";
    return { code: "NOT_LANDED", message: `${stopped.id} has not landed: ${stopped.reason}`, hint };
  },
});

/** Approving parked work says nothing of the parts that its agent has suggested. */
function namesSuggestions(plan: Plan, id: string): boolean {
  return plan.items.get(id)?.status !== "review" && suggestionsWith(plan, id).length > 0;
}

/** Those that a run has landed on a branch which is merged by now. */
async function mergedAmong(ids: string[], plan: Plan, context: Context): Promise<string[]> {
  const waiting = waitingItems(plan).filter(({ item }) => ids.includes(item.id));
  if (waiting.length === 0) return [];
  const { sightingsInHead } = await import("../../landing/branch_fates.ts");
  const sightings = await sightingsInHead(context, waiting);
  return waiting.filter((_, at) => sightings[at]?.found).map(({ item }) => item.id);
}

async function archive(
  ids: readonly string[],
  dryRun: boolean | undefined,
  context: Context,
): Promise<Pick<ApprovalResult, "archived"> & { refusals: string[] }> {
  if (ids.length === 0) return { archived: [], refusals: [] };
  const { archiveMerged } = await import("../../landing/night_branch.ts");
  const outcomes = await archiveMerged(context, { ids, dryRun });
  // In a preview each seems to wait for the others.
  const refused = outcomes.filter(({ reason }) => reason && dryRun === false);
  return {
    archived: outcomes.filter((one) => !refused.includes(one))
      .map(({ id, title }) => ({ id, title })),
    refusals: refused.map(({ id, reason }) => `${id} is merged, but stays open: ${reason}`),
  };
}

async function accept(
  ids: readonly string[],
  dryRun: boolean | undefined,
  context: Context,
): Promise<Pick<ApprovalResult, "accepted" | "warnings">> {
  if (ids.length === 0) return { accepted: [] };
  const { accepted, warnings } = await runWrite({ dryRun }, context, (revision) => {
    const items = [...new Set(ids.flatMap((id) => suggestionsWith(revision.plan, id)))];
    for (const { id } of items) acceptSuggestion(revision, id);
    const accepted = items.map(({ id, title }) => ({ id, title }));
    return { facts: { accepted }, summary: `accept ${ids.join(", ")}`, outcomes: [] };
  });
  return { accepted, warnings };
}

function previewText({ id, title, stage, reason, branch }: JobView, style: Style): string {
  return `${style.cyan(id)} ${title}\n${style.dim(`  ${stage}${reason ? `: ${reason}` : ""}`)}\n` +
    `Approving runs its checks and lands ${branch}. \`stepwell work diff ${id}\` shows it.`;
}

function outcomeText({ id, stage, reason, branch, commit }: JobView, style: Style): string {
  if (stage === "landed") return `${style.green("✓")} Landed ${id} as ${commit!.slice(0, 7)}`;
  if (stage === "proposed") return `${style.green("✓")} Approved ${id}; it is left on ${branch}`;
  if (stage === "waiting") return `${id} is approved, and the next \`stepwell work\` lands it.`;
  return `${style.red("✗")} ${id} has not landed: ${reason}. ` +
    "Its work is kept for the next `stepwell work`.";
}
