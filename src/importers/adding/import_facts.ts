/** What an import tells of itself, whether it adds another tool's tasks or restores a backup. */
import { plural } from "../../base/words.ts";
import type { SourceKind } from "../detect.ts";
import type { NoteGroup } from "../model/notes.ts";
import type { ImportedItem } from "./import_project.ts";

/** What an import adds, or what a restored backup holds. */
interface ImportCounts {
  open: number;
  done: number;
  dropped: number;
  /** Tasks that an earlier run has imported. */
  skipped: number;
  tags: number;
  views: number;
}

export interface ImportFacts {
  /** The tool that the data comes from; `stepwell` for a backup. */
  source: SourceKind;
  counts: ImportCounts;
  /** The items that it adds. A backup lists none. */
  items: ImportedItem[];
  /** Where the source has several projects: all of them, whichever was chosen. */
  projects?: { id?: string; name?: string }[];
  /** The kinds of note in `warnings`, losses first. Each has the next `count` of them. */
  noteGroups?: NoteGroup[];
  /** Set if it may have misread the source. To apply it then takes its `planId`, or `force`. */
  isDoubtful?: true;
}

/** "14 items (11 open, 3 done), 4 tags, 2 views" */
export function describeCounts(
  { open, done, dropped, skipped, tags, views }: ImportCounts,
): string {
  const states = Object.entries({ open, done, dropped }).filter(([, count]) => count > 0)
    .map(([state, count]) => `${count} ${state}`).join(", ");
  const none = skipped > 0 ? "no new items" : "no items";
  const parts = [
    states ? `${plural(open + done + dropped, "item")} (${states})` : none,
    tags > 0 && plural(tags, "tag"),
    views > 0 && plural(views, "view"),
  ];
  return parts.filter(Boolean).join(", ") + (skipped > 0 ? `; ${skipped} imported before` : "");
}
