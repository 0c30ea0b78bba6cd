import { plural } from "../../base/words.ts";
import type { Repository } from "../../git/repository.ts";
import type { Outcome } from "../../landing/archive_landed.ts";
import type { Reopened } from "../../landing/setbacks.ts";
import { withStates } from "../../plan/query/readiness.ts";
import { actorOf } from "../../project/actor.ts";
import { readProject } from "../../project/read.ts";
import { requireSharedPlan, type TeamStatus, teamStatus } from "../../team/status.ts";
import { type Synced, syncPlan } from "../../team/sync.ts";
import type { WorkspaceSettings } from "../../workspace/set_up.ts";
import { defineOperation } from "../operation.ts";
import { choice, flag, optional, several, text } from "../params.ts";
import { writeParams } from "../plan_params.ts";

type TeamSyncResult =
  & { applied: boolean; dryRun: boolean; recover?: string; settled?: readonly string[] }
  & Synced
  & Pick<TeamStatus, "waiting" | "conflicts" | "renumbered">;

const AFTER_FAILURE = "Mend the trunk, or revert that code. The next sync runs the checks again.";

export const operation = defineOperation({
  summary: "Send what is waiting, fetch, and archive the items whose code has landed.",
  details: "An item has landed once its code is on the remote's trunk, however it was merged, " +
    "or once a commit there says `Closes H2`. A revert reopens it. A preview fetches too. With " +
    "--verify it exits with 1 if landed code fails its check.",
  examples: [
    "stepwell team sync --apply",
    "stepwell team sync --verify --apply",
    "stepwell team sync --settled H2 --apply",
  ],
  effect: "run",
  sharing: "own",
  params: {
    verify: flag("Run the checks of landed items that lack a proof"),
    sandbox: flag("Confine those checks and their setup, as `work` does"),
    setup: optional(
      text("Prepares each workspace, such as npm ci", { placeholder: "COMMAND", only: "cli" }),
    ),
    takeEdits: flag("Take in what this branch has edited in its copy from before `team init`"),
    settled: several(text("Drop the set-aside edits of these items", { placeholder: "IDS" })),
    recover: optional(choice(
      "After a force-push or deletion. merge: add what only this copy has; remote: take the branch as it is",
      { values: ["merge", "remote"], only: "cli" },
    )),
    dryRun: writeParams.dryRun,
  },

  async run(input, context): Promise<TeamSyncResult> {
    const plan = requireSharedPlan(context.codeRoot);
    const { name: actor } = await actorOf(context);
    const workspaces = input.sandbox || input.setup
      ? await workspaceSettings(context.codeRoot, plan.repository, input)
      : undefined;
    const synced = await syncPlan(plan, { ...input, actor, workspaces }, context);
    const { waiting, conflicts, renumbered } = await teamStatus(context.codeRoot, plan);
    const landed = new Set([...synced.archived, ...synced.held].map(({ id }) => id));
    const named = new Set(synced.sent.join(" ").match(/\w+/g));
    const reading = await readProject(context, { lenient: true });
    const applied = input.dryRun === false;
    return {
      applied,
      dryRun: !applied,
      recover: input.recover,
      settled: input.settled,
      ...synced,
      archived: withStates(synced.archived, reading),
      held: withStates(synced.held, reading),
      reopened: withStates(synced.reopened, reading),
      waiting: waiting.filter(({ id }) => !landed.has(id)),
      conflicts,
      renumbered: renumbered.filter(({ to }) => named.has(to)),
    };
  },

  awaitsApply: ({ sent, archived, held, reopened, oldEdits, recover, settled }) =>
    [sent, archived, held, reopened].flat().length > 0 || !!(oldEdits?.taken || recover || settled),

  failure({ held }) {
    const ids = held.filter(({ hasFailed }) => hasFailed).map(({ id }) => id).join(", ");
    if (!ids) return undefined;
    return {
      code: "NOT_PROVEN",
      message: `the landed code does not show ${ids} to be done`,
      hint: AFTER_FAILURE,
    };
  },

  render(result, style) {
    const { applied, sent, held, waiting, oldEdits, replaced, renamedTrunk } = result;
    const { recover, settled = [] } = result;
    const did = (past: string, future: string, rest: string) =>
      `${applied ? `${style.green("✓")} ${past}` : future} ${rest}`;
    const files = oldEdits?.files.join(" ");
    const named = ({ id, title }: Reopened, remark: string) =>
      `${style.cyan(id)}: ${title} ${style.dim(`(${remark})`)}`;
    const landed = (item: Outcome) =>
      named(item, `landed in ${item.commit.slice(0, 7)}; ${item.verdict}`);
    const reset = applied
      ? `${style.green("✓")} Took the branch as it is; ` +
        `the commit ${replaced?.slice(0, 12)} keeps this copy's former files`
      : "Replace this copy with the branch";
    const deeds = [
      recover === "remote" &&
      reset,
      recover === "merge" && did("Merged", "Merge", "this copy into the branch"),
      oldEdits?.taken && did("Took in", "Take in", `this branch's edits of ${files}`),
      ...settled.map((id) => did("Dropped", "Drop", `the set-aside edit of ${id}`)),
      sent.length > 0 && did("Sent", "Send", plural(sent.length, "change")),
      ...sent.map((subject) => `  ${style.dim(subject)}`),
      ...result.archived.map((item) => did("Archived", "Archive", landed(item))),
      ...result.reopened.map((item) =>
        did("Reopened", "Reopen", named(item, `reverted in ${item.commit.slice(0, 7)}`))
      ),
    ].filter(Boolean);
    const restoreFrom = applied && oldEdits?.taken && oldEdits.restoreFrom?.slice(0, 12);
    const remarks = [
      ...waiting.map(({ id, doubt }) => doubt && `${id} needs you: ${doubt}.`),
      renamedTrunk && `The trunk is called ${renamedTrunk} now. Put that in team.trunk.`,
      ...result.renumbered.map(({ from, to }) => `Your provisional ${from} is now ${to}.`),
      ...result.conflicts.map(({ id, file }) =>
        `Two edits of ${id} conflict; both are in ${style.path(file)}.`
      ),
      oldEdits?.taken === false &&
      `This branch has edited its old ${files}. Add --take-edits to take that in.`,
      restoreFrom &&
      "So that this branch merges cleanly, " +
        `run \`git restore --source ${restoreFrom} -- ${files}\` and commit.`,
    ];
    return [
      ...deeds,
      deeds.length + held.length === 0 && `${style.green("✓")} In step with the remote`,
      ...style.notes(held.map(({ id, reason }) => `${id} has landed, but stays open: ${reason}.`)),
      held.some(({ needsRun }) => needsRun) &&
      "  `stepwell team sync --verify --apply` runs the checks.",
      held.some(({ hasFailed }) => hasFailed) && `  ${AFTER_FAILURE}`,
      ...style.notes(remarks),
      waiting.length > 0 && style.dim(`Waiting to land: ${waiting.map(({ id }) => id).join(", ")}`),
    ].filter(Boolean).join("\n");
  },
});

async function workspaceSettings(
  codeRoot: string,
  repository: Repository,
  { sandbox, setup }: { sandbox?: boolean; setup?: string },
): Promise<WorkspaceSettings> {
  const { loadSettings } = await import("../../runner/settings/settings.ts");
  const { confinementOf, requireSandbox } = await import("../../runner/settings/confinement.ts");
  const settings = loadSettings(codeRoot, { setup });
  if (!sandbox) return settings;
  await requireSandbox(
    repository,
    "Or leave --sandbox out, and the checks run with all your rights.",
  );
  const confinement = confinementOf(settings, repository);
  return { ...settings, confinement: () => confinement };
}
