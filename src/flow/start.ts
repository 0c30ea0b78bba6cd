/** Starts a flow: writes its state file. */
import { FORMATTER_HINTS } from "../plan/format/templates.ts";
import { basename, dirname, join } from "pathe";
import { host, nativePath } from "../host/mod.ts";
import { readText } from "../host/text_file.ts";
import type { FileChange } from "../markdown/edit.ts";
import { transact } from "../store/journal/transaction.ts";
import { foldersOf } from "../store/open/folders.ts";
import { loadPlan } from "../store/plan/load.ts";
import { stateChange } from "./change.ts";
import { refusal } from "./errors.ts";
import { asFileError, type Flow, flowFrom, type FlowPlace } from "./load.ts";
import type { JoinedPhase } from "./state.ts";
import { timestamp } from "./state_file.ts";

interface StartRequest {
  agents: 2 | 3;
  iteration?: string;
  /** The phase of the plan whose steps are the milestones. */
  phase?: string;
  /** Replace the flow that is there. */
  force?: boolean;
  now: Date;
}

export interface Started {
  /** Its number in the history, for `undo`. */
  entry?: number;
  /** Where the flow that it replaced is kept, with its log. */
  replaced?: string;
}

const DEFAULT_CAP = 3;

export async function startFlow(
  place: FlowPlace,
  request: StartRequest,
): Promise<Started & { flow: Flow }> {
  const plan = request.phase === undefined ? undefined : await phaseIn(place.root, request.phase);
  const iteration = request.iteration ?? slug(plan?.phase ?? basename(place.root));
  const after = firstText({ ...request, iteration }, plan);
  const written = await transact(place.store, (commit) => {
    if (host.stat(place.path) && !request.force) return undefined;
    const before = readText(place.path);
    const kept = before ? [keptCopy(place, before, request.now)] : [];
    const change = stateChange(place, { description: "start a flow", before, after });
    return {
      entry: commit([...kept, change], { summary: "flow init" }),
      replaced: kept[0] && nativePath(join(place.store, kept[0].path)),
    };
  }).catch((error) => Promise.reject(asFileError(error)));
  if (!written) {
    throw refusal(
      `${nativePath(place.path)} exists already`,
      "`stepwell flow next` shows that flow. --force moves it to history/ and starts anew.",
    );
  }
  return { flow: flowFrom(place, after), ...written };
}

function firstText({ iteration, agents, now }: StartRequest, plan?: JoinedPhase): string {
  const fields = {
    process_status: "PLANNING",
    iteration,
    agents,
    ...plan && { plan_phase: plan.phase, plan_steps: plan.steps.join(", ") },
    total_milestones: plan?.steps.length ?? 0,
    current_milestone: 0,
    turn: "pm",
    step: "SPEC_PENDING",
    profile: "null",
    review_round: 0,
    max_review_rounds: DEFAULT_CAP,
    spec_review_round: 0,
    max_spec_review_rounds: DEFAULT_CAP,
    blocked_reason: "null",
    done: "false",
    updated_by: "pm",
    updated_at: timestamp(now),
    seq: 0,
  };
  const lines = Object.entries(fields).map(([key, value]) => `${key}: ${value}`);
  return ["---", ...lines, "---", "", ...FORMATTER_HINTS, "", "# Turn-log", ""].join("\n");
}

/** Copies a state file that is about to be replaced to `history/` beside it, under a free name. */
function keptCopy(place: FlowPlace, text: string, now: Date): FileChange {
  const stem = join(dirname(place.path), "history", `flow-state-${timestamp(now).slice(0, 10)}`);
  let path = `${stem}.md`;
  for (let count = 2; host.stat(path); count++) path = `${stem}-${count}.md`;
  const texts = { description: "keep the earlier flow", before: undefined, after: text };
  return stateChange({ ...place, path }, texts);
}

async function phaseIn(root: string, phase: string): Promise<JoinedPhase> {
  const { milestonesOf } = await import("./phase.ts");
  return milestonesOf((await loadPlan(foldersOf(root).planRoot)).progress, phase);
}

function slug(name: string): string {
  return name.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu)?.join("-") ?? "flow";
}
