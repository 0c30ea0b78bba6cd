/** The command of each verb in the table. */
import { ROLES } from "../../flow/state.ts";
import { TABLE, type Verb } from "../../flow/table.ts";
import { type MadeMove, makeMove, type MoveInput } from "../../project/flow/make_move.ts";
import { foldersOf } from "../../store/open/folders.ts";
import type { Context, Operation } from "../operation.ts";
import {
  choice,
  flag,
  integer,
  optional,
  optionalText,
  type Params,
  several,
  text,
} from "../params.ts";
import { config, configPath, defineFlowCommand, locate } from "./flow_command.ts";
import { fieldLine, type FlowView, flowView } from "./view.ts";

/** The flow after a move. */
export interface TransitionResult extends FlowView, MadeMove {
  applied: true;
  verb: Verb;
}

export const moveParams = {
  as: optional(choice("Your role; a move of another role is refused", { values: ROLES })),
  expectSeq: optional(integer("Refuse if the flow has moved since this seq")),
  message: optional(text("The reason", { short: "m" })),
  gate: optionalText("Exit codes, as in lint=0 test=0"),
  check: several(text("Pipeline steps that must have passed", { placeholder: "STEP" })),
  verify: flag("Run the checks first"),
  unverified: optionalText("Reason to go on without passing checks", "REASON"),
  allowDirty: flag("Skip the git guards"),
  resetRounds: flag("Count rejections from 0 again"),
};

interface Extras {
  params: Params;
  details?: string;
  /** What follows the verb in each example. */
  examples: string[];
}

const { as, expectSeq, message, gate, check, verify, unverified, allowDirty, resetRounds } =
  moveParams;

const EXTRAS = {
  "approve-plan": {
    // As text, since a missing state file is reported before a bad number.
    params: { total: optionalText("How many milestones; 0 is open-ended", "N") },
    details: "A flow that is joined to a phase needs no --total.",
    examples: ["--total 3"],
  },
  "submit": {
    params: { gate, check, verify, unverified },
    details: "A gate that reports a failure is refused. So is a check that has not passed on the " +
      "files as they are now.",
    examples: ['--gate "lint=0 test=0"', "--check tests --verify"],
  },
  "advance": {
    params: { allowDirty, verify, unverified, config },
    details: "It is refused on a default branch and while work is uncommitted. It never commits. " +
      "In a joined flow it finishes the step, so the Check of the step's item must have passed.",
    examples: ["--as engineer", "--verify"],
  },
  "block": { params: { message }, examples: ["may I push this branch?"] },
  "unblock": {
    params: { message, resetRounds },
    details: "After a stall each further rejection blocks again, unless the rounds are reset.",
    examples: ["go ahead", "--reset-rounds"],
  },
} satisfies Partial<Record<Verb, Extras>>;

/** The operation of one verb, with its own parameters. */
export type VerbOperation<V extends Verb> = Operation<
  & Pick<typeof moveParams, "as" | "expectSeq">
  & (V extends keyof typeof EXTRAS ? typeof EXTRAS[V]["params"] : { message: typeof message }),
  TransitionResult
>;

const LINE = "status={process_status} step={step} turn={turn} " +
  "m={current_milestone}/{total_milestones} round={review_round} seq={seq}";

export function verbOperation(verb: Verb): Operation<Params, TransitionResult> {
  const { summary, needs, role } = TABLE[verb];
  const { params, details, examples } = (EXTRAS as Partial<Record<Verb, Extras>>)[verb] ??
    (needs === "reason"
      ? { params: { message }, examples: [`--as ${role} -m "the empty case is not covered"`] }
      : { params: {}, examples: [`--as ${role}`] }) as Extras;
  return defineFlowCommand<Params, TransitionResult>(verb, {
    summary,
    details,
    examples: examples.map((example) => `stepwell flow ${verb} ${example}`),
    effect: "write",
    params: { ...params, as, expectSeq },

    async run(input, context) {
      const result = await transition(verb, input, context);
      for (const warning of result.warnings ?? []) {
        context.report?.({ message: `flow: warning: ${warning}` });
      }
      return result;
    },

    render: renderTransition,
  });
}

export async function transition(
  verb: Verb,
  input: MoveInput & { flowFile?: string; config?: string },
  given: Context,
): Promise<TransitionResult> {
  const place = locate(input, given);
  const context = { ...given, ...foldersOf(place.root), givenRoot: undefined };
  const { after, action, ...made } = await makeMove(verb, input, {
    place,
    configFile: configPath(input, place, context),
    caller: context,
    writePlan: async (input, planner) =>
      await (await import("../writing.ts")).runWrite(input, context, planner),
  });
  return { applied: true, verb, action, ...flowView(after, context), ...made };
}

function renderTransition(result: TransitionResult): string {
  const { verb, blockedReason, archived, planEffect, plan } = result;
  const planNews = [
    ...planEffect?.steps.map(({ step, status }) => `${step} ${status}`) ?? [],
    ...planEffect?.completedPhase ? [`${plan?.phase} is complete and archived`] : [],
  ];
  return [
    `OK ${verb}: ${fieldLine(LINE, result)}`,
    blockedReason && `BLOCKED: ${blockedReason}`,
    archived &&
    `archived milestone ${archived.milestone} auxiliaries: ${archived.files.join(", ")}`,
    planNews.length > 0 && `plan: ${planNews.join(", ")}`,
  ].filter(Boolean).join("\n");
}
