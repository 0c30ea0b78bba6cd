/** @jsxRuntime automatic */
/** @jsxImportSource preact */
import { Columns2, X } from "lucide-preact";
import { useState } from "preact/hooks";
import type { RunSummary, UnitSummary } from "../../../operations/pipeline/replies.ts";
import { go, route } from "../state/route.ts";
import { Problem, Sentence } from "../ui/controls.tsx";
import { capitalized, formatDuration, formatMoment } from "../ui/format.ts";
import { showMenu } from "../ui/menu.tsx";
import { Comparison } from "./comparison.tsx";
import { Changes, Outcome, timeOf, usePipeline, valueText } from "./shared.tsx";

const SHOWN_UNITS = 300;

export function RunDetail({ id, others }: { id: string; others: readonly RunSummary[] }) {
  const { data, error } = usePipeline("pipeline list-steps", { run: id });
  if (!data) return <Problem error={error} />;
  const { run, units } = data;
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
          <Timeline run={run} units={units} chosen={unit} />
          {unit && <UnitDetail run={run.id} name={unit} />}
        </>
      )}
    </>
  );
}

function Timeline(
  { run, units, chosen }: { run: RunSummary; units: readonly UnitSummary[]; chosen?: string },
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

function UnitDetail({ run, name }: { run: string; name: string }) {
  const { data, error } = usePipeline("pipeline show", { run, unit: name });
  if (!data) return <Problem error={error} />;
  const { unit, output, cut, log } = data;
  const printed = (output as { stdout?: unknown } | undefined)?.stdout;
  const isText = typeof printed === "string" && Object.keys(output!).length === 1;
  const texts = {
    [cut ? "Output (shortened)" : "Output"]: output !== undefined &&
      valueText(isText ? printed : output),
    Log: log || unit?.excerpt,
  };
  return (
    <section class="box" aria-label={`Unit ${name}`}>
      <div class="box-head row">
        {unit && <Outcome status={unit.status} />}
        <h3 class="grow">{name}</h3>
        <span class="muted">{unit?.ranIn && `From run ${unit.ranIn}`}</span>
      </div>
      <div class="box-body stack">
        {unit?.reason && (
          <p class={unit.status === "failed" ? "bad" : "muted"}>
            {capitalized(unit.reason.message)}
          </p>
        )}
        {unit?.assertions?.map(({ name, expr, passed, message, values = [] }, at) => (
          <div key={at} class="row top">
            <Outcome status={passed ? "ok" : "failed"} />
            <div class="grow stack tight">
              <p>
                {name !== expr && name} <code>{expr}</code> <span class="muted">{message}</span>
              </p>
              {values.map(({ path, value }) => (
                <pre key={path}>{path} = {JSON.stringify(value) ?? "(nothing)"}</pre>
              ))}
            </div>
          </div>
        ))}
        {unit?.changes && <Changes changes={unit.changes} />}
        {Object.entries(texts).filter(([, text]) => text).map(([label, text]) => (
          <figure key={label}>
            <figcaption>{label}</figcaption>
            <pre class="tall" tabIndex={0}>{text}</pre>
          </figure>
        ))}
      </div>
    </section>
  );
}
