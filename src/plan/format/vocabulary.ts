/** Every marker word and icon of the format. Reading accepts both languages; writing uses one. */

export const LOCALES = ["en", "de"] as const;
export type Locale = typeof LOCALES[number];
export type Words = Record<Locale, string>;

export const WORDS = {
  index: { en: "Done Index", de: "Erledigt-Index" },
  table: { en: "Progress", de: "Fortschritt" },
  phases: { en: "Active Phases", de: "Laufende Phasen" },
  stamp: { en: "As of:", de: "Stand:" },
  done: { en: "done", de: "erledigt" },
  removed: { en: "removed", de: "entfernt" },
  completed: { en: "completed", de: "abgeschlossen" },
  placeholder: { en: "> No open items.", de: "> Keine offenen Items." },
} as const satisfies Record<string, Words>;

export const PHASE_LABELS = {
  goal: { en: "Goal", de: "Ziel" },
  acceptance: { en: "Acceptance", de: "Abnahme" },
  verification: { en: "Verification", de: "Verifikation" },
  scope: { en: "Scope", de: "Umfang" },
} as const satisfies Record<string, Words>;

/** From the most urgent down. */
export const PRIORITY_ICONS = ["🔴", "🟠", "🟡", "🟢", "🔵"] as const;
export type PriorityIcon = typeof PRIORITY_ICONS[number];
export type Priority = PriorityIcon | "unknown";

interface PriorityFacts {
  /** The first is its name. */
  words: readonly [string, ...string[]];
  section: Words;
  /** The letter of its automatic IDs. */
  series?: string;
}

export const PRIORITIES: Record<PriorityIcon, PriorityFacts> = {
  "🔴": {
    words: ["critical", "red", "kritisch", "p1"],
    section: { en: "CRITICAL", de: "KRITISCH" },
    series: "K",
  },
  "🟠": {
    words: ["high", "orange", "hoch", "p2"],
    section: { en: "HIGH", de: "HOCH" },
    series: "H",
  },
  "🟡": {
    words: ["medium", "yellow", "mittel", "p3"],
    section: { en: "MEDIUM", de: "MITTEL" },
    series: "M",
  },
  "🟢": {
    words: ["low", "green", "niedrig", "p4"],
    section: { en: "LOW", de: "NIEDRIG" },
    series: "L",
  },
  "🔵": { words: ["test", "blue", "p5"], section: { en: "TEST GAPS", de: "TEST-LÜCKEN" } },
};

export const STATUS_ICONS = ["⬜", "🔄", "✅", "⛔"] as const;
export type StatusIcon = typeof STATUS_ICONS[number];
export type StepStatus = StatusIcon | "unknown";

/** Per language, the first word is the one to write. */
export const STEP_STATUS_WORDS: Record<StatusIcon, Record<Locale, readonly string[]>> = {
  "⬜": { en: ["open", "todo", "to do"], de: ["offen"] },
  "🔄": { en: ["in progress", "running", "wip", "doing"], de: ["in Arbeit", "läuft"] },
  "✅": { en: ["done", "completed", "finished"], de: ["fertig", "erledigt", "abgeschlossen"] },
  "⛔": { en: ["blocked"], de: ["blockiert"] },
};

/** Where an open item stands. Done means archived. */
export const ITEM_STATUSES = ["todo", "doing", "review", "blocked", "suggested"] as const;
export type ItemStatus = typeof ITEM_STATUSES[number];

/** The form in which words are compared: any case, accents composed, no variation selectors. */
export function fold(text: string): string {
  const lower = text.trim().toLowerCase();
  return /[^ -~]/.test(lower)
    ? lower.normalize("NFC").replace(/[\uFE0E\uFE0F]/g, "").replace(/\s/g, " ")
    : lower;
}

/** Both languages' forms, for use in a pattern. */
export function either(words: Words): string {
  return `(?:${words.en}|${words.de})`;
}

export function readPriority(word: string): PriorityIcon | undefined {
  const folded = fold(word);
  return PRIORITY_ICONS.find((icon) => icon === folded || PRIORITIES[icon].words.includes(folded));
}

const STATUS_BY_WORD = new Map(STATUS_ICONS.flatMap((icon) => {
  const { en, de } = STEP_STATUS_WORDS[icon];
  return [icon, ...en, ...de].map((word) => [word.toLowerCase(), icon] as const);
}));

export function readStepStatus(word: string): StatusIcon | undefined {
  return STATUS_BY_WORD.get(word) ?? STATUS_BY_WORD.get(fold(word).replace(/[-_]/g, " "));
}

export function readItemStatus(text: string): ItemStatus | undefined {
  const word = fold(text.replace(/[`*]/g, "")).replace(/^(?:⬜|🔄|⛔) (?=\S)|\.$/gu, "");
  if (/^(?:in[ -])?review$|^in prüfung$/.test(word)) return "review";
  if (word === "suggested" || word === "vorgeschlagen") return "suggested";
  const icon = readStepStatus(word);
  return icon === "⬜" ? "todo" : icon === "🔄" ? "doing" : icon === "⛔" ? "blocked" : undefined;
}

export function isPlaceholder(text: string): boolean {
  return /^>\s*(?:No open items|Keine offenen (?:Punkte|Items))\.?\s*$/i.test(text);
}

/** The dash between the parts of a heading, as people type it. */
export const DASH = /\s(?:[—–]|--?)(?:\s|$)/;
export const EM_DASH = " — ";

/** `H1` for `h1`. */
export function spelledId(typed: string): string {
  return isWellFormedId(typed.toUpperCase()) ? typed.toUpperCase() : typed;
}

/** One capital and digits. */
export function isWellFormedId(id: string): boolean {
  return /^[A-Z]\d+$/.test(id);
}

/** An ID's number. `R1-A` counts as 1. A number too long to continue counts as none. */
export function numberOf(id: string): number {
  const number = Number.parseInt(id.slice(1));
  return number < 999_999_999 ? number : 0;
}

/** Such as `high`. */
export function priorityWord(priority: Priority): string {
  return priority === "unknown" ? priority : PRIORITIES[priority].words[0];
}

/** 0 for the most urgent. An unknown priority comes last. */
export function priorityRank(priority: Priority): number {
  return priority === "unknown" ? PRIORITY_ICONS.length : PRIORITY_ICONS.indexOf(priority);
}

/** Whether a line has a marker such as `(accepted: DEP_UNKNOWN)` for this code. */
export function acceptsCode(line: string, code: string): boolean {
  return [...line.matchAll(/\(accepted:([^()]*)\)/gi)].some(([, codes]) =>
    codes!.toUpperCase().replaceAll("\\", "").split(/[\s,]+/).includes(code)
  );
}
