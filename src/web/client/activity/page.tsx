import { History, User } from "lucide-preact";
import { useState } from "preact/hooks";
import type { ItemEvent } from "../../../plan/activity/timeline.ts";
import { localMinute } from "../../../plan/format/dates.ts";
import { EventRow } from "../item/events.tsx";
import { useQuery } from "../state/query.ts";
import { go, route } from "../state/route.ts";
import { Button, Empty, Problem, Segments } from "../ui/controls.tsx";
import { counted, formatDay, today } from "../ui/format.ts";
import { ItemLink } from "../ui/marks.tsx";
import { MenuButton } from "../ui/menu.tsx";
import { PageBar } from "../ui/page_bar.tsx";
import { Stuck } from "./stuck.tsx";

const SPANS = [
  ["today", "Today"],
  ["yesterday", "Since yesterday"],
  ["7d", "7 days"],
  ["30d", "30 days"],
] as const;
const BATCH = 200;

export function ActivityPage() {
  const { since = "yesterday", by } = route.value;
  const { data, error } = useQuery("log", { since }, { topic: ["plan", "commits"] });
  const actors = [...new Set(data?.events.map(({ actor }) => actor))].sort();
  const events = data?.events.filter(({ actor }) => actor === (by ?? actor));
  const actorEntries = () =>
    [undefined, ...actors].map((name) => ({
      label: name ?? "Everyone",
      isChosen: name === by,
      run: () => go({ by: name }, { replace: true }),
    }));
  return (
    <>
      <PageBar note={events && tallyOf(events)} />
      <div class="toolbar filters wrapping">
        <Segments<string>
          label="Span"
          options={SPANS}
          value={since}
          onChange={(since) => go({ since }, { replace: true })}
        />
        <input
          type="date"
          class="quiet"
          aria-label="Since this day"
          max={today()}
          defaultValue={/^\d{4}-/.test(since) ? since : ""}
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
      </div>
      <div class="scroll">
        <div class="sheet">
          <Problem error={error} />
          <Stuck />
          {events && <Days key={`${since} ${by}`} events={events} />}
        </div>
      </div>
    </>
  );
}

function tallyOf(events: readonly ItemEvent[]): string {
  const items = (kind: string) =>
    new Set(events.filter((event) => event.kind === kind).map(({ id }) => id)).size;
  const kinds = ["finished", "started", "added", "blocked"].filter(items);
  return kinds.map((kind) => `${items(kind)} ${kind}`).join(", ") ||
    counted(events.length, "event");
}

function Days({ events }: { events: readonly ItemEvent[] }) {
  const [limit, setLimit] = useState(BATCH);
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
      {events.length > limit && (
        <Button
          onClick={() => setLimit(limit + BATCH)}
        >
          Show earlier events
        </Button>
      )}
    </>
  );
}
