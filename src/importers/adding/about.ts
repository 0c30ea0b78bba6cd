import { endOfText } from "../../markdown/lines.ts";
import type { Revision } from "../../plan/edit/revision.ts";
import { PROGRESS } from "../../plan/format/paths.ts";
import type { Warn } from "../model/notes.ts";
import { linesOf, singleLine, type SourceProject } from "../model/source.ts";

/** Quotes what the source says of the whole project at the top of `PROGRESS.md`, the first time. */
export function keepAbout(
  revision: Revision,
  project: SourceProject,
  { isNew, warn }: { isNew: boolean; warn: Warn },
): void {
  if (!lacksAbout(revision, project)) return;
  if (isNew) return quoteAbout(revision, project);
  const { name = "the source" } = project;
  warn("leftOut", `PROGRESS.md lacks some of what ${name} now says besides its tasks`);
}

function lacksAbout(revision: Revision, { about = "" }: SourceProject): boolean {
  const flat = (text: string) => text.replace(/[^\p{L}\p{N}]+/gu, "");
  return !flat(revision.plan.file(PROGRESS).text).includes(flat(about));
}

function quoteAbout(revision: Revision, { tool, name, about = "" }: SourceProject): void {
  const opening = `Imported from ${tool}${name ? `: ${singleLine(name)}` : ""}`;
  const quoted = [opening, "", ...linesOf(about)].map((line) => `> ${line}`.trimEnd());
  const file = revision.file(PROGRESS, "describe the imported project");
  const first = file.lines.findIndex(({ kind }) => ["h2", "h3", "rule"].includes(kind));
  file.insertParagraph(endOfText(file.lines, 0, first < 0 ? file.lines.length : first), quoted);
}
