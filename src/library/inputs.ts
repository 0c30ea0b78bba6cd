/** The inputs of the library's methods. docs/reference.md explains each as a flag. */
import type { ItemView } from "../operations/item_view.ts";
import type { ItemStatus, Locale, PriorityIcon, StatusIcon } from "../plan/format/vocabulary.ts";

/** A priority, as its icon or its name. */
export type PriorityInput = PriorityIcon | "critical" | "high" | "medium" | "low" | "test";

/** A step's status, as its icon or its name. */
export type StepStatusInput = StatusIcon | "open" | "running" | "done" | "blocked";

/** Pages through a list. */
export interface PageInput {
  limit?: number;
  offset?: number;
}

/** What every write takes. */
export interface WriteInput {
  /** Only `false` writes. */
  dryRun?: boolean;
  detail?: "summary" | "diff" | "patch";
  /** From a preview: refuse if the changes would now differ from it. */
  planId?: string;
  /** Commit the plan's files afterwards. */
  commit?: boolean;
  commitMessage?: string;
}

/** What a write takes that can call an item done. */
export interface ProofInput {
  /** Run the item's checks first. It needs `mayRunCommands`. */
  verify?: boolean;
  /** The reason to go on without a passing check. */
  unverified?: string;
}

/** The fields that track work. In an update, an empty value clears the field. */
export interface TrackingInput {
  status?: ItemStatus;
  assignee?: string;
  due?: string;
  tags?: readonly string[];
  dependsOn?: readonly string[];
  parent?: string;
  check?: readonly string[];
  /** Markdown to add at the end of the body. */
  append?: string;
}

/** The input of `Project.init`. */
export interface InitInput {
  locale?: Locale;
  name?: string;
}

/** The input of `Project.status`. */
export interface StatusInput {
  include?: readonly ("nextStepScope" | "templates")[];
}

/** The input of `Project.backlog`. */
export interface BacklogInput extends PageInput {
  priority?: readonly (PriorityInput | "unknown")[];
  open?: boolean;
  section?: string;
  /** Open, unclaimed and unblocked items, best first. */
  ready?: boolean;
  status?: readonly (ItemStatus | "done" | "removed")[];
  assignee?: string;
  tags?: readonly string[];
  dueBefore?: string;
  dueAfter?: string;
  overdue?: boolean;
  dependsOn?: string;
  parent?: string;
  archived?: boolean;
  fields?: readonly Exclude<keyof ItemView, "raw">[];
}

/** The input of `Project.progress`. */
export interface ProgressInput extends PageInput {
  status?: StepStatusInput | "unknown";
}

/** The input of `Project.add`. */
export interface AddInput extends TrackingInput, WriteInput {
  title: string;
  priority: PriorityInput;
  section?: string;
  id?: string;
  text?: string;
}

/** The input of `Project.update`. */
export interface UpdateInput extends TrackingInput, WriteInput {
  id: string;
  title?: string;
  priority?: PriorityInput;
  section?: string;
  position?: "top" | "bottom" | number;
  /** Replaces the whole body. */
  text?: string;
  clear?: readonly Exclude<keyof TrackingInput, "append">[];
}

/** The input of `Project.remove`. */
export interface RemoveInput extends WriteInput {
  id: string;
  note?: string;
  locale?: Locale;
}

/** The input of `Project.archive`. */
export interface ArchiveInput extends RemoveInput, ProofInput {}

/** The input of `Project.planPhase`. */
export interface PlanPhaseInput extends WriteInput {
  /** `Phase 3` or `Phase 3 — Title`. */
  phase: string;
  steps: readonly { step: string; name: string }[];
  goal?: string;
  acceptance?: string;
}

/** The input of `Project.updateProgress`. */
export interface ProgressUpdateInput extends ProofInput, WriteInput {
  phase: string;
  step: string | readonly string[];
  status: StepStatusInput;
  /** Renames the phase. */
  title?: string;
  note?: string;
  checkpoint?: string;
  locale?: Locale;
}
