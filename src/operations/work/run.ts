import { NO_USAGE } from "../../agents/usage.ts";
import { unknownItem, usageError } from "../../base/error.ts";
import { type Reading, withStates } from "../../plan/query/readiness.ts";
import { requireCommands } from "../../project/caller.ts";
import { readingIfWhole, readProject } from "../../project/read.ts";
import { needsYou } from "../../runner/attention/needs_you.ts";
import type { Orders } from "../../runner/run_work.ts";
import type { RunnerOptions } from "../../runner/runner.ts";
import { lineUp } from "../../runner/settings/line_up.ts";
import { loadSettings } from "../../runner/settings/settings.ts";
import { isActive } from "../../runner/state/job.ts";
import { withItemStatus } from "../../runner/state/machine.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { type Context, defineOperation } from "../operation.ts";
import { flag, several, text } from "../params.ts";
import { writeParams } from "../plan_params.ts";
import { filterOf, filterParams, readyFilters } from "../query/filter_params.ts";
import { jobView } from "./job_view.ts";
import { progressTo } from "./progress.ts";
import { flagsOf, settingParams, settingsOf } from "./run_params.ts";
import {
  type PassedOver,
  previewText,
  runText,
  type WorkPreview,
  type WorkResult,
  type WorkRun,
} from "./run_result.ts";

export const operation = defineOperation({
  summary: "Hand the ready items to coding agents, and land what passes its checks.",
  details: "Each item gets a git worktree and a branch. A failed check goes back to the agent. " +
    "Proven code and the item's archiving reach the branch that you are on as one commit. " +
    ".stepwell/work.yaml holds the defaults. It exits with 1 if an item is blocked or an agent " +
    "cannot be used.",
  examples: [
    "stepwell work --agent claude --jobs 3",
    "stepwell work H2 H5 --agent codex --review human --apply",
    'stepwell work --command "./my-agent" --budget 2M --watch --apply',
  ],
  effect: "write",
  interruptible: true,
  positionals: ["ids"],
  params: {
    ids: several(text("Only these items", { placeholder: "ID" })),
    ...settingParams,
    watch: flag("Wait for more items when none is ready"),
    ...readyFilters,
    assignee: filterParams.assignee,
    dryRun: writeParams.dryRun,
  },

  async run(input, context): Promise<WorkResult> {
    requireCommands(context);
    const { preflight } = await import("../../runner/preflight.ts");
    const reading = await readProject(context);
    requireKnown(input.ids ?? [], reading);
    const settings = loadSettings(context.codeRoot, settingsOf(input));
    // In the settings file it may be there for other runs.
    if (input.after && settings.land !== "branch" && !settings.onto) {
      throw usageError(
        "--after runs only with --land branch or --onto",
        "Add one, or leave --after out.",
      );
    }
    const options = { caller: context, settings, folder: WorkFolder.of(context.codeRoot) };
    const { trunk, tip } = await preflight(context, options);
    const orders = {
      trunk,
      tip,
      ids: input.ids,
      filter: filterOf(input, context.now()),
      watch: input.watch,
    };
    if (input.dryRun !== false) return await preview(orders, options, reading);
    options.folder.recordRunFlags(flagsOf(input));
    const { holdingHooks } = await import("../../git/hooks.ts");
    const { confines } = await import("../../runner/settings/confinement.ts");
    // Without `await`, the plan that was read here is not kept in memory all night.
    return holdingHooks(confines(options.settings), () => work(orders, options, context));
  },

  render: (result: WorkResult, style) =>
    result.applied ? runText(result, style) : previewText(result, style),
  awaitsApply: (result: WorkResult) => !result.applied && result.items.length > 0,

  failure(result: WorkResult) {
    if (!result.applied) return undefined;
    const blocked = result.jobs.filter(({ stage }) => stage === "blocked").map(({ id }) => id);
    const hint = "`stepwell work status` shows where each item stands.";
    if (result.faults[0]) return { code: "WORK_FAILED", message: result.faults[0], hint };
    if (blocked.length > 0) {
      return { code: "WORK_BLOCKED", message: `blocked: ${blocked.join(", ")}`, hint };
    }
    return result.interrupted
      ? { code: "INTERRUPTED", message: "it was stopped", hint, exitCode: 130 }
      : undefined;
  },
});

