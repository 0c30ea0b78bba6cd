/** What is stored of the work on one item. */
import type { Unavailability } from "../../agents/output/unavailable.ts";
import type { Usage } from "../../agents/usage.ts";
import { clockText } from "../../base/clock.ts";
import type { Part } from "../../git/whole_tree.ts";
import type { TrunkMove } from "../../landing/land.ts";
import type { ProofVerdict } from "../../plan/item/ending.ts";
import type { Evidence } from "../../proof/evidence.ts";
import type { Refusal } from "./refusals.ts";
import type { ChangeSize } from "./change_size.ts";

/** The stages in which a runner has something to do, in their usual order. */
export const ACTIVE_STAGES = [
  "claim",
  "prepare",
  "agent",
  "check",
  "review",
  "land",
  "close",
] as const;
export type ActiveStage = typeof ACTIVE_STAGES[number];

/**
 * - `landed`: the code and the archiving are on the trunk.
 * - `proposed`: the proven branch is left for a pull request.
 * - `parked`: a person must approve or reject it.
 * - `waiting`: it is proven, but something in the main folder is in the way.
 * - `blocked`: it ran out of attempts, or its agent has a question.
 * - `paused`: it was interrupted or sent back, and the next run carries on.
 * - `withdrawn`: a person released, blocked or removed the item.
 */
export type JobEnding =
  | "landed"
  | "proposed"
  | "parked"
  | "waiting"
  | "blocked"
  | "paused"
  | "withdrawn";

/** The endings on which a person can decide. */
export const DECIDABLE: readonly Stage[] = ["parked", "proposed", "waiting"];

export type Stage = ActiveStage | JobEnding;

export const SETBACK_KINDS = [
  "check",
  "hook",
  "criteria",
  "unchanged",
  "timeout",
  "history",
  "conflict",
  "review",
  "verdict",
] as const;

/** Why an attempt failed. */
export interface Setback {
  kind: typeof SETBACK_KINDS[number];
  /** One line. */
  cause: string;
  /** For the agent, such as the end of a check's output. */
  details?: string;
}

/** Why no agent works on a job just now. */
export interface Wait {
  kind: Unavailability["kind"];
  /** One line, with the client's own words. */
  cause: string;
  /** When the agent is asked again. */
  until: string;
}

export interface Job {
  version: 1;
  id: string;
  title: string;
  stage: Stage;
  /** What `close` ends in. */
  ending?: JobEnding;
  /** What in the main folder it is waiting for just now. */
  waitsFor?: string;
  wait?: Wait;
  /** All its waits so far, with the cause of the last. */
  waited?: { seconds: number; cause: string };
  /** Why it has ended as it has. */
  reason?: string;
  /** What follows `prepare`, so that work which was interrupted goes on where it was. */
  resumeAt: "agent" | "check" | "land";
  /** Counts from 1. */
  attempt: number;
  /** Those that it had before it was given fresh ones. */
  earlierAttempts?: number;
  setback?: Setback;
  /** Why a person must look, whatever the checks say. */
  concern?: string;
  /** Whether the agent has set the item to blocked. */
  isGivenUp?: boolean;
  /** What it needs a person to answer. */
  question?: string;
  /** The end of what the agent said in its latest attempt. */
  lastWords?: string;
  /** What its checks have shown, once they have passed. */
  evidence?: Evidence;
  /** How its checks went when they last ran. */
  checkResults?: { step: string; passed: boolean; message?: string }[];
  isApproved?: boolean;
  approvedBy?: string;
  /** It is a parent with no code of its own, and is finished on its parts and its checks. */
  isOnlyParts?: boolean;
  /** What the agent had to say at the end, in one line. */
  summary?: string;
  /** The commit message that it asked for, and that of the commits that it made itself. */
  message?: string;
  committedMessage?: string;
  /** Of its change, when it last ended. */
  size?: ChangeSize;
  /** The criteria that were open when its latest attempt started, and when any of them did. */
  unticked?: { attempt: string[]; job: string[] };
  /** A person has sent it back, and so it comes back to a person. */
  wasRejected?: boolean;
  /** It has landed on a branch for review, although its verdict is too low. */
  isDoubtful?: boolean;
  /** It is parked because its verdict is too low. */
  isTooLow?: boolean;
  /** The tests, or else the checks, that failed and then passed on the same files. */
  flaky?: string[];
  /** Whether its agent ran in the sandbox, as its code then always does. */
  isConfined?: boolean;
  refusals?: Refusal[];
  /** Whether this attempt has met a new one, which is no fault of the agent's. */
  isExcused?: boolean;

