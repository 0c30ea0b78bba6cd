import { host } from "../host/mod.ts";
import { dirname, join, relative } from "../host/path.ts";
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

/** Copies a state file that is about to be replaced to `history/` beside it, under a free name. */
export function keptCopy(place: FlowPlace, text: string, now: Date): FileChange {
  const stem = join(dirname(place.path), "history", `flow-state-${timestamp(now).slice(0, 10)}`);
  let path = `${stem}.md`;
  for (let count = 2; host.stat(path); count++) path = `${stem}-${count}.md`;
  const texts = { description: "keep the earlier flow", before: undefined, after: text };
  return stateChange({ ...place, path }, texts);
}

export function stateChange(
  { store, path }: FlowPlace,
  texts: Pick<FileChange, "description" | "before" | "after">,
): FileChange {
  return changeBetween({ path: relative(store, path), ...texts });
}
