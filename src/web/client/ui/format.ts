import { capitalized } from "../../../base/words.ts";
import { localMinute } from "../../../plan/format/dates.ts";
import { type Priority, priorityWord } from "../../../plan/format/vocabulary.ts";

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function priorityName(priority: Priority): string {
  const names: Record<string, string> = { test: "Test gap", unknown: "No priority" };
  return names[priorityWord(priority)] ?? capitalized(priorityWord(priority));
}

export function today(): string {
  return localMinute(new Date()).slice(0, 10);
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
