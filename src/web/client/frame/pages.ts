import {
  Activity,
  Bot,
  History,
  ListChecks,
  type LucideIcon,
  Repeat2,
  SquareKanban,
  Waypoints,
} from "lucide-preact";
import { ALL_PROJECTS, type Page } from "../../protocol.ts";
import { projects } from "../state/data.ts";
import { placeOf, projectId } from "../state/route.ts";

export const PAGE_ICONS: Record<Page, LucideIcon> = {
  board: SquareKanban,
  graph: Waypoints,
  plan: ListChecks,
  work: Bot,
  activity: History,
  flow: Repeat2,
  runs: Activity,
};

/** Only the board can show all projects at once. */
export function hrefOfPage(page: Page): string {
  const isOutOfReach = projectId.value === ALL_PROJECTS && page !== "board";
  return placeOf(page, isOutOfReach ? projects.value[0]?.id : projectId.value);
}
