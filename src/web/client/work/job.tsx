/** One item's job: where it stands, its checks, its changes and its log. */
import { CircleCheck, CircleX } from "lucide-preact";
import { useRef, useState } from "preact/hooks";
import type { JobView } from "../../../operations/work/job_view.ts";
import { call } from "../state/api.ts";
import { refresh } from "../state/live.ts";
import { notify } from "../state/notices.ts";
import { useLive, useQuery } from "../state/query.ts";
import { Box, Button, Problem, Remark } from "../ui/controls.tsx";
import { Field, FormDialog, showDialog } from "../ui/dialog.tsx";
import { formatCount, formatMoment, plainText } from "../ui/format.ts";
import { LongText } from "../ui/long_text.tsx";
import { ItemLink } from "../ui/marks.tsx";
import { Diff } from "./diff.tsx";
import { costOf, lookOf, StageIcon } from "./stage.tsx";

interface JobProps {
  job: JobView;
  project: string;
}

/** The runner keeps less than `most` of all but the shortest lines. */
const TAIL_LINES = { first: 500, most: 50_000 };

export function JobDetail({ job, project }: JobProps) {
  const { id, title, stage, reason, lastFailure, checks } = job;
  const diff = useLive(
    `${id} ${stage} ${job.attempt} ${job.commit}`,
    "commits",
    () => call("work diff", { id }, { project }),
  );
  const facts = [
    lookOf(job).name,
    `attempt ${job.attempt}`,
    job.agent !== "agent" && job.agent,
    costOf(job.usage),
    `started ${formatMoment(job.startedAt).replace("Today", "today")}`,
    job.branch ?? job.commit?.slice(0, 7),
  ];
  const log = <Log id={id} />;
  const tone = stage === "blocked" ? "bad" : "warn";
  const isReviewed = stage === "parked";
  return (
    <div class="sheet">
      <div class="row wrap">
        <div class="grow">
          <h2 class="headline row">
            <StageIcon job={job} />
            <ItemLink id={id} title={title} />
          </h2>
          <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        {isReviewed && diff.data && (
          <Decisions id={id} project={project} commit={diff.data.commit} />
        )}
      </div>
      {reason && <Remark text={plainText(reason)} tone={tone} />}

      {lastFailure && lastFailure !== reason && (
        <Remark text={`Last setback: ${plainText(lastFailure)}`} tone={tone} />
      )}
      {(checks.length > 0 || isReviewed) && <Checks checks={checks} />}
      {!isReviewed && log}
      <Problem error={diff.error} />
      {diff.data && <Diff {...diff.data} />}
      {isReviewed && log}
    </div>
  );
}

/** Each is tied to the commit whose diff is shown, so that nobody decides on work they have not seen. */
function Decisions(work: { id: string; project: string; commit: string | undefined }) {
  const { id, project, commit } = work;
  const isBusy = useRef(false);
  const tell = ({ faults }: { faults: string[] }, message: string) => {
    refresh();
    notify({ message, warnings: faults });
  };
  const approve = async () => {
    if (isBusy.current) return;
    isBusy.current = true;
    try {
      const result = await call("work approve", { id, commit, dryRun: false }, { project });
      tell(result, `Approved ${id}. The runner checks it once more and lands it`);
    } catch (error) {
      isBusy.current = false;
      throw error;
    }
  };
  const sendBack = async ({ reason = "" }: Record<string, string>) =>
    tell(
      await call("work reject", { id, reason, commit, dryRun: false }, { project }),
      `Sent ${id} back`,
    );
  const askForReason = () =>
    showDialog(
      <FormDialog
        title={`Send ${id} back`}
        action="Send back"
        draft={`${project}/send-back/${id}/${commit}`}
        onSubmit={sendBack}
      >
        <Field label="What should the agent do differently?">
          <textarea name="reason" rows={5} required />
        </Field>
      </FormDialog>,
    );
  return (
    <>
      <Button onClick={askForReason}>Send back…</Button>
      <Button look="primary" onClick={approve}>Approve</Button>
    </>
  );
}

function Checks({ checks }: Pick<JobView, "checks">) {
  return (
    <Box title="Checks" label="Checks" note={checks.length === 0 && "None has run on this work"}>
      <ul class="rows">
        {checks.map(({ step, passed, message }) => (
          <li key={step} class="event">
            {passed ? <CircleCheck class="good" /> : <CircleX class="bad" />}
            <p class="grow as-typed">
              <code>{step}</code> {plainText(message ?? (passed ? "passed" : "failed"))}
            </p>
          </li>
        ))}
      </ul>
    </Box>
  );
}

function Log({ id }: { id: string }) {
  const [tail, setTail] = useState(TAIL_LINES.first);
  const { data, error } = useQuery("work logs", { id, tail }, { topic: "work" });
  return (
    <section class="box log-box stack" aria-label="Log">
      <Problem error={error} />
      <LongText
        label={data?.truncated ? `Log, last ${formatCount(tail)} lines` : "Log"}
        text={data?.text || " "}
        isLog
      />
      {data?.truncated && tail < TAIL_LINES.most && (
        <Button
          onClick={() => setTail(TAIL_LINES.most)}
        >
          Show earlier lines
        </Button>
      )}
    </section>
  );
}
