/** The flow as the project's `status` shows it. */
import { loadFlow, placeOf } from "../../flow/load.ts";
import type { FlowState } from "../../flow/state.ts";
import { explainError } from "../../host/explain_error.ts";

/** A flow that is not done, or why its state file cannot be read. */
export type FlowSummary = FlowState | { error: string };

export async function flowSummary(path: string): Promise<FlowSummary | undefined> {
  try {
    const { state } = await loadFlow(placeOf(path));
    return state.status === "DONE" ? undefined : state;
  } catch (error) {
    return { error: explainError(error).message };
  }
}
