/** What people see of a shared plan who only read the forge: a board, and commits with titles. */
import { groupBy } from "../../base/groups.ts";
import { cut } from "../../base/words.ts";
import type { NewCommit } from "../../git/commits.ts";
import { escapeInline } from "../../markdown/escape.ts";
import { localDate } from "../../plan/format/dates.ts";
import { BACKLOG, BACKLOG_ARCHIVE, PROGRESS } from "../../plan/format/paths.ts";
import { closingNothing } from "../../plan/item/closing_words.ts";
import type { Item } from "../../plan/item/item.ts";
import { DOUBTS, readLanding } from "../../plan/item/landing.ts";
import { splitAssignee, type State } from "../../plan/item/state.ts";
import type { Plan } from "../../plan/plan.ts";
import { Readiness } from "../../plan/query/readiness.ts";

const ROWS = 25;
const TITLES = { count: 3, length: 60 };
/** All that Markdown, or a forge, would read as more than text. */
const MARKUP = /[\\`*_~|<[@#$!]|:(?=\/\/)/g;

const HEADINGS: Partial<Record<State | "landing", string>> = {
  blocked: "Blocked",
  doing: "In progress",
  review: "In review",
  landing: "Waiting to land",
  ready: "Ready",
  waiting: "Waiting for other items",
  deferred: "Deferred",
  suggested: "Suggested",
};

/** The README of the plan's branch. It is in no local copy, so it never has to be merged. */
export function boardFile(plan: Plan): NewCommit["files"][number] {
  const readiness = new Readiness(plan, { today: localDate(new Date()) });
  const groups = groupBy(
    plan.items.values(),
    (item) => readLanding(item) ? "landing" : readiness.stateOf(item).state,
  );
  groups.set("ready", readiness.ranked().map(({ item }) => item));
  const sections = Object.entries(HEADINGS).flatMap(([key, heading]) => {
    const items = groups.get(key as State) ?? [];
    const more = items.length > ROWS ? [`- and ${items.length - ROWS} more`] : [];
    const rows = [...items.slice(0, ROWS).map(rowOf), ...more].join("\n");
    return rows ? `## ${heading} (${items.length})\n\n${rows}` : [];
  });
  const links = `[${BACKLOG}](${BACKLOG}) has each open item in full, [${PROGRESS}](${PROGRESS}) ` +
    `the phases, and [the archive](${BACKLOG_ARCHIVE}) what is done.`;
  const parts = [
    "# The plan",
    `${links} stepwell writes this page anew with every change.`,
    ...sections.length > 0 ? sections : ["No item is open."],
  ];
  return { path: "README.md", after: `${parts.join("\n\n")}\n` };
}

function rowOf(item: Item): string {
  const { id, title, assignee } = item;
  const { branch, doubt } = readLanding(item) ?? {};
  const holder = assignee && splitAssignee(assignee).name;
  const parts = [title, holder, branch, doubt && `its code is ${DOUBTS[doubt]}`];
  return `- **${id}** ${escapeInline(parts.filter(Boolean).join(" · "), MARKUP)}`;
}

/** "start H2: Export loans". An item's title is in one of the plans, before or after the change. */
export function subjectWithTitles(summary: string, plans: readonly Plan[]): string {
  const titles = [...new Set(summary.match(/\b[A-Z]\d+\b/g))]
    .flatMap((id) => plans.find(({ items }) => items.has(id))?.items.get(id)?.title ?? [])
    .filter((title) => !summary.includes(title));
  if (titles.length === 0 || titles.length > TITLES.count) return summary;
  return `${summary}: ${closingNothing(titles.map((one) => cut(one, TITLES.length)).join("; "))}`;
}
