import { quote, usageError } from "../../base/error.ts";
import { keptCopy, stateChange } from "../../flow/change.ts";
import { refusal } from "../../flow/errors.ts";
import { asFileError, flowFrom } from "../../flow/load.ts";
import { starterText } from "../../flow/starter.ts";
import type { JoinedPhase } from "../../flow/state.ts";
import { host, nativePath } from "../../host/mod.ts";
import { basename, join } from "../../host/path.ts";
import { readText } from "../../host/text_file.ts";
import { transact } from "../../store/journal/transaction.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { foldersOf } from "../../store/plan/location.ts";
import { defineOperation } from "../operation.ts";
import { choice, flag, optional, text } from "../params.ts";
import { errorLineOf, flowFile, intendedPlace } from "./common.ts";
import { type FlowView, flowView } from "./view.ts";

/** A flow that was just created. */
export interface FlowInitResult extends FlowView {
  applied: true;
  /** Its number in the history, for `undo`. */
  entry?: number;
  /** Where the flow that it replaced is kept, with its log. */
  replaced?: string;
}

const ITERATION = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,99}$/u;

export const operation = defineOperation({
  summary: "Start a flow: create its state file.",
  details: "With --phase, that phase's unfinished steps are the milestones, and the flow keeps " +
    "their status in the plan. Without it, no plan is needed.",
  examples: [
    "stepwell flow init --agents 2 --iteration 042-invoice-export",
    'stepwell flow init --phase "Phase 3"',
  ],
  effect: "write",
  params: {
    agents: optional({
      ...choice("How many agents. 3, the default, adds an architect", { values: ["2", "3"] }),
      coerce: String,
    }),
    phase: optional(text("Take the milestones from this phase", { placeholder: "PHASE" })),
    iteration: optional(
      text("Names the specs and reviews. Default: the phase or folder", { placeholder: "NAME" }),
    ),
    force: flag("Replace the flow that is there; it is kept in history/"),
    flowFile,
  },
  errorLine: errorLineOf("init"),

  async run(input, context): Promise<FlowInitResult> {
    if (input.iteration !== undefined && !ITERATION.test(input.iteration)) {
      throw usageError(
        `invalid iteration ${quote(input.iteration)}: it becomes part of file names`,
        "Use up to 100 letters, digits, dots, dashes and underscores, as in 042-invoice-export.",
      );
    }
    const place = intendedPlace(input, context);
    if (!host.stat(context.codeRoot)) {
      throw usageError(`${nativePath(context.codeRoot)} is no folder`, "Correct --root.");
    }
    const plan = input.phase === undefined ? undefined : await phaseIn(place.root, input.phase);
    const after = starterText({
      iteration: input.iteration ?? slug(plan?.phase ?? basename(place.root)),
      agents: input.agents === "2" ? 2 : 3,
      plan,
      now: context.now(),
    });
    const written = await transact(place.store, (commit) => {
      if (host.stat(place.path) && !input.force) return undefined;
      const before = readText(place.path);
      const kept = before ? [keptCopy(place, before, context.now())] : [];
      const change = stateChange(place, { description: "start a flow", before, after });
      return {
        entry: commit([...kept, change], { summary: "flow init" }),
        replaced: kept[0] && nativePath(join(place.store, kept[0].path)),
      };
    }).catch((error) => Promise.reject(asFileError(error)));
    if (!written) {
      throw refusal(
        `${nativePath(place.path)} exists already`,
        "`stepwell flow next` shows that flow. --force moves it to history/ and starts anew.",
      );
    }
    return { applied: true, ...flowView(flowFrom(place, after), context), ...written };
  },

  render: ({ file, agents, plan, replaced }, style) =>
    [
      `${style.green("✓")} Started a flow of ${agents} agents in ${style.path(file)}`,
      ...replaced ? [`  The earlier flow and its log are in ${style.path(replaced)}`] : [],
      ...plan ? [`  Milestones: steps ${plan.steps.join(", ")} of ${plan.phase}`] : [],
      `  Next, the PM runs ${style.cyan("stepwell flow submit-plan")}`,
    ].join("\n"),
});

async function phaseIn(root: string, phase: string): Promise<JoinedPhase> {
  const { milestonesOf } = await import("../../flow/phase.ts");
  return milestonesOf((await loadPlan(foldersOf(root).planRoot)).progress, phase);
}

function slug(name: string): string {
  return name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "flow";
}
