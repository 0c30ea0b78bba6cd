/** A finding fails validation; a warning does not. */
type Severity = "finding" | "warning";

interface CodeFacts {
  severity: Severity;
  /** When it is reported. */
  meaning: string;
  hint: string;
}

const REPAIR = "Run `stepwell repair`.";

function finding(meaning: string, hint: string): CodeFacts {
  return { severity: "finding", meaning, hint };
}

function warning(meaning: string, hint: string): CodeFacts {
  return { severity: "warning", meaning, hint };
}

/** Every code that validation reports. Findings are listed in this order. */
export const CODES = {
  PROJECT_NOT_INITIALIZED: finding(
    "None of the four files exists.",
    "If this project should keep a plan, `stepwell init` (tool docs_init) creates the files " +
      "from the templates.",
  ),
  CONFLICT_MARKER: finding(
    "A merge left a conflict marker. Writes are refused until it is gone.",
    "Run `stepwell repair`, which merges by item. In what is left, keep the text you want and " +
      "delete the marker lines.",
  ),
  MERGE_UNFINISHED: finding(
    "A merge or cherry-pick left an old ID in a file, undid an edit, or left a note outside its " +
      "archived item.",
    "Run `stepwell repair`. If it cannot, do by hand what is said here, and delete the comment " +
      "if there is one.",
  ),
  NOT_ARCHIVED: finding("An item is ticked but still in BACKLOG.md.", REPAIR),
  ID_DUPLICATE: finding("Two items in BACKLOG.md have one ID.", REPAIR),
  ID_CONVENTION: finding(
    "The ID of an item or index entry is not one capital and digits.",
    "Rename it, or add *(accepted: ID_CONVENTION)* to the line.",
  ),
  INDEX_WITHOUT_ARCHIVE: finding(
    "An index entry has no archive block.",
    "Restore the block from git, or add *(accepted: INDEX_WITHOUT_ARCHIVE)* to the line.",
  ),
  ARCHIVE_WITHOUT_INDEX: finding("A ticked archive block has no index entry.", REPAIR),
  WIP_WITHOUT_PLAN: finding("No phase has a running step in its scope.", REPAIR),
  PLAN_WITHOUT_WIP: finding(
    "An active phase has no step that is running or still to do.",
    "Add steps with `stepwell plan-phase`, or finish it by setting its last step to done again.",
  ),
  STEP_DUPLICATE: finding("Two table rows have one step number.", "Give one a free number."),
  DATE_LEGACY: finding(
    "A stamp has the old form MM/YYYY.",
    "Write it as YYYY-MM-DDTHH:mm, or add *(accepted: DATE_LEGACY)* to the line.",
  ),
  DEP_CYCLE: finding(
    "Items wait for each other.",
    "Drop one link with `stepwell update ID --depends-on …`.",
  ),

  PRIO_DUPLICATE: warning("A heading has several priority icons.", "Keep one; the first counts."),
  PRIO_UNKNOWN: warning(
    "A heading's icon is no priority.",
    "Set one with `stepwell update ID --priority …`.",
  ),
  PRIO_MISSING: warning(
    "A heading has no priority icon; the section's counts.",
    "Set one with `stepwell update ID --priority …`.",
  ),
  TITLE_EMPTY: warning("An item has no title.", "Set one with `stepwell update ID --title …`."),
  BLOCK_UNSTRUCTURED: warning(
    "An item's body has no field bullet.",
    "Start a line with a label, as in `- **Problem:** …`.",
  ),
  FIELD_UNREADABLE: warning(
    "A tracking field has a value that is not understood, or is written so that it is not read.",
    "Correct the line, or set the field anew with `stepwell update`.",
  ),
  ITEM_AMBIGUOUS: warning(
    "A line looks like an item but is not read as one.",
    "Write it as `### [ ] ID — Title — icon`, at the start of a line in a section, outside code and comments.",
  ),
  TASKS_UNREAD: warning(
    "BACKLOG.md has open tasks that are lines of a checklist, and no items.",
    "`stepwell import BACKLOG.md` converts them in place. It shows a preview first, and can be undone.",
  ),
  FENCE_UNCLOSED: warning(
    "A code fence or HTML comment is never closed.",
    "Close it where it should end.",
  ),
  STATUS_UNKNOWN: warning("A row's status is not understood.", "Use one of ⬜ 🔄 ✅ ⛔."),
  ROW_INCOMPLETE: warning("A row has no status.", "Give it one of ⬜ 🔄 ✅ ⛔ in its third cell."),
  ROW_IGNORED: warning(
    "A step's row stands outside the progress table.",
    "Move it below `## Progress`, with no heading or rule in between.",
  ),

  EMPTY_MARKER_STALE: warning('A "No open items" line stands beside an open item.', REPAIR),
  SCOPE_ROW_MISSING: warning("A row of an active phase is not in that phase's scope.", REPAIR),
  ID_REUSED: warning("An open item has the ID of an archived one.", REPAIR),
  DEP_UNKNOWN: warning(
    "A dependency or parent names no item.",
    "Correct it with `stepwell update ID --depends-on …` or `--parent …`.",
  ),
  REFERENCE_AMBIGUOUS: warning(
    "An item was renumbered, and a link or step that has the old ID may mean it.",
    "Correct those that do, then delete the comment.",
  ),
  CHECK_UNKNOWN: warning(
    "A Check field names no pipeline step.",
    "Correct the name or the pipeline, or add the step with `stepwell pipeline add-step`.",
  ),
  STEP_NOT_STRICT: warning(
    "A step that prints JSON has a pipe and no assertion, so only the pipe's end can fail it.",
    "Give the step `strict: true`, or `strict: false` if that is what you want.",
  ),
  INDEX_LOCATION: warning(
    "An index entry is not in the index that belongs to its block's file.",
    "Move the line there.",
  ),
  PHASE_PLANNED: warning(
    "An active phase has not begun.",
    "Start its first step with `stepwell progress-update` when work begins.",
  ),
  PHASE_MIDWAY: warning(
    "An active phase has steps left, and none is running.",
    "Start or unblock the next step with `stepwell progress-update`.",
  ),
} as const satisfies Record<string, CodeFacts>;

export type Code = keyof typeof CODES;

/** One thing that validation reports. */
export interface Problem {
  code: Code;
  /** Relative to the project's root. */
  file: string;
  line: number;
  message: string;
  /** The ID, step, phase, stamp or heading that it is about. */
  subject: string;
}

/** One thing that a repair does. */
export interface Mend {
  /** What validation reports for it, or else what a merge has left. */
  code: Code | "MERGE_CONFLICT" | "MERGE_RENUMBERED" | "MERGE_ARCHIVED_TWICE";
  /** Relative to the project's root. */
  file: string;
  /** The ID, step, phase or heading that it is about. */
  target: string;
  /** Such as "archive H2". */
  description: string;
}

/** What a repair does, and what it leaves to a person. */
export interface Repairs {
  actions: Mend[];
  skipped: (Pick<Mend, "code" | "file"> & { reason: string })[];
}
