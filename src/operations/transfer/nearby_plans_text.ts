import { plural } from "../../base/words.ts";
import type { NearbyPlans } from "../../project/nearby_plans.ts";
import type { Style } from "../style.ts";

/** One paragraph for each thing that was found. */
export function renderNearbyPlans(
  { found = [], unread, planAbove }: NearbyPlans,
  style: Style,
): string[] {
  const rows = found.map(({ source, files: [first, ...more], command }) => [
    style.path(first!) + (more.length > 0 ? ` and ${more.length} more` : ""),
    style.dim(source),
    style.bold(command),
  ]);
  return [
    unread &&
    `${style.yellow("warning:")} BACKLOG.md has ${plural(unread.count, "open task")} that ` +
      "stepwell does not read.\n" +
      `To convert the file in place: ${style.bold(unread.command)}\n` +
      style.dim("That shows a preview first, and `stepwell undo` takes it back."),
    rows.length > 0 &&
    `You can import what this folder has already:\n${style.table(rows, { indent: 2 })}`,
    planAbove &&
    `${style.yellow("note:")} a folder above has a plan too: ${planAbove}\n` +
      "Commands use the nearest plan, so from here they no longer see that one.",
  ].filter((paragraph) => typeof paragraph === "string");
}