async function work(orders: Orders, options: RunnerOptions, context: Context): Promise<WorkRun> {
  const { Runner } = await import("../../runner/runner.ts");
  const { runWork } = await import("../../runner/run_work.ts");
  const { requirePrograms } = await import("../../runner/preflight.ts");
  requirePrograms(options.settings, context.codeRoot);
  const { confines, requireSandbox } = await import("../../runner/settings/confinement.ts");
  if (confines(options.settings)) await requireSandbox(options.folder.repository);
  const { notify } = options.settings;
  const notifier = notify
    ? await (await import("./notify.ts")).Notifier.start(notify, options)
    : undefined;
  const showProgress = progressTo(context)!;
  await using runner = new Runner({
    ...options,
    onProgress(running, event) {
      showProgress(running, event);
      if (event) notifier?.hear(running);
    },
  });
  options.folder.recordRunEnd(undefined);
  const lacking = await runWork(runner, orders);
  const reading = await readingIfWhole(context);
  const untouched = reading && orders.ids?.filter((id) => !runner.jobs.has(id)) || [];
  const jobs = Array.from(runner.jobs.values(), (job) => jobView(job, { now: context.now() }));
  const inReview = [...runner.jobs.values()].filter(({ id, stage, onto }) =>
    stage === "landed" && !onto && reading?.plan.items.has(id)
  );
  const run: WorkRun = {
    applied: true,
    trunk: orders.trunk,
    needsYou: reading ? await needsYou(reading, context) : [],
    jobs: withStates(jobs, reading),
    usage: runner.spent,
    passedOver: passedOver(lacking, untouched, reading),
    onto: options.settings.onto,
    notes: runner.notes,
    stoppedBecause: runner.haltedBy,
    awaitsPush: inReview.some(({ pushes }) => !pushes) || undefined,
    awaitsMerge: inReview.some(({ pushes }) => pushes) || undefined,
    interrupted: !!context.signal?.aborted,
    faults: runner.faults,
  };
  await notifier?.end(run);
  if (notifier?.failure) run.notes.push(`the notify command ${notifier.failure}`);
  const { stoppedBecause, notes, faults } = run;
  options.folder.recordRunEnd({ stoppedBecause, notes, faults });
  return run;
}

async function preview(
  orders: Orders,
  { caller, settings, folder }: RunnerOptions,
  reading: Reading,
): Promise<WorkPreview> {
  const { forecast, TrunkView } = await import("../../runner/queue.ts");
  const { commandOf } = await import("../../runner/agents/turn.ts");
  const { allowedCommands } = await import("../../runner/agents/brief.ts");
  const { confines, sandboxSummary } = await import("../../runner/settings/confinement.ts");
  const { lostLandings } = await import("../../runner/plan/lost_landings.ts");
  const { plan } = reading;
  const view = new TrunkView(caller, orders.tip, settings.onto);
  const jobs = folder.jobs().filter(({ id }) => !orders.ids?.length || orders.ids.includes(id));
  const begun = jobs.filter((job) =>
    withItemStatus(job, plan.items.get(job.id)).stage === "waiting" ||
    (isActive(job) && !folder.isDriven(job))
  );
  const resumed = begun.flatMap(({ id }) => plan.items.get(id) ?? []);
  const items: WorkPreview["items"] = [];
  const lacking = new Map<string, string>();
  const landed = new Set((await lostLandings({ caller, folder })).map(({ item }) => item.id));
  for (
    const item of new Set([
      ...resumed,
      ...forecast(reading, { ...orders, onto: settings.onto }, caller.now()),
    ])
  ) {
    const { id, title } = item;
    const lack = landed.has(id) ? "its work has landed already" : await view.lack(item, plan);
    const resumes = jobs.some((job) => job.id === id && job.base && job.stage !== "landed") ||
      undefined;
    const { name: agent, model } = lineUp(settings, { item })[0]!;
    if (lack) lacking.set(id, lack);
    else items.push({ id, title, checks: await view.checksOf(item, plan), resumes, agent, model });
  }
  const { maxItems } = settings;
  // What an agent may run depends on its item, so the preview shows the first item's command.
  const { steps } = await view.pipeline();
  const commands = allowedCommands(steps.filter(({ name }) => items[0]?.checks.includes(name)));
  const [agent] = lineUp(settings, { item: items[0] && plan.items.get(items[0].id) });
  const { command } = commandOf(agent!, { settings, spent: NO_USAGE }, {
    role: "agent",
    commands,
    isConfined: confines(settings),
  });
  const untouched = orders.ids?.filter((id) => !items.some((item) => item.id === id)) ?? [];
  return {
    dryRun: true,
    applied: false,
    trunk: orders.trunk,
    command: [command].flat(),
    settings,
    sandbox: await sandboxSummary(settings),
    items: withStates(items.slice(0, maxItems), reading),
    passedOver: passedOver(lacking, untouched, reading),
  };
}

/** Adds the items that were named but are not ready. */
function passedOver(
  lacking: Map<string, string>,
  named: readonly string[],
  reading?: Reading,
): PassedOver[] {
  const unready = named.flatMap((id) => {
    const item = reading!.plan.items.get(id);
    const text = item ? reading!.readiness.stateOf(item).obstacle?.text : "is archived";
    return text && !lacking.has(id) ? { id, reason: `it ${text}` } : [];
  });
  const unfit = Array.from(lacking, ([id, reason]) => ({ id, reason }));
  return withStates([...unfit, ...unready], reading);
}

function requireKnown(ids: readonly string[], { plan }: Reading): void {
  const unknown = ids.find((id) => !plan.knows(id));
  if (unknown) throw unknownItem(unknown, plan, "open item");
}
