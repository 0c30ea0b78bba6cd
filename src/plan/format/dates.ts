import { quote, StepwellError, usageError } from "../../base/error.ts";
import { fold } from "./vocabulary.ts";

/** A date as `YYYY-MM-DD`, or why the text gives none. */
type DateReading = { date: string; problem?: undefined } | {
  date?: undefined;
  problem: string;
};

const MONTHS = [
  "january januar",
  "february februar",
  "march märz maerz mrz",
  "april",
  "may mai",
  "june juni",
  "july juli",
  "august",
  "september",
  "october oktober",
  "november",
  "december dezember",
].map((names) => names.split(" "));

const WEEKDAYS = "sunday monday tuesday wednesday thursday friday saturday".split(" ");
const NAMED_DAYS = new Map([["yesterday", -1], ["today", 0], ["tomorrow", 1]]);

const DATE_FORMS = "Write it as YYYY-MM-DD, tomorrow, a weekday, +3d or +2w.";

/**
 * Reads a caller's date, which may also count from today. A weekday is the next such day, or with
 * `looksBack` the last one, and never today. A file has no such dates: they would move each day.
 */
export function readGivenDate(text: string, now: Date, { looksBack = false } = {}): DateReading {
  const days = daysFromToday(fold(text), now, looksBack ? -1 : 1);
  if (days === undefined) return readDate(text);
  return { date: localDate(new Date(now.getFullYear(), now.getMonth(), now.getDate() + days)) };
}

/** The date that a caller means. With `noun` it is a field's value, and otherwise an option. */
export function checkedDate(text: string, now: Date, noun?: string): string {
  const { date, problem } = readGivenDate(text, now);
  if (date !== undefined) return date;
  const message = `invalid ${noun ?? "date"} ${quote(text)}: ${problem}`;
  throw noun
    ? new StepwellError("INVALID_DATE", message, { hint: DATE_FORMS })
    : usageError(message, DATE_FORMS);
}

function daysFromToday(word: string, now: Date, direction: number): number | undefined {
  const [, sign, count, unit] = /^([+-])?(\d{1,4}) ?(d|w)(?:ays?|eeks?)?$/.exec(word) ?? [];
  if (count) {
    return (sign ? Number(`${sign}1`) : direction) * Number(count) * (unit === "w" ? 7 : 1);
  }
  const weekday = word.length < 3 ? -1 : WEEKDAYS.findIndex((name) => name.startsWith(word));
  if (weekday < 0) return NAMED_DAYS.get(word);
  return direction * ((direction * (weekday - now.getDay()) + 6 + 7) % 7 + 1);
}

/** Reads a date as people type it. Text after the date is ignored. */
export function readDate(text: string): DateReading {
  const typed = fold(text.slice(0, 100)).replace(/[`*]/g, "")
    .replace(/^[a-zä]{2,10}\.?, /, "");
  let parts = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)(?!\d)/.exec(typed);
  if (parts) return checked(parts[1], parts[3], parts[4]);

  parts = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)/.exec(typed);
  if (parts) {
    const [first, second] = [Number(parts[1]), Number(parts[3])];
    // Nobody writes the month first with dots.
    if (parts[2] === "." || first > 12 || first === second) return checked(parts[4], second, first);
    if (second > 12) return checked(parts[4], first, second);
    return { problem: "the day and the month could be either way round" };
  }

  parts = /^(\d\d?)(?:\.|st|nd|rd|th)?[ -]?([a-zä]{3,9})\.?,?[ -](\d{4})(?!\d)/.exec(typed);
  if (parts) return checked(parts[3], monthNumber(parts[2]!), parts[1]);
  parts = /^([a-zä]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{4})(?!\d)/.exec(typed);
  if (parts) return checked(parts[3], monthNumber(parts[1]!), parts[2]);
  return { problem: "it does not name a day, a month and a four-digit year" };
}

/** The local day as `YYYY-MM-DD`. */
export function localDate(time: Date): string {
  return `${time.getFullYear()}-${twoDigits(time.getMonth() + 1)}-${twoDigits(time.getDate())}`;
}

/** The local time as `YYYY-MM-DDTHH:mm`. */
export function localMinute(time: Date): string {
  return `${localDate(time)}T${twoDigits(time.getHours())}:${twoDigits(time.getMinutes())}`;
}

function checked(...parts: (string | number | undefined)[]): DateReading {
  const [year, month, day] = parts.map(Number) as [number, number, number];
  const time = new Date(Date.UTC(year, month - 1, day));
  return time.getUTCFullYear() === year && time.getUTCMonth() === month - 1
    ? { date: `${year}-${twoDigits(month)}-${twoDigits(day)}` }
    : { problem: "the calendar has no such day" };
}

function monthNumber(name: string): number {
  return MONTHS.findIndex((names) => names.some((full) => full.startsWith(name))) + 1;
}

function twoDigits(value: number): string {
  return String(value).padStart(2, "0");
}

const UNIT_MS = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** A span counts back from now, and a day starts at its local midnight. */
export function readSince(given: string, now: Date): Date {
  const typed = given.trim().toLowerCase().replace(/^last /, "");
  const [, count, unit] =
    /^-?(\d{1,5})[ .]?(m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?:[ .]ago)?$/
      .exec(typed) ?? [];
  if (unit) return new Date(+now - Number(count) * UNIT_MS[unit[0] as keyof typeof UNIT_MS]);
  const hasTime = /^\d{4}-\d\d-\d\d[t ]\d/.test(typed);
  const { date } = readGivenDate(typed, now, { looksBack: true });
  const time = new Date(hasTime ? typed.toUpperCase().replace(" ", "T") : `${date}T00:00`);
  if (date && !Number.isNaN(time.getTime())) return time;
  throw usageError(
    `invalid since ${quote(given)}: it names no time`,
    `Write it as ${localDate(now)}, yesterday, a weekday, 90m, 3h, 7d or 2w.`,
  );
}
