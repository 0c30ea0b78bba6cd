import type { State } from "../../plan/item/state.ts";
import type { Settings } from "../../runner/settings/settings.ts";
import type { Report } from "./report.ts";

/** An item that was asked for or is ready, and is not taken. */
export interface PassedOver {
  id: string;
  state?: State;
  reason: string;
}

/** What a run would do. */
export interface WorkPreview {
  dryRun: true;
  applied: false;
  trunk: string;
  /** The agent's command line. */
  command: string[];
  settings: Settings;
  /** What would be confined, in words. */
  sandbox: string;
  /** In the order that they would be taken if each of them landed. */
  items: {
    id: string;
    title: string;
    state?: State;
    checks: string[];
    resumes?: boolean;
    agent: string;
    model?: string;
  }[];
  passedOver: PassedOver[];
}

/** What a run has done. Its jobs and its usage are those of this run alone. */
export interface WorkRun extends Report {
  applied: true;
  trunk: string;
  passedOver: PassedOver[];
  /** The branch that it landed on in place of the trunk. */
  onto?: string;
  notes: string[];
  faults: string[];
  /** Set if the landed items stay in review until the trunk is pushed, as in a shared plan. */
  awaitsPush?: boolean;
  /** Whether a person ended it. */
  interrupted: boolean;
}

export type WorkResult = WorkPreview | WorkRun;
