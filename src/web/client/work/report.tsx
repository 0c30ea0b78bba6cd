/** The report of `stepwell work status`: how the last run ended, and each job in a line or two. */
import {
  byAttention,
  detailsOf,
  durationText,
  gainText,
  remarksOn,
  tallyText,
} from "../../../operations/work/report.ts";
import type { WorkStatus } from "../../../operations/work/status.ts";
import { hrefOf, projectId } from "../state/route.ts";
import { Link, Paragraph, Remark } from "../ui/controls.tsx";
import { counted, plainText } from "../ui/format.ts";
import { Box } from "../ui/sheet.tsx";
import { costOf, lookOf, StageIcon } from "./stage.tsx";

export function Report({ status }: { status: WorkStatus }) {
  const { news, earlier } = byAttention(status.jobs);
  return (
    <div class="sheet">
      <h2 class="headline">
        {tallyText(status.jobs, status.usage) || "The last run took no item"}
      </h2>
      {remarksOn(status).map(({ label, text }) => (
        <Remark
          key={label + text}
          text={`${label}: ${plainText(text)}`}
          tone={label === "error" ? "bad" : "warn"}
        />
      ))}
      <Box
        title="Report"
        label="Report"
        note={earlier > 0 && `${counted(earlier, "item")} landed earlier`}
      >
        <ul class="rows">
          {news.map((job) => {
            const { id, title, verdict, size, seconds, usage } = job;
            const { why, said } = detailsOf(job, status);
            const tests = gainText(size?.tests);
            const facts = [
              lookOf(job).name,
              verdict,
              gainText(size?.lines),
              tests && `tests ${tests}`,
              durationText(seconds),
              costOf(usage),
            ];
            return (
              <li key={id} class="event">
                <StageIcon job={job} />
                <div class="grow">
                  <Link
                    class="item-link"
                    href={hrefOf({ page: "work", project: projectId.value, job: id })}
                  >
                    <span class="muted">{id}</span> {title}
                  </Link>
                  <p class="muted">{facts.filter(Boolean).join(" · ")}</p>
                  {why && <Paragraph text={plainText(why)} />}
                  {said && <Paragraph class="muted" text={`“${plainText(said)}”`} />}
                </div>
              </li>
            );
          })}
        </ul>
      </Box>
    </div>
  );
}
