import { formatDuration } from "../../../base/words.ts";
import type { PathVariance, UnitVariance } from "../../../pipeline/records/variance_reports.ts";
import type { PassRate } from "../../../pipeline/values/statistics.ts";
import { useQuery } from "../state/query.ts";
import { Problem } from "../ui/controls.tsx";
import { counted, formatMoment } from "../ui/format.ts";
import { Box } from "../ui/sheet.tsx";
import { valueText } from "./shared.tsx";

const percent = (share: number) => `${Math.round(share * 100)}%`;
const figure = (value: number) => value.toLocaleString("en", { maximumSignificantDigits: 4 });

export function Variance({ id }: { id: string }) {
  const { data, error } = useQuery("pipeline show-variance", { report: id }, "runs");
  if (!data) return <Problem error={error} />;
  const { unit, runs, startedAt, interrupted, units } = data;
  return (
    <>
      <div>
        <h2 class="headline">Variance of {unit ?? "the whole pipeline"}</h2>
        <p class="muted">
          {formatMoment(startedAt)} · {counted(runs, "repetition")}
          {interrupted && ", then interrupted"}
        </p>
      </div>
      {units.toSorted((a, b) => unsteadiness(b) - unsteadiness(a)).map((each) => (
        <UnitChart key={each.name} {...each} />
      ))}
    </>
  );
}

function UnitChart(
  { name, passRate, distinctOutputs, durationMs, paths, assertions, failures, outputs }:
    UnitVariance,
) {
  const note = `${counted(distinctOutputs, "distinct output")} · ${
    formatDuration(durationMs.mean)
  } on average`;
  return (
    <Box title={name} label={`Variance of ${name}`} note={note}>
      <div class="box-body stack">
        <figure class="chart">
          <figcaption>Pass rate, with its 95% interval</figcaption>
          <Rate label="The unit" rate={passRate} />
          {assertions.map((assertion, at) => (
            <Rate key={at} label={assertion.name} rate={assertion} />
          ))}
        </figure>
        {distinctOutputs > 1 && (
          <figure class="chart">
            <figcaption>Agreement: the share of outputs with the most frequent value</figcaption>
            {paths.map(({ path, agreement, distinct }) => (
              <div key={path}>
                <span class="clip mono" title={path}>{path}</span>
                <span class="track">
                  <span
                    class={agreement === 1 ? "ok" : "varies"}
                    style={{ width: percent(agreement) }}
                  />
                </span>
                <span class="muted">{percent(agreement)}, {counted(distinct, "value")}</span>
              </div>
            ))}
          </figure>
        )}
        {paths.some(varies) && (
          <figure class="chart">
            <figcaption>Numbers: each repetition, from the least to the greatest</figcaption>
            {paths.filter(varies).map((path) => <Numbers key={path.path} {...path} />)}
          </figure>
        )}
        {failures.map(({ count, message }) => <p key={message} class="bad">{count} × {message}</p>)}
        <details>
          <summary class="muted">The most frequent outputs</summary>
          {outputs.map(({ count, output }, at) => (
            <figure key={at}>
              <figcaption>{counted(count, "time")}</figcaption>
              <pre>{valueText(output)}</pre>
            </figure>
          ))}
        </details>
      </div>
    </Box>
  );
}

/** Units that sometimes fail come first, then those whose output moves. */
function unsteadiness({ passRate, distinctOutputs }: UnitVariance): number {
  return passRate.rate < 1 ? 2 : Number(distinctOutputs > 1);
}

function varies({ numbers }: PathVariance): boolean {
  return numbers !== undefined && numbers.max > numbers.min;
}

function Rate(
  { label, rate: { passed, total, rate, low, high } }: { label: string; rate: PassRate },
) {
  return (
    <div>
      <span class="clip" title={label}>{label}</span>
      <span class="track">
        <span class="interval" style={{ left: percent(low), width: percent(high - low) }} />
        <span class="point" style={{ left: percent(rate) }} />
      </span>
      <span class="muted">{passed} of {total} ({percent(low)} to {percent(high)})</span>
    </div>
  );
}

function Numbers({ path, numbers }: PathVariance) {
  const { values, min, max, mean, standardDeviation } = numbers!;
  return (
    <div>
      <span class="clip mono" title={path}>{path}</span>
      <span class="row">
        <span class="muted">{figure(min)}</span>
        <span class="track grow">
          {values.map((value, at) => (
            <span
              key={at}
              class="point sample"
              title={String(value)}
              style={{ left: percent((value - min) / (max - min)) }}
            />
          ))}
        </span>
        <span class="muted">{figure(max)}</span>
      </span>
      <span class="muted">{figure(mean)} ± {figure(standardDeviation)}</span>
    </div>
  );
}
