import type { ImportedItem } from "../../importers/adding/import_project.ts";
import type { SourceKind } from "../../importers/detect.ts";
import type { NoteGroup } from "../../importers/model/notes.ts";
import type { WriteResult } from "../writing.ts";

/** What an import adds, or what a restored backup holds. */
export interface ImportCounts {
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
}

/** The preview or outcome of `import`. Its `warnings` name all that was not carried as it was. */
export type ImportResult = WriteResult<ImportFacts>;
