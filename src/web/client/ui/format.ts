import { localMinute } from "../../../plan/format/dates.ts";
import { PRIORITIES, type Priority } from "../../../plan/format/vocabulary.ts";

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function formatCount(count: number): string {
  return count.toLocaleString("en");
}

export function counted(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as `high`. */
export function priorityWord(priority: Priority): string {
  return priority === "unknown" ? priority : PRIORITIES[priority].words[0];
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

export function formatDuration(ms: number | undefined): string {
  if (ms === undefined) return "";
  if (ms < 1000) return `${Math.round(ms)} ms`;
  if (ms < 60_000) return `${(ms / 1000).toFixed(1)} s`;
  return `${Math.floor(ms / 60_000)} min ${Math.floor(ms % 60_000 / 1000)} s`;
}
