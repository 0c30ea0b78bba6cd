import type { ItemEvent } from "../../plan/activity/timeline.ts";
import { localDate, localMinute, readSince } from "../../plan/format/dates.ts";
import { findEvents, type LogResult } from "../../project/activity/log.ts";
import { defineOperation } from "../operation.ts";
import { optional, optionalCount, optionalText } from "../params.ts";
import { itemId } from "../plan_params.ts";
import type { Style } from "../style.ts";

const DEFAULT_LIMIT = 50;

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
    since: optionalText("A date, yesterday, monday, 3h or 7d", "WHEN"),
    by: optionalText("Only what this person or agent did", "NAME"),
    limit: optionalCount("At most this many"),
  },

  async run({ id, by, ...input }, context): Promise<LogResult> {
    const since = input.since ? readSince(input.since, context.now()) : undefined;
    const limit = input.limit ?? (id || by || since ? Infinity : DEFAULT_LIMIT);
    return await findEvents(context, { id, by, since, limit });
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
