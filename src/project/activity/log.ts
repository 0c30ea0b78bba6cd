/** What has happened to a project's items, in all its worktrees. */
import { unknownItem } from "../../base/error.ts";
import { commitsMatching } from "../../git/log.ts";
import { findRepository, siblingRoots } from "../../git/repository.ts";
import { headCommit } from "../../git/run.ts";
import { gitUserName } from "../../git/user.ts";
import { nativePath } from "../../host/mod.ts";
import { byTime, isBy, type ItemEvent } from "../../plan/activity/timeline.ts";
import { isPlanFile } from "../../plan/format/paths.ts";
import { findItem, type Plan } from "../../plan/plan.ts";
import { cutAt } from "../../store/past/committed.ts";
import { folderHistory } from "../../store/past/local_plan.ts";
import { loadPlan } from "../../store/plan/load.ts";
import type { Folders } from "../../store/plan/location.ts";
import { Siblings } from "../../store/plan/siblings.ts";
import type { Activity, Span } from "../../store/plan/store.ts";
import { userName } from "../actor.ts";

const ID = /(?<![\w.])[A-Z]\d{1,9}(?!\w|\.\d)/g;

/** What has happened to the plan's items. */
export interface LogResult {
  /** Newest first. */
  events: ItemEvent[];
  /** Set if `limit` has left older events out. */
  hasMore?: boolean;
}

interface EventFilter {
  id?: string;
  by?: string;
  since?: Date;
  limit: number;
}

/** How many commits are read at first, and by what factor that grows until they fill the page. */
const COMMITS = { first: 200, growth: 8 };

export async function findEvents(
  folders: Folders,
  { id, by, since, limit }: EventFilter,
): Promise<LogResult> {
  const plan = await loadPlan(folders.planRoot);
  for (let count = limit < Infinity ? COMMITS.first : 0;; count *= COMMITS.growth) {
    const { events: all, cutAt } = await readActivity(folders, plan, {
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
}

export async function readActivity(folders: Folders, plan: Plan, span: Span): Promise<Activity> {
  const { planRoot, codeRoot, store } = folders;
  const siblings = new Siblings(planRoot).plans.filter(({ plan }) => plan.files.size > 0);
  const user = gitUserName(codeRoot).then((name) => name || userName(codeRoot));
  const after = siblings.length > 0 ? await headCommit(planRoot) : undefined;
  const [code, own, ...others] = await Promise.all([
    codeCommits(codeRoot, [plan, ...siblings.map(({ plan }) => plan)], span),
    store.history(plan, { span, user }),
    ...siblings.map((sibling) => folderHistory(sibling, { span, user, after })),
  ]);

  const events = own.events.map(renumbering(plan));
  // Worktrees share commits, and a squashed branch's events are here under another commit.
  const keyOf = ({ id, kind, text, at }: ItemEvent) =>
    `${id} ${kind} ${text} ${kind === "added" || kind === "finished" ? "" : at.slice(0, 16)}`;
  const seen = new Set(others.length > 0 ? events.map(keyOf) : []);
  others.forEach((other, index) => {
    const worktree = nativePath(siblings[index]!.root);
    const news = other.events.filter((event) => !seen.has(keyOf(event)));
    for (const event of news) {
      seen.add(keyOf(event));
      events.push({ ...event, worktree });
    }
  });
  const since = span.since?.toISOString() ?? "";
  return {
    events: events.concat(code.events).filter(({ at }) => at >= since).sort(byTime),
    cutAt: [code, own, ...others].flatMap(({ cutAt }) => cutAt ?? []).sort().at(-1),
  };
}

/** The commits of any worktree whose message names an item, but for those to the plan alone. */
async function codeCommits(root: string, plans: readonly Plan[], span: Span): Promise<Activity> {
  const repository = findRepository(root);
  if (!repository) return { events: [] };
  const heads = await Promise.all(siblingRoots(repository).map(headCommit));
  const revisions = ["HEAD", ...heads.flatMap((head) => head ?? [])];
  const commits = await commitsMatching(root, { ...span, revisions }, "[A-Z][0-9]");
  const prefix = repository.prefix && `${repository.prefix}/`;
  const isOfPlan = (path: string) =>
    path.startsWith(prefix) && isPlanFile(path.slice(prefix.length));
  const events = commits.filter(({ paths }) => paths.length === 0 || !paths.every(isOfPlan))
    .flatMap(({ sha, at, author, message }) =>
      [...new Set(message.match(ID))].flatMap((id): ItemEvent | [] => {
        const title = plans.map((plan) => titleOf(plan, id)).find((one) => one !== undefined);
        if (title === undefined) return [];
        const text = message.split("\n", 1)[0];
        return { at, actor: author, id, kind: "commit", title, text, commit: sha };
      })
    );
  return { events, cutAt: cutAt(commits, span) };
}

/** A merge gives a new ID to one of two items that had the same. Its events follow it. */
function renumbering(plan: Plan): (event: ItemEvent) => ItemEvent {
  const ids = new Map<string, string>();
  for (const item of plan.itemFiles.flatMap(({ backlog }) => backlog.items)) {
    if (item.work.formerly) ids.set(`${item.value("formerly")} ${item.title}`, item.id);
  }
  return (event) => {
    const id = ids.get(`${event.id} ${event.title}`);
    return id && findItem(plan, event.id)?.title !== event.title ? { ...event, id } : event;
  };
}

/** What the ID is called, even if only a Done Index still has it. */
function titleOf({ items, archived, indexed }: Plan, id: string): string | undefined {
  return (items.get(id) ?? archived.get(id)?.value)?.title ?? indexed.get(id)?.value.summary;
}
