/** One item's job: its verdict with the evidence, its agent's summary, its changes and its log. */
import { Check, CircleCheck, CircleX, Hourglass, Undo2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { capitalized } from "../../../base/words.ts";
import type { JobView } from "../../../operations/work/job_view.ts";
import type { Verdict } from "../../../plan/item/ending.ts";
import { Answer, takesAnswer } from "../item/answer.tsx";
import { call } from "../state/api.ts";
import { needs } from "../state/needs.ts";
import { useCommands } from "../state/page_commands.ts";
import { useLive, useQuery } from "../state/query.ts";
import { Button, Paragraph, Problem, Remark } from "../ui/controls.tsx";
import { counted, formatCount, formatMoment, plainText } from "../ui/format.ts";
import { LongText } from "../ui/long_text.tsx";
import { ItemLink } from "../ui/marks.tsx";
import { Box } from "../ui/sheet.tsx";
import { commentsOn } from "./comments.ts";
import { askForFollowUp, askToSendBack, Decisions, type Work } from "./decisions.tsx";
import { Diff } from "./diff.tsx";
import { attemptOf, costOf, lookOf, StageIcon } from "./stage.tsx";

/** The runner keeps less than `most` of all but the shortest lines. */
const TAIL_LINES = { first: 500, most: 50_000 };
const DECIDABLE = ["parked", "proposed", "waiting"];
const VERDICT_TONES: Record<Verdict, string> = {
  proven: "good",
  passed: "warn",
  unchecked: "warn",
  altered: "bad",
  unverified: "bad",
};

export function JobDetail({ job, project }: { job: JobView; project: string }) {
  const { id, title, stage, reason, lastFailure, summary, wait, refused } = job;
  const diff = useLive(
    `${id} ${stage} ${job.attempt} ${job.commit}`,
    "commits",
    () => call("work diff", { id }, { project }),
  );
  const facts = [
    lookOf(job).name,
    attemptOf(job),
    job.agent !== "agent" && job.agent,
    job.machine && `on ${job.machine}`,
    costOf(job.usage),
    `started ${formatMoment(job.startedAt).replace("Today", "today")}`,
    job.branch ?? job.commit?.slice(0, 7),
  ];
  // A log stays on the machine that wrote it.
  const log = !job.machine && <Log id={id} />;
  const tone = stage === "blocked" ? "bad" : "warn";
  const isReviewed = DECIDABLE.includes(stage) || stage === "landed";
  // The two are asked for apart, and a commit may fall between them.
  const isInStep = stage !== "parked" || !diff.data || diff.data.commit === job.commit;
  const why = stage === "parked" && job.isTooLow
    ? "its verdict is too low to land without you"
    : reason;
  const until = wait && formatMoment(wait.until).replace("Today, ", "");
  const work = { id, project, commit: diff.data?.commit };
  const asked = needs.value.data?.find((need) => need.id === id && takesAnswer(need));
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
        {isReviewed && diff.data && <ReviewButtons job={job} work={work} />}
      </div>
      {wait && <Remark text={`It waits until ${until}, since ${wait.cause}`} icon={Hourglass} />}
      {why && !wait && <Remark text={plainText(why)} tone={tone} />}
      {asked && <Answer need={asked} project={project} />}
      {refused && refused !== reason && <Remark text={refused} />}
      {(job.checks.length > 0 || isReviewed) && isInStep && <Evidence {...job} />}
      {summary && (
        <Box title="The agent’s summary" label="Summary">
          <Paragraph class="box-body as-typed" text={plainText(summary)} />
        </Box>
      )}
      {lastFailure && lastFailure !== reason && (
        <Remark text={`Last setback: ${plainText(lastFailure)}`} tone={tone} />
      )}
      {!isReviewed && log}
      <Problem error={diff.error} />
      {diff.data && <Diff diff={diff.data} comments={isReviewed ? commentsOn(work) : undefined} />}
      {isReviewed && log}
    </div>
  );
}

function ReviewButtons({ job, work }: { job: JobView; work: Work }) {
  const hasLanded = job.stage === "landed";
  const followUp = () => askForFollowUp(work, job);
  // One stray key must not land anything.
  const toApprove = () => document.querySelector<HTMLElement>(".approve")?.focus();
  useCommands(
    hasLanded ? [{ label: "Follow up", icon: Undo2, keys: "S", run: followUp }] : [
      { label: "Go to Approve", icon: Check, keys: "A", run: toApprove },
      { label: "Send back", icon: Undo2, keys: "S", run: () => askToSendBack(work) },
    ],
  );
  return hasLanded
    ? <Button onClick={followUp}>Follow up…</Button>
    : <Decisions work={work} look="primary" />;
}

function Evidence({ verdict, basis, checks, size, flaky, isDoubtful }: JobView) {
  const { added = 0, removed = 0 } = size?.tests ?? {};
  const doubts = [
    isDoubtful && "Its verdict is too low for the trunk.",
    removed > 0 && `It removes or skips ${counted(removed, "test")}.`,
    flaky && `Failed, and then passed on the same files: ${flaky.join(", ")}`,
  ];
  return (
    <section class="box" aria-label="Checks">
      <div class="box-head row">
        <h3 class={verdict && `chip verdict ${VERDICT_TONES[verdict]}`}>
          {capitalized(verdict ?? "checks")}
        </h3>
        <p class="grow">
          {capitalized(basis ?? (checks.length === 0 ? "none has run on this work" : ""))}
        </p>
        {added > 0 && <span class="muted wide-only">{counted(added, "new test")}</span>}
      </div>
      <ul class="rows">
        {checks.map(({ step, passed, message }) => (
          <li key={step} class="event">
            {passed ? <CircleCheck class="good" /> : <CircleX class="bad" />}
            <p class="grow as-typed">
              <code>{step}</code> {plainText(message ?? (passed ? "passed" : "failed"))}
            </p>
          </li>
        ))}
        {doubts.map((text, at) => text && <li key={at} class="warn">{text}</li>)}
      </ul>
    </section>
  );
}

function Log({ id }: { id: string }) {
  const [tail, setTail] = useState(TAIL_LINES.first);
  const { data, error } = useQuery("work logs", { id, tail }, "work");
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
