/** Finds and reads a state file. Reading creates nothing. */
import { basename, dirname, join } from "pathe";
import { explainError } from "../host/explain_error.ts";
import { host, nativePath } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import { PROGRESS } from "../plan/format/paths.ts";
import { JOURNAL } from "../store/local_folder.ts";
import { fileError } from "./errors.ts";
import { FLOW_FOLDER, STATE_FILE } from "./paths.ts";
import { type FlowState, readState } from "./state.ts";
import { parseStateFile, readLog, type StateFile } from "./state_file.ts";

/** Where a flow is. The paths are absolute. */
export interface FlowPlace {
  path: string;
  /** The parent of the state file's folder. */
  root: string;
  /** The folder whose lock and journal cover the state file. */
  store: string;
}

export interface Flow {
  place: FlowPlace;
  file: StateFile;
  state: FlowState;
}

export function placeOf(path: string): FlowPlace {
  const folder = dirname(path);
  const root = dirname(folder);
  // Above a state file that lies just anywhere is a folder that may not be ours to write in.
  const isProject = basename(folder) === FLOW_FOLDER || host.stat(join(root, PROGRESS));
  return { path, root, store: isProject ? root : folder };
}

/** The nearest state file from `start` upward. */
export function findStateFile(start: string): string | undefined {
  for (let folder = start;; folder = dirname(folder)) {
    const path = join(folder, STATE_FILE);
    if (host.stat(path)) return path;
    if (dirname(folder) === folder) return undefined;
  }
}

/** Reads the flow, after any write that is under way or was interrupted. */
export async function loadFlow(place: FlowPlace): Promise<Flow> {
  try {
    if (host.stat(join(place.store, JOURNAL))) {
      await (await import("../store/journal/transaction.ts")).settle(place.store);
    }
  } catch (error) {
    throw asFileError(error);
  }
  return readFlow(place);
}

/** A flow that is not done, or why its state file cannot be read. */
export type FlowSummary = FlowState | { error: string };

/** The flow as the project's `status` shows it. */
export async function flowSummary(path: string): Promise<FlowSummary | undefined> {
  try {
    const { state } = await loadFlow(placeOf(path));
    return state.status === "DONE" ? undefined : state;
  } catch (error) {
    return { error: explainError(error).message };
  }
}

/** Reads the flow as it is. For callers that hold the lock. */
export function readFlow(place: FlowPlace): Flow {
  try {
    const text = readText(place.path);
    if (text === undefined) throw notFound(`there is no ${nativePath(place.path)}`);
    return flowFrom(place, text);
  } catch (error) {
    throw asFileError(error);
  }
}

export function flowFrom(place: FlowPlace, text: string): Flow {
  const file = parseStateFile(text, nativePath(place.path));
  return { place, file, state: readState(file.fields, () => readLog(file)) };
}

export function notFound(message: string): Error {
  const hint = "`stepwell flow init` starts a flow, and --flow-file names one that is elsewhere.";
  return fileError("FLOW_NOT_FOUND", message, hint);
}

/** The same failure, with the exit code of a file that cannot be used. */
export function asFileError(error: unknown): unknown {
  const { code, message, hint } = explainError(error);
  return code === "INTERNAL" ? error : fileError(code, message, hint);
}
