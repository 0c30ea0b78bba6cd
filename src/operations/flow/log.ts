import { loadFlow } from "../../flow/load.ts";
import { type LogEntry, readLog } from "../../flow/state_file.ts";
import { integer, optional } from "../params.ts";
import { defineFlowCommand, locate } from "./flow_command.ts";

/** The transitions of a flow. */
export interface LogResult {
  /** Oldest first. */
  entries: LogEntry[];
  /** How many the whole log has. */
  total: number;
}

export const operation = defineFlowCommand("log", {
  summary: "List the transitions so far.",
  examples: ["stepwell flow log", "stepwell flow log --last 5 --json"],
  effect: "read",
  params: { last: optional(integer("Only the latest N", { minimum: 1, short: "n" })) },

  async run(input, context): Promise<LogResult> {
    const entries = readLog((await loadFlow(locate(input, context))).file);
    return { entries: entries.slice(-(input.last ?? Infinity)), total: entries.length };
  },

  render({ entries }, style) {
    if (entries.length === 0) return "No transitions yet.";
    const rows = entries.map(({ seq, at, role, action }) => [
      seq === undefined ? "" : `#${seq}`,
      style.dim(at),
      style.cyan(role),
      action,
    ]);
    return style.table(rows, { alignRight: [0] });
  },
});
