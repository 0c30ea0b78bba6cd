/** The prompts about what to do next. */
import { addTo } from "../../base/groups.ts";
import { plural } from "../../base/words.ts";
import { optionalCount } from "../../operations/params.ts";
import type { Item } from "../../plan/item/item.ts";
import { isTaken } from "../../plan/item/state.ts";
import { dependenciesOf, type Plan } from "../../plan/plan.ts";
import { figuresOf } from "../../plan/query/figures.ts";
import { overviewOf } from "../../plan/query/overview.ts";
import { readingOf, readProject } from "../../project/read.ts";
import { definePrompt, itemLine, listed } from "./prompt.ts";

const DAY_MS = 24 * 60 * 60 * 1000;
/** The agent sees a few more than it is to pick, so that it has a choice. */
const SPARE_CANDIDATES = 7;

export const suggestTasks = definePrompt({
  description: "Pick what to work on next, with reasons.",
  params: { limit: optionalCount("How many to suggest; default 3") },

  async write({ limit = 3 }, { plan, context, hasTool }) {
    const start = hasTool("backlog_start") ? "backlog_start" : "backlog_claim";
    const graph = hasTool("backlog_graph") ? "backlog_graph" : "backlog_list";
    const ready = (await readingOf(plan, context)).readiness.ranked();
    const open = plan.backlog.items.filter((item) => item.open);
    const { runningSteps } = overviewOf(plan);
    return [
      `Suggest up to ${plural(limit, "item")} to work on next, each with one sentence on why.`,
      "Choose among the ready items. They are ranked by the running phase, priority, due date and " +
      "what they unblock; depart from that order only for a reason that you state. `backlog_show` " +
      `gives an item's text. If nothing is ready, use \`${graph}\` to say what holds the work ` +
      `up. Change nothing. Once the user has chosen, take the item with \`${start}\`.`,
      listed(
        `Ready (${ready.length} of ${open.length} open)`,
        ready.slice(0, limit + SPARE_CANDIDATES),
        ({ item, reason }) => itemLine(item, reason),
      ),
      listed("Under way", open.filter(isTaken), itemLine),
      listed("Running steps", runningSteps, ({ step, name }) => `${step} ${name}`),
    ];
  },
});

export const autoPrioritize = definePrompt({
  description: "Review priorities against due dates and dependencies.",
  params: {},

  write(_input, { plan, context, today }) {
    const waiting = waitingItems(plan);
    const open = plan.backlog.items.filter((item) => item.open).map((item) => ({
      item,
      signs: signsOf(item, { waiting: waiting.get(item.id) ?? [], today, now: context.now() }),
    }));
    const pressing = open.filter(({ signs }) => signs.length > 0)
      .sort((a, b) => dueTime(a.item) - dueTime(b.item));
    return [
      "Review the priorities of the open items.",
      [
        "- Raise to critical what is overdue or due within two days, or holds up critical work.",
        "- Raise to high what is due within a week, holds up high work, or was claimed more " +
        "than three days ago.",
        "- Lower what is optional, or far off with nothing waiting for it.",
        "- Leave the rest, and any item whose text (`backlog_show`) gives a reason for its priority.",
      ].join("\n"),
      "Make all changes in one `docs_batch` call, each as " +
      '{"op": "update", "id": …, "priority": …}, and apply it with dryRun: false. Then list each ' +
      "change with its reason, and say that `docs_undo` takes all of them back.",
      listed(
        "Items with a date or others waiting",
        pressing,
        ({ item, signs }) => `${itemLine(item)}: ${signs.join("; ")}`,
      ),
      listed(
        "Other open items (`backlog_list` has all)",
        open.filter(({ signs }) => signs.length === 0),
        ({ item }) => itemLine(item),
      ),
    ];
  },
});

/** By ID: the open items that directly wait for it. */
export function waitingItems(plan: Plan): Map<string, Item[]> {
  const dependencies = dependenciesOf(plan);
  const waiting = new Map<string, Item[]>();
  for (const item of plan.backlog.items.filter((item) => item.open)) {
    for (const id of dependencies.waitsFor(item.id)) {
      addTo(waiting, id, item);
    }
  }
  return waiting;
}

function signsOf(
  item: Item,
  { waiting, today, now }: { waiting: readonly Item[]; today: string; now: Date },
): string[] {
  const days = (Date.parse(item.due ?? "") - Date.parse(today)) / DAY_MS;
  const claimedDays = Math.floor(
    (now.getTime() - Date.parse(item.value("claimed") ?? "")) / DAY_MS,
  );
  const awaiting = waiting.map(({ id, priority }) => `${id} ${priority}`).join(", ");
  return [
    days < 0 && `overdue by ${plural(-days, "day")}`,
    days >= 0 && `due in ${plural(days, "day")}`,
    claimedDays > 0 && `claimed ${plural(claimedDays, "day")} ago`,
    awaiting && `holds up ${awaiting}`,
  ].filter((sign): sign is string => Boolean(sign));
}

function dueTime({ due = "9999-12-31" }: Item): number {
  return Date.parse(due);
}

export const openWebUi = definePrompt({
  description: "Open the board and the graph in the browser.",
  params: { port: optionalCount("Port to listen on") },

  async write({ port }, { context, hasTool }) {
    const { byStatus, ready, overdue } = figuresOf(await readProject(context));
    const columns = Object.entries(byStatus).map(([status, count]) => `${count} ${status}`);
    return [
      hasTool("open_web_interface")
        ? `Open the workspace with \`open_web_interface\`${port ? ` and port: ${port}` : ""}. ` +
          "It runs until `close_web_interface` is called or this server ends."
        : `Open the workspace: run \`stepwell web${port ? ` --port ${port}` : ""}\` in the ` +
          "project's folder, in the background, since it serves until it is stopped.",
      "Give the user the whole address that it reports, token included, and say in one sentence " +
      "what the board holds.",
      `Items: ${columns.join(", ")}. Ready: ${ready}. Overdue: ${overdue.count}.`,
    ];
  },
});
