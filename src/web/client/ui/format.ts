/** Numbers, dates and a program's output as the page words them. */
import { capitalized } from "../../../base/words.ts";
import { localDate, localMinute } from "../../../plan/format/dates.ts";
import { fold, type Priority, priorityWord } from "../../../plan/format/vocabulary.ts";

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** A word of stepwell's, and how a list of choices shows it. */
export function withName(word: string): [value: string, name: string] {
  return [word, capitalized(word)];
}

export function priorityName(priority: Priority): string {
  const names: Record<string, string> = { test: "Test gap", unknown: "No priority" };
  return names[priorityWord(priority)] ?? capitalized(priorityWord(priority));
}

export function today(): string {
  return localDate(new Date());
}

export function formatDay(day: string): string {
  const year = day.startsWith(today().slice(0, 4)) ? undefined : "numeric";
  return new Date(`${day}T12:00`).toLocaleDateString("en", {
    month: "short",
    day: "numeric",
    year,
  });
}

export function formatMoment(moment: string): string {
  if (/^\d{4}-\d\d-\d\d$/.test(moment)) return formatDay(moment);
  const date = new Date(moment);
  if (Number.isNaN(date.getTime())) return moment;
  const [day, time] = localMinute(date).split("T");
  return `${day === today() ? "Today" : formatDay(day!)}, ${time}`;
}

/** As in Markdown, it ends at as many backticks as began it. It keeps to one line. */
const CODE_SPAN = /(?<!`)(`+)([^`\n].*?)(?<!`)\1(?!`)/;

/** Parts a text into prose and code. A backtick that opens or closes nothing stays prose. */
export function codeSpans(text: string): { text: string; isCode: boolean }[] {
  // Each span leaves three parts: the prose before it, its backticks and its content.
  return text.split(CODE_SPAN).flatMap((part, at) => {
    if (at % 3 === 1 || part === "") return [];
    const isCode = at % 3 === 2;
    return { text: isCode ? part.replace(/^ (.+) $/, "$1") : part, isCode };
  });
}

// deno-lint-ignore no-control-regex
const ESCAPE_CODES = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

/** What a terminal would leave standing of a program's output, without its colours. */
export function plainText(output: string): string {
  const text = output.replace(ESCAPE_CODES, "");
  if (!text.includes("\r")) return text;
  return text.split("\n").map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n");
}

/** Gives a test for whether a text has all the words of a query, in any case. */
export function hasWordsOf(query: string): (text: string) => boolean {
  const words = fold(query).split(" ");
  return (text) => words.every((word) => fold(text).includes(word));
}
