import { ArrowDown, ArrowUp, Bot, ClipboardList, Square } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { JobView } from "../../../operations/work/job_view.ts";
import { isSuspect, tallyText } from "../../../operations/work/report.ts";
import type { WorkStatus } from "../../../operations/work/status.ts";
import { refresh } from "../state/live.ts";
import { needs } from "../state/needs.ts";
import { useCommands } from "../state/page_commands.ts";
import { useQuery } from "../state/query.ts";
import { go, hrefOf, route } from "../state/route.ts";
import { Button, Empty, Link, Problem } from "../ui/controls.tsx";
import { FormDialog, showDialog } from "../ui/dialog.tsx";
import { formatCount } from "../ui/format.ts";
import { ItemLink } from "../ui/marks.tsx";
import { PageBar } from "../ui/page_bar.tsx";
import { JobDetail } from "./job.tsx";
import { Report } from "./report.tsx";
import { attemptOf, costOf, GROUPS, lookOf, StageIcon } from "./stage.tsx";
import { StartButtons, stopRunners } from "./starting.tsx";

/** Stands for the report in `?job=`. */
const REPORT = "report";
/** Another machine's job moves on without any change to a file here. */
const ELSEWHERE_POLL_MS = 15_000;

export function WorkPage() {
  const { data, error } = useQuery("work status", {}, ["work", "plan", "commits"]);
  const { page, project, job: wanted, branch } = route.value;
  const groups = groupsOf(data?.jobs ?? []);
  const listed = groups.flatMap(({ jobs }) => jobs);
  const first = listed.find(({ onto }) => branch && onto === branch) ?? listed[0];
  const shown = wanted === REPORT ? undefined : listed.find(({ id }) => id === wanted) ?? first;
  // Once it is in the address, no other job takes its place under the reader's pointer.
  useEffect(() => shown && go({ job: shown.id }, { replace: true }), [shown?.id, wanted]);
  const step = (by: number) => go({ job: listed[listed.indexOf(shown!) + by]?.id ?? wanted });
  useCommands([
    { label: "Next job", icon: ArrowDown, keys: "J", run: () => step(1) },
    { label: "Previous job", icon: ArrowUp, keys: "K", run: () => step(-1) },
  ]);
  const hasOthers = data?.jobs.some(({ machine }) => machine);
  useEffect(() => {
    if (!hasOthers) return undefined;
    const polling = setInterval(() => document.hidden || refresh(["work"]), ELSEWHERE_POLL_MS);
    return () => clearInterval(polling);
  }, [hasOthers]);
  const isRunning = data !== undefined && data.runners.length > 0;
  const note = data &&
    [
      isRunning
        ? "A runner is at work"
        : hasOthers
        ? "No runner is running here"
        : "No runner is running",
      costOf(data.usage),
    ];
  return (
    <>
      <PageBar note={note?.filter(Boolean).join(" · ")}>
        {isRunning
          ? (
            <Button onClick={() => confirmStop(project!)}>
              <Square />Stop…
            </Button>
          )
          : <StartButtons />}
      </PageBar>
      <Problem error={error} />
      {data && (
        <div class="split">
          <nav class="run-list jobs" aria-label="Jobs and queue">
            {(first || data.faults) && (
              <Link href={hrefOf({ page, project, job: REPORT })} isCurrent={!shown}>
                <ClipboardList />
                <strong>Report</strong>
                <span class="muted clip">{tallyText(data.jobs, data.usage)}</span>
              </Link>
            )}
            {groups.map(({ name, jobs }) => [
              <h2 key={name} class="section-head">{name}</h2>,
              jobs.map((job) => (
                <Link
                  key={job.id}
                  href={hrefOf({ page, project, job: job.id })}
                  isCurrent={job === shown}
                >
                  <StageIcon job={job} />
                  <strong class="clip">{job.title}</strong>
                  <span class="muted">{job.id}</span>
                  <span class="muted clip">
                    {[lookOf(job).name, attemptOf(job), job.machine, job.verdict, costOf(job.usage)]
                      .filter(Boolean).join(" · ")}
                  </span>
                </Link>
              )),
            ])}
            <Queue {...data} />
          </nav>
          <div class="scroll" key={shown?.id}>
            {shown
              ? <JobDetail job={shown} project={project!} />
              : first || data.faults
              ? <Report status={data} />
              : (
                <Empty
                  icon={Bot}
                  title="No agent has worked here yet"
                  text="Start a run here, or with `stepwell work --agent claude`. It hands the ready items to agents, and each job appears here as it goes."
                />
              )}
          </div>
        </div>
      )}
    </>
  );
}

/** The latest come first. A branch that awaits its merge has its commits in order, the doubtful first. */
function groupsOf(all: readonly JobView[]): { name: string; jobs: JobView[] }[] {
  const branches = needs.value.data?.flatMap(({ branch }) => branch ?? []) ?? [];
  const onBranches = branches.map((branch) => ({
    name: `Branch ${branch}`,
    jobs: all.filter(({ stage, onto }) => stage === "landed" && onto === branch).sort((a, b) =>
      Number(isSuspect(b)) - Number(isSuspect(a)) || a.updatedAt.localeCompare(b.updatedAt)
    ),
  }));
  const others = all.filter((job) => !onBranches.some(({ jobs }) => jobs.includes(job))).reverse();
  const [urgent, ...rest] = GROUPS.map((name) => (
    { name, jobs: others.filter((job) => lookOf(job).group === name) }
  ));
  return [urgent!, ...onBranches, ...rest].filter(({ jobs }) => jobs.length > 0);
}

function Queue({ queue, readyCount }: WorkStatus) {
  return (
    <section aria-label="Queue">
      <h2 class="section-head">Queue: {formatCount(readyCount)} ready</h2>
      <ol class="queue">
        {queue.map((item) => (
          <li key={item.id}>
            <ItemLink {...item} />
          </li>
        ))}
      </ol>
    </section>
  );
}

function confirmStop(project: string): void {
  showDialog(
    <FormDialog
      title="Stop the runner?"
      action="Stop"
      isDestructive
      onSubmit={() => stopRunners(project)}
    >
      <p>
        Its agents stop, their work is kept, and their items are given back. The next run carries
        on.
      </p>
    </FormDialog>,
  );
}
