import { Activity, ChartScatter } from "lucide-preact";
import { useState } from "preact/hooks";
import { formatDuration } from "../../../base/words.ts";
import { useQuery } from "../state/query.ts";
import { hrefOf, route } from "../state/route.ts";
import { Button, Empty, Link, Problem } from "../ui/controls.tsx";
import { counted, formatMoment } from "../ui/format.ts";
import { PageBar } from "../ui/page_bar.tsx";
import { RunDetail } from "./run.tsx";
import { Outcome } from "./shared.tsx";
import { Variance } from "./variance.tsx";

const PAGE = 100;

export function RunsPage() {
  const [offset, setOffset] = useState(0);
  const { data, error } = useQuery("pipeline list", { limit: PAGE, offset, all: true }, "runs");
  const reports = useQuery("pipeline list-variance", {}, "runs").data?.reports ?? [];
  const { page, project } = route.value;
  const runs = data?.runs ?? [];
  const report = route.value.report ?? (data?.total === 0 ? reports[0]?.id : undefined);
  const run = report ? undefined : route.value.run ?? runs[0]?.id;
  return (
    <>
      <PageBar note={data?.total ? counted(data.total, "run") : undefined} />
      <Problem error={error} />
      {data && !run && !report && (
        <Empty
          icon={Activity}
          title="No runs yet"
          text="Set a pipeline up with `stepwell pipeline init`, and run it with `stepwell pipeline run`. Each run appears here as it goes."
        />
      )}
      {(run || report) && (
        <div class="split">
          <nav class="run-list" aria-label="Runs and reports">
            {reports.length > 0 && <h2 class="section-head">Variance</h2>}
            {reports.map(({ id, unit, runs, startedAt }) => (
              <Link key={id} href={hrefOf({ page, project, report: id })} isCurrent={id === report}>
                <ChartScatter />
                <strong class="clip">{unit ?? "Whole pipeline"}</strong>
                <span class="muted">× {runs}</span>
                <span class="muted">{formatMoment(startedAt)}</span>
              </Link>
            ))}
            <h2 class="section-head">Runs</h2>
            {offset > 0 && (
              <Button look="ghost" onClick={() => setOffset(offset - PAGE)}>
                Newer runs
              </Button>
            )}
            {runs.map(({ id, status, startedAt, durationMs, case: name }) => (
              <Link key={id} href={hrefOf({ page, project, run: id })} isCurrent={id === run}>
                <Outcome status={status} />
                <strong class="mono">{id}</strong>
                <span class="muted">{formatDuration(durationMs)}</span>
                <span class="muted clip">
                  {[formatMoment(startedAt), name].filter(Boolean).join(" · ")}
                </span>
              </Link>
            ))}
            {data?.nextOffset && (
              <Button look="ghost" onClick={() => setOffset(offset + PAGE)}>
                Older runs
              </Button>
            )}
          </nav>
          <div class="scroll">
            <div class="sheet">
              {report ? <Variance id={report} /> : <RunDetail id={run!} others={runs} />}
            </div>
          </div>
        </div>
      )}
    </>
  );
}
