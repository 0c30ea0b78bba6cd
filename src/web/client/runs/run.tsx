import { Columns2, X } from "lucide-preact";
import { capitalized, formatDuration } from "../../../base/words.ts";
import type { RunSummary, StepSummary, UnitSummary } from "../../../pipeline/report/summaries.ts";
import { parseUnitName } from "../../../pipeline/definition/graph.ts";
import { useQuery } from "../state/query.ts";
import { go, route } from "../state/route.ts";
import { Button, Problem, Remark } from "../ui/controls.tsx";
import { formatMoment } from "../ui/format.ts";
import { MenuButton } from "../ui/menu.tsx";
import { Box, useLimit } from "../ui/sheet.tsx";
import { Comparison } from "./comparison.tsx";
import { Outcome, timeOf } from "./shared.tsx";
import { UnitDetail } from "./unit.tsx";

const SHOWN_UNITS = { first: 300, factor: 4, label: "Show more units", look: "ghost" };

export function RunDetail({ id, others }: { id: string; others: readonly RunSummary[] }) {
  const { data, error } = useQuery("pipeline list-steps", { run: id }, "runs");
  if (!data) return <Problem error={error} />;
  const { run, units, steps, unfinished = [] } = data;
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
  const otherEntries = () =>
    others.filter((other) => other.id !== run.id).map((other) => ({
      label: [other.id, formatMoment(other.startedAt), other.case].filter(Boolean).join(" · "),
      icon: <Outcome status={other.status} />,
      run: () => go({ run: run.id, against: other.id, unit: undefined }),
    }));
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
            <Button
              onClick={() => go({ against: undefined, unit: undefined })}
            >
              <X />Stop comparing
            </Button>
          )
          : others.length > 1 && (
            <MenuButton
              entries={otherEntries}
            >
              <Columns2 />Compare with…
            </MenuButton>
          )}
      </div>
      {run.warnings.map((warning) => <Remark key={warning} text={warning} />)}
      {against ? <Comparison runA={against} runB={run.id} /> : (
        <>
          <Timeline run={run} units={units} chosen={unit} steps={steps} unfinished={unfinished} />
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
  /** The units that have started and not ended. */
  unfinished: readonly string[];
  chosen?: string;
}

/** The steps of which no unit has started. */
function awaitedSteps({ steps, units, unfinished }: TimelineProps): string[] {
  const begun = new Set([
    ...units.map(({ step }) => step),
    ...unfinished.map((name) => parseUnitName(name).step),
  ]);
  // An `each` without elements ends without a unit.
  const passed = new Set(
    steps.flatMap(({ name, needs }) => begun.has(name) ? [name, ...needs] : []),
  );
  return steps.filter(({ name, status }) => status === "pending" && !passed.has(name))
    .map(({ name }) => name);
}

function Timeline(props: TimelineProps) {
  const { run, units, unfinished, chosen } = props;
  const [limit, more] = useLimit(units.length, SHOWN_UNITS);
  const end = units.reduce((last, unit) => Math.max(last, unit.startMs + unit.durationMs), 1);
  const percent = (ms: number) => `${100 * ms / end}%`;
  return (
    <Box title="Timeline" note={formatDuration(run.durationMs) || capitalized(run.status)}>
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
        {[...unfinished, ...awaitedSteps(props)].map((name) => {
          const hasStarted = unfinished.includes(name);
          const status = hasStarted ? run.status : "skipped";
          return (
            <div key={name} role="group" aria-label={`Step ${name}`}>
              <Outcome status={status} />
              <span class="clip">{name}</span>
              <span />
              <span class="muted">
                {hasStarted ? status : run.status === "running" ? "waits" : "not run"}
              </span>
            </div>
          );
        })}
      </div>
      {more}
    </Box>
  );
}
