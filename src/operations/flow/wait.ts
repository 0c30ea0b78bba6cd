import { usageError } from "../../base/error.ts";
import { loadFlow } from "../../flow/load.ts";
import { ROLES } from "../../flow/state.ts";
import { waitForTurn, type WaitOutcome } from "../../flow/wait.ts";
import { defineOperation } from "../operation.ts";
import { choice, integer, optional, optionalCount, withDefault } from "../params.ts";
import { flowFile, locate } from "./flow_command.ts";
import { type FlowView, flowView } from "./view.ts";

/** How a wait ended, and the flow at that moment if its file could be read. */
export interface WaitResult extends Partial<FlowView> {
  outcome: WaitOutcome;
  role: string;
}

export const DEFAULT_INTERVAL = 5;
/** Most MCP clients give up on a call after a minute. */
const DEFAULT_TIMEOUT = 50;
const LONGEST_TIMEOUT = 600;

export const afterSeq = optional(integer("First wait for a move after this seq"));

export const operation = defineOperation({
  summary: "Wait for your turn. The outcome is turn, blocked, done, or timeout: then call again.",
  examples: [],
  effect: "read",
  root: "here",
  params: {
    role: choice("", { values: ROLES }),
    timeout: withDefault(
      optionalCount(`Seconds, at most ${LONGEST_TIMEOUT}`),
      DEFAULT_TIMEOUT,
    ),
    afterSeq,
    flowFile,
  },

  async run(input, context): Promise<WaitResult> {
    const { role, afterSeq, timeout = DEFAULT_TIMEOUT } = input;
    if (timeout > LONGEST_TIMEOUT) {
      const message = `the timeout is past the limit of ${LONGEST_TIMEOUT} seconds`;
      throw usageError(message, "Wait for less, and call again.");
    }
    const place = locate(input, context);
    const { outcome, flow } = await waitForTurn(place, {
      role,
      afterSeq,
      timeout,
      interval: DEFAULT_INTERVAL,
      // Progress also keeps a client from timing out.
      stallAfter: DEFAULT_INTERVAL,
      onStall: ({ turn }) => context.report?.({ message: `waiting for ${turn}` }),
      signal: context.signal,
    });
    // If the file is still unreadable, this says why.
    return { outcome, role, ...flowView(flow ?? await loadFlow(place), context) };
  },
});
