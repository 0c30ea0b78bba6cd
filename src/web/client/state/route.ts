/** The address bar holds the whole view, so that a reload or a link restores it. */
import { computed, effect, signal } from "@preact/signals";
import { type Page, PAGES } from "../../protocol.ts";

export interface Route {
  page: Page;
  project?: string;
  /** The item in the panel; `ID@project` on the board of all projects. */
  item?: string;
  q?: string;
  /** Joined by commas, which no tag holds. */
  tags?: string;
  show?: string;
  priority?: string;
  assignee?: string;
  view?: string;
  run?: string;
  unit?: string;
  against?: string;
  report?: string;
  since?: string;
  by?: string;
  /** The ID of the item whose job the Work page shows. */
  job?: string;
  /** Without `job`: the branch of `--onto` whose first commit it shows. */
  branch?: string;
}

export const TOKEN_KEY = "stepwell.token";

/** Whether the address named no page, so that what needs a person may be shown first. */
export const isArriving = signal(location.pathname === "/");
export const route = signal<Route>(enter());
export const page = computed(() => route.value.page);
export const projectId = computed(() => route.value.project);

addEventListener("popstate", () => route.value = parse(location.href));
effect(() => {
  const place = { ...route.value, item: undefined };
  if (place.project) localStorage.setItem(placeKey(place), hrefOf(place));
});

/** Changes some parts of the view. */
export function go(change: Partial<Route>, { replace = false } = {}): void {
  visit(hrefOf({ ...route.value, ...change }), { replace });
}

export function visit(href: string, { replace = false } = {}): void {
  if (!replace) isArriving.value = false;
  if (href !== hrefOf(route.value)) history[replace ? "replaceState" : "pushState"](null, "", href);
  route.value = parse(href);
}

export function hrefOf({ page, ...parts }: Route): string {
  const query = new URLSearchParams(Object.entries(parts).filter(([, value]) => value));
  return `/${page}${query.size > 0 ? `?${query}` : ""}`;
}

/** A project's page, with the graph view that it last showed. */
export function placeOf(page: Page, project: string | undefined): string {
  const last = localStorage.getItem(placeKey({ page, project }));
  return page === "graph" && last ? last : hrefOf({ page, project });
}

function placeKey({ page, project = "" }: Route): string {
  return `stepwell.place.${project}.${page}`;
}

/** Takes the token out of the address, where a screenshot or a shared link would show it. */
function enter(): Route {
  const url = new URL(location.href);
  const token = url.searchParams.get("token");
  if (token) localStorage.setItem(TOKEN_KEY, token);
  url.searchParams.delete("token");
  const first = parse(url.href);
  history.replaceState(null, "", hrefOf(first));
  return first;
}

function parse(href: string): Route {
  const { pathname, searchParams } = new URL(href, location.origin);
  const page = PAGES.find((page) => pathname === `/${page}`) ?? "board";
  return { ...Object.fromEntries(searchParams), page };
}
