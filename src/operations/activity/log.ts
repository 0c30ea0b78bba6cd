import { quote, unknownItem, usageError } from "../../base/error.ts";
import { isBy, type ItemEvent } from "../../plan/activity/timeline.ts";
import { localDate, localMinute, readGivenDate } from "../../plan/format/dates.ts";
import { readActivity } from "../../project/activity/log.ts";
import { loadPlan } from "../../store/plan/load.ts";
import { defineOperation } from "../operation.ts";
import { integer, optional, text } from "../params.ts";
import { itemId } from "../plan_params.ts";
import type { Style } from "../style.ts";

/** What has happened to the plan's items. */
export interface LogResult {
  /** Newest first. */
  events: ItemEvent[];
  /** Set if `limit` has left older events out. */
  hasMore?: boolean;
}

const DEFAULT_LIMIT = 50;
/** How many commits are read at first, and by what factor that grows until they fill the page. */
const COMMITS = { first: 200, growth: 8 };
const UNIT_MS = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

export const operation = defineOperation({
  summary: "Tell who added, started, noted, blocked and finished what, newest first.",
  details: "It reads git's history and the writes that are not committed yet, in all worktrees, " +
    "and lists the commits whose message names an item. Without a filter it shows the latest " +
    `${DEFAULT_LIMIT} events.`,
  examples: ["stepwell log --since yesterday", "stepwell log H2", "stepwell log --by ada --json"],
  effect: "read",
  positionals: ["id"],
  params: {
    id: optional(itemId),
    since: optional(text("A date, yesterday, monday, 3h or 7d", { placeholder: "WHEN" })),
    by: optional(text("Only what this person or agent did", { placeholder: "NAME" })),
    limit: optional(integer("At most this many", { minimum: 1 })),
  },

  async run({ id, by, ...input }, context): Promise<LogResult> {
    const since = input.since ? readSince(input.since, context.now()) : undefined;
    const limit = input.limit ?? (id || by || since ? Infinity : DEFAULT_LIMIT);
    const plan = await loadPlan(context.planRoot);
    for (let count = limit < Infinity ? COMMITS.first : 0;; count *= COMMITS.growth) {
      const { events: all, cutAt } = await readActivity(context, plan, {
        since,
        count: count || undefined,
      });
      const events = all.filter((event) =>
        event.at > (cutAt ?? "") && (!id || event.id === id) && (!by || isBy(event, by))
      ).reverse();
      if (events.length > limit) return { events: events.slice(0, limit), hasMore: true };
      if (cutAt) continue;
      if (!id || plan.knows(id) || all.some((event) => event.id === id)) return { events };
      throw unknownItem(id, plan);
    }
  },

  render({ events, hasMore }, style, { id, since, by }) {
    if (events.length === 0) {
      const filters = [id && ` for ${id}`, by && ` by ${by}`, since && ` since ${since}`];
      return `No events${filters.filter(Boolean).join("")}.`;
    }
    const rows = events.map((event, index) => rowOf(event, events[index - 1], { style, id }));
    return [
      ...id ? [`${style.cyan(id)} ${style.bold(events[0]!.title)}`] : [],
      style.table(rows, { shrink: 5 }),
      ...hasMore ? [style.dim("There are older events; --since or --limit shows them.")] : [],
    ].join("\n");
  },
});

/** A span counts back from now, and a day starts at its local midnight. */
function readSince(given: string, now: Date): Date {
  const typed = given.trim().toLowerCase().replace(/^last /, "");
  const [, count, unit] =
    /^-?(\d{1,5})[ .]?(m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?:[ .]ago)?$/
      .exec(typed) ?? [];
  if (unit) return new Date(+now - Number(count) * UNIT_MS[unit[0] as keyof typeof UNIT_MS]);
  const hasTime = /^\d{4}-\d\d-\d\d[t ]\d/.test(typed);
  const { date } = readGivenDate(typed, now, { looksBack: true });
  const time = new Date(hasTime ? typed.toUpperCase().replace(" ", "T") : `${date}T00:00`);
  if (date && !Number.isNaN(time.getTime())) return time;
  throw usageError(
    `invalid since ${quote(given)}: it names no time`,
    `Write it as ${localDate(now)}, yesterday, a weekday, 90m, 3h, 7d or 2w.`,
  );
}

function rowOf(
  { at, actor, kind, id, title, text, commit }: ItemEvent,
  above: ItemEvent | undefined,
  { style, id: onlyId }: { style: Style; id?: string },
): string[] {
  const [day = "", time = ""] = localMinute(new Date(at)).split("T");
  const paint = kind === "finished" ? style.green : kind === "blocked" ? style.red : String;
  const said = text?.replace(/\s+/g, " ");
  const needsTitle = !onlyId && !(said && ["noted", "ticked", "commit"].includes(kind));
  const what = [needsTitle && title, said].filter(Boolean).join(" · ");
  return [
    above && localDate(new Date(above.at)) === day ? "" : style.bold(day),
    style.dim(time),
    actor,
    paint(kind),
    onlyId ? "" : style.cyan(id),
    kind === "commit" ? `${style.dim(commit!.slice(0, 7))} ${what}` : what,
  ];
}
