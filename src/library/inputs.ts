// Written from the operations' parameters by `deno task reference`. Do not edit.
// deno-fmt-ignore-file

/** A priority, as its icon or its name. */
export type PriorityInput = "🔴" | "🟠" | "🟡" | "🟢" | "🔵" | "critical" | "high" | "medium" | "low" | "test";

/** A step's status, as its icon or its name. */
export type StepStatusInput = "⬜" | "🔄" | "✅" | "⛔" | "open" | "running" | "done" | "blocked";

/** Pages through a list. */
export interface PageInput {
  /** At most this many */
  limit?: number;
  /** Skip this many */
  offset?: number;
}

/** What every write takes. */
export interface WriteInput {
  /** false writes */
  dryRun?: boolean;
  /** patch: only changes */
  detail?: "summary" | "diff" | "patch";
  /** Apply this preview */
  planId?: string;
  /** Commit the plan's files */
  commit?: boolean;
  /** Subject of that commit */
  commitMessage?: string;
}

/** What a write takes that can call an item done. */
export interface ProofInput {
  /** Make the proof first */
  verify?: boolean;
  /** Reason to skip the checks */
  unverified?: string;
}

/** The fields that track work. In an update, an empty value clears the field. */
export interface TrackingInput {
  /** Where the work stands */
  status?: "todo" | "doing" | "review" | "blocked" | "suggested";
  /** Who works on it */
  assignee?: string;
  /** YYYY-MM-DD, friday or +3d */
  due?: string;
  /** Tag names */
  tags?: readonly string[];
  /** IDs it waits for */
  dependsOn?: readonly string[];
  /** ID it is part of */
  parent?: string;
  /** Pipeline steps that must pass */
  check?: readonly string[];
  /** Lowest verdict it accepts */
  expect?: "altered" | "passed" | "proven";
  /** Not ready before this day */
  defer?: string;
  /** Markdown to add to the body */
  append?: string;
  /** Acceptance criteria to add */
  criteria?: readonly string[];
}

/** The input of `Project.init`. */
export interface InitInput {
  /** Language to write in */
  locale?: "en" | "de";
  /** Project name; default: the folder's */
  name?: string;
}

/** The input of `Project.status`. */
export interface StatusInput {
  /** What else to include */
  include?: readonly ("nextStepScope" | "templates")[];
  /** patch: short, no hashes */
  detail?: "summary" | "diff" | "patch";
}

/** The input of `Project.backlog`. */
export interface BacklogInput extends PageInput {
  /** Any of these */
  priority?: readonly (PriorityInput | "unknown")[];
  /** If false, only ticked items */
  open?: boolean;
  /** Exact section title */
  section?: string;
  /** Unclaimed and unblocked, the best first */
  ready?: boolean;
  /** Any of these */
  status?: readonly ("todo" | "doing" | "review" | "blocked" | "suggested" | "done" | "removed")[];
  /** Any of these */
  state?: readonly ("ready" | "waiting" | "deferred" | "doing" | "review" | "blocked" | "suggested" | "done" | "removed")[];
  /** Assigned to this name */
  assignee?: string;
  /** Any of these */
  tags?: readonly string[];
  /** Due on or before */
  dueBefore?: string;
  /** Due on or after */
  dueAfter?: string;
  /** Due before today */
  overdue?: boolean;
  /** Items that depend on this ID */
  dependsOn?: string;
  /** Children of this ID */
  parent?: string;
  /** List archived items instead */
  archived?: boolean;
  /** Only these fields */
  fields?: readonly ("id" | "title" | "priority" | "section" | "state" | "why" | "worktree" | "open" | "text" | "span" | "location" | "files" | "status" | "assignee" | "due" | "tags" | "dependsOn" | "parent" | "check" | "expect" | "defer" | "claimed" | "blockedBy" | "ready" | "children" | "ticked" | "criteria" | "notes" | "finished" | "verdict" | "reason")[];
}

/** The input of `Project.progress`. */
export interface ProgressInput extends PageInput {
  /** Only this status */
  status?: StepStatusInput | "unknown";
}

/** The input of `Project.add`. */
export interface AddInput extends WriteInput, TrackingInput {
  /** One line */
  title: string;
  /** Default: medium */
  priority?: PriorityInput;
  /** Default: its priority's section */
  section?: string;
  /** Default: the next free one */
  id?: string;
  /** Markdown body */
  text?: string;
  /** Ignored: worktrees always count */
  considerWorktrees?: boolean;
}

