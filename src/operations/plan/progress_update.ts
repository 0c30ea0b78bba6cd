import { updateProgress } from "../../plan/edit/update_progress.ts";
import { defineOperation } from "../operation.ts";
import { list, optionalText, text } from "../params.ts";
import { defineEdit } from "../plan_edit.ts";
import {
  commitParams,
  locale,
  proofParams,
  stepStatus,
  structured,
  writeParams,
} from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

/** What a progress update reports. */
export interface ProgressFacts {
  /** Whether the phase was archived. */
  completedPhase: boolean;
  /** Present if there were several. */
  steps?: string[];
}

const DOC_SYNC_REMINDER =
  "The phase is over: check that the agent instructions, README and method documents still hold.";

export const edit = defineEdit({
  params: {
    phase: optionalText("Default: the step's own", "PHASE"),
    step: list(text("One or more, such as 2.1", { placeholder: "STEP" }), { commas: true }),
    status: stepStatus("The new status"),
    title: optionalText("Renames the phase"),
    note: optionalText("How it was verified, if the phase ends"),
    checkpoint: optionalText("Commit hash, if the phase ends", "SHA"),
  },
  make: (input, { revision }) => updateProgress(revision, { ...input, steps: input.step }),
  factsOf: ({ phaseName, completedPhase }, { step }) => ({
    phase: phaseName,
    steps: step,
    completedPhase,
  }),
});

export const operation = defineOperation({
  summary: "Set the status of steps. Finishing the last one archives the phase.",
  details: "Several steps are one write. A blocked step, or a scope entry without a row, keeps " +
    "its phase open. Phases enter the archive in the order in which they are finished.",
  examples: [
    "stepwell progress-update --step 2.3 --status running --apply",
    'stepwell progress-update --step 2.3,2.4 --status done --note "41 tests pass"',
  ],
  effect: "write",
  params: {
    ...edit.params,
    locale,
    ...proofParams,
    ...writeParams,
    ...commitParams,
    structured,
  },

  run: (input, context): Promise<WriteResult<ProgressFacts>> =>
    runWrite(input, context, (revision) => {
      const { phase, step: steps, status, title, note, checkpoint } = input;
      const { phaseName, completedPhase } = edit.make(input, { revision });
      const several = steps.length > 1;
      const summary = `${several ? "steps" : "step"} ${steps.join(", ")} ${status}`;
      return {
        facts: { completedPhase, steps: several ? steps : undefined },
        previewFacts: {
          phase: phase || phaseName,
          step: several ? steps : steps[0],
          status,
          title,
          note: note?.trim() || undefined,
          checkpoint: checkpoint?.toLowerCase(),
          docSyncReminder: completedPhase ? DOC_SYNC_REMINDER : undefined,
        },
        summary,
        commitSubject: `docs(progress): ${summary}`,
        outcomes: [
          `${several ? "Steps" : "Step"} ${steps.join(", ")} ${several ? "are" : "is"} ${status}`,
          ...completedPhase ? [`${phaseName} is complete and archived`, DOC_SYNC_REMINDER] : [],
        ],
        subjects: [...steps, phaseName],
      };
    }),

  ...writeView,
});
