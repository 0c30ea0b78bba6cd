import type { Need } from "../../runner/attention/need.ts";
import type { Settings } from "../../runner/settings/settings.ts";
import type { Usage } from "../../agents/usage.ts";
import type { JobView } from "./job_view.ts";

/** An item that was asked for or is ready, and is not taken. */
export interface PassedOver {
  id: string;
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
    checks: string[];
    resumes?: boolean;
    agent: string;
    model?: string;
  }[];
  passedOver: PassedOver[];
}

/** What a run has done. */
export interface WorkRun {
  applied: true;
  trunk: string;
  /** All that needs a person now, whether or not this run caused it. */
  needsYou: Need[];
  jobs: JobView[];
  /** Of this run alone. */
  usage: Usage;
  passedOver: PassedOver[];
  /** The branch that it landed on in place of the trunk. */
  onto?: string;
  /** What a person should know of the run as a whole. */
  notes: string[];
  /** Why it ended before it ran out of items. */
  stoppedBecause?: string;
  /** Set if the landed items stay in review until the trunk is pushed, as in a shared plan. */
  awaitsPush?: boolean;
  /** Whether a person ended it. */
  interrupted: boolean;
  /** What went wrong that was no agent's failure. */
  faults: string[];
}

export type WorkResult = WorkPreview | WorkRun;
