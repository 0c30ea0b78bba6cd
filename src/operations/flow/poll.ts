import { loadFlow } from "../../flow/load.ts";
import { wholeNumber } from "../../flow/state.ts";
import { outcomeFor, waitForTurn, type WaitOutcome } from "../../flow/wait.ts";
import { flag, optionalText, type Param } from "../params.ts";
import { defineFlowCommand, locate } from "./flow_command.ts";
import { fieldLine, flowView } from "./view.ts";
import { afterSeq, DEFAULT_INTERVAL, type WaitResult } from "./wait.ts";

const DEFAULT_STALL_AFTER = 900;
const EXIT_CODES: Record<WaitOutcome, number> = {
  turn: 0,
  done: 1,
  blocked: 2,
  timeout: 4,
  cancelled: 4,
  waiting: 5,
};

/** As text, since scripts rely on anything but digits meaning the default. */
function seconds(description: string): Param<string | undefined> {
  return optionalText(description, "SECONDS");
}

export const operation = defineFlowCommand("poll", {
  summary: "Wait until it is a role's turn, or the flow is blocked or done.",
  details: "It wakes as soon as the state file changes. Exit codes: 0 your turn, 1 done, " +
    "2 blocked, 3 no usable state file, 4 timed out, 5 still waiting (--once).",
  examples: ["stepwell flow poll --role pm", "stepwell flow poll --role engineer --timeout 600"],
  effect: "read",
  params: {
    role: optionalText("The role whose turn to wait for. Default: engineer", "ROLE"),
    as: optionalText("The same as --role", "ROLE"),
    once: flag("Look once, and do not wait"),
    timeout: seconds("Give up after this long. Default: never"),
    interval: seconds(`Look at least this often. Default: ${DEFAULT_INTERVAL}`),
    stallAfter: seconds(`Warn after this long without a move. Default: ${DEFAULT_STALL_AFTER}`),
    afterSeq,
  },

  async run(input, context): Promise<WaitResult> {
    const place = locate(input, context);
    const role = input.role || input.as || "engineer";
    const { afterSeq } = input;
    if (input.once) {
      const flow = await loadFlow(place);
      return {
        outcome: outcomeFor(flow.state, { role, afterSeq }),
        role,
        ...flowView(flow, context),
      };
    }
    const note = (text: string) => context.report?.({ message: `flow poll: ${text}` });
    const timeout = wholeNumber(input.timeout) ?? 0;
    const { outcome, flow } = await waitForTurn(place, {
      role,
      afterSeq,
      timeout,
      interval: wholeNumber(input.interval) ?? DEFAULT_INTERVAL,
      stallAfter: wholeNumber(input.stallAfter) ?? DEFAULT_STALL_AFTER,
      signal: context.signal,
      onStall: ({ turn = "?" }, quiet) =>
        note(`STALL WARNING: turn=${turn} has made no move for ${quiet}s; is that agent running?`),
      onUnreadable: ({ message }) => note(`${message}; still trying`),
    });
    if (outcome === "timeout") note(`timeout after ${timeout}s of waiting for ${role}'s turn`);
    return { outcome, role, ...flow && flowView(flow, context) };
  },

  render(result) {
    const lines: Partial<Record<WaitOutcome, string>> = {
      done: "DONE",
      blocked: `BLOCKED: ${fieldLine("{blocked_reason}", result)}`,
      turn: `>>> ${result.role} TURN ${fieldLine("(step={step} m={current_milestone})", result)}`,
      waiting: fieldLine("waiting (turn={turn})", result),
    };
    return lines[result.outcome] ?? "";
  },

  failure: ({ outcome, role }) =>
    outcome === "turn" ? undefined : {
      code: `FLOW_${outcome.toUpperCase()}`,
      message: `it is not ${role}'s turn`,
      hint: "`stepwell flow next` shows where the flow stands.",
      exitCode: EXIT_CODES[outcome],
    },
});
