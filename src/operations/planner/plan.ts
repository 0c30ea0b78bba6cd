import { basename } from "pathe";
import { NO_USAGE, type Usage } from "../../agents/usage.ts";
import { StepwellError, unknownItem, usageError } from "../../base/error.ts";
import { cut, plural } from "../../base/words.ts";
import { resolveCommit } from "../../git/run.ts";
import { readInput } from "../../host/read_input.ts";
import { readText } from "../../host/text_file.ts";
import { nameChecks } from "../../pipeline/definition/check_commands.ts";
import { parsePipeline } from "../../pipeline/definition/definition.ts";
import { PIPELINE_FILE } from "../../pipeline/layout.ts";
import { isWellFormedId } from "../../plan/format/vocabulary.ts";
import type { Item } from "../../plan/item/item.ts";
import { isTaken } from "../../plan/item/state.ts";
import type { Plan } from "../../plan/plan.ts";
import { requireCommands } from "../../project/caller.ts";
import { checkNamer } from "../../project/check_steps.ts";
import { requiredChecks } from "../../project/checks.ts";
import { commandOf } from "../../runner/agents/turn.ts";
import { consult } from "../../runner/planner/consult.ts";
import { type Goal, planPrompt, type PromptFacts } from "../../runner/planner/prompt.ts";
import { requireAgent, requirePrograms } from "../../runner/preflight.ts";
import { confines, requireSandbox, sandboxSummary } from "../../runner/settings/confinement.ts";
import { lineUp } from "../../runner/settings/line_up.ts";
import { loadSettings } from "../../runner/settings/settings.ts";
import { WorkFolder } from "../../runner/state/work_folder.ts";
import { loadPlan, requirePlan } from "../../store/plan/load.ts";
import { plainLine } from "../needs_text.ts";
import { type Context, defineOperation } from "../operation.ts";
import { described, optional, optionalText, text } from "../params.ts";
import { checkParam, writeParams } from "../plan_params.ts";
import type { Style } from "../style.ts";
import { progressTo } from "../work/progress.ts";
import { usageText } from "../work/report.ts";
import { settingParams, settingsOf } from "../work/run_params.ts";
import { commandText } from "../work/run_result.ts";
import { writeFailure } from "../write_view.ts";
import type { Applied } from "../writing.ts";
import { planTaker, type Suggestion } from "./suggest.ts";

/** In characters. The parent keeps the goal, and every agent reads it. */
const LONGEST_GOAL = 100_000;
const NO_CHECKS = "The project has no check, so `work` would park each part for you.";

const { agent, command, model, sandbox, noSandbox, timeout, budget } = settingParams;

export const operation = defineOperation({
  summary: "Have an agent turn a goal into suggested items, or split an item into parts.",
  details: "The agent reads a copy of your last commit, and answers with a batch. An invalid " +
    "answer goes back with its errors. All is added as suggested, in one write that `undo` takes " +
    "back, and `work approve` accepts it. The preview starts no agent, and with `--json` it has " +
    "the prompt. .stepwell/work.yaml holds the defaults.",
  examples: [
    'stepwell plan "Let members reserve a tool" --agent claude --check "npm test" --apply',
    "stepwell plan --file SPEC.md --agent codex --apply",
    'stepwell plan H2 --command "./my-agent" --apply',
  ],
  effect: "run",
  interruptible: true,
  positionals: ["goal"],
  params: {
    goal: optionalText("What you want, or the ID of an item to split", "GOAL"),
    file: optional(text("A file with the goal; - is stdin", { only: "cli", placeholder: "FILE" })),
    check: checkParam,
    ...{ agent, command, model, sandbox, noSandbox, timeout, budget },
    attempts: described(settingParams.attempts, "How often it may answer. Default: 3"),
    dryRun: writeParams.dryRun,
  },

  async run(input, context): Promise<PlanResult> {
    requireCommands(context);
    const { codeRoot, planRoot } = context;
    requirePlan(planRoot);
    const plan = await loadPlan(planRoot);
    const goal = await goalOf(input, plan, context);
    const settings = loadSettings(codeRoot, settingsOf(input));
    requireAgent(settings);
    const folder = WorkFolder.of(codeRoot);
    const commit = await lastCommit(codeRoot);
    const namer = await checkNamer(input.check, context);
    const checks = await checksFor(input.check ?? [], context);
    const prompt = planPrompt({ goal, plan, ...checks, ownWords: settings.brief });
    const warnings = checks.steps.length === 0 ? [`${NO_CHECKS} ${howToAddCheck(context)}`] : [];
    if (input.dryRun !== false) {
      const start = { role: "planner", isConfined: confines(settings) } as const;
      const { command } = commandOf(lineUp(settings)[0]!, { settings, spent: NO_USAGE }, start);
      const sandbox = await sandboxSummary(settings);
      const facts = { command: [command].flat(), sandbox, commit, prompt, warnings };
      return { dryRun: true, applied: false, ...facts };
    }

    requirePrograms({ ...settings, review: undefined, rules: [] }, codeRoot);
    if (confines(settings)) await requireSandbox(folder.repository);
    const take = planTaker({ goal, ...checks, nameChecks: namer }, context);
    const title = cut(plainLine("item" in goal ? goal.item.title : goal.text), 60);
    const { value, usage, attempts } = await consult({ commit, title, prompt, take }, {
      caller: context,
      settings,
      folder,
      onProgress: progressTo(context),
    });
    if (value.written.some((file) => file.endsWith(basename(PIPELINE_FILE)))) {
      warnings.push(`Commit ${PIPELINE_FILE} before \`stepwell work\`, since it has a new step.`);
    }
    return { ...value, warnings: [...value.warnings ?? [], ...warnings], usage, attempts };
  },

  render: renderPlan,
  failure: (result: PlanResult) => result.applied ? writeFailure(result) : undefined,
});

