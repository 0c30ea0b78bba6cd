/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { Columns2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { RunSummary, StepSummary, UnitSummary } from "../../../operations/pipeline/replies.ts";
import { go, route } from "../state/route.ts";
import { Problem, Sentence } from "../ui/controls.tsx";
import { capitalized, formatDuration, formatMoment } from "../ui/format.ts";
import { showMenu } from "../ui/menu.tsx";
import { Comparison } from "./comparison.tsx";
import { Outcome, timeOf, usePipeline } from "./shared.tsx";
import { UnitDetail } from "./unit.tsx";

const SHOWN_UNITS = 300;

export function RunDetail({ id, others }: { id: string; others: readonly RunSummary[] }) {
  const { data, error } = usePipeline("pipeline list-steps", { run: id });
  if (!data) return <Problem error={error} />;
  const { run, units, steps } = data;
  const { against } = route.value;
  const failed = units.find(({ status }) => status === "failed");
  const unit = route.value.unit ?? (failed ?? units.at(-1))?.name;
  const counts = Object.entries(run.counts).filter(([, count]) => count > 0).map((
    [status, count],
  ) => `${count} ${status}`);
  const facts = [
    formatMoment(run.startedAt),
    counts.join(", "),
    run.case && `case ${run.case}`,
    run.commit && `commit ${run.commit.slice(0, 7)}${run.dirty ? " with changes" : ""}`,
  ];
  const chooseOther = (anchor: HTMLElement) =>
    showMenu(
      anchor,
      others.filter((other) => other.id !== run.id).map((other) => ({
        label: [other.id, formatMoment(other.startedAt), other.case].filter(Boolean).join(" · "),
        icon: <Outcome status={other.status} />,
        run: () => go({ run: run.id, against: other.id, unit: undefined }),
      })),
    );
  return (
    <>
      <div class="row wrap">
        <div class="grow">
          <h2 class="headline row">
            <Outcome status={run.status} />Run {run.id}
          </h2>
          <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        {against
          ? (
            <button
              type="button"
              class="button"
              onClick={() => go({ against: undefined, unit: undefined })}
            >
              <X />Stop comparing
            </button>
          )
          : others.length > 1 && (
            <button
              type="button"
              class="button"
              aria-haspopup="menu"
              onClick={(event) => chooseOther(event.currentTarget)}
            >
              <Columns2 />Compare with…
            </button>
          )}
      </div>
      {run.warnings.map((warning) => (
        <p key={warning} class="notice warn">
          <span>
            <Sentence text={capitalized(warning)} />
          </span>
        </p>
      ))}
      {against ? <Comparison runA={against} runB={run.id} /> : (
        <>
          <Timeline run={run} units={units} chosen={unit} steps={steps} />
          {unit && <UnitDetail key={`${run.id}/${unit}`} run={run.id} name={unit} />}
        </>
      )}
    </>
  );
}

interface TimelineProps {
  run: RunSummary;
  steps: readonly StepSummary[];
  units: readonly UnitSummary[];
  chosen?: string;
}

/** The steps that have not ended. One runs as soon as all that it needs has ended. */
function unfinishedSteps({ run, steps, units }: TimelineProps): { name: string; isDue: boolean }[] {
  if (run.status !== "running" && run.status !== "interrupted") return [];
  const begun = new Set(units.map(({ step }) => step));
  const isAwaited = (name: string) =>
    steps.some((step) => step.needs.includes(name) && begun.has(step.name));
  const hasEnded = (name: string) => units.some((unit) => unit.name === name) || isAwaited(name);
  return steps.filter(({ name, status }) => status === "pending" && !hasEnded(name))
    .map(({ name, needs }) => ({ name, isDue: needs.every((need) => begun.has(need)) }));
}

function Timeline(
  { run, steps, units, chosen }: TimelineProps,
) {
  const [limit, setLimit] = useState(SHOWN_UNITS);
  const end = units.reduce((last, unit) => Math.max(last, unit.startMs + unit.durationMs), 1);
  const percent = (ms: number) => `${100 * ms / end}%`;
  return (
    <section class="box">
      <div class="box-head row">
        <h3 class="grow">Timeline</h3>
        <span class="muted">{formatDuration(run.durationMs) || capitalized(run.status)}</span>
      </div>
      <div class="timeline">
        {units.filter(({ status }, at) => at < limit || status === "failed").map((
          { name, status, startMs, durationMs },
        ) => (
          <button
            key={name}
            type="button"
            aria-pressed={name === chosen}
            onClick={() => go({ run: run.id, unit: name }, { replace: true })}
          >
            <Outcome status={status} />
            <span class="clip">{name}</span>
            <span class="track">
              <span class={status} style={{ left: percent(startMs), width: percent(durationMs) }} />
            </span>
            <span class="muted">
              {timeOf({ status, durationMs })}
            </span>
          </button>
        ))}
        {unfinishedSteps({ run, steps, units }).map(({ name, isDue }) => {
          const status = isDue ? run.status : "skipped";
          return (
            <div key={name} role="group" aria-label={`Step ${name}`}>
              <Outcome status={status} />
              <span class="clip">{name}</span>
              <span />
              <span class="muted">
                {isDue ? status : run.status === "running" ? "waits" : "not run"}
              </span>
            </div>
          );
        })}
      </div>
      {units.length > limit && (
        <button
          type="button"
          class="button ghost"
          onClick={() => setLimit(limit * 4)}
        >
          Show more units
        </button>
      )}
    </section>
  );
}
