/** What happened to items, as `stepwell log` tells it. */
import {
  Ban,
  CircleCheck,
  CircleDot,
  Eye,
  GitCommitHorizontal,
  LockOpen,
  type LucideIcon,
  MessageSquare,
  Pencil,
  Play,
  Plus,
  RotateCcw,
  SquareCheck,
  Trash2,
} from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { EventKind } from "../../../plan/activity/events.ts";
import type { ItemEvent } from "../../../plan/activity/timeline.ts";
import { call } from "../state/api.ts";
import { type ItemName, keyOf } from "../state/data.ts";
import { useLive } from "../state/query.ts";
import { Problem, Sentence } from "../ui/controls.tsx";
import { formatMoment } from "../ui/format.ts";
import { WorktreeChip } from "../ui/marks.tsx";
import { useLimit } from "../ui/sheet.tsx";

const LOOKS: Record<EventKind, [icon: LucideIcon, verb: string, tone?: string]> = {
  added: [Plus, "added"],
  started: [Play, "started"],
  noted: [MessageSquare, "left a note on"],
  ticked: [SquareCheck, "ticked a criterion of"],
  edited: [Pencil, "edited"],
  blocked: [Ban, "blocked", "bad"],
  unblocked: [LockOpen, "unblocked"],
  submitted: [Eye, "asked for a review of"],
  released: [CircleDot, "released"],
  finished: [CircleCheck, "finished", "good"],
  removed: [Trash2, "removed"],
  reopened: [RotateCcw, "reopened"],
  commit: [GitCommitHorizontal, "made a commit for"],
};
const SHOWN = { first: 10, factor: 10, label: "Show earlier events", look: "ghost" };

interface EventProps {
  event: ItemEvent;
  time: string;
  /** Names the item. */
  children: ComponentChildren;
}

export function EventRow(
  { event: { at, actor, kind, text, commit, worktree }, time, children }: EventProps,
) {
  const [Icon, verb, tone = "muted"] = LOOKS[kind];
  return (
    <li class="event">
      <Icon class={tone} />
      <div class="grow">
        <p>
          <strong>{actor}</strong> {verb} {children} {worktree && <WorktreeChip path={worktree} />}
        </p>
        {text && (
          <p class="muted as-typed said">
            {kind === "commit" && <code title={commit}>{commit!.slice(0, 7)}</code>}
            <Sentence text={kind === "commit" ? ` ${text}` : text} />
          </p>
        )}
      </div>
      <time class="muted" dateTime={at}>{time}</time>
    </li>
  );
}

/** It asks git, so it is read again only for a commit, or when `version` says that the item changed. */
export function ItemHistory({ name, version }: { name: ItemName; version: string }) {
  const { id, project } = name;
  const { data, error } = useLive(
    keyOf(name) + version,
    "commits",
    () => call("log", { id }, { project }),
  );
  const known = useRef<ItemEvent[]>([]);
  const events = known.current = data?.events ?? known.current;
  const [limit, more] = useLimit(events.length, SHOWN);
  return (
    <section class="stack tight" aria-label="History">
      <h3 class="section-head">History</h3>
      <Problem error={error} />
      {data && events.length === 0 && <p class="muted">Nothing is recorded yet.</p>}
      <ol class="stack">
        {events.slice(0, limit).map((event, index) => (
          <EventRow key={index} event={event} time={formatMoment(event.at)}>it</EventRow>
        ))}
      </ol>
      {more}
    </section>
  );
}
