import { VERBS } from "../../flow/table.ts";
import { defineOperation } from "../operation.ts";
import { choice, integer, optional } from "../params.ts";
import { flowFile } from "./flow_command.ts";
import { moveParams, transition, type TransitionResult } from "./verbs.ts";

export const operation = defineOperation({
  summary: "Make one of the moves that flow_status lists. It writes at once.",
  details: "Each verb takes what its command takes, and ignores the rest.",
  examples: [],
  effect: "write",
  root: "here",
  params: {
    verb: choice("", { values: VERBS }),
    ...moveParams,
    total: optional(integer("Milestones, for approve-plan")),
    flowFile,
  },

  run: (input, context): Promise<TransitionResult> => transition(input.verb, input, context),
});
