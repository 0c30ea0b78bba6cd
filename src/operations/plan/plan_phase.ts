import { StepwellError } from "../../base/error.ts";
import { plural } from "../../base/words.ts";
import { nativePath } from "../../host/mod.ts";
import { planPhase } from "../../plan/edit/plan_phase.ts";
import { findPhase, type Plan } from "../../plan/plan.ts";
import { type Phase, phaseLabel } from "../../plan/progress/phase.ts";
import type { SiblingPlan } from "../../store/plan/siblings.ts";
import { defineOperation } from "../operation.ts";
import { flag, list, optionalText, record, text, withDefault } from "../params.ts";
import { defineEdit } from "../plan_edit.ts";
import { commitFlags, writeParams } from "../plan_params.ts";
import { writeView } from "../write_view.ts";
import { runWrite, type WriteResult } from "../writing.ts";

export const edit = defineEdit({
  params: {
    phase: optionalText('"Phase 3 — Title"', "PHASE"),
    steps: list(record("Each a number and a name; cite an item as (H2)", {
      flag: "step",
      placeholder: '"N.M Name"',
      shape: { step: text(""), name: text("") },
      read(words) {
        const [, step, name] = /^\s*(\S*)(.*)$/s.exec(words)!;
        return { step, name };
      },
    })),
    goal: optionalText("One line"),
    acceptance: optionalText("One line"),
  },
  make: (input, { revision }) => ({
    phase: planPhase(revision, input),
    steps: input.steps.map(({ step }) => step.trim()),
  }),
  factsOf: ({ phase, steps }) => ({ phase: phase.name, steps }),
});

export const operation = defineOperation({
  summary: "Plan a new phase with its steps, or add steps to an active one.",
  examples: [
    'stepwell plan-phase --phase "Phase 3 — Reports" --step "3.1 Overdue list (M4)" ' +
    '--step "3.2 CSV export (L2)" --apply',
  ],
  effect: "write",
  positionals: ["phase"],
  params: {
    ...edit.params,
    considerWorktrees: withDefault(flag("Refuse numbers used in other worktrees"), false),
    ...writeParams,
    ...commitFlags,
  },

  run: (input, context): Promise<WriteResult<{ phase: string }>> =>
    runWrite(input, context, (revision, siblings) => {
      const { phase, steps } = edit.make(input, { revision });
      for (const sibling of input.considerWorktrees ? siblings.plans : []) {
        refuseClash({ phase, steps, own: revision.plan }, sibling);
      }
      return {
        facts: { phase: input.phase || phase.name },
        summary: `plan ${phase.name}`,
        commitSubject: `docs(progress): plan ${phase.name}`,
        outcomes: [`Planned ${plural(steps.length, "step")} of ${phaseLabel(phase)}`],
        subjects: steps,
      };
    }),

  ...writeView,
});

function refuseClash(
  { phase, steps, own }: { phase: Phase; steps: string[]; own: Plan },
  { root, plan }: SiblingPlan,
): void {
  const step = plan.progress.rows.find((row) => steps.includes(row.step))?.step;
  const isNewInBoth = !findPhase(own, phase.name) && findPhase(plan, phase.name);
  if (!step && !isNewInBoth) return;
  const taken = isNewInBoth ? phase.name : `step ${step}`;
  throw new StepwellError("WORKTREE_CLASH", `${taken} exists in the worktree ${nativePath(root)}`, {
    hint: "Choose another number, or merge that worktree's branch first.",
  });
}
