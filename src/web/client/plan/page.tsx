import { ListChecks, Plus } from "lucide-preact";
import type { PlannedPhase } from "../../protocol.ts";
import { useQuery } from "../state/query.ts";
import { projectId } from "../state/route.ts";
import { write } from "../state/writes.ts";
import { Button, Empty, Problem } from "../ui/controls.tsx";
import { Field, FormDialog, InputField, showDialog } from "../ui/dialog.tsx";
import { PageBar } from "../ui/page_bar.tsx";
import { Findings } from "./findings.tsx";
import { Phase, usePhases } from "./phase.tsx";

export function PlanPage() {
  const { data: phases, error } = usePhases();
  const steps = useQuery("status", { detail: "summary" }).data?.doneQuote;
  return (
    <>
      <PageBar note={steps?.total ? `${steps.done} of ${steps.total} steps done` : undefined}>
        <Button look="primary" onClick={() => showDialog(<PhaseForm phases={phases ?? []} />)}>
          <Plus />Plan a phase
        </Button>
      </PageBar>
      <div class="scroll">
        <div class="sheet">
          <Problem error={error} />
          {phases && <Findings />}
          {phases?.map((phase) => <Phase key={phase.name} phase={phase} />)}
          {phases?.length === 0 && (
            <Empty
              icon={ListChecks}
              title="No phase is planned"
              text="A phase is a milestone: a goal, and a few steps that lead to it. Agents take the next open step."
            />
          )}
        </div>
      </div>
    </>
  );
}

function PhaseForm({ phases }: { phases: readonly PlannedPhase[] }) {
  const names = phases.flatMap(({ name, steps }) => [name, ...steps.map(({ step }) => step)]);
  const next = Math.max(0, ...names.map((name) => Number(/\d+/.exec(name) ?? 0))) + 1;
  const save = ({ title, goal, steps = "" }: Record<string, string>) =>
    write("plan-phase", {
      phase: `Phase ${next} — ${title}`,
      goal: goal || undefined,
      steps: steps.split("\n").filter((line) => line.trim()).map((name, at) => ({
        step: `${next}.${at + 1}`,
        name,
      })),
    });
  return (
    <FormDialog
      title={`Plan phase ${next}`}
      action="Plan"
      draft={`${projectId.value}/new-phase`}
      onSubmit={save}
    >
      <InputField label="Title" name="title" required />
      <InputField label="Goal" name="goal" />
      <Field label="Steps, one a line">
        <textarea
          name="steps"
          rows={5}
          required
          placeholder="Cite an item in brackets: Overdue list (M4)"
        />
      </Field>
    </FormDialog>
  );
}
