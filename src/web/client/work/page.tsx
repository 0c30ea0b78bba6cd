import { Bot, Square } from "lucide-preact";
import { useEffect } from "preact/hooks";
import type { WorkStatus } from "../../../operations/work/status.ts";
import { call } from "../state/api.ts";
import { refresh } from "../state/live.ts";
import { notify } from "../state/notices.ts";
import { useQuery } from "../state/query.ts";
import { go, hrefOf, route } from "../state/route.ts";
import { Button, Empty, Link, Problem } from "../ui/controls.tsx";
import { FormDialog, showDialog } from "../ui/dialog.tsx";
import { formatCount } from "../ui/format.ts";
import { ItemLink } from "../ui/marks.tsx";
import { PageBar } from "../ui/page_bar.tsx";
import { JobDetail } from "./job.tsx";
import { costOf, GROUPS, lookOf, StageIcon } from "./stage.tsx";

export function WorkPage() {
  const { data, error } = useQuery("work status", {}, { topic: ["work", "plan"] });
  const { page, project, job: wanted } = route.value;
  const groups = GROUPS.map((name) => (
    { name, jobs: data?.jobs.filter((job) => lookOf(job).group === name).reverse() ?? [] }
  )).filter(({ jobs }) => jobs.length > 0);
  const shown = data?.jobs.find(({ id }) => id === wanted) ?? groups[0]?.jobs[0];
  // Once it is in the address, no other job takes its place under the reader's pointer.
  useEffect(() => shown && go({ job: shown.id }, { replace: true }), [shown?.id, wanted]);
  const isRunning = data !== undefined && data.runners.length > 0;
  const note = data &&
    [isRunning ? "A runner is at work" : "No runner is running", costOf(data.usage)];
  return (
    <>
      <PageBar note={note?.filter(Boolean).join(" · ")}>
        {isRunning && (
          <Button onClick={() => confirmStop(project!)}>
            <Square />Stop…
          </Button>
        )}
      </PageBar>
      <Problem error={error} />
      {data && (
        <div class="split">
          <nav class="run-list jobs" aria-label="Jobs and queue">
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
                    {[lookOf(job).name, `attempt ${job.attempt}`, costOf(job.usage)].filter(Boolean)
                      .join(" · ")}
                  </span>
                </Link>
              )),
            ])}
            <Queue {...data} />
          </nav>
          <div class="scroll">
            {shown ? <JobDetail key={shown.id} job={shown} project={project!} /> : (
              <Empty
                icon={Bot}
                title="No agent has worked here yet"
                text="Run `stepwell work --agent claude` in a terminal. It hands the ready items to agents, and each job appears here as it goes."
              />
            )}
          </div>
        </div>
      )}
    </>
  );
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
  const stop = async () => {
    const { running } = await call("work stop", {}, { project });
    refresh();
    notify({
      message: running.length > 0 ? "The runner was asked to stop" : "The runner has stopped",
    });
  };
  showDialog(
    <FormDialog title="Stop the runner?" action="Stop" isDestructive onSubmit={stop}>
      <p>
        Its agents stop, their work is kept, and their items are given back. The next{" "}
        <code>stepwell work</code> carries on.
      </p>
    </FormDialog>,
  );
}
