import { relative } from "pathe";
import { changeBetween, type FileChange } from "../markdown/edit.ts";
import { type Flow, flowFrom, type FlowPlace } from "./load.ts";
import type { Decision } from "./machine.ts";
import { timestamp, withTransition } from "./state_file.ts";

/** A transition that is ready to commit. */
export interface FlowChange {
  change: FileChange;
  after: Flow;
  action: string;
}

export function changeFor({ place, file, state }: Flow, decision: Decision, now: Date): FlowChange {
  const { role, action } = decision;
  const entry = { at: timestamp(now), seq: state.seq + 1, role, action };
  const stamp = { updated_by: role, updated_at: entry.at, seq: `${entry.seq}` };
  const after = withTransition(file, { ...decision.values, ...stamp }, entry);
  const change = stateChange(place, { description: action, before: file.text, after });
  return { change, after: flowFrom(place, after), action };
}

export function stateChange(
  { store, path }: FlowPlace,
  texts: Pick<FileChange, "description" | "before" | "after">,
): FileChange {
  return changeBetween({ path: relative(store, path), ...texts });
}
