/** The items that will not move until a person looks at them. */
import { Ban, CircleCheck, Clock, Eye, type LucideIcon } from "lucide-preact";
import { NEED_LABELS } from "../../../operations/needs_text.ts";
import { finishItem } from "../item/finishing.tsx";
import { needs } from "../state/needs.ts";
import { useQuery } from "../state/query.ts";
import { hrefOf, projectId, visit } from "../state/route.ts";
import { write } from "../state/writes.ts";
import { Button, Paragraph, Problem } from "../ui/controls.tsx";
import { ItemLink } from "../ui/marks.tsx";

interface Row {
  id: string;
  title: string;
  icon: LucideIcon;
  tone: string;
  why: string;
  action?: { label: string; run(): unknown };
}

const OF_THE_PLAN = ["question", "blocked", "suggestion"];

export function Stuck() {
  const { data, error } = useQuery("status", {}, ["plan", "commits"]);
  const ofRunner = needs.value.data?.filter(({ kind }) => !OF_THE_PLAN.includes(kind)) ?? [];
  if (!data) return <Problem error={error} />;
  const project = projectId.value!;
  const { blocked = [], claims = [], toFinish = [] } = data;
  const rows: Row[] = [
    ...blocked.map(({ reason, ...item }) => (
      {
        ...item,
        icon: Ban,
        tone: "bad",
        why: reason?.replace(/^(?!Blocked)/, "Blocked: ") ?? "Blocked, and no note says why.",
      }
    )),
    ...claims.filter(({ stale }) => stale).map(({ id, title, assignee }) => ({
      id,
      title,
      icon: Clock,
      tone: "warn",
      why: `${assignee} holds it, and has shown no sign of life for over a day.`,
      action: { label: "Release", run: () => write("release", { id, stale: true }) },
    })),
    ...ofRunner.map(({ kind, id = "", title = "", reason }) => ({
      id,
      title,
      icon: Eye,
      tone: "warn",
      why: `${NEED_LABELS[kind]}: ${reason}`,
      action: kind === "parked"
        ? { label: "Review", run: () => visit(hrefOf({ page: "work", project, job: id })) }
        : { label: "Settle", run: () => visit(hrefOf({ page: "needs", project })) },
    })),
    ...toFinish.map((item) => ({
      ...item,
      icon: CircleCheck,
      tone: "warn",
      why: "Its steps are finished, and it is still open.",
      action: { label: "Finish", run: () => finishItem({ id: item.id, project }) },
    })),
  ];
  if (rows.length === 0) {
    return (
      <p class="row muted">
        <CircleCheck class="good" />Nothing is stuck.
      </p>
    );
  }
  return (
    <section class="box" aria-label="Stuck">
      <h2 class="box-head row">
        Stuck <span class="muted">{rows.length}</span>
      </h2>
      <ul class="rows">
        {rows.map(({ id, title, icon: Icon, tone, why, action }) => (
          <li key={id + why} class="event">
            <Icon class={tone} />
            <div class="grow">
              {id && <ItemLink id={id} title={title} />}
              <Paragraph class="muted as-typed said" text={why} />
            </div>
            {action && (
              <Button
                aria-label={`${action.label} ${id}`}
                onClick={action.run}
              >
                {action.label}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </section>
  );
}
