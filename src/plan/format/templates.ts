import { BACKLOG, BACKLOG_ARCHIVE, PROGRESS, PROGRESS_ARCHIVE } from "./paths.ts";
import { type Locale, PRIORITIES, PRIORITY_ICONS, WORDS } from "./vocabulary.ts";

const PROSE = {
  en: {
    backlog: "Open items",
    backlogNote: `Open work only. A finished item moves to \`${BACKLOG_ARCHIVE}\`,\n` +
      "> and leaves one line in the Done Index.",
    progress: "Project tracking",
    progressNote: "The table keeps every step: ⬜ open, 🔄 in progress, ✅ done, ⛔ blocked.\n" +
      `> A finished phase moves to \`${PROGRESS_ARCHIVE}\`.`,
    itemArchive: "Backlog archive",
    itemArchiveNote: "Finished and dropped items, unchanged, oldest first.",
    phaseArchive: "Progress archive",
    phaseArchiveNote: "Finished phases, unchanged, in the order in which they were finished.",
    adoption: "Adopt the STEPWELL method",
  },
  de: {
    backlog: "Offene Punkte",
    backlogNote: `Nur offene Arbeit. Ein fertiges Item wandert nach \`${BACKLOG_ARCHIVE}\`\n` +
      "> und hinterlässt eine Zeile im Erledigt-Index.",
    progress: "Projekt-Tracking",
    progressNote:
      "Die Tabelle behält jeden Step: ⬜ offen, 🔄 in Arbeit, ✅ fertig, ⛔ blockiert.\n" +
      `> Eine fertige Phase wandert nach \`${PROGRESS_ARCHIVE}\`.`,
    itemArchive: "Backlog-Archiv",
    itemArchiveNote: "Fertige und verworfene Items, unverändert, die ältesten zuerst.",
    phaseArchive: "Fortschritts-Archiv",
    phaseArchiveNote: "Fertige Phasen, unverändert, in der Reihenfolge ihres Abschlusses.",
    adoption: "STEPWELL-Methode einführen",
  },
} as const;

export const TABLE_HEADER = ["| # | Step | Status |", "| --- | --- | --- |"] as const;

/**
 * The comments at the top of a new file. A title, a field and a note each keep to their line, so
 * they are not to be wrapped, and no rule of a project's linter is known when they are written.
 */
export const FORMATTER_HINTS = [
  "<!-- deno-fmt-ignore-file -->",
  "<!-- markdownlint-disable -->",
] as const;
/** In a padded table one longer name changes every row, and so conflicts with any other branch. */
const PADDING_HINT = "<!-- prettier-ignore -->";

interface TemplateOptions {
  locale?: Locale;
  /** Without it, the files have a blank to fill in. */
  name?: string;
  /** Puts a time into the backlog's title. Every edit renews it, so any two branches conflict there. */
  stamp?: string;
  /** Whether the table starts with the row that records the adoption. */
  adopted?: boolean;
  /** Whether the files have the comments that formatters heed. */
  hasHints?: boolean;
}

/** The four files of a new plan, by path. */
export function starterFiles(
  { locale = "en", name = "<project name>", stamp, adopted, hasHints }: TemplateOptions = {},
): Record<string, string> {
  const prose = PROSE[locale];
  const file = (...paragraphs: string[]) =>
    `${[...hasHints ? [FORMATTER_HINTS.join("\n")] : [], ...paragraphs].join("\n\n")}\n`;
  const sections = PRIORITY_ICONS.flatMap((icon) => [
    `## ${icon} ${PRIORITIES[icon].section[locale]}`,
    WORDS.placeholder[locale],
    "---",
  ]);
  return {
    [BACKLOG]: file(
      `# BACKLOG.md — ${prose.backlog}` + (stamp ? ` (${WORDS.stamp[locale]} ${stamp})` : ""),
      `> ${prose.backlogNote}`,
      "---",
      ...sections,
      `## ✅ ${WORDS.index[locale].toUpperCase()}`,
    ),
    [PROGRESS]: file(
      `# ${prose.progress}: ${name}`,
      `> ${prose.progressNote}`,
      `## ${WORDS.phases[locale]}`,
      "---",
      `## ${WORDS.table[locale]}`,
      [
        ...hasHints ? [PADDING_HINT] : [],
        ...TABLE_HEADER,
        ...adopted ? [`| 0.1 | ${prose.adoption} | ✅ |`] : [],
      ].join("\n"),
    ),
    [BACKLOG_ARCHIVE]: file(`# ${prose.itemArchive}`, `> ${prose.itemArchiveNote}`, "---"),
    [PROGRESS_ARCHIVE]: file(`# ${prose.phaseArchive}`, `> ${prose.phaseArchiveNote}`, "---"),
  };
}