  /** The runner that drives it, or last did. */
  runner: string;
  /** The item's assignee while it is claimed. */
  actor: string;
  /** Whom it was assigned to before that. */
  assignedTo?: string;
  /** The item's Check when it was claimed. Absent until it was. */
  checks?: string[];
  /** Its Expect when it was claimed. */
  expect?: ProofVerdict;
  /** The verdicts for which the work has gone back to the agent, each of which it does once. */
  returnedFor?: ProofVerdict[];
  /** The items that its agent added. */
  addedItems: string[];

  trunk: string;
  landsOn: "trunk" | "branch";
  /** The branch that it lands on in place of the trunk. */
  onto?: string;
  /** Whether the trunk is the remote's. */
  pushes: boolean;
  branch: string;
  /** The top folder of its worktree. While it has none, a path beside the others that no job uses. */
  folder: string;
  /** The worktree that it had last, which another job may have by now. */
  lastFolder?: string;
  /** The submodules as its worktree got them. */
  submodules?: Part[];
  /** The repositories within its worktree that held work, and where they lie now. */
  keptRepositories?: { path: string; place: string }[];
  /** The trunk's commit that the work lies on. Absent until there is a branch. */
  base?: string;
  /** The last commit of the branch that the runner has seen to be sound. */
  head?: string;
  /** Set while the worktree may hold work that is in no commit. */
  isDirty?: boolean;
  /** The tree that the last setback was about. */
  refusedTree?: string;
  /** The files in which the agent must settle a conflict. */
  conflicts?: string[];
  /** What `copy` and `setup` put into the worktree. It is never committed. */
  localPaths?: string[];
  /** The entries that the stash had when the agent started. */
  stashes?: string[];
  /** Folders with an agent's files that git could not record. */
  setAside?: string[];
  /** The commit that was left for a pull request. */
  proposed?: string;
  /** The commit that is being put on the trunk, or has been. */
  landing?: TrunkMove;
  /** The commit in which the remote has it, as this clone last sent or took it. */
  sharedAs?: string;
  /** What in its work must not leave this machine. */
  secret?: string;
  /** Set for a job that this clone knows only from the remote. */
  machine?: string;
  /** When the lease of that machine's runner lapses, in milliseconds since 1970. */
  heldUntil?: number;

  agent: string;
  /** The agent's conversation, which a retry resumes. */
  session?: { id: string; usage: Usage };
  usage: Usage;
  startedAt: string;
  updatedAt: string;
}

/** Whether it waits beyond that time for an agent that is out, and not just after its own failure. */
export function isAsleep({ wait }: Job, time: number): boolean {
  return !!wait && wait.kind !== "unknown" && Date.parse(wait.until) > time;
}

export function waitText({ cause, until }: Wait, now: Date): string {
  return `waits until ${clockText(new Date(until), now)}, since ${cause}`;
}

export function isActive({ stage }: Job): boolean {
  return (ACTIVE_STAGES as readonly string[]).includes(stage);
}

/** A claim belongs to the lease of the runner whose ID ends its assignee. */
export function actorUnder(runner: string, { actor, pushes }: Job): string {
  return pushes ? `${actor.replace(/-[\da-f]{6}$/, "")}-${runner}` : actor;
}

/** Marks a commit as the runner's own, so that its message does not land. */
export function keepsakeSubject({ attempt, id }: Pick<Job, "attempt" | "id">): string {
  return `Attempt ${attempt} at ${id}`;
}
