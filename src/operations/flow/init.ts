import { quote, usageError } from "../../base/error.ts";
import { type Started, startFlow } from "../../flow/start.ts";
import { host, nativePath } from "../../host/mod.ts";
import { defineOperation } from "../operation.ts";
import { choice, flag, optional, optionalText } from "../params.ts";
import { errorLineOf, flowFile, intendedPlace } from "./flow_command.ts";
import { type FlowView, flowView } from "./view.ts";

/** A flow that was just created. */
interface FlowInitResult extends FlowView, Started {
  applied: true;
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
    phase: optionalText("Take the milestones from this phase", "PHASE"),
    iteration: optionalText("Names the specs and reviews. Default: the phase or folder", "NAME"),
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
    const agents = input.agents === "2" ? 2 : 3;
    const { flow, ...started } = await startFlow(place, { ...input, agents, now: context.now() });
    return { applied: true, ...flowView(flow, context), ...started };
  },

  render: ({ file, agents, plan, replaced }, style) =>
    [
      `${style.green("✓")} Started a flow of ${agents} agents in ${style.path(file)}`,
      ...replaced ? [`  The earlier flow and its log are in ${style.path(replaced)}`] : [],
      ...plan ? [`  Milestones: steps ${plan.steps.join(", ")} of ${plan.phase}`] : [],
      `  Next, the PM runs ${style.cyan("stepwell flow submit-plan")}`,
    ].join("\n"),
});
