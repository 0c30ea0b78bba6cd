/** How a project writes things, so that new text looks like the text around it. */
import { BULLET } from "../markdown/wrapping.ts";
import { BACKLOG, PROGRESS } from "./format/paths.ts";
import {
  DASH,
  EM_DASH,
  fold,
  type Locale,
  LOCALES,
  PRIORITIES,
  WORDS,
} from "./format/vocabulary.ts";
import type { Plan, PlanFile } from "./plan.ts";

export interface HouseStyle {
  dash: string;
  bullet: string;
  /** Whether a field is written `**Label**:` rather than `**Label:**`. */
  colonOutside: boolean;
  /** Whether a blank line follows an item's heading, and parts its prose from its fields. */
  spaced: boolean;
}

/** The language of a file's structural headings; if they do not tell, of the other open file's. */
export function localeOf(plan: Plan, path: typeof BACKLOG | typeof PROGRESS): Locale {
  const other = path === BACKLOG ? PROGRESS : BACKLOG;
  return headingLocale(plan.file(path)) ?? headingLocale(plan.file(other)) ?? "en";
}

export function backlogStyle(plan: Plan): HouseStyle {
  // The archive remembers the style while no item is open.
  const open = plan.backlog.items;
  const items = open.some((item) => item.block.length > 1)
    ? open
    : open.concat(plan.itemArchives.at(-1)!.backlog.items);
  const withFields = items.find((item) => item.fields.length > 0);
  const withText = withFields ?? items.find((item) => item.block.length > 1);
  const opening = withFields?.fields[0]?.opening;
  return {
    dash: normalDash(items.find((item) => item.heading.dash)?.heading.dash) ??
      titleDash(plan.file(BACKLOG)),
    bullet: (opening ?? plan.backlog.entries[0]?.written)?.match(/^[-*+]/)?.[0] ?? "-",
    colonOutside: opening?.trimEnd().endsWith(":") ?? false,
    spaced: withText === undefined || withText.bodyStart > 1,
  };
}

export function progressStyle(plan: Plan): HouseStyle {
  const active = plan.progress.phases;
  const phases = active.length > 0 ? active : plan.phaseArchives.at(-1)!.progress.phases;
  const scoped = phases.find((phase) => phase.scope.length > 0);
  return {
    dash: normalDash(phases.find((phase) => phase.dash)?.dash) ?? EM_DASH,
    bullet: BULLET.exec(scoped?.block[scoped.scope[0]!.index]?.text ?? "")?.[0].trim() ?? "-",
    colonOutside: scoped?.block.some((line) => /^\*\*[^*]+\*\*:/.test(line.text)) ?? false,
    spaced: true,
  };
}

/** `**Label:**` in this style. */
export function boldLabel(label: string, style: HouseStyle): string {
  return style.colonOutside ? `**${label}**:` : `**${label}:**`;
}

/** A heading's dash with one space on each side, if it has a dash. */
export function normalDash(written: string | undefined): string | undefined {
  return written ? ` ${written.trim()} ` : undefined;
}

function titleDash({ lines }: PlanFile): string {
  const title = lines.find((line) => line.kind === "h1")?.text ?? "";
  return normalDash(DASH.exec(title)?.[0]) ?? EM_DASH;
}

function headingLocale(file: PlanFile): Locale | undefined {
  const markers = [WORDS.index, WORDS.table, WORDS.phases, WORDS.stamp];
  const sections = Object.values(PRIORITIES).map(({ section }) => section);
  const votes = { en: 0, de: 0 };
  for (const { kind, start } of file.outline.filter(({ kind }) => kind === "h1" || kind === "h2")) {
    const text = fold(file.lineAt(start));
    for (const locale of LOCALES) {
      const says = (words: Record<Locale, string>) => text.includes(words[locale].toLowerCase());
      const is = (words: Record<Locale, string>) => text.endsWith(` ${fold(words[locale])}`);
      if (kind === "h1" ? says(WORDS.stamp) : markers.some(says)) votes[locale] += 3;
      else if (sections.some(is)) votes[locale]++;
    }
  }
  return votes.en === votes.de ? undefined : votes.de > votes.en ? "de" : "en";
}
