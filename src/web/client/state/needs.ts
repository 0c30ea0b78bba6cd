/** What needs a person in the chosen project, and how they hear of it. */
import { batch, computed, effect, signal } from "@preact/signals";
import { NEED_LABELS } from "../../../operations/needs_text.ts";
import { ALL_PROJECTS, type ShownNeed } from "../../protocol.ts";
import { request } from "./api.ts";
import { revisions } from "./live.ts";
import { keepLoaded, type Loaded, polling } from "./query.ts";
import { go, hrefOf, isArriving, projectId, route, visit } from "./route.ts";

/** A hidden tab has no connection, and it is just then that a person must be told. */
const HIDDEN_POLL_MS = 20_000;

export const needs = signal<Loaded<ShownNeed[]>>({});
export const needCount = computed(() => needs.value.data?.length ?? 0);

const ticks = polling(() => document.hidden, HIDDEN_POLL_MS);

effect(() => {
  const project = projectId.value;
  needs.value = project === ALL_PROJECTS ? { data: [] } : {};
  if (!project || project === ALL_PROJECTS) return undefined;
  let known: Set<string> | undefined;
  return keepLoaded(needs, [revisions.plan, revisions.work, revisions.commits, ticks], async () => {
    const list = await request<ShownNeed[]>("needs", { project });
    const news = list.filter((need) => known?.has(keyOfNeed(need)) === false);
    known = new Set(list.map(keyOfNeed));
    if (news.length > 0) announce(news, project);
    return list;
  });
});

effect(() => {
  const { data, error } = needs.value;
  if (!isArriving.value || !(data || error)) return;
  batch(() => {
    isArriving.value = false;
    if (data?.length && !route.peek().item) go({ page: "needs" }, { replace: true });
  });
});

export function keyOfNeed({ kind, id, ids, branch }: ShownNeed): string {
  return `${kind} ${id ?? ids ?? branch}`;
}

function announce(news: readonly ShownNeed[], project: string): void {
  if (globalThis.Notification?.permission !== "granted" || document.hasFocus()) return;
  const lines = news.slice(0, 3).map(({ kind, id, title, reason }) =>
    `${NEED_LABELS[kind]}: ${id ? `${id} ${title}` : reason}`
  );
  // With a tag, several tabs of one project make one notice.
  const options = { body: lines.join("\n"), tag: `${project} ${news.map(keyOfNeed)}` };
  new Notification("stepwell needs you", options).onclick = () => {
    focus();
    visit(hrefOf({ page: "needs", project }));
  };
}
