import { CircleCheck, History, User } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { ItemEvent } from "../../../plan/activity/timeline.ts";
import { localMinute, readGivenDate } from "../../../plan/format/dates.ts";
import { EventRow } from "../item/events.tsx";
import { useQuery } from "../state/query.ts";
import { go, route } from "../state/route.ts";
import { Button, Empty, Problem, Segments } from "../ui/controls.tsx";
import { counted, formatDay, today } from "../ui/format.ts";
import { ItemLink } from "../ui/marks.tsx";
import { MenuButton } from "../ui/menu.tsx";
import { PageBar } from "../ui/page_bar.tsx";
import { useLimit } from "../ui/sheet.tsx";
import { Stuck } from "./stuck.tsx";

const SPANS = [
  ["today", "Today"],
  ["yesterday", "Since yesterday"],
  ["7d", "7 days"],
  ["30d", "30 days"],
] as const;
const BATCH = 200;

export function ActivityPage() {
  const { since = "yesterday", by, show } = route.value;
  const { data, error } = useQuery("log", { since: startOf(since) }, ["plan", "commits"]);
  const actors = [...new Set(data?.events.map(({ actor }) => actor))].sort();
  const isFinishedOnly = show === "finished";
  const events = data?.events.filter(({ actor, kind }) =>
    actor === (by ?? actor) && (!isFinishedOnly || kind === "finished")
  );
  const dayField = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    const day = /^\d{4}-/.test(since) ? since : "";
    // Setting it anew would take the caret out of a date that is being typed.
    if (dayField.current!.value !== day) dayField.current!.value = day;
  }, [since]);
  const actorEntries = () =>
    [undefined, ...actors].map((name) => ({
      label: name ?? "Everyone",
      isChosen: name === by,
      run: () => go({ by: name }, { replace: true }),
    }));
  return (
    <>
      <PageBar note={events && tallyOf(events)} />
      <div class="toolbar filters row wrap">
        <Segments<string>
          label="Span"
          options={SPANS}
          value={since}
          onChange={(since) => go({ since }, { replace: true })}
        />
        <input
          ref={dayField}
          type="date"
          class="quiet"
          aria-label="Since this day"
          max={today()}
          // While a year is being typed, it is 0002 or 0020.
          onChange={({ currentTarget: { value } }) =>
            value > "1970" && go({ since: value }, { replace: true })}
        />
        <MenuButton
          class={`button ${by ? "" : "ghost"}`}
          entries={actorEntries}
        >
          <User />
          <span class="clip">{by ?? "Everyone"}</span>
        </MenuButton>
        <Button
          look={isFinishedOnly ? "" : "ghost"}
          aria-pressed={isFinishedOnly}
          onClick={() => go({ show: isFinishedOnly ? undefined : "finished" }, { replace: true })}
        >
          <CircleCheck />Only finished
        </Button>
      </div>
      <div class="scroll">
        <div class="sheet">
          <Problem error={error} />
          <Stuck />
          {events && <Days key={`${since} ${by} ${show}`} events={events} />}
        </div>
      </div>
    </>
  );
}

/** A day starts at the browser's midnight, as in the list. The server may be in another zone. */
function startOf(since: string): string {
  const { date } = readGivenDate(since, new Date(), { looksBack: true });
  return date ? new Date(`${date}T00:00`).toISOString() : since;
}

function tallyOf(events: readonly ItemEvent[]): string {
  const items = (kind: string) =>
    new Set(events.filter((event) => event.kind === kind).map(({ id }) => id)).size;
  const kinds = ["finished", "started", "added", "blocked"].filter(items);
  return kinds.map((kind) => `${items(kind)} ${kind}`).join(", ") ||
    counted(events.length, "event");
}

function Days({ events }: { events: readonly ItemEvent[] }) {
  const [limit, more] = useLimit(events.length, { first: BATCH, label: "Show earlier events" });
  if (events.length === 0) {
    return (
      <Empty
        icon={History}
        title="Nothing happened in this time"
        text="Choose an earlier day, or everyone’s events."
      />
    );
  }
  const minuteOf = ({ at }: ItemEvent) => localMinute(new Date(at));
  const days = Map.groupBy(events.slice(0, limit), (event) => minuteOf(event).slice(0, 10));
  return (
    <>
      {Array.from(days, ([day, events]) => (
        <section key={day} class="box">
          <h2 class="box-head row">{day === today() ? "Today" : formatDay(day)}</h2>
          <ol class="rows">
            {events.map((event) => (
              <EventRow
                key={`${event.at} ${event.id} ${event.kind} ${event.text}`}
                event={event}
                time={minuteOf(event).slice(11)}
              >
                <ItemLink id={event.id} title={event.title} />
              </EventRow>
            ))}
          </ol>
        </section>
      ))}
      {more}
    </>
  );
}
