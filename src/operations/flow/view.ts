import type { Flow } from "../../flow/load.ts";
import { type LegalMove, legalMoves } from "../../flow/machine.ts";
import type { FlowState } from "../../flow/state.ts";
import type { Fields } from "../../flow/state_file.ts";
import { nativePath } from "../../host/mod.ts";
import type { Context } from "../operation.ts";

/** Where a flow stands, and what may happen next. */
export interface FlowView extends FlowState {
  /** The state file. */
  file: string;
  /** The verbs that are legal now. */
  moves: LegalMove[];
  /** The front matter as written, unknown keys included. MCP replies leave it out. */
  fields?: Fields;
}

export function flowView({ place, file, state }: Flow, { wantsLeanReplies }: Context): FlowView {
  return {
    file: nativePath(place.path),
    ...state,
    moves: legalMoves(state),
    fields: wantsLeanReplies ? undefined : file.fields,
  };
}

/** Fills each `{key}` with that field as written. Scripts read these lines, so they stay plain. */
export function fieldLine(template: string, { fields }: Partial<FlowView>): string {
  return template.replace(/\{(\w+)\}/g, (_, key) => fields?.[key] ?? (key === "seq" ? "0" : "?"));
}
