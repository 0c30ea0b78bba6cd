import { joinLines } from "../../markdown/lines.ts";
import { PROGRESS } from "../format/paths.ts";
import { TABLE_HEADER } from "../format/templates.ts";
import { WORDS } from "../format/vocabulary.ts";
import { localeOf } from "../house_style.ts";
import { findItem, type Plan } from "../plan.ts";
import type { Phase } from "../progress/phase.ts";
import { bareIds, bracketedIds, rowsOf } from "../progress/steps.ts";

const PART_REFERENCE = /\(([A-Z]{1,3}\d+)\/\d+\)/g;

/** One Markdown text with all that an agent needs for a phase: its block, rows and items. */
export function phaseContext(plan: Plan, phase: Phase): string {
  const rows = rowsOf(phase, plan.progress.rows)
    .map(({ step, name, status }) => `| ${step} | ${name.replaceAll("|", "\\|")} | ${status} |`);
  const ids = new Set<string>();
  const unresolved = new Set<string>();
  for (const { text } of phase.scope) {
    for (const [reference, id] of text.matchAll(PART_REFERENCE)) {
      if (findItem(plan, id!)) ids.add(id!);
      else unresolved.add(reference.slice(1, -1));
    }
    for (const id of [...bareIds(text), ...bracketedIds(text)]) ids.add(id);
  }
  const items = [...ids].flatMap((id) => findItem(plan, id) ?? []);
  return [
    joinLines(phase.block),
    `**${WORDS.table[localeOf(plan, PROGRESS)]}:**`,
    [...TABLE_HEADER, ...rows].join("\n"),
    ...items.flatMap((
      { id, title, priority, text },
    ) => [`### ${id} — ${title} — ${priority}`, text]),
    unresolved.size > 0 ? `> unresolved refs: ${[...unresolved].join(", ")}` : "",
  ].filter(Boolean).join("\n\n");
}
