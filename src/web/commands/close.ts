import { defineOperation } from "../../operations/operation.ts";
import { closeWorkspace } from "./open_workspace.ts";

/** What closing the workspace did. */
interface CloseWebResult {
  /** Whether it was running. */
  closed: boolean;
  message: string;
}

export const operation = defineOperation({
  summary: "Stop the web workspace.",
  examples: [],
  effect: "write",
  root: "none",
  params: {},

  async run(): Promise<CloseWebResult> {
    const closed = await closeWorkspace();
    return { closed, message: `The workspace ${closed ? "is closed" : "was not running"}.` };
  },
});
