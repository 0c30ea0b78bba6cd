import { ChevronRight, CircleDashed } from "lucide-preact";
import { capitalized } from "../../../base/words.ts";
import type { StatusIcon as StepIcon } from "../../../plan/format/vocabulary.ts";
import type { Column, PlannedPhase } from "../../protocol.ts";
import { finish } from "../item/finishing.tsx";
import { ItemChip } from "../item/properties.tsx";
import { request } from "../state/api.ts";
import { project } from "../state/data.ts";
import { type Loaded, useLive } from "../state/query.ts";
import { projectId } from "../state/route.ts";
import { write } from "../state/writes.ts";
import { Sentence } from "../ui/controls.tsx";
import { Meter, StatusIcon } from "../ui/marks.tsx";
import { MenuButton } from "../ui/menu.tsx";
import { Property } from "../ui/sheet.tsx";

const STEP_STATES: Record<StepIcon, { name: string; looksLike: Column }> = {
  "⬜": { name: "Open", looksLike: "todo" },
  "🔄": { name: "In progress", looksLike: "doing" },
  "⛔": { name: "Blocked", looksLike: "blocked" },
  "✅": { name: "Done", looksLike: "done" },
};

export function usePhases(): Loaded<PlannedPhase[]> {
  return useLive("phases", "plan", () => request("phases", { project: projectId.peek() }));
}

export function Phase({ phase }: { phase: PlannedPhase }) {
  const { name, title, state, done, total, steps, goal, acceptance, verification } = phase;
  const texts = Object.entries({ goal, acceptance, verification }).filter(([, text]) => text);
  const tone = { running: "warn", done: "good", paused: "", planned: "" }[state];
  return (
    <details class="box phase" open={state !== "done"}>
      <summary class="row">
        <ChevronRight />
        <h2 class="clip">
          <span class="muted">{name}</span> {title}
        </h2>
        <span class={`chip ${tone}`}>{capitalized(state)}</span>
        {phase.hasNoBlock && (
          <span class="muted wide-only">No phase block describes these rows</span>
        )}
        <span class="grow" />
        <span class="muted">{done}/{total}</span>
        <Meter value={done} max={total} label={`Progress of ${name}`} />
      </summary>
      {texts.length > 0 && (
        <dl class="facts">
          {texts.map(([label, text]) => (
            <Property key={label} label={capitalized(label)}>
              <Sentence text={text!} />
            </Property>
          ))}
        </dl>
      )}
      <ul class="rows">
        {steps.map((step) => <StepRow key={step.step} phase={phase} row={step} />)}
        {phase.missingSteps?.map(({ step, name }) => (
          <li key={step} class="row">
            <span class="icon-button">
              <CircleDashed />
            </span>
            <span class="step-number muted">{step}</span>
            <span class="grow">
              <Sentence text={name} />
            </span>
            <span class="chip warn" title="It is in the phase’s scope, and keeps the phase open">
              No row
            </span>
          </li>
        ))}
      </ul>
    </details>
  );
}

function StepRow(
  { phase, row: { step, name, status, items } }: {
    phase: PlannedPhase;
    row: PlannedPhase["steps"][number];
  },
) {
  const state = status === "unknown"
    ? { name: "Unknown", looksLike: "todo" as const }
    : STEP_STATES[status];
  const entries = () =>
    Object.entries(STEP_STATES).map(([icon, { name, looksLike }]) => ({
      label: name,
      icon: <StatusIcon status={looksLike} />,
      isChosen: icon === status,
      run: () =>
        finish((proof) =>
          write("progress-update", { phase: phase.name, step, status: icon, ...proof }, {
            message: `Step ${step}: ${name}`,
          })
        ),
    }));
  return (
    <li class="row">
      <MenuButton
        class="icon-button"
        aria-label={`Step ${step}: ${state.name}`}
        title={state.name}
        disabled={phase.state === "done"}
        entries={entries}
      >
        <StatusIcon status={state.looksLike} />
      </MenuButton>
      <span class="step-number muted">{step}</span>
      <span class="grow">
        <Sentence text={name.replace(` (${items.join(", ")})`, "")} />
      </span>
      {items.map((id) => <ItemChip key={id} id={id} project={project.value?.id ?? ""} />)}
    </li>
  );
}
