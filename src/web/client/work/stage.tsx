import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  Eye,
  GitPullRequest,
  Hourglass,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from "lucide-preact";
import type { JobView } from "../../../operations/work/job_view.ts";
import { isSuspect } from "../../../operations/work/report.ts";
import type { Usage } from "../../../agents/usage.ts";
import type { Stage } from "../../../runner/state/job.ts";

interface Look {
  name: string;
  icon: LucideIcon;
  tone: string;
  group: typeof GROUPS[number];
}

export const GROUPS = ["Needs you", "Under way", "Ended"] as const;

const BUSY = { icon: LoaderCircle, tone: "warn spinning", group: "Under way" } as const;
const LOOKS: Record<Stage, Look> = {
  claim: { ...BUSY, name: "Claiming" },
  prepare: { ...BUSY, name: "Preparing" },
  agent: { ...BUSY, name: "Agent at work" },
  check: { ...BUSY, name: "Checking" },
  review: { ...BUSY, name: "In review" },
  land: { ...BUSY, name: "Landing" },
  close: { ...BUSY, name: "Clearing up" },
  parked: { name: "Parked", icon: Eye, tone: "warn", group: "Needs you" },
  blocked: { name: "Blocked", icon: Ban, tone: "bad", group: "Needs you" },
  waiting: { name: "Waits to land", icon: Hourglass, tone: "warn", group: "Under way" },
  paused: { name: "Paused", icon: CirclePause, tone: "muted", group: "Under way" },
  landed: { name: "Landed", icon: CircleCheck, tone: "good", group: "Ended" },
  proposed: { name: "Proposed", icon: GitPullRequest, tone: "warn", group: "Needs you" },
  withdrawn: { name: "Withdrawn", icon: CircleDashed, tone: "muted", group: "Ended" },
};
const ORPHANED: Look = {
  name: "Its runner died",
  icon: TriangleAlert,
  tone: "bad",
  group: "Needs you",
};

const DOUBTFUL: Look = { name: "Doubtful", icon: TriangleAlert, tone: "warn", group: "Ended" };
const ASLEEP: Look = {
  name: "Waits for its agent",
  icon: Hourglass,
  tone: "warn",
  group: "Under way",
};

export function lookOf(job: JobView): Look {
  if (job.isOrphaned) return ORPHANED;
  return job.wait ? ASLEEP : isSuspect(job) ? DOUBTFUL : LOOKS[job.stage];
}

/** It counts on after the work was sent back. */
export function attemptOf({ attempt, earlierAttempts = 0 }: JobView): string {
  return `attempt ${earlierAttempts + attempt}`;
}

export function StageIcon({ job }: { job: JobView }) {
  const { icon: Icon, tone } = lookOf(job);
  return <Icon class={tone} />;
}

/** Empty if the agent has named none. */
export function costOf({ inputTokens, outputTokens, dollars }: Usage): string {
  const tokens = inputTokens + outputTokens;
  return [
    dollars && `$${dollars.toFixed(dollars < 0.1 ? 3 : 2)}`,
    tokens > 0 && `${tokens.toLocaleString("en", { notation: "compact" })} tokens`,
  ].filter(Boolean).join(", ");
}