async function goalOf(
  { goal = "", file }: { goal?: string; file?: string },
  plan: Plan,
  { cwd, mayReadInputFiles }: Context,
): Promise<Goal> {
  const words = goal.trim();
  if (isWellFormedId(words.toUpperCase()) || plan.knows(words)) {
    if (file) throw usageError("both an ID and --file are given", "Put the text into the item.");
    return { item: itemToSplit(plan.knows(words) ? words : words.toUpperCase(), plan) };
  }
  const spec = file && mayReadInputFiles ? (await readInput(file, cwd)).text : "";
  const text = `${words}\n\n${spec.trim()}`.trim();
  if (!text) throw usageError("missing goal", "Say what you want, or give --file or an item's ID.");
  if (text.length <= LONGEST_GOAL) return { text };
  throw usageError(
    "the goal is past the limit of 100,000 characters",
    "Commit the file, and name its path in a short goal.",
  );
}

function itemToSplit(id: string, plan: Plan): Item {
  if (!plan.knows(id)) throw unknownItem(id, plan);
  const item = plan.items.get(id);
  if (item?.open && !isTaken(item)) return item;
  throw new StepwellError("NOT_READY", `${id} is ${item?.open ? "being worked on" : "closed"}`, {
    hint: `To split it, first run \`stepwell ${item?.open ? "release" : "reopen"} ${id}\`.`,
  });
}

async function lastCommit(codeRoot: string): Promise<string> {
  const commit = await resolveCommit(codeRoot, "HEAD");
  if (commit) return commit;
  throw new StepwellError("PLAN_NOT_COMMITTED", "the repository has no commit yet", {
    hint: "The agent reads your last commit, so commit the project first.",
  });
}

/** The pipeline as it will be once the commands among `entries` are steps. */
async function checksFor(
  entries: readonly string[],
  context: Context,
): Promise<Pick<PromptFacts, "steps" | "given">> {
  const { codeRoot } = context;
  const { text, names, unknown } = nameChecks(readText(`${codeRoot}/${PIPELINE_FILE}`), entries);
  if (unknown.length > 0) {
    const hint = `Name one of its steps. ${howToAddCheck(context)}`;
    throw usageError(`the pipeline has no step ${unknown.join(", ")}`, hint);
  }
  const steps = text === undefined ? [] : parsePipeline(text).steps;
  return { steps, given: [...names, ...await requiredChecks(codeRoot)] };
}

function howToAddCheck({ mayDefineSteps }: Context): string {
  return mayDefineSteps
    ? 'To add a check, give its command, as in --check "npm test".'
    : `To add a check, put a step into ${PIPELINE_FILE}, which \`stepwell pipeline init\` creates.`;
}

/** What would be started. */
interface PlanPreview {
  dryRun: true;
  applied: false;
  /** The agent's command line. */
  command: string[];
  sandbox: string;
  /** The commit that the agent reads. */
  commit: string;
  prompt: string;
  warnings: string[];
}

type PlanResult = PlanPreview | Applied & Suggestion & { usage: Usage; attempts: number };

function renderPlan(result: PlanResult, style: Style): string {
  const notes = style.notes(result.warnings?.map(plainLine));
  const body = result.applied ? planText(result, style) : previewText(result, style);
  return [body, ...notes].join("\n");
}

function previewText({ command, sandbox, commit }: PlanPreview, style: Style): string {
  const facts = {
    Agent: commandText(command),
    Sandbox: sandbox,
    Reads: `a copy of your last commit, ${commit.slice(0, 7)}`,
    Adds: "suggested items, which no agent takes until you accept them",
  };
  return style.facts(Object.entries(facts));
}

function planText(result: Exclude<PlanResult, PlanPreview>, style: Style): string {
  const { id, approach, items, usage } = result;
  const lines = items.flatMap(({ id, title, dependsOn, check, expect, criteria }) => {
    const facts = [
      dependsOn.length > 0 && style.dim(`after ${dependsOn.join(", ")}`),
      check.length > 0 && style.dim(`check ${check.join(", ")}`),
      expect && expect !== "proven" && style.yellow(`expects only ${expect}`),
    ];
    const said = id === result.id ? approach?.split("\n").map(plainLine).filter(Boolean) : [];
    return [
      [`${style.cyan(id)} ${style.bold(plainLine(title))}`, ...facts].filter(Boolean).join(" · "),
      ...[...said ?? [], ...criteria.map((text) => `[ ] ${plainLine(text)}`)]
        .map((line) => `   ${line}`),
    ];
  });
  const tally = [`Suggested ${plural(items.length, "item")}`, usageText(usage)].filter(Boolean);
  return [
    "",
    ...lines,
    "",
    `${style.green("✓")} ${tally.join(" · ")}`,
    `\`stepwell work approve ${id} -y\` accepts the plan, and \`stepwell undo -y\` takes it back.`,
  ].join("\n");
}