/** The input of `Project.update`. */
export interface UpdateInput extends WriteInput, TrackingInput {
  /** Item ID */
  id: string;
  /** One line */
  title?: string;
  /** Also moves it to that section */
  priority?: PriorityInput;
  /** Section to move it to */
  section?: string;
  /** top, bottom or a slot from 1 */
  position?: "top" | "bottom" | number;
  /** A new description; fields and notes stay */
  text?: string;
  /** Criteria to tick: numbers, or all */
  tick?: readonly string[];
  /** Criteria to untick */
  untick?: readonly string[];
  /** Tags to add */
  addTags?: readonly string[];
  /** Tags to take off */
  removeTags?: readonly string[];
  /** Dependencies to add */
  addDependsOn?: readonly string[];
  /** Dependencies to drop */
  removeDependsOn?: readonly string[];
  /** Fields to remove */
  clear?: readonly ("status" | "assignee" | "due" | "tags" | "dependsOn" | "parent" | "check" | "expect" | "defer")[];
}

/** The input of `Project.start`. */
export interface StartInput extends WriteInput {
  /** Default: your own name */
  assignee?: string;
  /** Default: the best ready item */
  id?: string;
  /** Any of these */
  priority?: readonly (PriorityInput | "unknown")[];
  /** Any of these */
  tags?: readonly string[];
  /** Due on or before */
  dueBefore?: string;
  /** Due before today */
  overdue?: boolean;
  /** Parts of this ID, at any depth */
  parent?: string;
  /** Keep it in this clone of a shared plan */
  offline?: boolean;
}

/** The input of `Project.note`. */
export interface NoteInput extends WriteInput {
  /** Default: the item you hold */
  id?: string;
  /** What others should know */
  text?: string;
  /** Block it on this question */
  ask?: boolean;
  /** Criteria to tick: numbers, or all */
  tick?: readonly string[];
  /** Default: your own name */
  assignee?: string;
}

/** The input of `Project.done`. */
export interface DoneInput extends WriteInput, ProofInput {
  /** Default: the item you hold */
  id?: string;
  /** More IDs */
  ids?: readonly string[];
  /** Criteria to tick: numbers, or all */
  tick?: readonly string[];
  /** One line: what later work should know */
  note?: string;
  /** Finish despite what is open; it is recorded */
  force?: boolean;
  /** Lowest verdict it accepts */
  expect?: "altered" | "passed" | "proven";
  /** Run only the checks; at most `passed` */
  quick?: boolean;
  /** Default: your own name */
  assignee?: string;
  /** Keep it in this clone of a shared plan */
  offline?: boolean;
}

/** The input of `Project.remove`. */
export interface RemoveInput extends WriteInput {
  /** Item ID */
  id: string;
  /** Why, in one line */
  note?: string;
  /** More IDs */
  ids?: readonly string[];
  /** Language to write in */
  locale?: "en" | "de";
}

/** The input of `Project.archive`. */
export interface ArchiveInput extends WriteInput, ProofInput {
  /** Item ID */
  id: string;
  /** One line: what was done */
  note?: string;
  /** More IDs */
  ids?: readonly string[];
  /** Language to write in */
  locale?: "en" | "de";
}

/** The input of `Project.planPhase`. */
export interface PlanPhaseInput extends WriteInput {
  /** "Phase 3 — Title" */
  phase?: string;
  /** Each a number and a name; cite an item as (H2) */
  steps: readonly { step: string; name: string }[];
  /** One line */
  goal?: string;
  /** One line */
  acceptance?: string;
  /** Refuse numbers used in other worktrees */
  considerWorktrees?: boolean;
}

/** The input of `Project.updateProgress`. */
export interface ProgressUpdateInput extends WriteInput, ProofInput {
  /** Default: the step's own */
  phase?: string;
  /** One or more, such as 2.1 */
  step: string | readonly string[];
  /** The new status */
  status: StepStatusInput;
  /** Renames the phase */
  title?: string;
  /** How it was verified, if the phase ends */
  note?: string;
  /** Commit hash, if the phase ends */
  checkpoint?: string;
  /** Language to write in */
  locale?: "en" | "de";
}
